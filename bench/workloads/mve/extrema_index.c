// Maximum and minimum with their indices, and a count above a threshold.
// expect: 0xf175ce09
#include "workload.h"
#include <arm_mve.h>

static int16_t x[4096];
static float f[2048];
static int32_t res[6][3];

KERNEL int argmax_q15(const int16_t *p, int n) {
    int16x8_t best = vdupq_n_s16(INT16_MIN);
    uint16x8_t where = vdupq_n_u16(0);
    uint32_t next = 0;
    for (int left = n; left > 0; left -= 8, p += 8) {
        mve_pred16_t t = vctp16q(left);
        int16x8_t v = vld1q_z(p, t);
        uint16x8_t index = vidupq_wb_u16(&next, 1);
        mve_pred16_t better = vcmpgtq_m(v, best, t);
        best = vpselq(v, best, better);
        where = vpselq(index, where, better);
    }
    return vminvq_p((uint16_t)n, where, vcmpeqq(best, vmaxvq((int16_t)INT16_MIN, best)));
}

KERNEL int argmin_f32(const float *p, int n) {
    float32x4_t best = vdupq_n_f32(1e30f);
    uint32x4_t index = vidupq_n_u32(0, 1), where = index;
    for (int i = 0; i < n; i += 4) {
        mve_pred16_t t = vctp32q(n - i);
        float32x4_t v = vld1q_z(p + i, t);
        mve_pred16_t better = vcmpltq_m(v, best, t);
        best = vorrq_m(best, v, v, better);
        where = vorrq_m(where, index, index, better);
        index = vaddq(index, 4u);
    }
    return vminvq_p((uint32_t)n, where, vcmpeqq(best, vminnmvq(1e30f, best)));
}

KERNEL int count_above(const int16_t *p, int n, int16_t level) {
    const int16x8_t one = vdupq_n_s16(1);
    int count = 0;
    for (; n > 0; n -= 8, p += 8) {
        mve_pred16_t t = vctp16q(n);
        count = vaddvaq_p(count, one, vcmpgtq_m(vld1q_z(p, t), level, t));
    }
    return count;
}

void setup(void) {
    for (int i = 0; i < 4096; i++) x[i] = (int32_t)rnd() >> 16;
    for (int i = 0; i < 2048; i++) f[i] = (int32_t)rnd() >> 14;
}

void run(void) {
    static const short sizes[] = {2000, 1023, 1024, 500, 37, 3};
    for (int i = 0; i < 6; i++) {
        int n = opaque(sizes[i]);
        res[i][0] = argmax_q15(x + 300 * i, 2 * n);
        res[i][1] = argmin_f32(f + 200 * i, n);
        res[i][2] = count_above(x, 2 * n - 1, 3000 * i);
    }
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, res, sizeof res);
    return h;
}
