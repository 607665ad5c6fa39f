// Single-precision FIR, general and linear-phase.
// flags: -ffast-math
// expect: 0x0d82c6e1
#include "workload.h"

static float x[300], coef[32], y[512];

KERNEL void fir_f32(float *restrict out, const float *restrict in, const float *restrict h, int n, int taps) {
    for (int i = 0; i < n; i++) {
        float acc = 0.0f;
        for (int k = 0; k < taps; k++) acc += h[k] * in[i + k];
        out[i] = acc;
    }
}

KERNEL void fir_symmetric_f32(float *out, const float *in, const float *h, int n, int half) {
    while (n--) {
        const float *lo = in, *hi = in + 2 * half;
        float acc = h[half] * in[half];
        for (int k = 0; k < half; k++) acc += h[k] * (*lo++ + *hi--);
        *out++ = acc;
        in++;
    }
}

void setup(void) {
    for (int i = 0; i < 300; i++) x[i] = (int32_t)rnd() >> 22;
    for (int i = 0; i < 32; i++) coef[i] = (int32_t)rnd() >> 25;
}

void run(void) {
    fir_f32(y, x, coef, opaque(240), opaque(32));
    fir_symmetric_f32(y + 240, x, coef, opaque(240), opaque(15));
    fir_f32(y + 480, x + 3, coef, opaque(11), opaque(7));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    for (int i = 0; i < 512; i++) {
        int32_t v = (int32_t)(y[i]);
        h = hash_bytes(h, &v, sizeof v);
    }
    return h;
}
