#include "firmware.h"

#include <arm_mve.h>

/* Lindy makes this a tail-predicated loop, of dlstp and letp. */
void scale_and_add(int16_t *restrict out, const int16_t *a, const int16_t *b, int16_t gain, int count) {
    for (; count > 0; count -= 8, a += 8, b += 8, out += 8) {
        mve_pred16_t live = vctp16q(count);
        int16x8_t scaled = vqdmulhq_n_s16(vld1q_z_s16(a, live), gain);
        vst1q_p_s16(out, vqaddq_s16(scaled, vld1q_z_s16(b, live)), live);
    }
}
