// 8-bit matrix product with vrmpy: four rows by 32 columns per tile, weights packed in groups of four.
// expect: 0x79928f56
#include "workload.h"
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

static uint8_t act[32 * 256] ALIGNED(128);
static int8_t wt[256 * 128] ALIGNED(128);
static int32_t out[32 * 128] ALIGNED(128), out2[4 * 32] ALIGNED(128);

static inline HVX_Vector splat4(const uint8_t *p) {
    int32_t word;
    memcpy(&word, __builtin_assume_aligned(p, 4), 4);
    return Q6_V_vsplat_R(word);
}

/* w is laid out as [cols / 32][depth / 4][32][4]. */
KERNEL void gemm(const uint8_t *a, const int8_t *w, int32_t *c, int rows, int cols, int depth) {
    for (int r = 0; r < rows; r += 4) {
        const HVX_Vector *pw = (const HVX_Vector *)w;
        for (int j = 0; j < cols; j += 32) {
            const uint8_t *p = a + r * depth;
            HVX_Vector s0 = Q6_V_vzero(), s1 = s0, s2 = s0, s3 = s0;
            for (int k = 0; k < depth; k += 4, p += 4) {
                HVX_Vector v = *pw++;
                s0 = Q6_Vw_vrmpyacc_VwVubVb(s0, splat4(p), v);
                s1 = Q6_Vw_vrmpyacc_VwVubVb(s1, splat4(p + depth), v);
                s2 = Q6_Vw_vrmpyacc_VwVubVb(s2, splat4(p + 2 * depth), v);
                s3 = Q6_Vw_vrmpyacc_VwVubVb(s3, splat4(p + 3 * depth), v);
            }
            int32_t *o = c + r * cols + j;
            *(HVX_Vector *)o = s0;
            *(HVX_Vector *)(o + cols) = s1;
            *(HVX_Vector *)(o + 2 * cols) = s2;
            *(HVX_Vector *)(o + 3 * cols) = s3;
        }
    }
}

void setup(void) {
    for (int i = 0; i < 8192; i++) act[i] = rnd();
    for (int i = 0; i < 32768; i++) wt[i] = (int32_t)rnd() >> 24;
}

void run(void) {
    gemm(act, wt, out, opaque(32), opaque(128), opaque(256));
    gemm(act, wt, out2, opaque(4), opaque(32), opaque(12));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, out, sizeof out);
    h = hash_bytes(h, out2, sizeof out2);
    return h;
}
