// Conversions between integers of each width, float and double.
// RUN: %cases %s %all_abis
// RUN: %run --cases --via-assembly %s
// RUN: %run --cases --lane hexagon-v55 %s
#include "Inputs/integers.h"

// A conversion that does not fit is undefined.
#define FITS(low, w) ((double)a > (low) && (double)a < 2.0 * (1ull << ((w) - 1)))

#define FROM_INTEGER(name, w, T)                                                                                       \
    TYPED_CASE(name##_to_float, float, T, w, 1, (T), real_bits, a)                                                     \
    TYPED_CASE(name##_to_double, double, T, w, 1, (T), real_bits, a)

#define WIDTH(w, S, U)                                                                                                 \
    FROM_INTEGER(s##w, w, S)                                                                                           \
    FROM_INTEGER(u##w, w, U)                                                                                           \
    REAL_TO_INTEGER_CASES(s##w##_from, S, 1, FITS(MINIMUM(S, w) - 1.0, w - 1) ? (S)a : 1)                              \
    REAL_TO_INTEGER_CASES(u##w##_from, U, 1, FITS(-1, w) ? (U)a : 1)
EACH_WIDTH(WIDTH)

FROM_INTEGER(bool, 2, _Bool)
REAL_TO_INTEGER_CASES(bool_from, _Bool, 1, a)
TYPED_CASE(float_to_double, double, float, FLOAT_INPUTS, 1, FLOAT_FROM_BITS, real_bits, a)
TYPED_CASE(double_to_float, float, double, DOUBLE_INPUTS, 1, DOUBLE_FROM_BITS, real_bits, a)
TYPED_CASE(float_bits, uint32_t, float, FLOAT_INPUTS, 1, FLOAT_FROM_BITS, (uint64_t), __builtin_bit_cast(uint32_t, -a))
TYPED_CASE(double_bits, uint64_t, double, DOUBLE_INPUTS, 1, DOUBLE_FROM_BITS, (uint64_t),
           __builtin_bit_cast(uint64_t, -a))

// Just past halfway between two floats: going through a double would round these the wrong way.
CASE(single_rounding) {
    record_real((float)(int64_t)opaque_wide((1ull << 60) + (1ull << 36) + 1));
    record_real((float)opaque_wide((1ull << 63) + (1ull << 39) + 1));
}
