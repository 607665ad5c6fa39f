// Sample-rate conversion: polyphase, and linear interpolation with a phase accumulator.
// expect: 0x1de7e2a1
#include "workload.h"

static int16_t x[700], bank[32 * 16], y0[420], y1[900];
static int32_t made[3];

static inline int16_t sat16(int32_t v) { return (int16_t)(v > 32767 ? 32767 : v < -32768 ? -32768 : v); }

KERNEL int polyphase(const int16_t *in, int n, int16_t *out, const int16_t *h, int taps, int up, int down) {
    int count = 0, phase = 0;
    for (int pos = 0; pos + taps <= n;) {
        const int16_t *c = h + phase * taps, *s = in + pos;
        int32_t acc = 0x4000;
        for (int k = 0; k < taps; k++) acc += c[k] * s[k];
        out[count++] = sat16(acc >> 15);
        for (phase += down; phase >= up; phase -= up) pos++;
    }
    return count;
}

KERNEL uint32_t linear(const int16_t *restrict in, int16_t *restrict out, int n, uint32_t pos, uint32_t step) {
    while (n--) {
        const int16_t *p = in + (pos >> 16);
        int32_t frac = (pos & 0xffff) >> 2;
        *out++ = p[0] + (((p[1] - p[0]) * frac) >> 14);
        pos += step;
    }
    return pos;
}

void setup(void) {
    for (int i = 0; i < 700; i++) x[i] = (int32_t)rnd() >> 16;
    for (int i = 0; i < 512; i++) bank[i] = (int32_t)rnd() >> 20;
}

void run(void) {
    made[0] = polyphase(x, opaque(560), y0, bank, opaque(16), opaque(32), opaque(45));
    made[1] = polyphase(x, opaque(14), y0 + 400, bank, opaque(5), opaque(3), opaque(2));
    made[2] = linear(x, y1, opaque(900), 0, opaque(48000));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, y0, sizeof y0);
    h = hash_bytes(h, y1, sizeof y1);
    h = hash_bytes(h, made, sizeof made);
    return h;
}
