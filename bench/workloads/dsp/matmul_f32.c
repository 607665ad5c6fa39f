// Float matrix product by row updates, and a matrix-vector product.
// flags: -ffast-math
// expect: 0xffde9232
#include "workload.h"

static float a[1024], b[1024], c[1024], v[32], out[64];

KERNEL void gemm(int m, int n, int depth, const float *restrict x, const float *restrict y, float *restrict z) {
    for (int i = 0; i < m; i++) {
        float *row = z + i * n;
        for (int j = 0; j < n; j++) row[j] = 0.0f;
        for (int k = 0; k < depth; k++) {
            const float s = x[i * depth + k];
            for (int j = 0; j < n; j++) row[j] += s * y[k * n + j];
        }
    }
}

KERNEL void gemv(int m, int n, const float *x, const float *vec, float *res) {
    while (m--) {
        float sum = 0.0f;
        for (int j = 0; j < n; j++) sum += *x++ * vec[j];
        *res++ = sum;
    }
}

void setup(void) {
    for (int i = 0; i < 1024; i++) {
        a[i] = (int32_t)rnd() >> 24;
        b[i] = (int32_t)rnd() >> 24;
    }
    for (int i = 0; i < 32; i++) v[i] = (int32_t)rnd() >> 24;
}

void run(void) {
    gemm(opaque(20), opaque(32), opaque(24), a, b, c);
    gemm(opaque(5), opaque(7), opaque(3), b, a, c + 640);
    gemv(opaque(32), opaque(32), a, v, out);
    gemv(opaque(32), opaque(19), b, v, out + 32);
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    for (int i = 0; i < 1024; i++) {
        int32_t v = (int32_t)(c[i]);
        h = hash_bytes(h, &v, sizeof v);
    }
    for (int i = 0; i < 64; i++) {
        int32_t v = (int32_t)(out[i]);
        h = hash_bytes(h, &v, sizeof v);
    }
    return h;
}
