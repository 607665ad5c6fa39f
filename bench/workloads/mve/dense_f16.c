// Half-precision fully connected layer with ReLU, four rows at a time.
// expect: 0x681b2e20
#include "workload.h"
#include <arm_mve.h>

static float16_t w[128 * 100], x[4][100], bias[128], y[4 * 128 + 4];

static inline float16_t sum_lanes(float16x8_t v) {
    v = vaddq(v, vrev32q(v));
    v = vaddq(v, vreinterpretq_f16(vrev64q(vreinterpretq_u32(v))));
    return (_Float16)vgetq_lane(v, 0) + (_Float16)vgetq_lane(v, 4);
}

KERNEL void dense_f16(const float16_t *m, const float16_t *v, float16_t *out, int rows, int cols) {
    for (; rows > 0; rows -= 4, m += 4 * cols) {
        float16x8_t a = vdupq_n_f16(0), b = a, c = a, d = a;
        for (int k = 0; k < cols; k += 8) {
            mve_pred16_t p = vctp16q(cols - k);
            float16x8_t in = vld1q_z(v + k, p);
            a = vfmaq_m(a, in, vld1q_z(m + k, p), p);
            b = vfmaq_m(b, in, vld1q_z(m + cols + k, p), p);
            c = vfmaq_m(c, in, vld1q_z(m + 2 * cols + k, p), p);
            d = vfmaq_m(d, in, vld1q_z(m + 3 * cols + k, p), p);
        }
        *out++ = sum_lanes(a);
        *out++ = sum_lanes(b);
        *out++ = sum_lanes(c);
        *out++ = sum_lanes(d);
    }
}

KERNEL void bias_relu(float16_t *v, const float16_t *b, int n) {
    for (; n > 0; n -= 8, v += 8, b += 8) {
        mve_pred16_t p = vctp16q(n);
        vst1q_p(v, vmaxnmq(vaddq(vld1q_z(v, p), vld1q_z(b, p)), vdupq_n_f16(0)), p);
    }
}

void setup(void) {
    for (int i = 0; i < 12800; i++) w[i] = (int32_t)rnd() >> 29;
    for (int b = 0; b < 4; b++)
        for (int i = 0; i < 100; i++) x[b][i] = (int32_t)rnd() >> 29;
    for (int i = 0; i < 128; i++) bias[i] = (int32_t)rnd() >> 26;
}

void run(void) {
    for (int b = 0; b < 4; b++) {
        dense_f16(w, x[b], y + 128 * b, opaque(128), opaque(100));
        bias_relu(y + 128 * b, bias, opaque(126));
    }
    dense_f16(w, x[0], y + 512, opaque(4), opaque(5));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    for (int i = 0; i < 516; i++) {
        int32_t v = (int32_t)(y[i]);
        h = hash_bytes(h, &v, sizeof v);
    }
    return h;
}
