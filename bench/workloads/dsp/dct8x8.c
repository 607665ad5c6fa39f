// Forward 8x8 integer DCT by even/odd decomposition, and quantisation.
// expect: 0x4d14bb57
#include "workload.h"

static uint8_t pix[64 * 24];
static int16_t coef[24 * 64];
static uint16_t recip[64];

enum { C1 = 4017, C2 = 3784, C3 = 3406, C4 = 2896, C5 = 2276, C6 = 1567, C7 = 799 };

static inline void dct8(const int16_t *s, int16_t *d, int sh) {
    int32_t e0 = s[0] + s[7], e1 = s[1] + s[6], e2 = s[2] + s[5], e3 = s[3] + s[4];
    int32_t o0 = s[0] - s[7], o1 = s[1] - s[6], o2 = s[2] - s[5], o3 = s[3] - s[4];
    int32_t r = 1 << (sh - 1);
    d[0] = (C4 * (e0 + e1 + e2 + e3) + r) >> sh;
    d[32] = (C4 * (e0 - e1 - e2 + e3) + r) >> sh;
    d[16] = (C2 * (e0 - e3) + C6 * (e1 - e2) + r) >> sh;
    d[48] = (C6 * (e0 - e3) - C2 * (e1 - e2) + r) >> sh;
    d[8] = (C1 * o0 + C3 * o1 + C5 * o2 + C7 * o3 + r) >> sh;
    d[24] = (C3 * o0 - C7 * o1 - C1 * o2 - C5 * o3 + r) >> sh;
    d[40] = (C5 * o0 - C1 * o1 + C7 * o2 + C3 * o3 + r) >> sh;
    d[56] = (C7 * o0 - C5 * o1 + C3 * o2 - C1 * o3 + r) >> sh;
}

KERNEL void fdct8x8(const uint8_t *src, int stride, int16_t *out) {
    int16_t a[64], b[64];
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++) a[8 * y + x] = src[y * stride + x] - 128;
    for (int i = 0; i < 8; i++) dct8(a + 8 * i, b + i, 11);
    for (int i = 0; i < 8; i++) dct8(b + 8 * i, out + i, 15);
}

KERNEL void quantise(int16_t *restrict c, const uint16_t *restrict q) {
    for (int i = 0; i < 64; i++) {
        int32_t v = c[i], m = ((v < 0 ? -v : v) * q[i] + 0x8000) >> 16;
        c[i] = v < 0 ? -m : m;
    }
}

void setup(void) {
    for (int i = 0; i < 1536; i++) pix[i] = rnd();
    for (int i = 0; i < 64; i++) recip[i] = 65535 / (4 + i / 8 * 3 + i % 8 * 2);
}

void run(void) {
    for (int b = 0; b < 24; b++) {
        fdct8x8(pix + b / 8 * 512 + b % 8 * 8, opaque(64), coef + 64 * b);
        quantise(coef + 64 * b, recip);
    }
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, coef, sizeof coef);
    return h;
}
