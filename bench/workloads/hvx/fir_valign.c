// Q15 FIR of up to 62 taps that slides a window with valign and accumulates with vdmpy.
// expect: 0x4ce64143
#include "workload.h"
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

static int16_t x[8192 + 128] ALIGNED(128), y[8192 + 192] ALIGNED(128);
static int32_t pairs[31];

/* Each word of h holds two taps, the earlier in the low half. */
KERNEL void fir(const int16_t *restrict in, const int32_t *h, int16_t *restrict out, int n, int npairs) {
    const HVX_Vector *p = (const HVX_Vector *)in;
    HVX_Vector *o = (HVX_Vector *)out;
    HVX_Vector cur = *p++;
    for (; n > 0; n -= 64) {
        HVX_Vector next = *p++, even = Q6_V_vzero(), odd = even;
        for (int k = 0; k < npairs; k++) {
            even = Q6_Vw_vdmpyacc_VwVhRh_sat(even, Q6_V_valign_VVR(next, cur, 4 * k), h[k]);
            odd = Q6_Vw_vdmpyacc_VwVhRh_sat(odd, Q6_V_valign_VVR(next, cur, 4 * k + 2), h[k]);
        }
        *o++ = Q6_Vh_vasr_VwVwR_rnd_sat(odd, even, 15);
        cur = next;
    }
}

void setup(void) {
    for (int i = 0; i < 8320; i++) x[i] = (int32_t)rnd() >> 16;
    for (int i = 0; i < 31; i++) {
        uint16_t lo = ((int32_t)rnd() >> 21), hi = (int32_t)rnd() >> 21;
        pairs[i] = (int32_t)((uint32_t)hi << 16 | lo);
    }
}

void run(void) {
    fir(x, pairs, y, opaque(8192), opaque(31));
    fir(x + 64, pairs, y + 8192, opaque(192), opaque(3));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, y, sizeof y);
    return h;
}
