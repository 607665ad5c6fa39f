// Without a flag that allows less, floating vectors are exact: subnormals, signed zeros, infinities and ties included.
// RUN: %run --cases --lane hvx --lane hvx-v60 --levels 0:0,2:2 %s
// flags: -fno-math-errno -ffp-contract=off
#include "Inputs/hvx.h"

typedef VECTOR_OF(float, 128) Floats;
typedef VECTOR_OF(int32_t, 128) SignedWords;

enum { ROUNDS = 300, LANES = 32 };

// Exponents gather at the ends and the middle, and fractions have long runs of one bit, where rounding is hardest.
static uint32_t edgy(void) {
    static const uint8_t exponents[] = {0, 0, 1, 2, 24, 63, 103, 126, 127, 128, 150, 151, 157, 191, 253, 254, 255};
    uint32_t dice = random_word(), fraction = random_word();
    if (dice & 3) fraction = (dice & 4 ? ~0u : 1u) << dice / 8 % 24 ^ (dice >> 30 == 0);
    return (dice << 8 & 1u << 31) |
           (dice >> 28 & 3 ? exponents[dice / 256 % COUNT(exponents)] : dice >> 12 & 255) << 23 | (fraction & 0x7fffff);
}

static Floats edgy_floats(void) {
    Words bits;
    for (int lane = 0; lane < LANES; lane++) ((volatile uint32_t *)&bits)[lane] = edgy();
    return (Floats)bits;
}

static Words without_nans(Floats result) { return (Words)result | (Words)(((Words)result & 0x7fffffff) > 0x7f800000); }

#define OPERATION(name, ...)                                                                                           \
    KERNEL Words name(Floats a, Floats b) { return (void)b, (Words)(__VA_ARGS__); }                                    \
    CASE(name) {                                                                                                       \
        for (int round = 0; round < ROUNDS; round++) {                                                                 \
            Floats a = edgy_floats(), b = edgy_floats();                                                               \
            RECORD(name(a, round % 8 ? b : (Floats)((Words) - a + ((Words)b & 3))));                                   \
        }                                                                                                              \
    }
#define BELOW(limit, a) (Floats)((Words)(a) & (Words)(((Words)(a) & 0x7fffffff) < (limit)))

OPERATION(sum, without_nans(a + b))
OPERATION(difference, without_nans(a - b))
OPERATION(product, without_nans(a *b))
OPERATION(quotient, without_nans(a / b))
OPERATION(root, without_nans(__builtin_elementwise_sqrt(a)))
OPERATION(orders, ((a < b) & 1) | ((a <= b) & 2) | ((a == b) & 4) | ((a != b) & 8) | ((a > b) & 16) | ((a >= b) & 32))
OPERATION(least, without_nans(__builtin_elementwise_minimum(a, b)))
OPERATION(down, without_nans(__builtin_elementwise_floor(a)))
OPERATION(up, without_nans(__builtin_elementwise_ceil(a)))
OPERATION(inwards, without_nans(__builtin_elementwise_trunc(a)))
OPERATION(nearest, without_nans(__builtin_elementwise_round(a)))
OPERATION(nearest_even, without_nans(__builtin_elementwise_roundeven(a)))
OPERATION(to_signed, __builtin_convertvector(BELOW(0x4f000000, a), SignedWords))
OPERATION(to_unsigned, __builtin_convertvector(BELOW(0x4f800000, __builtin_elementwise_abs(a)), Words))
OPERATION(from_signed, __builtin_convertvector((SignedWords)a >> ((SignedWords)b & 15), Floats))
OPERATION(from_unsigned, __builtin_convertvector((Words)a >> ((Words)b & 15), Floats))
