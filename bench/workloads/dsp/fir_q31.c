// Q31 block FIR with a state buffer and a 64-bit accumulator.
// expect: 0x65d38859
#include "workload.h"

typedef struct {
    int taps;
    const int32_t *coef;
    int32_t *state;
} Fir;

static int32_t x[263], y[263], coef[29], state[29 + 128];

static inline int32_t sat32(int64_t v) { return (int32_t)(v > INT32_MAX ? INT32_MAX : v < INT32_MIN ? INT32_MIN : v); }

KERNEL void fir_q31(const Fir *f, const int32_t *src, int32_t *dst, int n) {
    int32_t *s = f->state;
    int taps = f->taps;
    memcpy(s + taps - 1, src, n * sizeof *src);
    for (int left = n; left > 0; left--) {
        const int32_t *px = s++, *pc = f->coef;
        int64_t acc = 0;
        for (int k = taps; k > 0; k--) acc += (int64_t)*px++ * *pc++;
        *dst++ = sat32(acc >> 31);
    }
    for (int k = 0; k < taps - 1; k++) f->state[k] = s[k];
}

void setup(void) {
    for (int i = 0; i < 263; i++) x[i] = (int32_t)rnd() >> 0;
    for (int i = 0; i < 29; i++) coef[i] = (int32_t)rnd() >> 4;
}

void run(void) {
    Fir f = {opaque(29), coef, state};
    fir_q31(&f, x, y, opaque(128));
    fir_q31(&f, x + 128, y + 128, opaque(128));
    fir_q31(&f, x + 256, y + 256, opaque(7));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, y, sizeof y);
    h = hash_bytes(h, state, sizeof state);
    return h;
}
