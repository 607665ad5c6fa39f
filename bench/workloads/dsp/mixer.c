// Audio mixer: gain with saturation, stereo pan, noise gate and peak search.
// expect: 0x166f311a
#include "workload.h"

static int16_t voice[4][512], bus[512], stereo[1024];
static int32_t peak[4];

static inline int16_t sat16(int32_t v) { return (int16_t)(v > 32767 ? 32767 : v < -32768 ? -32768 : v); }

KERNEL void mix_gain(int16_t *dst, const int16_t *src, int gain, int n) {
    for (int i = 0; i < n; i++) dst[i] = sat16(dst[i] + ((src[i] * gain) >> 14));
}

KERNEL void pan_ramp(int16_t *restrict lr, const int16_t *restrict src, int32_t pos, int32_t step, int n) {
    for (; n > 0; n--) {
        int32_t s = *src++, g = pos >> 8;
        lr[0] = sat16(lr[0] + ((s * (32767 - g)) >> 15));
        lr[1] = sat16(lr[1] + ((s * g) >> 15));
        lr += 2;
        pos += step;
    }
}

KERNEL void gate(int16_t *p, int level, int n) {
    for (int i = 0; i < n; i++)
        if (p[i] < level && p[i] > -level) p[i] /= 4;
}

KERNEL void find_peak(const int16_t *p, int n, int32_t *res) {
    int top = -1, at = 0;
    for (int i = 0; i < n; i++) {
        int m = p[i] < 0 ? -p[i] : p[i];
        if (m > top) {
            top = m;
            at = i;
        }
    }
    res[0] = top;
    res[1] = at;
}

void setup(void) {
    for (int v = 0; v < 4; v++)
        for (int i = 0; i < 512; i++) voice[v][i] = (int32_t)rnd() >> 16;
}

void run(void) {
    for (int v = 0; v < 4; v++) {
        mix_gain(bus, voice[v], opaque(5000 + 1500 * v), opaque(480));
        pan_ramp(stereo, voice[v], v << 20, opaque(5000), opaque(480));
    }
    mix_gain(bus + 480, voice[0], opaque(20000), opaque(11));
    gate(bus, opaque(6000), opaque(491));
    find_peak(voice[2], opaque(512), peak);
    find_peak(bus, opaque(77), peak + 2);
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, bus, sizeof bus);
    h = hash_bytes(h, stereo, sizeof stereo);
    h = hash_bytes(h, peak, sizeof peak);
    return h;
}
