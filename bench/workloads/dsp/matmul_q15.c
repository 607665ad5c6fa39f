// Q15 matrix product: column walk, and a 2x2 register tile over a transposed operand.
// expect: 0xe77ebb5c
#include "workload.h"

static int16_t a[24 * 32], b[32 * 24], bt[24 * 32], c0[24 * 24], c1[24 * 24], c2[15];

static inline int16_t sat16(int32_t v) { return (int16_t)(v > 32767 ? 32767 : v < -32768 ? -32768 : v); }

KERNEL void mat_mul(const int16_t *x, const int16_t *y, int16_t *z, int rows, int inner, int cols) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++) {
            int32_t acc = 0;
            for (int k = 0; k < inner; k++) acc += x[i * inner + k] * y[k * cols + j];
            z[i * cols + j] = sat16(acc >> 15);
        }
}

KERNEL void mat_transpose(const int16_t *restrict x, int16_t *restrict t, int rows, int cols) {
    for (int i = 0; i < rows; i++) {
        int16_t *p = t + i;
        for (int j = 0; j < cols; j++) p[j * rows] = *x++;
    }
}

KERNEL void mat_mul_2x2(const int16_t *x, const int16_t *yt, int16_t *restrict z, int rows, int inner, int cols) {
    for (int i = 0; i < rows; i += 2)
        for (int j = 0; j < cols; j += 2) {
            const int16_t *x0 = x + i * inner, *x1 = x0 + inner, *y0 = yt + j * inner, *y1 = y0 + inner;
            int32_t s00 = 0, s01 = 0, s10 = 0, s11 = 0;
            for (int k = 0; k < inner; k++) {
                s00 += x0[k] * y0[k];
                s01 += x0[k] * y1[k];
                s10 += x1[k] * y0[k];
                s11 += x1[k] * y1[k];
            }
            int16_t *o = z + i * cols + j;
            o[0] = sat16(s00 >> 15);
            o[1] = sat16(s01 >> 15);
            o[cols] = sat16(s10 >> 15);
            o[cols + 1] = sat16(s11 >> 15);
        }
}

void setup(void) {
    for (int i = 0; i < 768; i++) {
        a[i] = (int32_t)rnd() >> 18;
        b[i] = (int32_t)rnd() >> 18;
    }
}

void run(void) {
    mat_mul(a, b, c0, opaque(12), opaque(32), opaque(24));
    mat_transpose(b, bt, opaque(32), opaque(24));
    mat_mul_2x2(a, bt, c1, opaque(24), opaque(32), opaque(24));
    mat_mul(a, b, c2, opaque(3), opaque(7), opaque(5));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, c0, sizeof c0);
    h = hash_bytes(h, c1, sizeof c1);
    h = hash_bytes(h, c2, sizeof c2);
    h = hash_bytes(h, bt, sizeof bt);
    return h;
}
