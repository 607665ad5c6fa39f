// Complex float beamforming: weighted sum of channels, conjugate correlation and power.
// expect: 0x57b0f959
#include "workload.h"
#include <arm_mve.h>

static float chan[8][1024], weight[8][1024], beam[1024], corr[18], power[512];

KERNEL void cmac(float *acc, const float *a, const float *b, int n) {
    for (int left = 2 * n; left > 0; left -= 4) {
        mve_pred16_t p = vctp32q(left);
        float32x4_t x = vld1q_z(a, p), y = vld1q_z(b, p), s = vld1q_z(acc, p);
        vst1q_p(acc, vcmlaq_rot90(vcmlaq(s, x, y), x, y), p);
        a += 4;
        b += 4;
        acc += 4;
    }
}

KERNEL void cdot_conj(const float *a, const float *b, int n, float *res) {
    float32x4_t s = vdupq_n_f32(0.0f);
    for (int i = 0; i < 2 * n; i += 4) {
        mve_pred16_t p = vctp32q(2 * n - i);
        float32x4_t x = vld1q_z(a + i, p), y = vld1q_z(b + i, p);
        s = vcmlaq_m(s, x, y, p);
        s = vcmlaq_rot270_m(s, x, y, p);
    }
    res[0] = vgetq_lane(s, 0) + vgetq_lane(s, 2);
    res[1] = vgetq_lane(s, 1) + vgetq_lane(s, 3);
}

KERNEL void cpower(const float *a, float *d, int n) {
    for (; n >= 4; n -= 4, a += 8, d += 4) {
        float32x4x2_t z = vld2q(a);
        vst1q(d, vfmaq(vmulq(z.val[0], z.val[0]), z.val[1], z.val[1]));
    }
    for (; n > 0; n--, a += 2) *d++ = a[0] * a[0] + a[1] * a[1];
}

void setup(void) {
    for (int c = 0; c < 8; c++)
        for (int i = 0; i < 1024; i++) {
            chan[c][i] = (int32_t)rnd() >> 27;
            weight[c][i] = (int32_t)rnd() >> 29;
        }
}

void run(void) {
    for (int c = 0; c < 8; c++) cmac(beam, chan[c], weight[c], opaque(511));
    for (int c = 0; c < 8; c++) cdot_conj(chan[c], beam, opaque(511), corr + 2 * c);
    cdot_conj(chan[0], chan[1], opaque(3), corr + 16);
    cpower(beam, power, opaque(511));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    for (int i = 0; i < 1024; i++) {
        int32_t v = (int32_t)(beam[i]);
        h = hash_bytes(h, &v, sizeof v);
    }
    for (int i = 0; i < 18; i++) {
        int32_t v = (int32_t)(corr[i]);
        h = hash_bytes(h, &v, sizeof v);
    }
    for (int i = 0; i < 512; i++) {
        int32_t v = (int32_t)(power[i]);
        h = hash_bytes(h, &v, sizeof v);
    }
    return h;
}
