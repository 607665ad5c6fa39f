// Loops under a vctp. The hardware's mask may stand for it only if nothing can see the lanes that are off.
// RUN: %run --cases --lane mve --levels 1:2,2:0,2:2 --variant= --variant=-force-loop-fallback %s
// RUN: %run --cases --lane mve-integer --variant=-force-pipeliner %s
// RUN: %run --cases --lane mve --via-assembly %s
// flags: -fwrapv
#include "../Inputs/mve.h"

#define UNUSED __attribute__((unused))

typedef int32x4_t Words;
enum { ELEMENTS = 96 };

// `kept` is room for what lives after the loop.
#define TAIL_CASE(name, Element)                                                                                       \
    KERNEL void name(Element *out, const Element *in, Words *kept, int n);                                             \
    CASE(name) {                                                                                                       \
        for (int n = -5; n <= 35; n++) {                                                                               \
            _Alignas(8) Element out[ELEMENTS], in[ELEMENTS];                                                           \
            Words kept[10];                                                                                            \
            fill_random(out, sizeof out), fill_random(in, sizeof in), fill_random(kept, sizeof kept);                  \
            name(out, in, kept, n);                                                                                    \
            record_bytes(out, sizeof out), record_bytes(kept, sizeof kept);                                            \
        }                                                                                                              \
    }                                                                                                                  \
    KERNEL void name(Element *out, UNUSED const Element *in, UNUSED Words *kept, int n)

#define ROLLED _Pragma("clang loop unroll(disable)")
// The body sees `tail`, and `x`, which is loaded under it.
#define EACH_VECTOR(bits, ...)                                                                                         \
    ROLLED for (int left = n; left > 0; left -= 128 / bits, in += 128 / bits, out += 128 / bits) {                     \
        mve_pred16_t tail = vctp##bits##q(left);                                                                       \
        __auto_type x = vld1q_z_s##bits(in, tail);                                                                     \
        __VA_ARGS__;                                                                                                   \
    }

// clang-format off
// ---- Counts ----

TAIL_CASE(bytes, int8_t) { EACH_VECTOR(8, vst1q_p_s8(out, x + 3, tail)) }
TAIL_CASE(from_column, int32_t) {
    unsigned start = (unsigned)in[0] & 7, end = (unsigned)n & 63;
    ROLLED for (unsigned at = start, left = end - start; at < end; at += 4, left -= 4)
        vst1q_p_s32(out + at, vld1q_z_s32(in + at, vctp32q(left)) * 3, vctp32q(left));
}
TAIL_CASE(halves, int16_t) { EACH_VECTOR(16, vst1q_p_s16(out, x * x, tail)) }

// No elements give a trip with no lanes, and fewer give a trip with all.
TAIL_CASE(at_least_one_trip, int32_t) {
    ROLLED do {
        mve_pred16_t tail = vctp32q(n);
        vst1q_p_s32(out, vld1q_z_s32(in, tail) + 1, tail);
        in += 4, out += 4, n -= 4;
    } while (n > 0);
}

TAIL_CASE(count_read_after, int32_t) {
    ROLLED for (; n > 0; n -= 4, out += 4) vst1q_p_s32(out, kept[1] + n, vctp32q(n));
    kept[0][0] = n;
}

TAIL_CASE(one_trip_too_many, int32_t) {
    ROLLED for (; n >= 0; n -= 4, out += 4) vst1q_p_s32(out, kept[1], vctp32q(n)), kept[0][0]++;
}

// ---- Lanes that are off, read after the loop ----

TAIL_CASE(merged_sum, int32_t) {
    Words sum = kept[0];
    EACH_VECTOR(32, sum = vaddq_m_s32(sum, sum, x, tail))
    kept[0] = sum;
}

TAIL_CASE(whole_sum, int32_t) {
    Words sum = kept[0];
    EACH_VECTOR(32, sum += x + 1)
    kept[0] = sum;
}

TAIL_CASE(last_load, int32_t) {
    Words last = kept[0];
    EACH_VECTOR(32, last = x; vst1q_p_s32(out, x, tail))
    kept[0] = last;
}

