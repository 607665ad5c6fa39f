// Tail-predicated element-wise library routines: add, scale, clip, absolute value, dot product.
// expect: 0x0562d079
#include "workload.h"
#include <arm_mve.h>

static int8_t a8[4096], b8[4096], r8[4096];
static int16_t a16[2048], r16[2048];
static int32_t a32[1024], r32[1024], dots[3];

KERNEL void add_q7(const int8_t *a, const int8_t *b, int8_t *d, int n) {
    while (n > 0) {
        mve_pred16_t p = vctp8q(n);
        vstrbq_p(d, vqaddq(vldrbq_z_s8(a, p), vldrbq_z_s8(b, p)), p);
        a += 16;
        b += 16;
        d += 16;
        n -= 16;
    }
}

KERNEL void scale_q15(const int16_t *a, int16_t *d, int16_t gain, int n) {
    do {
        mve_pred16_t p = vctp16q(n);
        vstrhq_p(d, vqshlq_n(vqrdmulhq(vldrhq_z_s16(a, p), gain), 1), p);
        a += 8;
        d += 8;
        n -= 8;
    } while (n > 0);
}

KERNEL void abs_clip_q31(const int32_t *a, int32_t *d, int32_t lo, int32_t hi, int n) {
    const int32x4_t low = vdupq_n_s32(lo), high = vdupq_n_s32(hi);
    for (int i = 0; i < n; i += 4) {
        mve_pred16_t p = vctp32q(n - i);
        int32x4_t v = vqabsq(vld1q_z(a + i, p));
        vst1q_p(d + i, vminq_x(vmaxq_x(v, low, p), high, p), p);
    }
}

KERNEL int32_t dot_q7(const int8_t *a, const int8_t *b, int n) {
    int32_t sum = 0;
    for (int blocks = n >> 4; blocks > 0; blocks--, a += 16, b += 16) sum = vmladavaq(sum, vld1q(a), vld1q(b));
    if (n & 15) {
        mve_pred16_t p = vctp8q(n & 15);
        sum = vmladavaq_p(sum, vld1q_z(a, p), vld1q_z(b, p), p);
    }
    return sum;
}

void setup(void) {
    for (int i = 0; i < 4096; i++) {
        a8[i] = (int32_t)rnd() >> 24;
        b8[i] = (int32_t)rnd() >> 24;
    }
    for (int i = 0; i < 2048; i++) a16[i] = (int32_t)rnd() >> 16;
    for (int i = 0; i < 1024; i++) a32[i] = (int32_t)rnd() >> 0;
}

void run(void) {
    static const short sizes[] = {1024, 1021, 1000, 1024, 509, 64, 37, 5};
    for (int i = 0; i < 8; i++) {
        int n = opaque(sizes[i]);
        add_q7(i ? r8 : a8, b8, r8, 4 * n - i);
        scale_q15(i ? r16 : a16, r16, 15000 + 500 * i, 2 * n - i);
        abs_clip_q31(a32, r32, 1000000 << i, 2000000000 - i, n);
        dots[i % 3] += dot_q7(r8, a8, 4 * n - i);
    }
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, r8, sizeof r8);
    h = hash_bytes(h, r16, sizeof r16);
    h = hash_bytes(h, r32, sizeof r32);
    h = hash_bytes(h, dots, sizeof dots);
    return h;
}
