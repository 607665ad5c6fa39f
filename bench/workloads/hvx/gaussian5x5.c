// Separable 5x5 Gaussian blur of an 8-bit image; rows are treated as one continuous line.
// expect: 0xde57edd0
#include "workload.h"
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

enum { WIDTH = 1024, HEIGHT = 96 };

static uint8_t img[WIDTH * (HEIGHT + 6)] ALIGNED(128), out[WIDTH * (HEIGHT + 1)] ALIGNED(128);

static inline HVX_VectorPair column(const HVX_Vector *p, int step) {
    HVX_VectorPair s = Q6_Wh_vadd_VubVub(p[-2 * step], p[2 * step]);
    s = Q6_Wh_vmpaacc_WhWubRb(s, Q6_W_vcombine_VV(p[-step], p[step]), 0x04040404);
    return Q6_Wh_vmpyacc_WhVubRb(s, p[0], 0x06060606);
}

static inline HVX_Vector taps(HVX_Vector a, HVX_Vector b, HVX_Vector c, HVX_Vector d, HVX_Vector e) {
    return Q6_Vh_vmpyiacc_VhVhRb(Q6_Vh_vmpyiacc_VhVhRb(Q6_Vh_vadd_VhVh(a, e), Q6_Vh_vadd_VhVh(b, d), 0x04040404), c,
                                 0x06060606);
}

KERNEL void gaussian_row(const uint8_t *src, uint8_t *restrict dst, int stride, int width) {
    const HVX_Vector *in = (const HVX_Vector *)src;
    HVX_Vector *o = (HVX_Vector *)dst;
    int step = stride / 128;
    HVX_VectorPair prev = column(in - 1, step), cur = column(in, step);
    for (int x = width; x > 0; x -= 128) {
        HVX_VectorPair next = column(++in, step);
        HVX_Vector e = Q6_V_lo_W(cur), d = Q6_V_hi_W(cur);
        HVX_Vector el = Q6_V_vlalign_VVI(e, Q6_V_lo_W(prev), 2), dl = Q6_V_vlalign_VVI(d, Q6_V_hi_W(prev), 2);
        HVX_Vector er = Q6_V_valign_VVI(Q6_V_lo_W(next), e, 2), dr = Q6_V_valign_VVI(Q6_V_hi_W(next), d, 2);
        *o++ = Q6_Vb_vshuffo_VbVb(taps(dl, e, d, er, dr), taps(el, dl, e, d, er));
        prev = cur;
        cur = next;
    }
}

void setup(void) {
    for (size_t i = 0; i < sizeof img; i++) img[i] = rnd();
}

void run(void) {
    for (int y = 0; y < HEIGHT; y++) gaussian_row(img + (y + 3) * WIDTH, out + y * WIDTH, opaque(WIDTH), opaque(WIDTH));
    gaussian_row(img + 1024, out + HEIGHT * WIDTH, opaque(384), opaque(128));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, out, sizeof out);
    return h;
}
