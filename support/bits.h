/* support/bits.h: small integer helpers. A width is from 1 to 64 unless stated. */
#ifndef LINDY_SUPPORT_BITS_H
#define LINDY_SUPPORT_BITS_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define DEFINE_EXTREMES(Type, name)                                                                                    \
    static inline Type least_##name(Type a, Type b) { return a < b ? a : b; }                                          \
    static inline Type greatest_##name(Type a, Type b) { return a > b ? a : b; }
DEFINE_EXTREMES(int, int)
DEFINE_EXTREMES(unsigned, unsigned)
DEFINE_EXTREMES(long, long)
DEFINE_EXTREMES(unsigned long, unsigned_long)
DEFINE_EXTREMES(long long, long_long)
DEFINE_EXTREMES(unsigned long long, unsigned_long_long)
DEFINE_EXTREMES(float, float)
DEFINE_EXTREMES(double, double)
#define EXTREME(which, a, b)                                                                                           \
    _Generic((a) + (b),                                                                                                \
        int: which##_int,                                                                                              \
        unsigned: which##_unsigned,                                                                                    \
        long: which##_long,                                                                                            \
        unsigned long: which##_unsigned_long,                                                                          \
        long long: which##_long_long,                                                                                  \
        unsigned long long: which##_unsigned_long_long,                                                                \
        float: which##_float,                                                                                          \
        double: which##_double)(a, b)
/* Of two numbers, in the type of their sum. Each argument is evaluated once. */
#define MIN(a, b) EXTREME(least, a, b)
#define MAX(a, b) EXTREME(greatest, a, b)

/* For qsort: -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define SWAP(a, b)                                                                                                     \
    do {                                                                                                               \
        __typeof__(a) swapped = (a);                                                                                   \
        (a) = (b);                                                                                                     \
        (b) = swapped;                                                                                                 \
    } while (0)

/* The width may be 0. */
static inline uint64_t low_mask(unsigned width) { return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1; }
static inline uint64_t zero_extend(int64_t value, unsigned width) { return (uint64_t)value & low_mask(width); }
static inline uint64_t sign_bit(unsigned width) { return low_mask(width) ^ (low_mask(width) >> 1); }

static inline int64_t sign_extend(uint64_t value, unsigned width) {
    return (int64_t)(((value & low_mask(width)) ^ sign_bit(width)) - sign_bit(width));
}

static inline unsigned trailing_zeros(uint64_t value) { return value ? (unsigned)__builtin_ctzll(value) : 64; }
/* The number of bits needed to write the value: 0 for 0. */
static inline unsigned bit_length(uint64_t value) { return value ? 64 - (unsigned)__builtin_clzll(value) : 0; }
static inline bool is_power_of_two(uint64_t value) { return value && !(value & (value - 1)); }
static inline bool is_low_mask(uint64_t value) { return value && !(value & (value + 1)); }
static inline uint64_t magnitude(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }
static inline uint64_t align_up(uint64_t value, uint64_t align) { return (value + align - 1) / align * align; }

/* The alignment of an address `offset` bytes past one that is aligned to `align`. */
static inline uint32_t align_at(uint32_t align, uint64_t offset) {
    return (uint32_t)((align | offset) & -(align | offset));
}

/* Division and remainder that round towards minus infinity. The divisor is positive. */
static inline int64_t floor_divide(int64_t value, int64_t divisor) { return value / divisor - (value % divisor < 0); }
static inline int64_t floor_modulo(int64_t value, int64_t divisor) {
    return value - floor_divide(value, divisor) * divisor;
}

#endif
