// Interleaved complex vectors: Q15 multiply, conjugate dot product, squared magnitude, float multiply.
// expect: 0xb1314893
#include "workload.h"

static int16_t a[2048], b[2048], prod[2048], mag[1024];
static float fa[1024], fb[1024], fp[1024];
static int64_t dots[4];

static inline int16_t sat16(int32_t v) { return (int16_t)(v > 32767 ? 32767 : v < -32768 ? -32768 : v); }

KERNEL void cmul_q15(const int16_t *restrict x, const int16_t *restrict y, int16_t *restrict z, int n) {
    for (int i = 0; i < n; i++) {
        int32_t xr = x[2 * i], xi = x[2 * i + 1], yr = y[2 * i], yi = y[2 * i + 1];
        z[2 * i] = sat16((xr * yr - xi * yi) >> 15);
        z[2 * i + 1] = sat16((xr * yi + xi * yr) >> 15);
    }
}

KERNEL void cdot_conj_q15(const int16_t *x, const int16_t *y, int n, int64_t *res) {
    int64_t re = 0, im = 0;
    while (n-- > 0) {
        int32_t xr = *x++, xi = *x++, yr = *y++, yi = *y++;
        re += xr * yr;
        re += xi * yi;
        im += xi * yr;
        im -= xr * yi;
    }
    res[0] = re;
    res[1] = im;
}

KERNEL void cmag2_q15(const int16_t *x, int16_t *out, int n) {
    for (; n > 0; n--, x += 2) *out++ = (int16_t)(((uint32_t)(x[0] * x[0]) + (uint32_t)(x[1] * x[1])) >> 17);
}

KERNEL void cmul_f32(const float *x, const float *y, float *restrict z, int n) {
    for (int i = 0; i < 2 * n; i += 2) {
        z[i] = x[i] * y[i] - x[i + 1] * y[i + 1];
        z[i + 1] = x[i] * y[i + 1] + x[i + 1] * y[i];
    }
}

void setup(void) {
    for (int i = 0; i < 2048; i++) {
        a[i] = (int32_t)rnd() >> 16;
        b[i] = ((int32_t)rnd() >> 16) | 1;
    }
    for (int i = 0; i < 1024; i++) {
        fa[i] = (int32_t)rnd() >> 22;
        fb[i] = (int32_t)rnd() >> 22;
    }
}

void run(void) {
    cmul_q15(a, b, prod, opaque(1000));
    cmul_q15(b, a + 2, prod + 2000, opaque(9));
    cdot_conj_q15(a, b, opaque(1024), dots);
    cdot_conj_q15(prod, b, opaque(7), dots + 2);
    cmag2_q15(prod, mag, opaque(1021));
    cmul_f32(fa, fb, fp, opaque(511));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, prod, sizeof prod);
    h = hash_bytes(h, mag, sizeof mag);
    h = hash_bytes(h, dots, sizeof dots);
    for (int i = 0; i < 1024; i++) {
        int32_t v = (int32_t)(fp[i]);
        h = hash_bytes(h, &v, sizeof v);
    }
    return h;
}
