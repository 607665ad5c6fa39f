/* Fused multiply-add on fp128, in a Word wide enough for the exact product. */
#define WORD_BITS 256
#include "runtime/soft_arithmetic.h"

FOLDED Number exact_product(Number x, Number y) {
    Word product = (x.significand >> WORD_BITS / 2) * (y.significand >> WORD_BITS / 2);
    return normalise_by_one(x.is_negative != y.is_negative, x.exponent + y.exponent + 1, product);
}

FOLDED bool is_larger(Number x, Number y) {
    return x.exponent == y.exponent ? x.significand > y.significand : x.exponent > y.exponent;
}

Quad ROUTINE(fmaf128)(Quad a, Quad b, Quad c) {
    if (!is_number(QUAD, a) || !is_number(QUAD, b)) {
        Word product = multiply_special(QUAD, a, b);
        return add_special(QUAD, product, c);
    }
    if (!is_finite(QUAD, c)) return quieted(QUAD, c);
    Number product = exact_product(unpack(QUAD, a), unpack(QUAD, b));
    if (is_zero(QUAD, c)) return pack(QUAD, product);
    Number addend = unpack(QUAD, c);
    bool is_product_larger = is_larger(product, addend);
    return add_numbers(QUAD, is_product_larger ? product : addend, is_product_larger ? addend : product);
}
