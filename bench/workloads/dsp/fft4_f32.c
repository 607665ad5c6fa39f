// Radix-4 decimation-in-frequency float FFT passes (integer twiddles keep every result exact).
// expect: 0x1dd06671
#include "workload.h"

static float data[2 * (4 * 256 + 16)], tw[2 * 256];

KERNEL void fft4_f32(float *x, const float *w, int n) {
    for (int span = n, step = 256 / n; span >= 4; span >>= 2, step <<= 2) {
        int q = span >> 2;
        for (int j = 0; j < q; j++) {
            const float c1 = w[2 * j * step], s1 = w[2 * j * step + 1], c2 = w[4 * j * step], s2 = w[4 * j * step + 1],
                        c3 = w[6 * j * step], s3 = w[6 * j * step + 1];
            for (int i = j; i < n; i += span) {
                float *a = x + 2 * i, *b = a + 2 * q, *c = b + 2 * q, *d = c + 2 * q;
                float pr = a[0] + c[0], pi = a[1] + c[1], mr = a[0] - c[0], mi = a[1] - c[1];
                float qr = b[0] + d[0], qi = b[1] + d[1], nr = b[0] - d[0], ni = b[1] - d[1];
                a[0] = pr + qr;
                a[1] = pi + qi;
                float r = mr + ni, s = mi - nr;
                b[0] = r * c1 + s * s1;
                b[1] = s * c1 - r * s1;
                r = pr - qr;
                s = pi - qi;
                c[0] = r * c2 + s * s2;
                c[1] = s * c2 - r * s2;
                r = mr - ni;
                s = mi + nr;
                d[0] = r * c3 + s * s3;
                d[1] = s * c3 - r * s3;
            }
        }
    }
}

void setup(void) {
    for (int i = 0; i < 2080; i++) data[i] = (int32_t)rnd() >> 24;
    for (int i = 0; i < 512; i++) tw[i] = (int)(rnd() % 3) - 1;
}

void run(void) {
    for (int f = 0; f < 4; f++) fft4_f32(data + 512 * f, tw, opaque(256));
    fft4_f32(data + 2048, tw, opaque(16));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    for (int i = 0; i < 2080; i++) {
        int32_t v = (int32_t)(data[i]);
        h = hash_bytes(h, &v, sizeof v);
    }
    return h;
}
