// Colour conversion: packed RGB to planar YUV, and YUYV to RGB565.
// expect: 0x3666cbd7
#include "workload.h"

static uint8_t rgb[3 * 2048], yp[2048], up[2048], vp[2048];
static uint16_t lcd[2048];

static inline int32_t clamp(int32_t v, int32_t lo, int32_t hi) { return v < lo ? lo : v > hi ? hi : v; }

KERNEL void rgb_to_yuv(const uint8_t *restrict s, uint8_t *restrict y, uint8_t *restrict u, uint8_t *restrict v,
                       int n) {
    for (int i = 0; i < n; i++) {
        int r = s[3 * i], g = s[3 * i + 1], b = s[3 * i + 2];
        y[i] = ((66 * r + 129 * g + 25 * b + 128) >> 8) + 16;
        u[i] = ((112 * b - 38 * r - 74 * g + 128) >> 8) + 128;
        v[i] = ((112 * r - 94 * g - 18 * b + 128) >> 8) + 128;
    }
}

static inline uint16_t pack565(int y, int r, int g, int b) {
    return (clamp(y + r, 0, 255) >> 3) << 11 | (clamp(y - g, 0, 255) >> 2) << 5 | clamp(y + b, 0, 255) >> 3;
}

KERNEL void yuyv_to_rgb565(const uint8_t *s, uint16_t *d, int pairs) {
    while (pairs--) {
        int y0 = s[0], u = s[1] - 128, y1 = s[2], v = s[3] - 128;
        int r = (359 * v) >> 8, g = (88 * u + 183 * v) >> 8, b = (454 * u) >> 8;
        *d++ = pack565(y0, r, g, b);
        *d++ = pack565(y1, r, g, b);
        s += 4;
    }
}

void setup(void) {
    for (int i = 0; i < 6144; i++) rgb[i] = rnd();
}

void run(void) {
    rgb_to_yuv(rgb, yp, up, vp, opaque(1920));
    rgb_to_yuv(rgb + 1, yp + 1920, up + 1920, vp + 1920, opaque(13));
    yuyv_to_rgb565(rgb, lcd, opaque(960));
    yuyv_to_rgb565(rgb + 4, lcd + 1920, opaque(3));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, yp, sizeof yp);
    h = hash_bytes(h, up, sizeof up);
    h = hash_bytes(h, vp, sizeof vp);
    h = hash_bytes(h, lcd, sizeof lcd);
    return h;
}
