// Speech-codec primitives on scalar DSP intrinsics: packed correlation, saturating synthesis filter, normalisation.
// expect: 0xb3e83ff4
#include "workload.h"
#include <hexagon_protos.h>

typedef union {
    int64_t quad[120];
    int16_t half[480];
} Frame;

static Frame pcm;
static int16_t lpc[11], synth[490];
static int32_t corr[64];

KERNEL void correlate(const int64_t *x, int quads, int lags, int32_t *out) {
    for (int lag = 0; lag < lags; lag += 2) {
        const int64_t *y = x + lag / 4;
        int64_t s0 = 0, s1 = 0, cur = *y++;
        int skip = lag % 4 * 2;
        for (int i = 0; i < quads; i++) {
            int64_t next = *y++;
            s0 = Q6_P_vrmpyhacc_PP(s0, x[i], Q6_P_valignb_PPp(next, cur, skip));
            s1 = Q6_P_vrmpyhacc_PP(s1, x[i], Q6_P_valignb_PPp(next, cur, skip + 2));
            cur = next;
        }
        *out++ = Q6_R_sat_P(s0 >> 6);
        *out++ = Q6_R_sat_P(s1 >> 6);
    }
}

KERNEL void synthesise(const int16_t *a, const int16_t *x, int16_t *y, int n, int order) {
    for (int i = 0; i < n; i++) {
        int32_t s = Q6_R_mpy_RlRl_s1_sat(x[i], a[0]);
        for (int k = 1; k <= order; k++) s = Q6_R_mpynac_RlRl_s1_sat(s, a[k], y[i - k]);
        y[i] = (int16_t)(Q6_R_add_RR_sat(Q6_R_asl_RI_sat(s, 3), 0x8000) >> 16);
    }
}

KERNEL void normalise(int32_t *v, int n) {
    int32_t top = 1;
    for (int i = 0; i < n; i++) top = Q6_R_max_RR(top, Q6_R_abs_R_sat(v[i]));
    int shift = Q6_R_normamt_R(top);
    for (int i = 0; i < n; i++) v[i] = Q6_R_asl_RR_sat(v[i], shift);
}

void setup(void) {
    for (int i = 0; i < 480; i++) pcm.half[i] = (int32_t)rnd() >> 17;
    lpc[0] = 4096;
    for (int k = 0; k < 10; k++) lpc[k + 1] = (int32_t)rnd() >> 21;
}

void run(void) {
    correlate(pcm.quad, opaque(100), opaque(60), corr);
    correlate(pcm.quad, opaque(3), opaque(4), corr + 60);
    normalise(corr, opaque(64));
    synthesise(lpc, pcm.half, synth + 10, opaque(470), opaque(10));
    synthesise(lpc, pcm.half, synth + 480, opaque(7), opaque(3));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, corr, sizeof corr);
    h = hash_bytes(h, synth, sizeof synth);
    return h;
}
