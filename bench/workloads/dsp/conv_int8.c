// Int8 NHWC convolution with padding and per-channel requantisation.
// expect: 0xe71e5f28
#include "workload.h"

typedef struct {
    int h, w, cin, cout, ksize, pad;
    int32_t in_offset, out_offset, lo, hi;
} Conv;

static int8_t in[6 * 6 * 16], wt[8 * 9 * 16], out[6 * 6 * 8], out2[3 * 3 * 3];
static int32_t bias[8], mult[8], shift[8];

static inline int32_t clamp(int32_t v, int32_t lo, int32_t hi) { return v < lo ? lo : v > hi ? hi : v; }

static inline int32_t requantise(int32_t v, int32_t m, int sh) {
    int32_t t = (int32_t)(((int64_t)v * m + (1 << 30)) >> 31);
    return (t + (1 << (sh - 1))) >> sh;
}

KERNEL void conv_s8(const Conv *p, const int8_t *src, const int8_t *w, const int32_t *b, const int32_t *m,
                    const int32_t *sh, int8_t *dst) {
    const int h = p->h, wd = p->w, cin = p->cin, ks = p->ksize;
    const int32_t off = p->in_offset;
    for (int y = 0; y < h; y++)
        for (int x = 0; x < wd; x++)
            for (int o = 0; o < p->cout; o++) {
                int32_t acc = b[o];
                for (int ky = 0; ky < ks; ky++) {
                    int sy = y + ky - p->pad;
                    if (sy < 0 || sy >= h) continue;
                    for (int kx = 0; kx < ks; kx++) {
                        int sx = x + kx - p->pad;
                        if (sx < 0 || sx >= wd) continue;
                        const int8_t *s = src + (sy * wd + sx) * cin, *f = w + ((o * ks + ky) * ks + kx) * cin;
                        for (int c = 0; c < cin; c++) acc += (s[c] + off) * f[c];
                    }
                }
                *dst++ = (int8_t)clamp(requantise(acc, m[o], sh[o]) + p->out_offset, p->lo, p->hi);
            }
}

void setup(void) {
    for (int i = 0; i < 576; i++) in[i] = (int32_t)rnd() >> 24;
    for (int i = 0; i < 1152; i++) wt[i] = (int32_t)rnd() >> 24;
    for (int i = 0; i < 8; i++) {
        bias[i] = (int32_t)rnd() >> 18;
        mult[i] = 0x40000000 + (rnd() >> 2);
        shift[i] = 9 + i % 3;
    }
}

void run(void) {
    Conv a = {opaque(6), opaque(5), opaque(16), opaque(8), opaque(3), 1, 7, -3, -128, 127},
         b = {opaque(3), opaque(3), opaque(5), opaque(3), opaque(1), 0, -2, 0, -100, 100};
    conv_s8(&a, in, wt, bias, mult, shift, out);
    conv_s8(&b, in, wt, bias, mult, shift, out2);
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, out, sizeof out);
    h = hash_bytes(h, out2, sizeof out2);
    return h;
}
