// Holds the loops of loop_overlapping_stores.ll against a bit-by-bit model. The status names the one that differs.
#include "program.h"

typedef void Loop(void *pairs, int count, int offset);
Loop high_half, next_pair, any_word, two_trips;

enum { GUARD = 8, WORDS = 40 + 2 * GUARD };

static uint32_t reversed(uint32_t word) {
    uint32_t result = 0;
    for (int bit = 0; bit < 32; bit++) result |= (word >> bit & 1) << (31 - bit);
    return result;
}

static int differs(Loop *loop, int count, int offset) {
    static ALIGNED(8) uint32_t actual[WORDS];
    static volatile uint32_t model[WORDS];
    for (int i = 0; i < WORDS; i++) model[i] = actual[i] = rnd();
    loop(actual + GUARD, count, offset);
    for (int i = 0; i < count; i++) {
        volatile uint32_t *pair = model + GUARD + 2 * i;
        uint32_t low = pair[0];
        pair[0] = reversed(pair[1]);
        pair[1] = reversed(low);
        pair[offset] = i;
    }
    for (int i = 0; i < WORDS; i++)
        if (actual[i] != model[i]) return 1;
    return 0;
}

int main(void) {
    for (int count = 0; count <= 20; count++) {
        if (differs(high_half, count, 1)) return 11;
        if (differs(next_pair, count, 2)) return 12;
        for (int offset = -4; offset <= 6; offset++)
            if (differs(any_word, count, offset)) return 13;
    }
    return differs(two_trips, 2, 1) ? 14 : 0;
}
