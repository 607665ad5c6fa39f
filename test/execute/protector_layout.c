// Arrays lie next to the guard, the large ones nearest, so an overrun changes no other object unseen.
// RUN: %run %s --levels 0:0,2:2
// RUN: %clang_thumb -O2 -fstack-protector-strong %s | %thumb -o - | FileCheck %s
// flags: -fstack-protector-strong
#include "program.h"

uintptr_t __stack_chk_guard = 0xff0a0d00;
static volatile int is_in_order;

_Noreturn void __stack_chk_fail(void) { exit(!is_in_order); }

KERNEL void overrun(void *large, void *small, void *other) {
    is_in_order = (uintptr_t)other < (uintptr_t)small && (uintptr_t)small < (uintptr_t)large;
    memset(large, 'x', opaque(16 + 4));
}

// The guard's address is found again after the call, and does not wait in a register that the callee saves.
// CHECK-LABEL: victim:
// CHECK: :lower16:__stack_chk_guard
// CHECK: bl overrun
// CHECK: :lower16:__stack_chk_guard
KERNEL void victim(void) {
    char large[16], small[4];
    struct {
        void (*handler)(void);
        int first, second, third, fourth, fifth;
    } other;
    overrun(large, small, &other);
}

int main(void) {
    victim();
    return 2;
}
