/* runtime/soft_arithmetic.h: the basic operations on the formats of soft_float.h, under the same contract.
 *
 * Requires: a Word has at least 11 bits more than the format's significand.
 * Ensures:  of two NaN operands the first is passed on. An invalid operation gives default_nan(). */
#ifndef RUNTIME_SOFT_ARITHMETIC_H
#define RUNTIME_SOFT_ARITHMETIC_H

#include "runtime/reciprocal.h"
#include "runtime/soft_float.h"

FOLDED bool are_unordered(Format format, Word a, Word b) { return is_nan(format, a) || is_nan(format, b); }
FOLDED Word invalid(Format format) { return raising(INVALID, default_nan(format)); }

FOLDED Word first_nan(Format format, Word a, Word b) {
    check_signalling(format, a);
    check_signalling(format, b);
    return (is_nan(format, a) ? a : b) | quiet_bit(format);
}

/* The sum of two opposites. */
FOLDED Word cancelled(Format format) { return signed_as(format, rounding_mode() == DOWNWARDS, 0); }

/* The lowest two bits of each significand are 0. */
FOLDED Word add_numbers(Format format, Number large, Number small) {
    Word aligned = shift_right_sticky(small.significand, large.exponent - small.exponent + 1);
    Word sum = (large.significand >> 1) + negated_if(large.is_negative != small.is_negative, aligned);
    return sum ? pack(format, normalise(large.is_negative, large.exponent + 1, sum)) : cancelled(format);
}

/* At least one operand is a zero, an infinity or a NaN. */
FOLDED Word add_special(Format format, Word a, Word b) {
    if (are_unordered(format, a, b)) return first_nan(format, a, b);
    if ((a ^ b) == sign_bit(format)) return is_zero(format, a) ? cancelled(format) : invalid(format);
    return magnitude(format, a) > magnitude(format, b) ? a : b;
}

FOLDED Word add(Format format, Word a, Word b) {
    bool is_a_larger = magnitude(format, a) > magnitude(format, b);
    Word large = is_a_larger ? a : b, small = is_a_larger ? b : a;
    if (!is_finite(format, large) || is_zero(format, small)) return add_special(format, a, b);
    return add_numbers(format, unpack(format, large), unpack(format, small));
}

/* What to add in order to subtract. A NaN keeps its sign. */
FOLDED Word negated(Format format, Word bits) { return is_nan(format, bits) ? bits : bits ^ sign_bit(format); }

/* At least one operand is a zero, an infinity or a NaN. */
FOLDED Word multiply_special(Format format, Word a, Word b) {
    if (are_unordered(format, a, b)) return first_nan(format, a, b);
    Word sign = (a ^ b) & sign_bit(format);
    if (is_finite(format, a) && is_finite(format, b)) return sign;
    return is_zero(format, a) || is_zero(format, b) ? invalid(format) : sign | infinity(format);
}

/* A product or a quotient of significands lacks at most one bit of being normalised. */
FOLDED Number normalise_by_one(bool negative, int exponent, Word significand) {
    if (is_top_bit_set(significand)) return (Number){negative, exponent, significand};
    return (Number){negative, exponent - 1, significand << 1};
}

FOLDED Word multiply(Format format, Word a, Word b) {
    if (!is_number(format, a) || !is_number(format, b)) return multiply_special(format, a, b);
    Number x = unpack(format, a), y = unpack(format, b);
    unsigned _BitInt(2 * WORD_BITS) product = x.significand;
    product *= y.significand;
    Word significand = (Word)(product >> WORD_BITS) | ((Word)product != 0);
    return pack(format, normalise_by_one(x.is_negative != y.is_negative, x.exponent + y.exponent + 1, significand));
}

/* Gives the low bits of *remainder * 2^count / divisor, and leaves the remainder. Both come as significands.
 * A digit may be 1 too small, which the next makes up for; halving both leaves room for that. */
