// Gathers and scatters: interpolated table look-up, matrix transposition and byte remapping.
// expect: 0x76cb6955
#include "workload.h"
#include <arm_mve.h>

static int16_t curve[258], y[4096];
static uint16_t x[4096];
static uint32_t m[48 * 45], mt[48 * 45], tiny[15];
static uint8_t lut[256], pix[4099];

KERNEL void interpolate(const uint16_t *in, int16_t *out, const int16_t *t, int n) {
    for (; n > 0; n -= 8, in += 8, out += 8) {
        mve_pred16_t p = vctp16q(n);
        uint16x8_t v = vld1q_z(in, p), index = vshrq(v, 8);
        int16x8_t frac = vreinterpretq_s16(vshrq(vshlq_n(v, 8), 1));
        int16x8_t a = vldrhq_gather_shifted_offset_z(t, index, p), b = vldrhq_gather_shifted_offset_z(t + 1, index, p);
        vst1q_p(out, vqaddq(a, vqrdmulhq(vqsubq(b, a), frac)), p);
    }
}

KERNEL void transpose(const uint32_t *s, uint32_t *d, int rows, int cols) {
    const uint32x4_t start = vmulq(vidupq_n_u32(0, 1), (uint32_t)cols);
    for (int c = 0; c < cols; c++) {
        uint32x4_t offset = start;
        for (int r = 0; r < rows; r += 4) {
            mve_pred16_t p = vctp32q(rows - r);
            vst1q_p(d + r, vldrwq_gather_shifted_offset_z(s + c, offset, p), p);
            offset = vaddq(offset, 4u * cols);
        }
        d += rows;
    }
}

KERNEL void remap(uint8_t *px, const uint8_t *t, int n) {
    for (int i = 0; i < n; i += 16) {
        mve_pred16_t p = vctp8q(n - i);
        vst1q_p(px + i, vldrbq_gather_offset_z_u8(t, vld1q_z(px + i, p), p), p);
    }
}

void setup(void) {
    for (int i = 0; i < 258; i++) curve[i] = (int32_t)rnd() >> 17;
    for (int i = 0; i < 4096; i++) x[i] = rnd();
    for (int i = 0; i < 2160; i++) m[i] = rnd();
    for (int i = 0; i < 256; i++) lut[i] = rnd();
    for (int i = 0; i < 4099; i++) pix[i] = rnd();
}

void run(void) {
    for (int i = 0; i < 3; i++) {
        interpolate(i ? (uint16_t *)y : x, y, curve, opaque(4093));
        remap(pix, lut, opaque(4099));
    }
    transpose(m, mt, opaque(48), opaque(45));
    transpose(mt + 1, m, opaque(43), opaque(48));
    transpose(m, tiny, opaque(3), opaque(5));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, y, sizeof y);
    h = hash_bytes(h, m, sizeof m);
    h = hash_bytes(h, mt, sizeof mt);
    h = hash_bytes(h, tiny, sizeof tiny);
    h = hash_bytes(h, pix, sizeof pix);
    return h;
}
