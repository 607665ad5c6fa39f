// Float FIR with vector-by-scalar FMA, and a two-accumulator dot product.
// expect: 0x5820e4c6
#include "workload.h"
#include <arm_mve.h>

static float x[1100], coef[32], y[1044], dots[2];

KERNEL void fir_f32(const float *in, const float *h, float *out, int n, int taps) {
    for (; n >= 8; n -= 8, in += 8, out += 8) {
        float32x4_t a = vdupq_n_f32(0.0f), b = a;
        for (int k = 0; k < taps; k++) {
            a = vfmaq(a, vld1q(in + k), h[k]);
            b = vfmaq(b, vld1q(in + k + 4), h[k]);
        }
        vst1q(out, a);
        vst1q(out + 4, b);
    }
    for (; n > 0; n -= 4, in += 4, out += 4) {
        mve_pred16_t p = vctp32q(n);
        float32x4_t a = vdupq_n_f32(0.0f);
        for (int k = 0; k < taps; k++) a = vfmaq(a, vld1q_z(in + k, p), h[k]);
        vst1q_p(out, a, p);
    }
}

KERNEL float dot_f32(const float *a, const float *b, int n) {
    float32x4_t s = vdupq_n_f32(0.0f), t = s;
    for (; n >= 8; n -= 8, a += 8, b += 8) {
        s = vfmaq(s, vld1q(a), vld1q(b));
        t = vfmaq(t, vld1q(a + 4), vld1q(b + 4));
    }
    for (; n > 0; n -= 4, a += 4, b += 4) {
        mve_pred16_t p = vctp32q(n);
        s = vfmaq_m(s, vld1q_z(a, p), vld1q_z(b, p), p);
    }
    s = vaddq(s, t);
    return vgetq_lane(s, 0) + vgetq_lane(s, 1) + vgetq_lane(s, 2) + vgetq_lane(s, 3);
}

void setup(void) {
    for (int i = 0; i < 1100; i++) x[i] = (int32_t)rnd() >> 24;
    for (int i = 0; i < 32; i++) coef[i] = (int32_t)rnd() >> 24;
}

void run(void) {
    fir_f32(x, coef, y, opaque(1030), opaque(32));
    fir_f32(x + 1, coef, y + 1030, opaque(13), opaque(5));
    dots[0] = dot_f32(x, x + 3, opaque(590));
    dots[1] = dot_f32(x, coef, opaque(7));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    for (int i = 0; i < 1044; i++) {
        int32_t v = (int32_t)(y[i]);
        h = hash_bytes(h, &v, sizeof v);
    }
    for (int i = 0; i < 2; i++) {
        int32_t v = (int32_t)(dots[i]);
        h = hash_bytes(h, &v, sizeof v);
    }
    return h;
}
