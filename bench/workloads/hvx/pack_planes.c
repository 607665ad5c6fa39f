// Shuffles and packing: RGBA to planes, chroma interleaving, and 16-bit to 8-bit with saturation.
// expect: 0x630d45f6
#include "workload.h"
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

enum { N = 65536 };

static uint8_t rgba[4 * N] ALIGNED(128), plane[4][N] ALIGNED(128), uv[2 * N] ALIGNED(128), narrow[N] ALIGNED(128);
static int16_t deep[N] ALIGNED(128);

KERNEL void split_rgba(const uint8_t *src, uint8_t *restrict r, uint8_t *restrict g, uint8_t *restrict b,
                       uint8_t *restrict a, int n) {
    const HVX_Vector *in = (const HVX_Vector *)src;
    for (int i = 0; i < n; i += 128, in += 4) {
        HVX_VectorPair p = Q6_W_vdeal_VVR(in[1], in[0], -1), q = Q6_W_vdeal_VVR(in[3], in[2], -1);
        *(HVX_Vector *)(r + i) = Q6_Vb_vpacke_VhVh(Q6_V_lo_W(q), Q6_V_lo_W(p));
        *(HVX_Vector *)(b + i) = Q6_Vb_vpacko_VhVh(Q6_V_lo_W(q), Q6_V_lo_W(p));
        HVX_VectorPair ga = Q6_W_vdeal_VVR(Q6_V_hi_W(q), Q6_V_hi_W(p), -1);
        *(HVX_Vector *)(g + i) = Q6_V_lo_W(ga);
        *(HVX_Vector *)(a + i) = Q6_V_hi_W(ga);
    }
}

KERNEL void interleave(const uint8_t *u, const uint8_t *v, uint8_t *dst, int n) {
    HVX_Vector *o = (HVX_Vector *)dst;
    for (int i = 0; i < n / 128; i++) {
        HVX_VectorPair w = Q6_W_vshuff_VVR(((const HVX_Vector *)v)[i], ((const HVX_Vector *)u)[i], -1);
        *o++ = Q6_V_lo_W(w);
        *o++ = Q6_V_hi_W(w);
    }
}

KERNEL void add_residual(const int16_t *restrict res, const uint8_t *restrict pred, uint8_t *restrict dst, int n,
                         int shift) {
    const HVX_Vector *r = (const HVX_Vector *)res, *p = (const HVX_Vector *)pred;
    HVX_Vector *o = (HVX_Vector *)dst;
    for (; n > 0; n -= 128) {
        HVX_VectorPair w = Q6_Wuh_vunpack_Vub(*p++);
        HVX_Vector lo = Q6_Vh_vadd_VhVh_sat(Q6_V_lo_W(w), Q6_Vh_vasr_VhR(*r++, shift));
        HVX_Vector hi = Q6_Vh_vadd_VhVh_sat(Q6_V_hi_W(w), Q6_Vh_vasr_VhR(*r++, shift));
        *o++ = Q6_Vub_vpack_VhVh_sat(hi, lo);
    }
}

void setup(void) {
    for (int i = 0; i < 4 * N; i++) rgba[i] = rnd();
    for (int i = 0; i < N; i++) deep[i] = (int32_t)rnd() >> 20;
}

static void convert(int at, int n) {
    split_rgba(rgba + 4 * at, plane[0] + at, plane[1] + at, plane[2] + at, plane[3] + at, n);
    interleave(plane[1] + at, plane[2] + at, uv + 2 * at, n);
    add_residual(deep + at, plane[0] + at, narrow + at, n, opaque(4));
}

void run(void) {
    for (int y = 0; y < 15; y++) convert(4096 * y, opaque(4096));
    convert(61440, opaque(3712));
    convert(65152, opaque(384));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, plane, sizeof plane);
    h = hash_bytes(h, uv, sizeof uv);
    h = hash_bytes(h, narrow, sizeof narrow);
    return h;
}
