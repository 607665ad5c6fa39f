// Histogram equalisation: histogram, prefix sum, table look-up.
// expect: 0x5bcc10db
#include "workload.h"

static uint8_t img[4096], out[4096 + 37], lut[256];
static uint32_t bins[256];

KERNEL void histogram(const uint8_t *p, int n, uint32_t *h) {
    for (int i = 0; i < 256; i++) h[i] = 0;
    while (n--) h[*p++]++;
}

KERNEL void prefix_sum(uint32_t *h, int n) {
    for (int i = 1; i < n; i++) h[i] += h[i - 1];
}

KERNEL void make_table(const uint32_t *cdf, uint8_t *t, int n) {
    uint32_t scale = (255u << 16) / cdf[n - 1];
    for (int i = 0; i < n; i++) t[i] = (cdf[i] * scale + 0x8000) >> 16;
}

KERNEL void remap(const uint8_t *restrict s, uint8_t *restrict d, const uint8_t *restrict t, int n) {
    for (int i = 0; i < n; i++) d[i] = t[s[i]];
}

static void equalise(uint8_t *dst, int n) {
    histogram(img, n, bins);
    prefix_sum(bins, opaque(256));
    make_table(bins, lut, opaque(256));
    remap(img, dst, lut, n);
}

void setup(void) {
    for (int i = 0; i < 4096; i++) {
        uint32_t r = rnd();
        img[i] = 40 + (r & 63) + (r >> 26);
    }
}

void run(void) {
    equalise(out, opaque(4096));
    equalise(out + 4096, opaque(37));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, out, sizeof out);
    h = hash_bytes(h, bins, sizeof bins);
    h = hash_bytes(h, lut, sizeof lut);
    return h;
}