FOLDED Word divide_significands(Word *remainder, Word divisor, int count) {
    enum { DIGIT_BITS = 27 };
    uint32_t inverse = reciprocal(top_32_bits(divisor));
    Word quotient = 0, rest = *remainder >> 1;
    divisor >>= 1;
    for (; count > 0; count -= DIGIT_BITS) {
        int width = lesser(count, DIGIT_BITS);
        uint32_t digit = (uint64_t)top_32_bits(rest) * inverse >> (62 - width);
        quotient = (quotient << width) + digit;
        rest = (rest << width) - divisor * digit;
    }
    bool is_short = rest >= divisor;
    *remainder = (is_short ? rest - divisor : rest) << 1;
    return quotient + is_short;
}

/* At least one operand is a zero, an infinity or a NaN. */
FOLDED Word divide_special(Format format, Word a, Word b) {
    if (are_unordered(format, a, b)) return first_nan(format, a, b);
    if (magnitude(format, a) == magnitude(format, b)) return invalid(format);
    if (is_finite(format, a) && is_zero(format, b)) raise_flags(DIVIDE_BY_ZERO);
    return ((a ^ b) & sign_bit(format)) | (magnitude(format, a) > magnitude(format, b) ? infinity(format) : 0);
}

FOLDED Word divide(Format format, Word a, Word b) {
    if (!is_number(format, a) || !is_number(format, b)) return divide_special(format, a, b);
    Number x = unpack(format, a), y = unpack(format, b);
    int count = format.fraction_bits + 2; /* a bit to round by, and one that normalising may take */
    Word quotient = divide_significands(&x.significand, y.significand, count);
    Word significand = quotient << (WORD_BITS - 1 - count) | (x.significand != 0);
    return pack(format, normalise_by_one(x.is_negative != y.is_negative, x.exponent - y.exponent, significand));
}

/* The root of a value from 1 to 4, as a significand with `scale` right fraction bits and a sticky bit. The value
 * has `scale` fraction bits too. With `known` bits found, `rest` is (value - root^2) * 2^known, and the root is
 * less than 4 of its last places too small. */
FOLDED Word root_significand(Word value, int scale) {
    enum { FIRST_BITS = 27, DIGIT_BITS = 26 };
    uint32_t top = top_32_bits(value << (WORD_BITS - 2 - scale)), inverse = reciprocal_root(top);
    int known = lesser(scale, FIRST_BITS);
    uint32_t digit = (uint64_t)top * inverse >> (62 - known);
    Word root = (Word)digit << (scale - known), rest = (value << known) - root * digit;
    while (known < scale) {
        int width = lesser(scale - known, DIGIT_BITS);
        known += width;
        digit = (uint64_t)top_32_bits(rest << (WORD_BITS - 5 - scale)) * inverse >> (60 - width);
        Word gain = (Word)digit << (scale - known);
        rest = (rest << width) - (2 * root + gain) * digit;
        root += gain;
    }
    for (; rest > 2 * root; root++) rest -= 2 * root + 1;
    return root << (WORD_BITS - 1 - scale) | (rest != 0);
}

FOLDED Word square_root(Format format, Word bits) {
    if (is_zero(format, bits) || is_nan(format, bits) || bits == infinity(format)) return quieted(format, bits);
    if (is_negative(format, bits)) return invalid(format);
    Number x = unpack(format, bits);
    int scale = format.fraction_bits + 1;
    Word value = x.significand >> (WORD_BITS - 1 - scale) << (x.exponent & 1);
    return pack(format, (Number){false, x.exponent >> 1, root_significand(value, scale)});
}

/* An unsigned integer that sorts as the value does, with -0 just below +0. */
FOLDED Word sort_key(Format format, Word bits) {
    return is_negative(format, bits) ? magnitude(format, ~bits) : bits | sign_bit(format);
}

/* As are_unordered(), for an operation that only a signalling NaN makes invalid. */
FOLDED bool are_quietly_unordered(Format format, Word a, Word b) {
    if (!are_unordered(format, a, b)) return false;
    check_signalling(format, a);
    check_signalling(format, b);
    return true;
}

/* -1, 0 or 1 as `a` is below, equal to or above `b`. Any NaN is invalid, and gives `unordered`. */
FOLDED int compare(Format format, Word a, Word b, int unordered) {
    if (are_unordered(format, a, b)) {
        raise_flags(INVALID);
        return unordered;
    }
    if (a == b || is_zero(format, a | b)) return 0;
    return sort_key(format, a) < sort_key(format, b) ? -1 : 1;
}

#endif
