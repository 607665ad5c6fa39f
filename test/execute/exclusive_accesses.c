// The intrinsics for exclusive accesses, hints and barriers.
// RUN: %run %s --levels 0:0,2:2
#include "program.h"

#ifdef __arm__
#define ADD_EXCLUSIVELY(cell, load, store)                                                                             \
    while (store(load(cell) + 1, cell)) continue

int main(void) {
    static ALIGNED(4) uint8_t bytes[2] = {255, 7};
    static ALIGNED(4) uint16_t halves[2] = {65535, 7};
    static uint32_t word = 40;
    ADD_EXCLUSIVELY(bytes, __builtin_arm_ldrex, __builtin_arm_strex);
    ADD_EXCLUSIVELY(halves, __builtin_arm_ldaex, __builtin_arm_stlex);
    ADD_EXCLUSIVELY(&word, __builtin_arm_ldrex, __builtin_arm_strex);
    ADD_EXCLUSIVELY(&word, __builtin_arm_ldaex, __builtin_arm_stlex);
    __builtin_arm_dsb(15), __builtin_arm_isb(15), __builtin_arm_nop();
    __builtin_arm_ldrex(&word), __builtin_arm_clrex();
    int failed = __builtin_arm_strex(0, &word);
    return !failed || bytes[0] || bytes[1] != 7 || halves[0] || halves[1] != 7 || word != 42;
}
#else
int load_locked(int *cell) __asm__("llvm.hexagon.L2.loadw.locked");
int store_locked(int *cell, int value) __asm__("llvm.hexagon.S2.storew.locked");

int main(void) {
    static int word = 41;
    while (!store_locked(&word, load_locked(&word) + 1)) continue;
    return word != 42;
}
#endif
