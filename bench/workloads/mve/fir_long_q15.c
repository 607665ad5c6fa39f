// Q15 FIR, four outputs per pass, with 64-bit multiply-accumulate across lanes.
// expect: 0x65588f99
#include "workload.h"
#include <arm_mve.h>

static int16_t x[1100], coef[64], y[1024 + 12];

static inline int16_t sat16(int32_t v) { return (int16_t)(v > 32767 ? 32767 : v < -32768 ? -32768 : v); }

KERNEL void fir_q15(const int16_t *in, const int16_t *h, int16_t *out, int n, int taps) {
    for (int blk = n / 4; blk > 0; blk--) {
        const int16_t *p = in, *c = h;
        int64_t a0 = 0, a1 = 0, a2 = 0, a3 = 0;
        for (int k = taps; k > 0; k -= 8) {
            mve_pred16_t m = vctp16q(k);
            int16x8_t w = vldrhq_z_s16(c, m);
            a0 = vmlaldavaq_p(a0, vldrhq_z_s16(p, m), w, m);
            a1 = vmlaldavaq_p(a1, vldrhq_z_s16(p + 1, m), w, m);
            a2 = vmlaldavaq_p(a2, vldrhq_z_s16(p + 2, m), w, m);
            a3 = vmlaldavaq_p(a3, vldrhq_z_s16(p + 3, m), w, m);
            p += 8;
            c += 8;
        }
        *out++ = sat16((int32_t)asrl(a0, 15));
        *out++ = sat16((int32_t)asrl(a1, 15));
        *out++ = sat16((int32_t)asrl(a2, 15));
        *out++ = sat16((int32_t)asrl(a3, 15));
        in += 4;
    }
}

void setup(void) {
    for (int i = 0; i < 1100; i++) x[i] = (int32_t)rnd() >> 16;
    for (int i = 0; i < 64; i++) coef[i] = (int32_t)rnd() >> 19;
}

void run(void) {
    fir_q15(x, coef, y, opaque(1024), opaque(61));
    fir_q15(x + 1, coef, y + 1024, opaque(12), opaque(5));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, y, sizeof y);
    return h;
}
