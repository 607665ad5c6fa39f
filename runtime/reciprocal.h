/* runtime/reciprocal.h: estimates that let division and square roots gain some 27 bits a step by multiplying.
 *
 * The argument is the top 32 bits of a longer number. Whatever bits follow, an estimate is below the true value,
 * by less than 2^-29 of it. So remainders never go negative. */
#ifndef RUNTIME_RECIPROCAL_H
#define RUNTIME_RECIPROCAL_H

#include "runtime/abi.h"

enum { RECIPROCAL_SEED_COUNT = 128 };
__attribute__((visibility("hidden"))) extern const uint16_t __lindy_reciprocal_seeds[RECIPROCAL_SEED_COUNT];

/* 2^63 / top, for a top of at least 2^31. Newton's steps approach from below. */
FOLDED uint32_t reciprocal(uint32_t top) {
    uint32_t estimate = (uint32_t)__lindy_reciprocal_seeds[(top >> 24) - RECIPROCAL_SEED_COUNT] << 16;
    for (int step = 0; step < 2; step++) {
        uint32_t factor = -((uint64_t)top * estimate + estimate) >> 32;
        estimate = (uint64_t)estimate * factor >> 31;
    }
    return estimate;
}

/* 2^47 / sqrt(top), for a top of at least 2^30. The seed is a straight line in each octave, good to 2.5%. */
FOLDED uint32_t reciprocal_root(uint32_t top) {
    uint32_t estimate =
        top >> 31 ? 0xb0f80000u - (top >> 16 & 0x7fff) * 0x67a0u : 0xfa480000u - (top >> 16 & 0x3fff) * 0x12520u;
    for (int step = 0; step < 3; step++) {
        uint32_t square = (uint32_t)((uint64_t)estimate * estimate >> 32) + 1;
        uint32_t factor = ((3ull << 62) - ((uint64_t)top * square + square)) >> 32;
        estimate = (uint64_t)estimate * factor >> 31;
    }
    return estimate;
}

#endif
