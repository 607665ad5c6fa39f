// A mask that is made from bits may take only some bytes of a lane, so a select under it is no predicated sum.
// RUN: %run %s --lane mve --levels 2:2
#include "program.h"

#include <arm_mve.h>

KERNEL uint32x4_t accumulate(const uint32_t *terms, int count, mve_pred16_t mask) {
    uint32x4_t sum = vdupq_n_u32(0xff);
    for (int at = 0; at < count; at++) sum += vpselq(vld1q(terms + 4 * at), vdupq_n_u32(0), mask);
    return sum;
}

KERNEL uint32_t total(uint32x4_t lanes, mve_pred16_t mask) { return vaddvq(vpselq(lanes, vdupq_n_u32(0), mask)); }

int main(void) {
    static const uint32_t terms[8] = {0x1ff, 0x1ff, 0x1ff, 0x1ff, 0x1ff, 0x1ff, 0x1ff, 0x1ff};
    uint32x4_t sum = accumulate(terms, opaque(2), opaque(0xf021));
    if (sum[0] != 3 * 0xff || sum[1] != 0xff + 0x200 || sum[2] != 0xff || sum[3] != 0xff + 2 * 0x1ff) return 1;
    return total(vld1q(terms), opaque(0xf021)) != 0xff + 0x100 + 0x1ff;
}
