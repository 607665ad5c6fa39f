/* runtime/complex.h: products and quotients of complex numbers, as Annex G of the C standard has them.
 *
 * An infinite operand gives an infinite result, or a zero, even if its other part is a NaN. The includer defines FORMAT,
 * and OPERATE(), which is given both the name of soft_arithmetic.h's function and C's operator. */
#ifndef RUNTIME_COMPLEX_H
#define RUNTIME_COMPLEX_H

#include "runtime/soft_arithmetic.h"

typedef struct {
    Word real, imaginary;
} Parts;

static Word plus(Word a, Word b) { return OPERATE(add, +, a, b); }
static Word times(Word a, Word b) { return OPERATE(multiply, *, a, b); }
static Word over(Word a, Word b) { return OPERATE(divide, /, a, b); }

FOLDED Word with_sign_of(Word value, Word size) { return signed_as(FORMAT, is_negative(FORMAT, value), size); }
FOLDED Word greater_size(Parts z) {
    return magnitude(FORMAT, magnitude(FORMAT, z.real) > magnitude(FORMAT, z.imaginary) ? z.real : z.imaginary);
}

FOLDED bool is_bounded(Parts z) { return is_finite(FORMAT, greater_size(z)); }
FOLDED bool is_unbounded(Parts z) { return is_infinite(FORMAT, z.real) || is_infinite(FORMAT, z.imaginary); }
FOLDED bool is_lost(Parts z) { return is_nan(FORMAT, z.real) && is_nan(FORMAT, z.imaginary); }

FOLDED Parts conjugate(Parts z) { return (Parts){z.real, negated(FORMAT, z.imaginary)}; }
FOLDED Parts scaled(Parts z, Word factor) { return (Parts){times(z.real, factor), times(z.imaginary, factor)}; }
FOLDED Parts product(Parts z, Parts w) {
    Parts first = scaled(w, z.real), second = scaled(w, z.imaginary);
    return (Parts){plus(first.real, negated(FORMAT, second.imaginary)), plus(first.imaginary, second.real)};
}

/* 1 for an infinite part, and 0 for its other part and for any NaN. */
FOLDED Word bounded_part(Word part, Parts z) {
    if (is_infinite(FORMAT, part)) return with_sign_of(part, one(FORMAT));
    return is_unbounded(z) || is_nan(FORMAT, part) ? with_sign_of(part, 0) : part;
}
FOLDED Parts bounded(Parts z) { return (Parts){bounded_part(z.real, z), bounded_part(z.imaginary, z)}; }

static Parts multiply_complex(Parts z, Parts w) {
    Parts result = product(z, w);
    if (!is_lost(result)) return result;
    bool has_infinity =
        is_unbounded(z) || is_unbounded(w) || is_unbounded(scaled(z, w.real)) || is_unbounded(scaled(z, w.imaginary));
    return has_infinity ? scaled(product(bounded(z), bounded(w)), infinity(FORMAT)) : result;
}

/* The normal power of two that brings the greater part nearest to 1. */
FOLDED Word normaliser(Parts z) {
    Word least = bit(FORMAT.fraction_bits), field = greater_size(z) & infinity(FORMAT);
    return field >= 2 * one(FORMAT) ? least : 2 * one(FORMAT) - (field ? field : least);
}

/* The divisor is scaled first, so that its square neither overflows nor vanishes. A great dividend is scaled with it. */
FOLDED Parts quotient(Parts z, Parts w) {
    Word scale = is_bounded(w) ? normaliser(w) : one(FORMAT);
    bool scales_first = scale < one(FORMAT) ? greater_size(z) > one(FORMAT) : greater_size(z) < one(FORMAT);
    Parts below = scaled(w, scale), above = product(scales_first ? scaled(z, scale) : z, conjugate(below));
    Word square = plus(times(below.real, below.real), times(below.imaginary, below.imaginary));
    Parts result = {over(above.real, square), over(above.imaginary, square)};
    return scales_first ? result : scaled(result, scale);
}

static Parts divide_complex(Parts z, Parts w) {
    Parts result = quotient(z, w);
    if (!is_lost(result)) return result;
    if (!greater_size(w) && !is_lost(z)) return scaled(z, with_sign_of(w.real, infinity(FORMAT)));
    if (is_unbounded(z) && is_bounded(w)) return scaled(product(bounded(z), conjugate(w)), infinity(FORMAT));
    return is_unbounded(w) && is_bounded(z) ? scaled(product(z, conjugate(bounded(w))), 0) : result;
}

#define COMPLEX_ROUTINE(name, operation, Type)                                                                         \
    Type _Complex ROUTINE(name)(Type a, Type b, Type c, Type d) {                                                      \
        Parts result = operation((Parts){Type##_bits(a), Type##_bits(b)}, (Parts){Type##_bits(c), Type##_bits(d)});    \
        return __builtin_complex(as_##Type(result.real), as_##Type(result.imaginary));                                 \
    }

#endif
