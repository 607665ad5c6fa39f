// Integers of more than 64 bits.
// RUN: %cases %s --lane hexagon --lane thumb --lane thumb-soft
// flags: -Xclang -fexperimental-max-bitint-width=512
#include "cases.h"

// Limbs are mostly edge values, so that carries ripple all the way.
static uint64_t random_limb(void) {
    static const uint64_t edges[] = {0, 0, UINT64_MAX, UINT64_MAX, 1, 1ull << 63, INT64_MAX};
    uint32_t choice = random_word() % 10, high = random_word();
    return choice < COUNT(edges) ? edges[choice] : (uint64_t)high << 32 | random_word();
}

#define WIDE_CASE(name, bits, Type, ...)                                                                               \
    KERNEL Type name##_##bits(Type a, Type b, unsigned n) {                                                            \
        (void)b, (void)n;                                                                                              \
        return __VA_ARGS__;                                                                                            \
    }                                                                                                                  \
    CASE(name##_##bits) {                                                                                              \
        for (int round = 0; round < 40; round++) {                                                                     \
            U##bits a = make_##bits(), b = make_##bits();                                                              \
            note_##bits(name##_##bits(a, b, random_word() % bits));                                                    \
        }                                                                                                              \
    }

#define FLAGGED(builtin)                                                                                               \
    ({                                                                                                                 \
        __typeof__(a) result;                                                                                          \
        builtin(a, b, &result) ? ~result : result;                                                                     \
    })

#define WIDTH(bits)                                                                                                    \
    typedef unsigned _BitInt(bits) U##bits;                                                                            \
    typedef _BitInt(bits) S##bits;                                                                                     \
    static U##bits make_##bits(void) {                                                                                 \
        U##bits value = 0;                                                                                             \
        for (int at = 0; at < bits; at += 64) value = value << 64 | random_limb();                                     \
        return value >> (random_word() % 4 ? 0 : random_word() % bits);                                                \
    }                                                                                                                  \
    static void note_##bits(U##bits value) {                                                                           \
        for (int at = 0; at < bits; at += 64) record((uint64_t)(value >> at));                                         \
    }                                                                                                                  \
    WIDE_CASE(sum, bits, U##bits, (a + b) ^ (a - b) >> 1)                                                              \
    WIDE_CASE(product, bits, U##bits, a *b)                                                                            \
    WIDE_CASE(logic, bits, U##bits, (a & b) | (~a & (((U##bits)1 << 64) + UINT64_MAX - 10)))                           \
    WIDE_CASE(shifts, bits, U##bits, a << n ^ b >> n ^ a << 33)                                                        \
    WIDE_CASE(signed_shifts, bits, S##bits, a >> n ^ b >> 64)                                                          \
    WIDE_CASE(rotate, bits, U##bits, n ? a << n | a >> (bits - n) : a)                                                 \
    WIDE_CASE(compare, bits, U##bits, (a < b) + 2 * (a == b) + 4 * (a >= b >> 1) + 8 * ((S##bits)a > (S##bits)b))      \
    WIDE_CASE(extremes, bits, S##bits, (a < b ? a : b) ^ (a >> 1 < 0 ? -(a >> 1) : a >> 1))                            \
    WIDE_CASE(divide, bits, U##bits, b ? a / b ^ a % b ^ a / 10 : 0)                                                   \
    WIDE_CASE(signed_divide, bits, S##bits, b &&b != -1 ? a / b ^ a % b : 0)                                           \
    WIDE_CASE(extend, bits, S##bits, (S##bits)(short)n *(int64_t)a >> 3 ^ (uint32_t)b)                                 \
    WIDE_CASE(counts, bits, U##bits,                                                                                   \
              __builtin_clzg(a, 999) + 1000 * __builtin_ctzg(b, 999) + 1000000 * __builtin_popcountg(a))               \
    WIDE_CASE(checked_sum, bits, S##bits, FLAGGED(__builtin_add_overflow))                                             \
    WIDE_CASE(checked_product, bits, U##bits, FLAGGED(__builtin_mul_overflow))                                         \
    WIDE_CASE(saturated, bits, S##bits, __builtin_elementwise_add_sat(a, b))                                           \
    WIDE_CASE(reversed, bits, U##bits, __builtin_elementwise_bitreverse(a))

WIDTH(65)
WIDTH(96)
WIDTH(128)
WIDTH(200)

// The native library converts no integers of 65 to 128 bits, so those go through 200 bits there.
#ifdef __i386__
#define CONVERTIBLE(kind, bits) kind##200
#else
#define CONVERTIBLE(kind, bits) kind##bits
#endif

#define CONVERSIONS(bits)                                                                                              \
    WIDE_CASE(through_double, bits, S##bits, (CONVERTIBLE(S, bits))((double)HIDE(S, bits, a) * 0.25))                  \
    WIDE_CASE(through_float, bits, U##bits,                                                                            \
              (CONVERTIBLE(U, bits))((float)HIDE(U, bits, a >> (bits > 120 ? bits - 120 : 1)) * 0.75f))
#define HIDE(kind, bits, value) ((volatile CONVERTIBLE(kind, bits)){value})

CONVERSIONS(65)
CONVERSIONS(128)
CONVERSIONS(200)

static U128 table[] = {1, (U128)-2, (U128)0x0123456789abcdef << 60};

CASE(initialisers) {
    for (int at = 0; at < COUNT(table); at++) note_128(((U128 *)opaque_pointer(table))[at]);
}

// The optimiser sums this in closed form, with a product of 65 bits.
CASE(closed_form) {
    uint64_t sum = 0;
    for (uint64_t at = 0, count = opaque_wide(1000); at < count; at++) sum += at;
    record(sum);
}
