// Values that a second return from a call still needs, and the return address.
// RUN: %run %s --clang %S/Inputs/jump_buffer.c --levels 0:0,2:0,2:2
#include "program.h"

__attribute__((returns_twice)) int save_registers(uint32_t *buffer);
_Noreturn void restore_registers(const uint32_t *buffer);

#define REPEAT_5(macro, n) macro(n##0) macro(n##1) macro(n##2) macro(n##3) macro(n##4)
#define REPEAT(macro) REPEAT_5(macro, 1) REPEAT_5(macro, 2) REPEAT_5(macro, 3) REPEAT_5(macro, 4)
#define DECLARE(n) int kept##n = opaque(n);
#define DERIVE(n) int derived##n = kept##n + opaque(n) * factor;
#define CONSUME(n) opaque(derived##n);
#define DIFFERS(n) || kept##n != n

// Each derived value overwrites the last visible use of a kept one, and is spilled in its turn.
KERNEL static int loses_a_value(int factor) {
    static ALIGNED(8) uint32_t buffer[16];
    REPEAT(DECLARE)
    if (save_registers(buffer)) return 0 REPEAT(DIFFERS);
    REPEAT(DERIVE)
    REPEAT(CONSUME)
    restore_registers(buffer);
}

KERNEL static uintptr_t caller_address(void) {
    opaque(0);
    return (uintptr_t)__builtin_return_address(0);
}

int main(void) {
    uintptr_t distance = caller_address() - (uintptr_t)main;
    return loses_a_value(opaque(3)) || distance > 200;
}
