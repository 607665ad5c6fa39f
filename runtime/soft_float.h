/* runtime/soft_float.h: IEEE 754 binary formats as bits in a Word: taking apart, rounding and converting.
 *
 * Requires: every format fits in a Word, with zeros above it.
 * Ensures:  results are rounded once, to nearest with ties to even, with subnormals. A NaN operand gives a quiet
 *           NaN with its sign and the top of its payload. No rounding mode is read and no flag is raised. */
#ifndef RUNTIME_SOFT_FLOAT_H
#define RUNTIME_SOFT_FLOAT_H

#include "runtime/word.h"

typedef struct {
    int exponent_bits, fraction_bits;
} Format;

#define HALF ((Format){5, 10})
#define BFLOAT ((Format){8, 7})
#define SINGLE ((Format){8, 23})
#define DOUBLE ((Format){11, 52})
#define QUAD ((Format){15, 112})

/* A finite number other than zero. The significand's top bit is set, and is worth 2^exponent. */
typedef struct {
    bool is_negative;
    int exponent;
    Word significand;
} Number;

FOLDED int bias(Format format) { return (1 << (format.exponent_bits - 1)) - 1; }
FOLDED Word sign_bit(Format format) { return bit(format.exponent_bits + format.fraction_bits); }
FOLDED Word quiet_bit(Format format) { return bit(format.fraction_bits - 1); }
FOLDED Word infinity(Format format) { return sign_bit(format) - bit(format.fraction_bits); }
FOLDED Word default_nan(Format format) { return infinity(format) | quiet_bit(format); }
FOLDED Word one(Format format) { return (Word)bias(format) << format.fraction_bits; }

FOLDED Word magnitude(Format format, Word bits) { return bits & (sign_bit(format) - 1); }
FOLDED Word fraction(Format format, Word bits) { return bits & (bit(format.fraction_bits) - 1); }
FOLDED int biased_exponent(Format format, Word bits) { return (int)(magnitude(format, bits) >> format.fraction_bits); }
FOLDED Word signed_as(Format format, bool negative, Word bits) { return negative ? bits | sign_bit(format) : bits; }

FOLDED bool is_negative(Format format, Word bits) { return (bits & sign_bit(format)) != 0; }
FOLDED bool is_zero(Format format, Word bits) { return magnitude(format, bits) == 0; }
FOLDED bool is_finite(Format format, Word bits) { return biased_exponent(format, bits) <= 2 * bias(format); }
FOLDED bool is_infinite(Format format, Word bits) { return magnitude(format, bits) == infinity(format); }
FOLDED bool is_nan(Format format, Word bits) { return magnitude(format, bits) > infinity(format); }
FOLDED bool is_number(Format format, Word bits) { return is_finite(format, bits) && !is_zero(format, bits); }
FOLDED Word quieted(Format format, Word bits) { return is_nan(format, bits) ? bits | quiet_bit(format) : bits; }

/* `exponent` is that of the Word's top bit. `significand` is not 0. */
FOLDED Number normalise(bool negative, int exponent, Word significand) {
    int zeros = leading_zeros(significand);
    return (Number){negative, exponent - zeros, significand << zeros};
}

/* Requires is_number(). */
FOLDED Number unpack(Format format, Word bits) {
    int biased = biased_exponent(format, bits);
    Word significand = bits << (WORD_BITS - 1 - format.fraction_bits);
    if (__builtin_expect(biased == 0, 0)) return normalise(is_negative(format, bits), 1 - bias(format), significand);
    return (Number){is_negative(format, bits), biased - bias(format), significand | bit(WORD_BITS - 1)};
}

/* The leading 1 is added into the exponent field. So a carry out of the fraction raises the exponent, which also
 * takes the largest subnormal to a normal number, and the largest number to infinity. */
FOLDED Word pack(Format format, Number number) {
    if (number.exponent > bias(format)) return signed_as(format, number.is_negative, infinity(format));
    int field = number.exponent + bias(format) - 1;
    if (__builtin_expect(field < 0, 0)) {
        number.significand = shift_right_sticky(number.significand, -field);
        field = 0;
    }
    Word kept = number.significand >> (WORD_BITS - 1 - format.fraction_bits);
    Word dropped = number.significand << (format.fraction_bits + 1);
    bool rounds_up = (dropped | (kept & 1)) > bit(WORD_BITS - 1);
    return signed_as(format, number.is_negative, ((Word)field << format.fraction_bits) + kept + rounds_up);
}

FOLDED Word convert(Format to, Format from, Word bits) {
    if (is_number(from, bits)) return pack(to, unpack(from, bits));
    Word payload = fraction(from, bits) << (WORD_BITS - from.fraction_bits) >> (WORD_BITS - to.fraction_bits);
    Word result = is_nan(from, bits) ? default_nan(to) | payload : is_zero(from, bits) ? 0 : infinity(to);
    return signed_as(to, is_negative(from, bits), result);
}

FOLDED Word from_magnitude(Format format, bool negative, Word integer) {
    return integer ? pack(format, normalise(negative, WORD_BITS - 1, integer)) : 0;
}

FOLDED Word from_unsigned(Format format, Word integer) { return from_magnitude(format, false, integer); }

FOLDED Word from_signed(Format format, Word integer) {
    return from_magnitude(format, is_top_bit_set(integer), negated_if(is_top_bit_set(integer), integer));
}

/* The magnitude without its fraction, or `limit` if that needs more than `width` bits. A NaN gives 0. */
FOLDED Word to_magnitude(Format format, Word bits, int width, Word limit) {
    if (magnitude(format, bits) < one(format) || is_nan(format, bits)) return 0;
    Number number = unpack(format, bits);
    if (number.exponent >= width || !is_finite(format, bits)) return limit;
    return number.significand >> (WORD_BITS - 1 - number.exponent);
}

/* These two round towards zero, and saturate. */
FOLDED Word to_unsigned(Format format, Word bits, int width) {
    return is_negative(format, bits) ? 0 : to_magnitude(format, bits, width, ~(Word)0);
}

FOLDED Word to_signed(Format format, Word bits, int width) {
    bool negative = is_negative(format, bits);
    return negated_if(negative, to_magnitude(format, bits, width - 1, bit(width - 1) - !negative));
}

#endif
