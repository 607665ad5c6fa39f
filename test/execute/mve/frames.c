// Vectors and masks in frames that are too large for MVE's offsets, over-aligned, or of no fixed size.
// RUN: %run --cases --lane mve --levels 0:0,2:0,2:2 %s
// flags: -fwrapv
#include "../Inputs/mve.h"

#define ROLLED _Pragma("clang loop unroll(disable)")
#define TEN(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9)
#define TAKE(i) int32x4_t sum##i = vld1q_s32(words + 4 * i);
#define ADD(i) sum##i = vaddq_m_s32(sum##i, sum##i, x + i, tail);
#define GIVE(i) vst1q_s32(words + 4 * i, sum##i);
#define TEST(i) mve_pred16_t mask##i = vcmpgtq_m_s32(sum##i, sum0 ^ sum9, vctp32q(n));
#define STORE(i) vst1q_p_s32(words + 40 + 4 * i, sum##i, mask##i);

#define FRAME(name, gap, alignment, extra)                                                                             \
    KERNEL void name(int n) {                                                                                          \
        _Alignas(alignment) int8_t bytes[gap + 16];                                                                    \
        int16_t halves[gap + 8];                                                                                       \
        int32_t words[gap + 80], sized[extra];                                                                         \
        fill_random(bytes + gap, 16), fill_random(halves + gap, 16), fill_random(words, 320);                          \
        opaque_pointer(sized);                                                                                         \
        vst1q_p_s8(bytes + gap, vld1q_z_s8(bytes + gap, vctp8q(n - 1)) + 1, vctp8q(n));                                \
        vst1q_p_s16(halves + gap, vld1q_z_s16(halves + gap, vctp16q(n - 1)) + 1, vctp16q(n));                          \
        TEN(TAKE)                                                                                                      \
        ROLLED for (int at = 0; at < n; at += 4) {                                                                     \
            mve_pred16_t tail = vctp32q(n - at);                                                                       \
            int32x4_t x = vld1q_z_s32(words + 40 + at, tail);                                                          \
            TEN(ADD)                                                                                                   \
        }                                                                                                              \
        TEN(TEST)                                                                                                      \
        record_bytes(bytes + gap, 16), record_bytes(halves + gap, 16);                                                 \
        TEN(GIVE) TEN(STORE) record_bytes(words, 320);                                                                 \
    }                                                                                                                  \
    CASE(name) {                                                                                                       \
        for (int n = 1; n <= 10; n++) name(n);                                                                         \
    }

FRAME(small, 1, 1, 1)
FRAME(beyond_bytes, 131, 1, 1)
FRAME(beyond_words, 701, 1, 1)
FRAME(beyond_sums, 5003, 1, 1)
FRAME(aligned, 701, 64, 1)
FRAME(dynamic, 701, 1, n)
FRAME(aligned_and_dynamic, 5003, 64, n)
