// Int8 NHWC max pooling and global average pooling.
// expect: 0x689a44d9
#include "workload.h"

static int8_t in[16 * 16 * 16], mx[7 * 7 * 16], mx2[2 * 2 * 3], avg[32];
static int32_t sums[32];

KERNEL void max_pool(const int8_t *src, int8_t *restrict dst, int side, int ch, int win, int stride) {
    for (int y = 0; y + win <= side; y += stride)
        for (int x = 0; x + win <= side; x += stride) {
            for (int c = 0; c < ch; c++) dst[c] = -128;
            for (int j = 0; j < win; j++)
                for (int i = 0; i < win; i++) {
                    const int8_t *p = src + ((y + j) * side + x + i) * ch;
                    for (int c = 0; c < ch; c++) dst[c] = p[c] > dst[c] ? p[c] : dst[c];
                }
            dst += ch;
        }
}

KERNEL void global_avg_pool(const int8_t *src, int8_t *dst, int32_t *restrict acc, int pixels, int ch) {
    for (int c = 0; c < ch; c++) acc[c] = 0;
    for (int p = pixels; p > 0; p--)
        for (int c = 0; c < ch; c++) acc[c] += *src++;
    for (int c = 0; c < ch; c++) dst[c] = (int8_t)((acc[c] + (acc[c] < 0 ? -pixels : pixels) / 2) / pixels);
}

void setup(void) {
    for (int i = 0; i < 4096; i++) in[i] = (int32_t)rnd() >> 24;
}

void run(void) {
    max_pool(in, mx, opaque(16), opaque(16), opaque(3), opaque(2));
    max_pool(in, mx2, opaque(5), opaque(3), opaque(2), opaque(2));
    global_avg_pool(in, avg, sums, opaque(121), opaque(32));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, mx, sizeof mx);
    h = hash_bytes(h, mx2, sizeof mx2);
    h = hash_bytes(h, avg, sizeof avg);
    h = hash_bytes(h, sums, sizeof sums);
    return h;
}
