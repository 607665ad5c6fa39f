/* The few intrinsics of arm_mve.h that the tests of loops use, with a model of each for the native build. */
#ifndef MVE_H
#define MVE_H

#include "cases.h"

#ifdef __ARM_FEATURE_MVE
#include <arm_mve.h>
#else
typedef uint16_t mve_pred16_t;

#define EACH_LANE(bits) for (int at = 0; at < 128 / bits; at++)
#define EACH_ACTIVE(bits) EACH_LANE(bits) if (mask >> at * bits / 8 & 1)
#define MODEL __attribute__((unused)) static

#define MODELS(bits, V)                                                                                                \
    typedef int##bits##_t V __attribute__((vector_size(16)));                                                          \
    MODEL mve_pred16_t vctp##bits##q(uint32_t left) {                                                                  \
        return left >= 128 / bits ? 0xffff : (1 << left * bits / 8) - 1;                                               \
    }                                                                                                                  \
    MODEL V vld1q_z_s##bits(const int##bits##_t *from, mve_pred16_t mask) {                                            \
        V loaded = {0};                                                                                                \
        EACH_ACTIVE(bits) loaded[at] = from[at];                                                                       \
        return loaded;                                                                                                 \
    }                                                                                                                  \
    MODEL V vld1q_s##bits(const int##bits##_t *from) { return vld1q_z_s##bits(from, 0xffff); }                         \
    MODEL void vst1q_p_s##bits(int##bits##_t *to, V value, mve_pred16_t mask) {                                        \
        EACH_ACTIVE(bits) to[at] = value[at];                                                                          \
    }                                                                                                                  \
    MODEL void vst1q_s##bits(int##bits##_t *to, V value) { vst1q_p_s##bits(to, value, 0xffff); }                       \
    MODEL V vpselq_s##bits(V on, V off, mve_pred16_t mask) {                                                           \
        EACH_ACTIVE(bits) off[at] = on[at];                                                                            \
        return off;                                                                                                    \
    }                                                                                                                  \
    MODEL V vaddq_m_s##bits(V off, V a, V b, mve_pred16_t mask) { return vpselq_s##bits(a + b, off, mask); }           \
    MODEL mve_pred16_t vcmpgtq_m_s##bits(V a, V b, mve_pred16_t mask) {                                                \
        mve_pred16_t greater = 0;                                                                                      \
        EACH_ACTIVE(bits) greater |= (a[at] > b[at]) * ((1 << bits / 8) - 1) << at * bits / 8;                         \
        return greater;                                                                                                \
    }                                                                                                                  \
    MODEL int32_t vaddvaq_p_s##bits(uint32_t sum, V a, mve_pred16_t mask) {                                            \
        EACH_ACTIVE(bits) sum += a[at];                                                                                \
        return sum;                                                                                                    \
    }                                                                                                                  \
    MODEL int32_t vaddvaq_s##bits(uint32_t sum, V a) { return vaddvaq_p_s##bits(sum, a, 0xffff); }                     \
    MODEL int32_t vmladavaq_s##bits(uint32_t sum, V a, V b) {                                                          \
        EACH_LANE(bits) sum += (uint32_t)a[at] * b[at];                                                                \
        return sum;                                                                                                    \
    }                                                                                                                  \
    MODEL int32_t vmladavaxq_s##bits(uint32_t sum, V a, V b) {                                                         \
        EACH_LANE(bits) sum += (uint32_t)a[at ^ 1] * b[at];                                                            \
        return sum;                                                                                                    \
    }                                                                                                                  \
    MODEL int##bits##_t vminvq_s##bits(int##bits##_t least, V a) {                                                     \
        EACH_LANE(bits) least = a[at] < least ? a[at] : least;                                                         \
        return least;                                                                                                  \
    }                                                                                                                  \
    MODEL V vrev64q_s##bits(V a) {                                                                                     \
        V reversed;                                                                                                    \
        EACH_LANE(bits) reversed[at] = a[at ^ (64 / bits - 1)];                                                        \
        return reversed;                                                                                               \
    }

MODELS(8, int8x16_t)
MODELS(16, int16x8_t)
MODELS(32, int32x4_t)

MODEL int16x8_t vrev32q_s16(int16x8_t a) { return __builtin_shufflevector(a, a, 1, 0, 3, 2, 5, 4, 7, 6); }
MODEL int32x4_t vmovlbq_s16(int16x8_t a) { return (int32x4_t){a[0], a[2], a[4], a[6]}; }
#endif

#endif
