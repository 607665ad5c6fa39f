// Int8 3x3 depthwise convolution with requantisation.
// expect: 0x9e96eca6
#include "workload.h"

static int8_t in[10 * 10 * 24], wt[9 * 24], out[8 * 8 * 24], out2[2 * 2 * 5];
static int32_t bias[24], mult[24];

static inline int32_t clamp(int32_t v, int32_t lo, int32_t hi) { return v < lo ? lo : v > hi ? hi : v; }

KERNEL void depthwise3x3(const int8_t *restrict src, const int8_t *restrict w, const int32_t *b, const int32_t *m,
                         int8_t *restrict dst, int h, int wd, int ch, int stride, int zero) {
    for (int y = 0; y + 3 <= h; y += stride)
        for (int x = 0; x + 3 <= wd; x += stride) {
            const int8_t *p = src + (y * wd + x) * ch;
            for (int c = 0; c < ch; c++) {
                int32_t acc = b[c];
                for (int ky = 0; ky < 3; ky++)
                    for (int kx = 0; kx < 3; kx++)
                        acc += (p[(ky * wd + kx) * ch + c] - zero) * w[(ky * 3 + kx) * ch + c];
                acc = (int32_t)(((int64_t)acc * m[c]) >> 32);
                *dst++ = (int8_t)clamp((acc + 32) >> 6, -128, 127);
            }
        }
}

void setup(void) {
    for (int i = 0; i < 2400; i++) in[i] = (int32_t)rnd() >> 24;
    for (int i = 0; i < 216; i++) wt[i] = (int32_t)rnd() >> 24;
    for (int i = 0; i < 24; i++) {
        bias[i] = (int32_t)rnd() >> 20;
        mult[i] = 0x40000000 + (rnd() >> 2);
    }
}

void run(void) {
    depthwise3x3(in, wt, bias, mult, out, opaque(10), opaque(10), opaque(24), opaque(1), opaque(-5));
    depthwise3x3(in, wt, bias, mult, out2, opaque(5), opaque(5), opaque(5), opaque(2), opaque(3));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, out, sizeof out);
    h = hash_bytes(h, out2, sizeof out2);
    return h;
}
