// Vectors that a second return from a call still needs.
// RUN: %run %s --lane hvx --clang %S/../Inputs/jump_buffer.c --levels 0:0,2:0,2:2
#include "Inputs/hvx.h"

__attribute__((returns_twice)) int save_registers(uint32_t *buffer);
_Noreturn void restore_registers(const uint32_t *buffer);

#define DECLARE(n) Words kept##n = *seed + opaque(n);
#define DERIVE(n) Words derived##n = kept##n * opaque(n);
#define CONSUME(n) *seed ^= derived##n + opaque(n);
#define DIFFERS(n) | (kept##n ^ n)

KERNEL static int loses_a_value(Words *seed) {
    static ALIGNED(8) uint32_t buffer[16];
    char sized[opaque(5)];
    memset(sized, opaque(0), 5);
    EIGHT(DECLARE, 1)
    if (save_registers(buffer)) return __builtin_reduce_or((Words){0} EIGHT(DIFFERS, 1)) | sized[opaque(4)];
    EIGHT(DERIVE, 1)
    EIGHT(CONSUME, 1)
    restore_registers(buffer);
}

int main(void) {
    static Words seed;
    return loses_a_value(&seed) != 0;
}
