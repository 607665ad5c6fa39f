// Number-theoretic transform modulo 3329 with Montgomery and Barrett reduction.
// expect: 0x33ea5db0
#include "workload.h"

enum { Q = 3329, QINV = -3327 };

static int16_t poly[3][256], zeta[128], prod[256];

static inline int16_t mont_mul(int16_t a, int16_t b) {
    int32_t p = a * b;
    int16_t m = (int16_t)((int16_t)p * QINV);
    return (int16_t)((p - m * Q) >> 16);
}

KERNEL void ntt(int16_t *a, const int16_t *z, int n) {
    for (int len = n / 2; len >= 2; len >>= 1)
        for (int16_t *lo = a; lo < a + n; lo += 2 * len) {
            int16_t w = *++z, *hi = lo + len;
            for (int j = 0; j < len; j++) {
                int16_t t = mont_mul(w, hi[j]);
                hi[j] = lo[j] - t;
                lo[j] += t;
            }
        }
}

KERNEL void barrett(int16_t *a, int n) {
    for (int i = 0; i < n; i++) a[i] -= ((20159 * a[i] + (1 << 25)) >> 26) * Q;
}

KERNEL void pointwise(int16_t *restrict r, const int16_t *a, const int16_t *b, int n) {
    for (int i = 0; i < n; i++) r[i] = mont_mul(a[i], b[i]);
}

void setup(void) {
    for (int p = 0; p < 3; p++)
        for (int i = 0; i < 256; i++) poly[p][i] = rnd() % Q;
    int32_t w = 2285;
    for (int i = 0; i < 128; i++) {
        int r = 0;
        for (int b = 0; b < 7; b++) r |= (i >> b & 1) << (6 - b);
        zeta[r] = w > Q / 2 ? w - Q : w;
        w = w * 17 % Q;
    }
}

void run(void) {
    for (int p = 0; p < 3; p++) {
        ntt(poly[p], zeta, opaque(256));
        barrett(poly[p], opaque(256));
    }
    pointwise(prod, poly[0], poly[1], opaque(256));
    ntt(prod, zeta, opaque(16));
    barrett(prod, opaque(13));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, poly, sizeof poly);
    h = hash_bytes(h, prod, sizeof prod);
    return h;
}
