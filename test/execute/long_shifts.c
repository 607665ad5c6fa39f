// Under minsize a long shift is a call, unless its amount is known.
// RUN: %run --cases %s --levels z:2 --lane thumb --lane mve
// RUN: %clang_thumb -Oz %s | %thumb | FileCheck %s
#include "cases.h"

// CHECK-LABEL: test_shift_left:
// CHECK: __aeabi_llsl
INTEGER_CASE(shift_left, uint64_t, 64, 2, a << (b & 63))
INTEGER_CASE(shift_right, uint64_t, 64, 2, a >> (b & 63))
INTEGER_CASE(shift_signed, int64_t, 64, 2, a >> (b & 63))
// CHECK-LABEL: test_rotate:
// CHECK-NOT: __aeabi
// CHECK: .size test_rotate
INTEGER_CASE(rotate, uint64_t, 64, 1, a >> 14 | a << 50)
