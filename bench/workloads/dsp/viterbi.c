// Soft-decision Viterbi decoder, rate 1/2, 64 states: add-compare-select and traceback.
// expect: 0x50813d96
#include "workload.h"

static int8_t soft[2 * 96], sign0[32], sign1[32];
static int16_t metric[2][64];
static uint8_t decision[96 * 64], bits[96];

KERNEL void acs(const int16_t *restrict old, int16_t *restrict next, uint8_t *restrict dec, const int8_t *g0,
                const int8_t *g1, int s0, int s1, int half) {
    for (int i = 0; i < half; i++) {
        int16_t bm = g0[i] * s0 + g1[i] * s1;
        int16_t a = old[i] + bm, b = old[i + half] - bm, c = old[i] - bm, d = old[i + half] + bm;
        dec[2 * i] = b > a;
        next[2 * i] = b > a ? b : a;
        dec[2 * i + 1] = d > c;
        next[2 * i + 1] = d > c ? d : c;
    }
}

KERNEL void traceback(const uint8_t *dec, const int16_t *m, uint8_t *out, int steps, int states) {
    int s = 0;
    for (int i = 1; i < states; i++)
        if (m[i] > m[s]) s = i;
    for (int t = steps - 1; t >= 0; t--) {
        out[t] = s & 1;
        s = (s >> 1) + (dec[t * states + s] ? states >> 1 : 0);
    }
}

static int polarity(uint32_t v) {
    v ^= v >> 4;
    v ^= v >> 2;
    v ^= v >> 1;
    return v & 1 ? -1 : 1;
}

void setup(void) {
    for (int i = 0; i < 192; i++) soft[i] = (int32_t)rnd() >> 27;
    for (int i = 0; i < 32; i++) {
        sign0[i] = polarity(2 * i & 0x6d);
        sign1[i] = polarity(2 * i & 0x4f);
    }
}

void run(void) {
    int half = opaque(32);
    for (int t = 0; t < 96; t++)
        acs(metric[t & 1], metric[~t & 1], decision + 64 * t, sign0, sign1, soft[2 * t], soft[2 * t + 1], half);
    traceback(decision, metric[0], bits, opaque(96), 2 * half);
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, metric, sizeof metric);
    h = hash_bytes(h, decision, sizeof decision);
    h = hash_bytes(h, bits, sizeof bits);
    return h;
}
