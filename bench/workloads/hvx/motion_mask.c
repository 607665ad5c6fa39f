// Background subtraction with vector predicates: compare, select, conditional update and a masked tail store.
// expect: 0x4f020be9
#include "workload.h"
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

enum { STRIDE = 1024, HEIGHT = 128 };

static uint8_t frame[STRIDE * HEIGHT] ALIGNED(128), model[STRIDE * HEIGHT] ALIGNED(128),
    mask[STRIDE * HEIGHT] ALIGNED(128);
static uint32_t moving[HEIGHT];

/* Updates the model over whole vectors; the mask and the count stop at width. */
KERNEL uint32_t subtract_row(const uint8_t *restrict cur, uint8_t *restrict back, uint8_t *restrict out, int width,
                             int level) {
    const HVX_Vector *c = (const HVX_Vector *)cur;
    HVX_Vector *b = (HVX_Vector *)back, *o = (HVX_Vector *)out;
    const HVX_Vector limit = Q6_Vb_vsplat_R(level), one = Q6_Vb_vsplat_R(1), zero = Q6_V_vzero();
    HVX_Vector count = zero;
    for (; width > 0; width -= 128) {
        HVX_Vector v = *c++, m = *b;
        HVX_VectorPred moved = Q6_Q_vcmp_gt_VubVub(Q6_Vub_vabsdiff_VubVub(v, m), limit);
        HVX_VectorPred inside = Q6_Q_vsetq2_R(width < 128 ? width : 128);
        HVX_Vector next = Q6_Vb_condacc_QVbVb(Q6_Q_vcmp_gt_VubVub(v, m), m, one);
        *b++ = Q6_Vb_condnac_QVbVb(Q6_Q_vcmp_gt_VubVub(m, v), next, one);
        Q6_vmem_QRIV(inside, o++, Q6_V_vmux_QVV(moved, v, zero));
        count = Q6_Vb_condacc_QVbVb(Q6_Q_and_QQ(moved, inside), count, one);
    }
    count = Q6_Vuw_vrmpy_VubRub(count, 0x01010101);
    for (int bytes = 64; bytes >= 4; bytes >>= 1) count = Q6_Vw_vadd_VwVw(count, Q6_V_vror_VR(count, bytes));
    return (uint32_t)count[0];
}

void setup(void) {
    for (int i = 0; i < STRIDE * HEIGHT; i++) {
        frame[i] = rnd();
        model[i] = frame[i] ^ (rnd() & 63);
        mask[i] = 1;
    }
}

void run(void) {
    for (int y = 0; y < HEIGHT; y++)
        moving[y] = subtract_row(frame + y * STRIDE, model + y * STRIDE, mask + y * STRIDE,
                                 opaque(y < HEIGHT - 1 ? 1000 : 37), opaque(25));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, model, sizeof model);
    h = hash_bytes(h, mask, sizeof mask);
    h = hash_bytes(h, moving, sizeof moving);
    return h;
}
