// Sobel gradient magnitude of an 8-bit image; rows are treated as one continuous line.
// expect: 0xe1927e9c
#include "workload.h"
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

enum { WIDTH = 1024, HEIGHT = 80 };

static uint8_t img[WIDTH * (HEIGHT + 4)] ALIGNED(128), out[WIDTH * (HEIGHT + 1)] ALIGNED(128);

static inline HVX_VectorPair smooth(HVX_Vector a, HVX_Vector b, HVX_Vector c) {
    return Q6_Wh_vmpyacc_WhVubRb(Q6_Wh_vadd_VubVub(a, c), b, 0x02020202);
}

static inline HVX_Vector gradient(HVX_Vector a, HVX_Vector b, HVX_Vector c, HVX_Vector d) {
    return Q6_Vh_vadd_VhVh(Q6_Vuh_vabsdiff_VhVh(a, b), Q6_Vuh_vabsdiff_VhVh(c, d));
}

KERNEL void sobel(const uint8_t *restrict src, uint8_t *restrict dst, int stride, int width, int height) {
    for (int y = 0; y < height; y++) {
        const HVX_Vector *m = (const HVX_Vector *)(src + y * stride), *t = m - stride / 128, *b = m + stride / 128;
        HVX_Vector *o = (HVX_Vector *)(dst + y * stride);
        HVX_Vector t0 = t[-1], m0 = m[-1], b0 = b[-1], t1 = *t++, m1 = *m++, b1 = *b++;
        for (int x = 0; x < width; x += 128) {
            HVX_Vector t2 = *t++, m2 = *m++, b2 = *b++;
            HVX_Vector tl = Q6_V_vlalign_VVI(t1, t0, 1), tr = Q6_V_valign_VVI(t2, t1, 1),
                       bl = Q6_V_vlalign_VVI(b1, b0, 1), br = Q6_V_valign_VVI(b2, b1, 1);
            HVX_VectorPair up = smooth(tl, t1, tr), down = smooth(bl, b1, br),
                           left = smooth(tl, Q6_V_vlalign_VVI(m1, m0, 1), bl),
                           right = smooth(tr, Q6_V_valign_VVI(m2, m1, 1), br);
            HVX_Vector even = gradient(Q6_V_lo_W(up), Q6_V_lo_W(down), Q6_V_lo_W(left), Q6_V_lo_W(right)),
                       odd = gradient(Q6_V_hi_W(up), Q6_V_hi_W(down), Q6_V_hi_W(left), Q6_V_hi_W(right));
            *o++ = Q6_Vub_vsat_VhVh(odd, even);
            t0 = t1;
            t1 = t2;
            m0 = m1;
            m1 = m2;
            b0 = b1;
            b1 = b2;
        }
    }
}

void setup(void) {
    for (size_t i = 0; i < sizeof img; i++) img[i] = i % 128 + (rnd() & 63);
}

void run(void) {
    sobel(img + 2 * WIDTH, out, opaque(WIDTH), opaque(WIDTH), opaque(HEIGHT));
    sobel(img + WIDTH, out + HEIGHT * WIDTH, opaque(256), opaque(128), opaque(3));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, out, sizeof out);
    return h;
}
