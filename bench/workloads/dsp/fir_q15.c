// Q15 FIR filter: a plain form and one that makes four outputs per pass.
// expect: 0x0502ad84
#include "workload.h"

static int16_t x[320], coef[48], y0[256], y1[256], y2[13];

static inline int16_t sat16(int32_t v) { return (int16_t)(v > 32767 ? 32767 : v < -32768 ? -32768 : v); }

KERNEL void fir_q15(const int16_t *in, const int16_t *h, int16_t *out, int n, int taps) {
    for (int i = 0; i < n; i++) {
        int32_t acc = 1 << 14;
        for (int k = 0; k < taps; k++) acc += in[i + k] * h[k];
        out[i] = sat16(acc >> 15);
    }
}

KERNEL void fir_q15_x4(const int16_t *restrict in, const int16_t *restrict h, int16_t *restrict out, int n, int taps) {
    for (int blk = n >> 2; blk > 0; blk--) {
        const int16_t *p = in, *c = h;
        int32_t a0 = 0, a1 = 0, a2 = 0, a3 = 0;
        int32_t s0 = *p++, s1 = *p++, s2 = *p++;
        int k = taps;
        do {
            int32_t s3 = *p++, w = *c++;
            a0 += s0 * w;
            a1 += s1 * w;
            a2 += s2 * w;
            a3 += s3 * w;
            s0 = s1;
            s1 = s2;
            s2 = s3;
        } while (--k);
        *out++ = sat16(a0 >> 15);
        *out++ = sat16(a1 >> 15);
        *out++ = sat16(a2 >> 15);
        *out++ = sat16(a3 >> 15);
        in += 4;
    }
}

void setup(void) {
    for (int i = 0; i < 320; i++) x[i] = (int32_t)rnd() >> 16;
    for (int i = 0; i < 48; i++) coef[i] = (int32_t)rnd() >> 21;
}

void run(void) {
    fir_q15(x, coef, y0, opaque(256), opaque(48));
    fir_q15_x4(x, coef, y1, opaque(128), opaque(32));
    fir_q15(x + 1, coef, y2, opaque(13), opaque(5));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, y0, sizeof y0);
    h = hash_bytes(h, y1, sizeof y1);
    h = hash_bytes(h, y2, sizeof y2);
    return h;
}
