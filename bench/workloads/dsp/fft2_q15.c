// Radix-2 decimation-in-time Q15 FFT with scaling and bit reversal.
// expect: 0xb6a720b7
#include "workload.h"

typedef struct {
    int16_t re, im;
} Cq15;

static Cq15 big[256], small[16], tw[128];

/* Parabolic sine in Q15; a full turn is 65536. */
static int16_t sine(uint32_t phase) {
    int32_t x = phase & 0x7fff;
    int32_t y = x * (32767 - x) >> 13;
    return (int16_t)(phase & 0x8000 ? -y : y);
}

KERNEL void bit_reverse(Cq15 *d, int n) {
    for (int i = 1, j = 0; i < n; i++) {
        int bit = n >> 1;
        for (; j & bit; bit >>= 1) j ^= bit;
        j |= bit;
        if (i < j) {
            Cq15 t = d[i];
            d[i] = d[j];
            d[j] = t;
        }
    }
}

KERNEL void fft_q15(Cq15 *d, const Cq15 *w, int n) {
    for (int half = 1, step = 128; half < n; half <<= 1, step >>= 1)
        for (int base = 0; base < n; base += 2 * half)
            for (int k = 0; k < half; k++) {
                Cq15 *a = &d[base + k], *b = a + half;
                int32_t wr = w[k * step].re, wi = w[k * step].im;
                int32_t tr = (b->re * wr - b->im * wi) >> 15, ti = (b->re * wi + b->im * wr) >> 15;
                int32_t ar = a->re, ai = a->im;
                a->re = (ar + tr) >> 1;
                a->im = (ai + ti) >> 1;
                b->re = (ar - tr) >> 1;
                b->im = (ai - ti) >> 1;
            }
}

void setup(void) {
    for (int i = 0; i < 128; i++) tw[i] = (Cq15){sine(i * 256 + 16384), -sine(i * 256)};
    for (int i = 0; i < 256; i++) {
        big[i].re = (int32_t)rnd() >> 17;
        big[i].im = (int32_t)rnd() >> 17;
    }
    for (int i = 0; i < 16; i++) small[i].re = (int32_t)rnd() >> 17;
}

void run(void) {
    bit_reverse(big, opaque(256));
    fft_q15(big, tw, opaque(256));
    bit_reverse(small, opaque(16));
    fft_q15(small, tw, opaque(16));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, big, sizeof big);
    h = hash_bytes(h, small, sizeof small);
    return h;
}
