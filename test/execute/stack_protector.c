// Filling a buffer passes; writing past it is caught before the function returns.
// RUN: %run %s --levels 0:0,2:2
// flags: -fstack-protector-strong
#include "program.h"

uintptr_t __stack_chk_guard = 0xff0a0d00;
static volatile int has_passed;

_Noreturn void __stack_chk_fail(void) { exit(!has_passed); }

KERNEL static int fill(int size) {
    char buffer[24];
    memset(buffer, 'x', opaque(size));
    return opaque(buffer[opaque(3)]);
}

int main(void) {
    has_passed = fill(24) == 'x';
    // Unoptimised code keeps its other objects below the buffer, so the guard comes next.
    fill(28);
    return 2;
}
