// Sample format conversion: float to Q15, Q31 to Q15 and Q15 to Q7 by narrowing, Q7 to float.
// expect: 0xf51f6607
#include "workload.h"
#include <arm_mve.h>

static float f[4096], back[4096];
static int32_t q31[4096];
static int16_t a[4096], b[4096];
static int8_t q7[4096];

static inline int32_t clamp(int32_t v, int32_t lo, int32_t hi) { return v < lo ? lo : v > hi ? hi : v; }

KERNEL void float_to_q15(const float *s, int16_t *d, int n) {
    for (; n > 0; n -= 4, s += 4, d += 4) {
        mve_pred16_t p = vctp32q(n);
        int32x4_t v = vcvtaq_s32_f32(vmulq(vld1q_z(s, p), 32768.0f));
        vstrhq_p_s32(d, vreinterpretq_s32(vqmovnbq(vuninitializedq_s16(), v)), p);
    }
}

KERNEL void q31_to_q15(const int32_t *s, int16_t *d, int n) {
    for (int blk = n >> 3; blk > 0; blk--, s += 8, d += 8) {
        int32x4x2_t v = vld2q(s);
        vst1q(d, vqrshrntq(vqrshrnbq(vuninitializedq_s16(), v.val[0], 16), v.val[1], 16));
    }
    for (n &= 7; n > 0; n--) *d++ = clamp(((*s++ >> 15) + 1) >> 1, -32768, 32767);
}

KERNEL void q15_to_q7(const int16_t *s, int8_t *d, int n) {
    for (; n >= 16; n -= 16, s += 16, d += 16) {
        int16x8x2_t v = vld2q(s);
        vst1q(d, vqshrntq(vqshrnbq(vuninitializedq_s8(), v.val[0], 7), v.val[1], 7));
    }
    while (n--) *d++ = clamp(*s++ >> 7, -128, 127);
}

KERNEL void q7_to_float(const int8_t *s, float *d, int n) {
    for (int i = 0; i < n; i += 4) {
        mve_pred16_t p = vctp32q(n - i);
        vst1q_p(d + i, vcvtq_n(vldrbq_z_s32(s + i, p), 7), p);
    }
}

void setup(void) {
    for (int i = 0; i < 4096; i++) {
        f[i] = ((int32_t)rnd() >> 13) * (5.0f / 1048576.0f);
        q31[i] = (int32_t)rnd() >> 0;
    }
}

static void convert(int at, int n) {
    float_to_q15(f + at, a + at, n);
    q31_to_q15(q31 + at, b + at, n);
    q15_to_q7(b + at, q7 + at, n);
    q7_to_float(q7 + at, back + at, n);
}

void run(void) {
    convert(0, opaque(2048));
    convert(2048, opaque(2029));
    convert(1024, opaque(512));
    convert(4080, opaque(5));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, a, sizeof a);
    h = hash_bytes(h, b, sizeof b);
    h = hash_bytes(h, q7, sizeof q7);
    for (int i = 0; i < 4096; i++) {
        int32_t v = (int32_t)(back[i] * 128);
        h = hash_bytes(h, &v, sizeof v);
    }
    return h;
}
