// Q15 LMS adaptive filter.
// expect: 0x539cefbf
#include "workload.h"

static int16_t x[260], want[220], w[32], err[220];

static inline int16_t sat16(int32_t v) { return (int16_t)(v > 32767 ? 32767 : v < -32768 ? -32768 : v); }

KERNEL void lms_q15(const int16_t *in, const int16_t *ref, int16_t *restrict weights, int16_t *restrict e, int n,
                    int taps, int mu) {
    for (int i = 0; i < n; i++) {
        const int16_t *win = in + i;
        int64_t acc = 0;
        for (int k = 0; k < taps; k++) acc += (int32_t)win[k] * weights[k];
        int16_t d = sat16(ref[i] - (int32_t)(acc >> 15));
        e[i] = d;
        int32_t step = (d * mu) >> 15;
        for (int k = 0; k < taps; k++) weights[k] = sat16(weights[k] + ((step * win[k] + 0x4000) >> 15));
    }
}

void setup(void) {
    for (int i = 0; i < 260; i++) x[i] = (int32_t)rnd() >> 17;
    for (int i = 0; i < 220; i++) want[i] = x[i + 3] / 2 - x[i + 9] / 4 + ((int32_t)rnd() >> 26);
}

void run(void) {
    lms_q15(x, want, w, err, opaque(200), opaque(32), opaque(6000));
    lms_q15(x + 200, want + 200, w, err + 200, opaque(19), opaque(11), opaque(3000));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, w, sizeof w);
    h = hash_bytes(h, err, sizeof err);
    return h;
}
