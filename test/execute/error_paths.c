// Branches that return one constant share it, and chosen operations take a guard.
// RUN: %cases --levels s:2,z:2 %s
// RUN: %clang_thumb -O2 %s | %thumb | FileCheck %s
// RUN: %clang_thumb -Oz %s | %thumb | FileCheck %s --check-prefix=SMALLEST
#include "cases.h"

enum { BAD_INPUT = -0x4080 };

KERNEL int passes(uint32_t value, unsigned bit) {
    record(bit);
    return value >> bit & 1;
}

// CHECK-LABEL: check_all:
// CHECK: movt
// CHECK-NOT: movt
// CHECK: .size check_all
KERNEL int check_all(uint32_t value) {
    if (!passes(value, 0)) return BAD_INPUT;
    if (!passes(value, 1)) return BAD_INPUT;
    if (!passes(value, 2)) return BAD_INPUT;
    record(value);
    return passes(value, 3) ? 0 : 5;
}
CASE(errors) {
    for (uint32_t value = 0; value < 16; value++) record((uint64_t)check_all(value));
}

// CHECK-LABEL: test_folded:
// CHECK: it
// CHECK-NEXT: eor{{..}}
INTEGER_CASE(folded, uint32_t, 32, 2, a > b ? a << 1 ^ b : a << 1)

KERNEL uint32_t first_or(const uint32_t *words, uint32_t otherwise) { return words ? *words : otherwise; }
CASE(guarded_load) {
    uint32_t word = random_word();
    record(first_or(opaque_pointer(&word), 3)), record(first_or(opaque_pointer(0), 3));
}

// SMALLEST-LABEL: test_weeks:
// SMALLEST: udiv
INTEGER_CASE(weeks, uint32_t, 32, 1, a / 7)
// SMALLEST-LABEL: test_tenth:
// SMALLEST: __aeabi_ldivmod
INTEGER_CASE(tenth, int64_t, 64, 1, a / 10 + a % 1000)
