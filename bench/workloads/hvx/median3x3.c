// 3x3 median filter by a min/max network; rows are treated as one continuous line.
// expect: 0x9f24d8f4
#include "workload.h"
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

enum { WIDTH = 1280, HEIGHT = 72 };

static uint8_t img[WIDTH * (HEIGHT + 4)] ALIGNED(128), out[WIDTH * (HEIGHT + 1)] ALIGNED(128);

typedef struct {
    HVX_Vector lo, mid, hi;
} Sorted;

static inline Sorted sort3(HVX_Vector a, HVX_Vector b, HVX_Vector c) {
    HVX_Vector lo = Q6_Vub_vmin_VubVub(a, b), hi = Q6_Vub_vmax_VubVub(a, b);
    return (Sorted){Q6_Vub_vmin_VubVub(lo, c), Q6_Vub_vmax_VubVub(lo, Q6_Vub_vmin_VubVub(hi, c)),
                    Q6_Vub_vmax_VubVub(hi, c)};
}

static inline Sorted across(HVX_Vector prev, HVX_Vector cur, HVX_Vector next) {
    return sort3(Q6_V_vlalign_VVI(cur, prev, 1), cur, Q6_V_valign_VVI(next, cur, 1));
}

KERNEL void median_row(const uint8_t *src, uint8_t *dst, int stride, int width) {
    const HVX_Vector *t = (const HVX_Vector *)(src - stride), *m = (const HVX_Vector *)src,
                     *b = (const HVX_Vector *)(src + stride);
    HVX_Vector *o = (HVX_Vector *)dst;
    Sorted p = sort3(t[-1], m[-1], b[-1]), c = sort3(t[0], m[0], b[0]);
    for (int i = 0; i < width / 128; i++) {
        Sorted n = sort3(t[i + 1], m[i + 1], b[i + 1]);
        o[i] = sort3(across(p.lo, c.lo, n.lo).hi, across(p.mid, c.mid, n.mid).mid, across(p.hi, c.hi, n.hi).lo).mid;
        p = c;
        c = n;
    }
}

void setup(void) {
    for (size_t i = 0; i < sizeof img; i++) img[i] = rnd();
}

void run(void) {
    for (int y = 0; y < HEIGHT; y++) median_row(img + (y + 2) * WIDTH, out + y * WIDTH, opaque(WIDTH), opaque(WIDTH));
    median_row(img + WIDTH, out + HEIGHT * WIDTH, opaque(384), opaque(384));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, out, sizeof out);
    return h;
}
