// Int8 3x3 depthwise convolution with widening loads and a predicated channel tail.
// expect: 0x0d60fc66
#include "workload.h"
#include <arm_mve.h>

static int8_t in[10 * 10 * 22], wt[9 * 22], out[8 * 8 * 22], out2[3 * 3 * 3];
static int32_t bias[22], mult[22];

KERNEL void depthwise(const int8_t *src, const int8_t *w, const int32_t *b, const int32_t *m, int8_t *dst, int side,
                      int ch, int32_t offset) {
    for (int y = 0; y < side - 2; y++)
        for (int x = 0; x < side - 2; x++) {
            const int8_t *s = src + (y * side + x) * ch;
            for (int c = 0; c < ch; c += 4) {
                mve_pred16_t p = vctp32q(ch - c);
                int32x4_t acc = vldrwq_z_s32(b + c, p);
                for (int ky = 0; ky < 3; ky++)
                    for (int kx = 0; kx < 3; kx++) {
                        int32x4_t v = vaddq(vldrbq_z_s32(s + (ky * side + kx) * ch + c, p), offset);
                        acc = vaddq(acc, vmulq(v, vldrbq_z_s32(w + (ky * 3 + kx) * ch + c, p)));
                    }
                acc = vrshrq(vqrdmulhq(acc, vldrwq_z_s32(m + c, p)), 7);
                acc = vminq(vmaxq(acc, vdupq_n_s32(-128)), vdupq_n_s32(127));
                vstrbq_p_s32(dst + c, acc, p);
            }
            dst += ch;
        }
}

void setup(void) {
    for (int i = 0; i < 2200; i++) in[i] = (int32_t)rnd() >> 24;
    for (int i = 0; i < 198; i++) wt[i] = (int32_t)rnd() >> 24;
    for (int i = 0; i < 22; i++) {
        bias[i] = (int32_t)rnd() >> 20;
        mult[i] = 0x40000000 + (rnd() >> 2);
    }
}

void run(void) {
    depthwise(in, wt, bias, mult, out, opaque(10), opaque(22), opaque(5));
    depthwise(in, wt, bias, mult, out2, opaque(5), opaque(3), opaque(-8));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, out, sizeof out);
    h = hash_bytes(h, out2, sizeof out2);
    return h;
}
