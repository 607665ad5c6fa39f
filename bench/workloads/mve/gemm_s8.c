// Int8 matrix product, four weight rows at a time, with vector requantisation.
// expect: 0xaa83533b
#include "workload.h"
#include <arm_mve.h>

static int8_t act[24 * 120], wt[32 * 120], out[24 * 32], out2[3 * 4];
static int32_t bias[32], mult[32], shift[32];

KERNEL void gemm_s8(const int8_t *a, const int8_t *w, const int32_t *b, const int32_t *m, const int32_t *sh,
                    int8_t *dst, int rows, int cols, int depth, int zero) {
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c += 4) {
            const int8_t *x = a + r * depth, *w0 = w + c * depth, *w1 = w0 + depth, *w2 = w1 + depth, *w3 = w2 + depth;
            int32_t s0 = 0, s1 = 0, s2 = 0, s3 = 0, total = 0;
            for (int k = 0; k < depth; k += 16) {
                mve_pred16_t p = vctp8q(depth - k);
                int8x16_t v = vld1q_z(x + k, p);
                total = vaddvaq_p(total, v, p);
                s0 = vmladavaq_p(s0, v, vld1q_z(w0 + k, p), p);
                s1 = vmladavaq_p(s1, v, vld1q_z(w1 + k, p), p);
                s2 = vmladavaq_p(s2, v, vld1q_z(w2 + k, p), p);
                s3 = vmladavaq_p(s3, v, vld1q_z(w3 + k, p), p);
            }
            int32x4_t acc = {s0, s1, s2, s3};
            acc = vaddq(vaddq(acc, vld1q(b + c)), total * zero);
            acc = vrshlq(vqrdmulhq(acc, vld1q(m + c)), vld1q(sh + c));
            vstrbq_s32(dst, vminq(vmaxq(acc, vdupq_n_s32(-128)), vdupq_n_s32(127)));
            dst += 4;
        }
}

void setup(void) {
    for (int i = 0; i < 2880; i++) act[i] = (int32_t)rnd() >> 24;
    for (int i = 0; i < 3840; i++) wt[i] = (int32_t)rnd() >> 24;
    for (int i = 0; i < 32; i++) {
        bias[i] = (int32_t)rnd() >> 18;
        mult[i] = 0x40000000 + (rnd() >> 2);
        shift[i] = -9 - i % 3;
    }
}

void run(void) {
    gemm_s8(act, wt, bias, mult, shift, out, opaque(24), opaque(32), opaque(120), opaque(3));
    gemm_s8(act, wt, bias, mult, shift, out2, opaque(3), opaque(4), opaque(9), opaque(-1));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, out, sizeof out);
    h = hash_bytes(h, out2, sizeof out2);
    return h;
}
