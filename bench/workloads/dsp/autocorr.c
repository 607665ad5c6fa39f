// Speech analysis front end: window, then autocorrelation with 64-bit sums.
// expect: 0x20af4889
#include "workload.h"

static int16_t pcm[720], win[240], tmp[240];
static int64_t r[4][17];

KERNEL void apply_window(int16_t *out, const int16_t *in, const int16_t *w, int n) {
    for (int i = 0; i < n; i++) out[i] = (int16_t)((in[i] * w[i] + 0x4000) >> 15);
}

KERNEL void autocorr(const int16_t *x, int n, int64_t *out, int order) {
    for (int lag = 0; lag <= order; lag++) {
        int64_t sum = 0;
        for (int i = lag; i < n; i++) sum += (int32_t)x[i] * x[i - lag];
        out[lag] = sum;
    }
}

void setup(void) {
    for (int i = 0; i < 720; i++) pcm[i] = (int32_t)rnd() >> 16;
    for (int i = 0; i < 240; i++) win[i] = i * (239 - i) * 2;
}

void run(void) {
    for (int f = 0; f < 5; f++) {
        apply_window(tmp, pcm + 120 * f, win, opaque(240));
        autocorr(tmp, opaque(240), r[f % 3], opaque(16));
        r[3][8 + f] = r[f % 3][16] ^ r[f % 3][1];
    }
    autocorr(pcm, opaque(21), r[3], opaque(4));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, r, sizeof r);
    h = hash_bytes(h, tmp, sizeof tmp);
    return h;
}
