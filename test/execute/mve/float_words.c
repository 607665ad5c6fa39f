// Floats that vector instructions take as scalars are kept in word registers, and must keep every bit there.
// RUN: %run --cases --lane mve --levels 1:2,2:0,2:2 --variant= --variant=-force-pipeliner %s
// flags: -ffp-contract=off
#include "cases.h"

#define ROLLED _Pragma("clang loop unroll(disable) vectorize(disable)")
enum { COUNT_OF_VALUES = 12 };

// A delay line passes floats through phis, and one of them is also read as a float. Small integers keep sums exact.
#define FLOAT_CASES(name, Real, Bits)                                                                                  \
    typedef Real name##_vector __attribute__((vector_size(16)));                                                       \
    KERNEL Real name##_delay(name##_vector *sums, Real *state, const Real *in, Real older, int count) {                \
        name##_vector sum = sums[0], weights = sums[1];                                                                \
        Real newer = state[0], oldest = 2;                                                                             \
        ROLLED for (int at = 0; at < count; at++) {                                                                    \
            sum = sum + weights * newer + older - oldest;                                                              \
            oldest = older, older = newer, newer = in[at];                                                             \
        }                                                                                                              \
        sums[0] = sum, state[0] = newer, state[1] = older;                                                             \
        return oldest + newer;                                                                                         \
    }                                                                                                                  \
    CASE(name##_delay) {                                                                                               \
        for (int count = 0; count <= COUNT_OF_VALUES; count++) {                                                       \
            Real in[COUNT_OF_VALUES], state[3] = {3, 4, 5};                                                            \
            name##_vector sums[2] = {{1, 2, 3, 4}, {-1, 2, -3, 5}};                                                    \
            for (int at = 0; at < COUNT_OF_VALUES; at++) in[at] = (int)(random_word() % 16) - 8;                       \
            record(__builtin_bit_cast(Bits, name##_delay(sums, state, in, -7, count)));                                \
            record_bytes(sums, sizeof sums), record_bytes(state, sizeof state);                                        \
        }                                                                                                              \
    }                                                                                                                  \
    /* Any bits at all, with junk above a half's, which must not show. */                                              \
    KERNEL uint32_t name##_bits(Real *out, const Real *in, uint32_t seed, int count) {                                 \
        Real held = __builtin_bit_cast(Real, (Bits)seed);                                                              \
        ROLLED for (int at = 0; at < count; at++) {                                                                    \
            seed = seed * 31 + __builtin_bit_cast(Bits, held);                                                         \
            out[at] = held;                                                                                            \
            if (seed & 4) held = in[at];                                                                               \
            else if (seed & 8) held = __builtin_bit_cast(Real, (Bits)(seed >> 3));                                     \
        }                                                                                                              \
        return seed ^ __builtin_bit_cast(Bits, held);                                                                  \
    }                                                                                                                  \
    CASE(name##_bits) {                                                                                                \
        for (int count = 0; count <= COUNT_OF_VALUES; count++) {                                                       \
            Real in[COUNT_OF_VALUES], out[COUNT_OF_VALUES + 1] = {0};                                                  \
            fill_random(in, sizeof in);                                                                                \
            record(name##_bits(out, in, random_word(), count));                                                        \
            record_bytes(out, sizeof out);                                                                             \
        }                                                                                                              \
    }

FLOAT_CASES(single, float, uint32_t)
FLOAT_CASES(half, _Float16, uint16_t)
