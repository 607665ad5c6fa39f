// Nests whose flow of control stands in the way of jamming.
// RUN: %cases %s --variant= --variant=-force-loop-copies=2
#include "cases.h"

static short samples[100], taps[32];

static void fill(void) {
    for (int at = 0; at < 100; at++) samples[at] = (short)(at * 7 - 99), taps[at % 32] = (short)(at ^ 5);
}

// A phi of the latch takes the last trip's value if the inner loop is skipped.
KERNEL void carried(int *restrict out, const short *restrict in, const short *restrict weights, int count, int length) {
    int last = 7;
    for (int at = 0; at < count; at++) {
        int sum = 0;
        for (int tap = 0; tap < length; tap++) last = sum += in[at + tap] * weights[tap];
        out[at] = last;
        last = last * 3 + 1;
    }
}

CASE(carried) {
    int out[9];
    fill();
    for (int length = 0; length < 4; length++)
        carried(out, samples, taps, opaque(9), opaque(length)), record_bytes(out, sizeof out);
}

// A cycle with two ways in is no loop, yet its blocks repeat.
KERNEL void tangled(unsigned *restrict out, const short *restrict in, const short *restrict weights, int rounds,
                    int skips, unsigned *restrict log) {
    for (int at = 0; at < 64; at++) {
        unsigned sum = 0;
        for (int tap = 0; tap < 32; tap++) sum += in[at + tap] * weights[tap];
        int left = rounds & 7;
        if (skips) goto step;
    note:
        log[left & 1] = log[left & 1] * 3 + sum;
        log[1] ^= log[0];
    step:
        sum = sum * 5 + left;
        if (--left > 0) goto note;
        out[at] = sum;
    }
}

CASE(tangled) {
    unsigned out[64], log[2] = {0};
    fill();
    for (int skips = 0; skips < 2; skips++)
        tangled(out, samples, taps, opaque(3), opaque(skips), log), record_bytes(out, sizeof out),
            record_bytes(log, sizeof log);
}
