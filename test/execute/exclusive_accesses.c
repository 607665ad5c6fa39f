// The intrinsics for exclusive accesses, caches, hints and barriers.
// RUN: %run %s --levels 0:0,2:2
#include "program.h"

#ifdef __arm__
#define ADD_EXCLUSIVELY(cell, load, store)                                                                             \
    while (store(load(cell) + 1, cell)) continue

int main(void) {
    static ALIGNED(4) uint8_t bytes[2] = {254, 7};
    static ALIGNED(4) uint16_t halves[2] = {65534, 7};
    static uint32_t word = 40;
    ADD_EXCLUSIVELY(bytes, __builtin_arm_ldrex, __builtin_arm_strex);
    ADD_EXCLUSIVELY(bytes, __builtin_arm_ldaex, __builtin_arm_stlex);
    ADD_EXCLUSIVELY(halves, __builtin_arm_ldrex, __builtin_arm_strex);
    ADD_EXCLUSIVELY(halves, __builtin_arm_ldaex, __builtin_arm_stlex);
    ADD_EXCLUSIVELY(&word, __builtin_arm_ldrex, __builtin_arm_strex);
    ADD_EXCLUSIVELY(&word, __builtin_arm_ldaex, __builtin_arm_stlex);
    __builtin_arm_dbg(0), __builtin_arm_dmb(15), __builtin_arm_dsb(15), __builtin_arm_isb(15), __builtin_arm_nop();
    __builtin_arm_ldrex(&word), __builtin_arm_clrex();
    int failed = __builtin_arm_strex(0, &word);
    return !failed || bytes[0] || bytes[1] != 7 || halves[0] || halves[1] != 7 || word != 42;
}
#else
int load_locked(int *cell) __asm__("llvm.hexagon.L2.loadw.locked");
int store_locked(int *cell, int value) __asm__("llvm.hexagon.S2.storew.locked");
long long load_pair_locked(long long *cell) __asm__("llvm.hexagon.L4.loadd.locked");
int store_pair_locked(long long *cell, long long value) __asm__("llvm.hexagon.S4.stored.locked");
void prefetch(void *line) __asm__("llvm.hexagon.prefetch");

/* Only the last of these changes memory, and only its own line. */
static int disturbs_lines(void) {
    static ALIGNED(32) uint8_t lines[3][32];
    memset(lines, 7, sizeof lines);
    prefetch(lines[0]), __builtin_HEXAGON_Y2_dcfetch(lines[0]);
    __builtin_HEXAGON_Y4_l2fetch(lines, 0x202001), __builtin_HEXAGON_Y5_l2fetch(lines, 0x2000200001);
    __builtin_HEXAGON_Y2_dccleana(lines[0]), __builtin_HEXAGON_Y2_dcinva(lines[0]);
    __builtin_HEXAGON_Y2_dccleaninva(lines[2]), __builtin_HEXAGON_Y2_dczeroa(lines[1]);
    for (int at = 0; at < 32; at++)
        if (lines[0][at] != 7 || lines[1][at] || lines[2][at] != 7) return 1;
    return 0;
}

int main(void) {
    static int word = 41;
    static long long pair = 0x1ffffffff;
    while (!store_pair_locked(&pair, load_pair_locked(&pair) + 1)) continue;
    while (!store_locked(&word, load_locked(&word) + 1)) continue;
    return word != 42 || pair != 0x200000000 || disturbs_lines();
}
#endif
