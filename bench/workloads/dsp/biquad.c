// Biquad cascades in direct form I, Q15 and Q31.
// expect: 0xbda6718f
#include "workload.h"

typedef struct {
    int16_t b0, b1, b2, a1, a2, x1, x2, y1, y2;
} Section;

static Section sec[4];
static int16_t pcm[389];
static int32_t wide[389], coef[15], state[12];

static inline int16_t sat16(int32_t v) { return (int16_t)(v > 32767 ? 32767 : v < -32768 ? -32768 : v); }

KERNEL void biquad_q15(Section *s, int stages, int16_t *buf, int n) {
    for (; stages > 0; stages--, s++) {
        int16_t x1 = s->x1, x2 = s->x2, y1 = s->y1, y2 = s->y2;
        const int32_t b0 = s->b0, b1 = s->b1, b2 = s->b2, a1 = s->a1, a2 = s->a2;
        for (int i = 0; i < n; i++) {
            int16_t x0 = buf[i];
            int16_t y0 = sat16((b0 * x0 + b1 * x1 + b2 * x2 + a1 * y1 + a2 * y2) >> 14);
            x2 = x1;
            x1 = x0;
            y2 = y1;
            y1 = y0;
            buf[i] = y0;
        }
        s->x1 = x1;
        s->x2 = x2;
        s->y1 = y1;
        s->y2 = y2;
    }
}

KERNEL void biquad_q31(const int32_t *restrict c, int32_t *restrict st, int stages, int32_t *restrict buf, int n) {
    do {
        int32_t x1 = st[0], x2 = st[1], y1 = st[2], y2 = st[3];
        int32_t *p = buf;
        for (int i = n; i > 0; i--) {
            int32_t x0 = *p;
            int64_t acc = (int64_t)c[0] * x0;
            acc += (int64_t)c[1] * x1;
            acc += (int64_t)c[2] * x2;
            acc += (int64_t)c[3] * y1;
            acc += (int64_t)c[4] * y2;
            x2 = x1;
            x1 = x0;
            y2 = y1;
            y1 = (int32_t)(acc >> 30);
            *p++ = y1;
        }
        st[0] = x1;
        st[1] = x2;
        st[2] = y1;
        st[3] = y2;
        st += 4;
        c += 5;
    } while (--stages);
}

void setup(void) {
    for (int i = 0; i < 389; i++) {
        pcm[i] = (int32_t)rnd() >> 16;
        wide[i] = (int32_t)rnd() >> 3;
    }
    for (int i = 0; i < 4; i++)
        sec[i] = (Section){4000 + 300 * i, 8000, 4000 - 200 * i, 9000 + 500 * i, -7000, 0, 0, 0, 0};
    for (int i = 0; i < 15; i++) coef[i] = (int32_t)rnd() >> 2;
}

void run(void) {
    biquad_q15(sec, opaque(4), pcm, opaque(384));
    biquad_q15(sec, opaque(4), pcm + 384, opaque(5));
    biquad_q31(coef, state, opaque(3), wide, opaque(384));
    biquad_q31(coef, state, opaque(3), wide + 384, opaque(5));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, pcm, sizeof pcm);
    h = hash_bytes(h, wide, sizeof wide);
    h = hash_bytes(h, sec, sizeof sec);
    h = hash_bytes(h, state, sizeof state);
    return h;
}
