// 256-entry table look-up with vlut32, blended with the source.
// expect: 0x0540eb32
#include "workload.h"
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

static uint8_t img[1024 * 128] ALIGNED(128), out[1024 * 128 + 384] ALIGNED(128), table[256] ALIGNED(128);

KERNEL void tone_map(const uint8_t *src, uint8_t *dst, const uint8_t *lut, int n) {
    const HVX_Vector *in = (const HVX_Vector *)src;
    HVX_Vector *o = (HVX_Vector *)dst;
    const HVX_Vector lo = Q6_Vb_vshuff_Vb(((const HVX_Vector *)lut)[0]),
                     hi = Q6_Vb_vshuff_Vb(((const HVX_Vector *)lut)[1]);
    for (int i = n >> 7; i > 0; i--) {
        HVX_Vector v = *in++, r = Q6_Vb_vlut32_VbVbR(v, lo, 0);
        r = Q6_Vb_vlut32or_VbVbVbR(r, v, lo, 1);
        r = Q6_Vb_vlut32or_VbVbVbR(r, v, lo, 2);
        r = Q6_Vb_vlut32or_VbVbVbR(r, v, lo, 3);
        r = Q6_Vb_vlut32or_VbVbVbR(r, v, hi, 4);
        r = Q6_Vb_vlut32or_VbVbVbR(r, v, hi, 5);
        r = Q6_Vb_vlut32or_VbVbVbR(r, v, hi, 6);
        r = Q6_Vb_vlut32or_VbVbVbR(r, v, hi, 7);
        *o++ = Q6_Vub_vavg_VubVub_rnd(r, v);
    }
}

void setup(void) {
    for (int i = 0; i < 131072; i++) img[i] = rnd();
    for (int i = 0; i < 256; i++) table[i] = 255 - (255 - i) * (255 - i) / 255;
}

void run(void) {
    tone_map(img, out, table, opaque(131072));
    for (int y = 0; y < 64; y++) tone_map(out + 2048 * y, out + 2048 * y, table, opaque(1920));
    tone_map(img, out + 131072, table, opaque(384));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, out, sizeof out);
    return h;
}