TAIL_CASE(last_but_one, int32_t) {
    Words older = kept[0], newer = kept[1];
    EACH_VECTOR(32, older = newer; newer = x + older; vst1q_p_s32(out, newer, tail))
    kept[0] = older;
}

TAIL_CASE(last_mask, int32_t) {
    Words limit = kept[1];
    mve_pred16_t greater = 0;
    EACH_VECTOR(32, greater = vcmpgtq_m_s32(x, limit, tail); vst1q_p_s32(out, x, greater))
    kept[0][0] = greater;
}

// Once the loop's mask stands for their own, these look like instructions that work on every lane.
TAIL_CASE(exchanged_then_widened, int16_t) {
    int16x8_t last = (int16x8_t)kept[1];
    if (n <= 0) return;
    EACH_VECTOR(16, last = vpselq_s16(vrev32q_s16(x), last, tail))
    kept[0] = vmovlbq_s16(last);
}

// Pairing the two scalar loads is what has values numbered again.
TAIL_CASE(same_sum_inside_and_after, int32_t) {
    Words last = kept[0], bias = kept[1];
    const int32_t *pair = in;
    int32_t total = 0;
    if (n <= 0) return;
    EACH_VECTOR(32, last = x; total ^= vaddvaq_p_s32(0, x + bias, tail) + pair[0] * pair[1]; pair += 2;
                total += vaddvaq_p_s32(0, vpselq_s32(x, bias, tail) * bias, tail))
    kept[0] = last * bias, kept[1][0] = total;
}

// ---- Copies, spills and constants ----

TAIL_CASE(rotated, int32_t) {
    Words a = kept[0], b = kept[1], c = kept[2];
    EACH_VECTOR(32, Words newest = vaddq_m_s32(b, a, x, tail); a = b, b = c, c = newest)
    kept[0] = a, kept[1] = b, kept[2] = c;
}

#define TEN(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9)
#define TAKE(i) Words sum##i = kept[i];
#define GIVE(i) kept[i] = sum##i;
#define ADD_CONSTANT(i) sum##i = vaddq_m_s32(sum##i, sum##i, x ^ (Words){i, 7, -i, 1 << i}, tail);

TAIL_CASE(spilled, int32_t) {
    TEN(TAKE)
    EACH_VECTOR(32, TEN(ADD_CONSTANT))
    TEN(GIVE)
}

TAIL_CASE(constant_where_off, int32_t) {
    Words last = kept[0];
    EACH_VECTOR(32, last = vaddq_m_s32((Words){9, 9, 9, 9}, last, x, tail))
    kept[0] = last;
}

TAIL_CASE(constant_inside_and_after, int32_t) {
    const Words constant = {5, 100, -7, 1 << 20};
    EACH_VECTOR(32, vst1q_p_s32(out, x * constant, tail))
    kept[0] ^= constant;
}

TAIL_CASE(constant_from_second_trip, int32_t) {
    Words bias = kept[0];
    EACH_VECTOR(32, vst1q_p_s32(out, x + bias, tail); bias = (Words){3, 3, 3, 3})
}

TAIL_CASE(vectors_just_before, int32_t) {
    if (n <= 0) return;
    Words factor = kept[0] * kept[1];
    kept[2] = factor;
    EACH_VECTOR(32, vst1q_p_s32(out, x * factor, tail))
}

TAIL_CASE(assembly_just_before, int32_t) {
    if (n <= 0) return;
    int32_t factor = kept[0][0];
#ifdef __arm__
    __asm__("mov %0, %1" : "=r"(factor) : "r"(factor));
#endif
    EACH_VECTOR(32, vst1q_p_s32(out, x * factor, tail))
}

// ---- Reductions ----

#define REDUCTION(name, bits, ...)                                                                                     \
    TAIL_CASE(name, int##bits##_t) {                                                                                   \
        __auto_type other = vld1q_s##bits(out);                                                                        \
        int32_t total = 100;                                                                                           \
        EACH_VECTOR(bits, total = __VA_ARGS__)                                                                         \
        kept[0][0] = total, (void)other;                                                                               \
    }

