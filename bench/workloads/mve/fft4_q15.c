// Radix-4 Q15 FFT passes with halving complex adds and dual-multiply twiddles.
// expect: 0xc0353155
#include "workload.h"
#include <arm_mve.h>

static int16_t data[4][2 * 1024], tw[3 * 2 * 340];

/* Parabolic sine in Q15; a full turn is 65536. */
static int16_t sine(uint32_t phase) {
    int32_t x = phase & 0x7fff;
    int32_t y = x * (32767 - x) >> 13;
    return (int16_t)(phase & 0x8000 ? -y : y);
}

static inline int16x8_t cmul(int16x8_t a, int16x8_t w) {
    return vqdmladhxq(vqdmlsdhq(vuninitializedq_s16(), a, w), a, w);
}

KERNEL void radix4_pass(int16_t *x, const int16_t *w, int n, int quarter) {
    for (int base = 0; base < n; base += 4 * quarter) {
        int16_t *pa = x + 2 * base, *pb = pa + 2 * quarter, *pc = pb + 2 * quarter, *pd = pc + 2 * quarter;
        const int16_t *t = w;
        for (int j = quarter / 4; j > 0; j--) {
            int16x8_t a = vld1q(pa), b = vld1q(pb), c = vld1q(pc), d = vld1q(pd);
            int16x8_t s0 = vhaddq(a, c), d0 = vhsubq(a, c), s1 = vhaddq(b, d), d1 = vhsubq(b, d);
            vst1q(pa, vhaddq(s0, s1));
            vst1q(pb, cmul(vhcaddq_rot270(d0, d1), vld1q(t)));
            vst1q(pc, cmul(vhsubq(s0, s1), vld1q(t + 8)));
            vst1q(pd, cmul(vhcaddq_rot90(d0, d1), vld1q(t + 16)));
            pa += 8;
            pb += 8;
            pc += 8;
            pd += 8;
            t += 24;
        }
    }
}

void setup(void) {
    int16_t *t = tw;
    for (int q = 256; q >= 4; q /= 4)
        for (int j = 0; j < q; j += 4)
            for (int m = 1; m <= 3; m++)
                for (int l = 0; l < 4; l++) {
                    uint32_t phase = (j + l) * m * 16384 / q;
                    *t++ = sine(phase + 16384);
                    *t++ = -sine(phase);
                }
    for (int f = 0; f < 4; f++)
        for (int i = 0; i < 2048; i++) data[f][i] = (int32_t)rnd() >> 16;
}

void run(void) {
    for (int f = 0; f < 4; f++) {
        const int16_t *t = tw;
        for (int q = opaque(256); q >= 4; t += 6 * q, q /= 4) radix4_pass(data[f], t, opaque(1024), q);
    }
    radix4_pass(data[0], tw + 6 * 336, opaque(16), opaque(4));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, data, sizeof data);
    return h;
}
