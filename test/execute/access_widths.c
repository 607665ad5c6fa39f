// Atomic and volatile accesses have the source's width and number, as device registers need.
// RUN: %cases %s
// RUN: %clang_thumb -O2 %s | %thumb -o - | FileCheck %s
#include "cases.h"

// CHECK-LABEL: set_flag:
// CHECK-NOT: ldr
// CHECK: ldrexh
// CHECK-NOT: {{ldr|str}}
// CHECK: strexh
KERNEL void set_flag(volatile uint16_t *flags) { __atomic_fetch_or(flags, 1, __ATOMIC_RELAXED); }

// CHECK-LABEL: pop:
// CHECK-NOT: ldr
// CHECK: ldrexb
// CHECK-NOT: {{ldr|str}}
// CHECK: strexb
KERNEL uint8_t pop(volatile uint8_t *queue) { return __atomic_exchange_n(queue, 0, __ATOMIC_RELAXED); }

// CHECK-LABEL: copy:
// CHECK: ldrd
// CHECK-NEXT: strd
// CHECK-NEXT: ldrd
// CHECK-NEXT: strd
KERNEL void copy(volatile uint64_t *to, const volatile uint64_t *from) { to[0] = from[0], to[3] = from[1]; }

CASE(widths) {
    union {
        uint8_t bytes[32];
        uint16_t halves[16];
        uint64_t pairs[4];
    } to, from;
    fill_random(&to, sizeof to), fill_random(&from, sizeof from);
    copy(to.pairs, from.pairs);
    for (int at = 0; at < 4; at++) set_flag(&to.halves[at]), record(pop(&to.bytes[9 + at]));
    record_bytes(&to, sizeof to);
}