REDUCTION(sum_under_mask, 8, vaddvaq_p_s8(total, x + other, tail))
REDUCTION(sum_of_cleared_lanes, 16, vaddvaq_s16(total, x))
REDUCTION(sum_of_whole_words, 8, vaddvaq_s8(total, (int8x16_t)vld1q_z_s32((const int32_t *)in, tail)) + x[0])
REDUCTION(sum_of_all_lanes, 16, vaddvaq_s16(total, x + other))
REDUCTION(products_of_cleared_lanes, 16, vmladavaq_s16(total, x, other))
REDUCTION(exchanged_products, 16, vmladavaxq_s16(total, x, other))
REDUCTION(least_with_cleared_lanes, 32, vminvq_s32(total, x & 0xffff))

// ---- Lanes that move, and lanes of other widths ----

TAIL_CASE(reversed, int16_t) { EACH_VECTOR(16, vst1q_p_s16(out, vrev64q_s16(x + 1), tail)) }
TAIL_CASE(last_lane, int32_t) { EACH_VECTOR(32, Words y = x + kept[1]; vst1q_p_s32(out, y + y[3], tail)) }
TAIL_CASE(words_of_bytes, int8_t) { EACH_VECTOR(8, vst1q_p_s8(out, (int8x16_t)((Words)(x + 1) >> 9), tail)) }
TAIL_CASE(whole_store, int32_t) { EACH_VECTOR(32, vst1q_s32(out, x + 1)) }
TAIL_CASE(opposite_mask, int32_t) { EACH_VECTOR(32, vst1q_p_s32(out, x + 1, ~tail)) }

// ---- Control flow ----

TAIL_CASE(branch_inside, int32_t) {
    Words sum = kept[0];
    EACH_VECTOR(32, if (*in & 1) vst1q_p_s32(out, sum, tail); else sum = vaddq_m_s32(sum, sum, x, tail))
    kept[0] = sum;
}

TAIL_CASE(early_exit, int32_t) {
    EACH_VECTOR(32, if (*in % 4 == 0) break; vst1q_p_s32(out, x, tail))
    kept[0] += kept[1];
}

TAIL_CASE(call_inside, int32_t) { EACH_VECTOR(32, vst1q_p_s32(out, x + (int32_t)opaque(left), tail)) }

TAIL_CASE(nest, int32_t) {
    Words sum = kept[0];
    for (int rows = n / 4; rows > 0; rows--, n -= 5, sum += kept[1]) {
        const int32_t *row = in;
        EACH_VECTOR(32, sum = vaddq_m_s32(sum, sum, x, tail))
        in = row + 1;
    }
    kept[0] = sum;
}

TAIL_CASE(one_after_another, int32_t) {
    Words sum = kept[0];
    EACH_VECTOR(32, sum = vaddq_m_s32(sum, sum, x, tail))
    n -= 3;
    EACH_VECTOR(32, vst1q_p_s32(out, x + sum, tail))
}

// The test for no elements lies in a loop that still counts in LR.
KERNEL void add_after_search(int32_t *out, const uint16_t *counts, int rows) {
    ROLLED for (int row = 0; row < rows; row++) {
        uint32_t count = counts[row];
        if (count) {
            _Pragma("clang loop vectorize_predicate(enable)") for (uint32_t at = 0; at < count; at++) out[at] += 3;
            return;
        }
        out[40] += row;
    }
}

TAIL_CASE(after_search, int32_t) { add_after_search(out, (const uint16_t[36]){[9] = 7}, n); }

// The body is beyond the reach of `wlstp` and `letp`.
#define TIMES_4(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
TAIL_CASE(long_body, int32_t) {
    EACH_VECTOR(32, TIMES_4(TIMES_4(TIMES_4(TIMES_4(x ^= x * x >> 3; x += x >> 7;)))) vst1q_p_s32(out, x, tail))
    kept[0] += kept[1];
}
// clang-format on
