// Arithmetic, shifts, compares, selects and conversions as clang writes them.
// RUN: %cases %s
// RUN: %run --cases --via-assembly %s
// RUN: %run --cases --lane hexagon-v55 %s
// flags: -fwrapv
#include "Inputs/integers.h"

#define DIVISIBLE(S, w) (b != 0 && !(a == MINIMUM(S, w) && b == -1))
#define COMPARISONS(x, y) ((x == y) | (x != y) << 1 | (x < y) << 2 | (x <= y) << 3 | (x > y) << 4 | (x >= y) << 5)

#define EITHER_SIGN(name, w, T)                                                                                        \
    INTEGER_CASE(add_##name, T, w, 2, a + b)                                                                           \
    INTEGER_CASE(subtract_##name, T, w, 2, a - b)                                                                      \
    INTEGER_CASE(multiply_##name, T, w, 2, (a) * (b))                                                                  \
    INTEGER_CASE(multiply_add_##name, T, w, 3, c + a * b)                                                              \
    INTEGER_CASE(multiply_subtract_##name, T, w, 3, c - a * b)                                                         \
    INTEGER_CASE(negate_##name, T, w, 1, -a)                                                                           \
    INTEGER_CASE(logic_##name, T, w, 3, ((a & ~b) | (b ^ c)) + (a | ~c))                                               \
    INTEGER_CASE(shift_right_##name, T, w, 2, a >> (uint8_t)b % w)                                                     \
    INTEGER_CASE(add_shifted_##name, T, w, 3, (a + (b >> 3)) ^ (c - (a >> (w - 1))))                                   \
    INTEGER_CASE(select_##name, T, w, 3, a < b ? c : a - b)                                                            \
    INTEGER_CASE(select_constants_##name, T, w, 2, a >= b ? (T) - 3 : (T)9)                                            \
    INTEGER_CASE(select_both_##name, T, w, 3, (a > b && b != c) || c == 1 ? a : c)                                     \
    TYPED_CASE(compare_##name, int, T, w, 2, (T), (uint64_t), COMPARISONS(a, b))                                       \
    TYPED_CASE(compare_constants_##name, int, T, w, 1, (T), (uint64_t),                                                \
               COMPARISONS(a, (T)7) | COMPARISONS(a, (T) - 2) << 6 | COMPARISONS(a, (T)0x1ff) << 12 |                  \
                   COMPARISONS(a, (T)0x100000001) << 18)                                                               \
    TYPED_CASE(extend_##name, int64_t, T, w, 1, (T), (uint64_t), a)                                                    \
    TYPED_CASE(to_bool_##name, _Bool, T, w, 1, (T), (uint64_t), a)

#define WIDTH(w, S, U)                                                                                                 \
    EITHER_SIGN(s##w, w, S)                                                                                            \
    EITHER_SIGN(u##w, w, U)                                                                                            \
    INTEGER_CASE(shift_left_##w, U, w, 2, a << (uint8_t)b % w)                                                         \
    INTEGER_CASE(divide_s##w, S, w, 2, DIVISIBLE(S, w) ? a / b : 0)                                                    \
    INTEGER_CASE(remainder_s##w, S, w, 2, DIVISIBLE(S, w) ? a % b : 0)                                                 \
    INTEGER_CASE(divide_u##w, U, w, 2, b ? a / b : 0)                                                                  \
    INTEGER_CASE(remainder_u##w, U, w, 2, b ? a % b : 0)                                                               \
    INTEGER_CASE(divide_and_remainder_##w, U, w, 2, b ? (a / b) ^ (a % b) : 0)
EACH_WIDTH(WIDTH)

// Shapes that one instruction covers on some target.
#define WORDS(name, ...) TYPED_CASE(name, uint64_t, uint32_t, 32, 3, (uint32_t), (uint64_t), __VA_ARGS__)
#define SIGNED(x) ((int64_t)(int32_t)(x))
#define HIGH_HALF(x) ((int32_t)(x) >> 16)
#define CLAMP(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))
WORDS(widening_multiply_unsigned, (uint64_t)a *b)
WORDS(widening_multiply_signed, SIGNED(a) * SIGNED(b))
WORDS(widening_multiply_mixed, SIGNED(a) * b)
WORDS(widening_accumulate_unsigned, ((uint64_t)c << 32 | a) + (uint64_t)a * b)
WORDS(widening_accumulate_signed, ((uint64_t)c << 32 | a) + SIGNED(a) * SIGNED(b))
WORDS(widening_subtract_signed, ((uint64_t)c << 32 | a) - SIGNED(a) * SIGNED(b))
WORDS(widening_add_both, (uint64_t)a *b + c + a)
WORDS(high_product_unsigned, (uint64_t)a *b >> 32)
WORDS(high_product_signed, (uint32_t)(SIGNED(a) * SIGNED(b) >> 32))
WORDS(rounded_q31_product, (uint32_t)((SIGNED(a) * SIGNED(b) + (1 << 30)) >> 31))
WORDS(word_by_half_product, (uint32_t)(SIGNED(a) * (int16_t)b >> 16))
WORDS(low_halves_product, c + (int16_t)a * (int16_t)b)
WORDS(mixed_halves_product, c - HIGH_HALF(a) * (int16_t)b)
WORDS(high_halves_product, SIGNED(c) + HIGH_HALF(a) * HIGH_HALF(b))
WORDS(unsigned_halves_product, (a >> 16) * (b & 0xffff))
WORDS(extract_unsigned, a >> 7 & 0x7ff)
WORDS(extract_signed, (int32_t)(a << 5) >> 19)
WORDS(insert, (a & ~0x3ff00u) | (b << 8 & 0x3ff00))
WORDS(pack_halves, a << 16 | (b & 0xffff))
WORDS(extend_and_add, a + (uint8_t)b + (int16_t)c + (int8_t)(b >> 8))
WORDS(single_bits, ((a | 1u << b % 32) & ~(1u << c % 32)) ^ (a >> b % 32 & 1))
WORDS(test_mask, (a & b) == 0 ? c : (a & 0x400) ? b : 5)
WORDS(saturate_signed, CLAMP((int32_t)a, -32768, 32767))
WORDS(saturate_unsigned, CLAMP((int32_t)a >> 3, 0, 255))
WORDS(saturate_wide, CLAMP(SIGNED(a) + SIGNED(b), INT32_MIN, INT32_MAX))
WORDS(absolute_difference, a > b ? a - b : b - a)
WORDS(carry_out, (a + b < a) + c)

// Constants at the edges of the immediate fields, in each operation that may hold one.
#define CONSTANT_USES(T, a, k)                                                                                         \
    record((T)k), record(a + (T)k), record((T)k - a), record(a &(T)k), record(a | (T)k), record(a ^ (T)k),             \
        record(a *(T)k), record(a < (T)k), record(a == (T)k), record(a & 1 ? (T)k : a)
#define CONSTANT(name, k)                                                                                              \
    INTEGER_CASE(constant_##name##_32, uint32_t, 32, 1, (CONSTANT_USES(uint32_t, a, k), (int32_t)a > (int32_t)k))      \
    INTEGER_CASE(constant_##name##_64, uint64_t, 64, 1, (CONSTANT_USES(uint64_t, a, k), (int64_t)a > (int64_t)k))
#define BOTH_SIGNS(k)                                                                                                  \
    CONSTANT(k, k##ull)                                                                                                \
    CONSTANT(minus_##k, -k##ull)
BOTH_SIGNS(1)
BOTH_SIGNS(8)
BOTH_SIGNS(128)
BOTH_SIGNS(255)
BOTH_SIGNS(257)
BOTH_SIGNS(512)
BOTH_SIGNS(4095)
BOTH_SIGNS(4097)
BOTH_SIGNS(32768)
BOTH_SIGNS(65535)
BOTH_SIGNS(0x00ab00ab)
BOTH_SIGNS(0xcdcdcdcd)
BOTH_SIGNS(0x80000000)
BOTH_SIGNS(0x100000000)
BOTH_SIGNS(0x123456789abcdef)

// Halves packed into a word, and the top of a product added onto a word.
INTEGER_CASE(pack_bottoms, uint32_t, 32, 2, (a & 0xffff) | b << 16)
INTEGER_CASE(pack_in_place, uint32_t, 32, 2, (a & 0xffff) + (b & 0xffff0000))
INTEGER_CASE(pack_tops, uint32_t, 32, 2, (a & 0xffff0000) | b >> 16)
INTEGER_CASE(high_onto_word, int32_t, 32, 3, (((uint64_t)c << 32) + (int64_t)a * b) >> 32)
INTEGER_CASE(high_onto_word_rounded, int32_t, 32, 3, (((uint64_t)c << 32 | 0x80000000) + (int64_t)a * b) >> 32)

INTEGER_CASE(joined_words, uint64_t, 64, 2, (uint32_t)a | b << 32)
INTEGER_CASE(joined_halves, uint64_t, 64, 2, (a & ~0xffffffffull) | b >> 40)
INTEGER_CASE(overlapping_halves, uint64_t, 64, 2, a << 32 | b >> 31)
