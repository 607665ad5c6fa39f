// Mixes two signals. Each sample waits for its loads and then for a chain of arithmetic, so pipelining pays.
// flags: -g -fno-unroll-loops -ffp-contract=off
#include "program.h"

enum { SAMPLES = 256 };

KERNEL void mix(float *restrict out, const float *left, const float *right, float balance, int count) {
    for (int i = 0; i < count; i++) out[i] = left[i] + (right[i] - left[i]) * balance;
}

int main(void) {
    static float left[SAMPLES], right[SAMPLES], out[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        left[i] = (int16_t)rnd();
        right[i] = (int16_t)rnd();
    }
    meter_start();
    mix(out, left, right, 0.25f, opaque(SAMPLES));
    meter_stop();
    print_hex(hash_bytes(HASH_SEED, out, sizeof out));
    return 0;
}
