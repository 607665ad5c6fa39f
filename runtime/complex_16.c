/* Complex halves, which are worked out as floats. */
#define WORD_BITS 64
#define FORMAT SINGLE
#define OPERATE(name, sign, a, b) name(SINGLE, a, b)
#include "runtime/complex.h"

static Word widened(Half part) { return convert(SINGLE, HALF, half_bits(part)); }
static uint16_t narrowed(Word part) { return convert(HALF, SINGLE, part); }

/* clang returns both parts in one core register, under every float ABI. */
typedef uint32_t Halves;
FOLDED Halves as_halves(Parts z) { return narrowed(z.real) | (uint32_t)narrowed(z.imaginary) << 16; }

Halves ROUTINE(__mulhc3)(Half a, Half b, Half c, Half d) {
    return as_halves(multiply_complex((Parts){widened(a), widened(b)}, (Parts){widened(c), widened(d)}));
}
Halves ROUTINE(__divhc3)(Half a, Half b, Half c, Half d) {
    return as_halves(divide_complex((Parts){widened(a), widened(b)}, (Parts){widened(c), widened(d)}));
}
