// Radix-2 FFT on packed Q15 complex words with scalar DSP intrinsics.
// expect: 0xef880631
#include "workload.h"
#include <hexagon_protos.h>

static int32_t in[1024], out[1024 + 8], tw[512];

/* Parabolic sine in Q15; a full turn is 65536. */
static int16_t sine(uint32_t phase) {
    int32_t x = phase & 0x7fff;
    int32_t y = x * (32767 - x) >> 13;
    return (int16_t)(phase & 0x8000 ? -y : y);
}

KERNEL void load_reversed(const int32_t *s, int32_t *d, int bits) {
    for (int i = 0; i < 1 << bits; i++) d[i] = s[(uint32_t)Q6_R_brev_R(i) >> (32 - bits)];
}

KERNEL void cfft(int32_t *x, const int32_t *w, int n) {
    for (int half = 1, step = 512; half < n; half *= 2, step /= 2)
        for (int k = 0; k < half; k++) {
            const int32_t t = w[k * step];
            for (int i = k; i < n; i += 2 * half) {
                int32_t a = x[i], b = Q6_R_cmpy_RR_s1_rnd_sat(x[i + half], t);
                x[i] = Q6_R_vavgh_RR(a, b);
                x[i + half] = Q6_R_vnavgh_RR(a, b);
            }
        }
}

void setup(void) {
    for (int i = 0; i < 1024; i++) in[i] = (int32_t)rnd();
    for (int i = 0; i < 512; i++) tw[i] = (int32_t)((uint32_t)-sine(i * 64) << 16 | (uint16_t)sine(i * 64 + 16384));
}

void run(void) {
    load_reversed(in, out, opaque(10));
    cfft(out, tw, opaque(1024));
    load_reversed(in, out + 1024, opaque(3));
    cfft(out + 1024, tw, opaque(8));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, out, sizeof out);
    return h;
}
