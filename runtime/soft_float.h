/* runtime/soft_float.h: IEEE 754 binary formats as bits in a Word: taking apart, rounding and converting.
 *
 * Requires: every format fits in a Word, with zeros above it.
 * Ensures:  results are rounded once, with subnormals, in the mode of environment.h, and raise IEEE 754's flags there.
 *           As on both targets, a result is tiny if it is so before rounding. A NaN operand gives a quiet NaN with
 *           its sign and the top of its payload. */
#ifndef RUNTIME_SOFT_FLOAT_H
#define RUNTIME_SOFT_FLOAT_H

#include "runtime/environment.h"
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

/* For every operand of an operation that may be a signalling NaN. */
FOLDED void check_signalling(Format format, Word bits) {
    if (is_nan(format, bits) && !(bits & quiet_bit(format))) raise_flags(INVALID);
}

FOLDED Word quieted(Format format, Word bits) {
    check_signalling(format, bits);
    return is_nan(format, bits) ? bits | quiet_bit(format) : bits;
}

FOLDED Word raising(uint32_t flags, Word result) {
    raise_flags(flags);
    return result;
}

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

/* Whether a magnitude goes up to the next. `half` is the value of `dropped` at a tie. */
FOLDED bool rounds_away(Rounding rounding, bool negative, bool is_odd, Word dropped, Word half) {
    if (rounding == TO_NEAREST) return dropped > half - is_odd;
    if (rounding == TIES_AWAY) return dropped >= half;
    return dropped && rounding == (negative ? DOWNWARDS : UPWARDS);
}

FOLDED Word dropped_bits(Format format, Word significand) { return significand << (format.fraction_bits + 1); }

/* The leading 1 is added into the exponent field. So a carry out of the fraction raises the exponent, which also
 * takes the largest subnormal to a normal number, and the largest number to infinity. */
FOLDED Word rounded(Format format, Rounding rounding, bool negative, int field, Word significand) {
    Word kept = significand >> (WORD_BITS - 1 - format.fraction_bits);
    bool goes_up = rounds_away(rounding, negative, kept & 1, dropped_bits(format, significand), bit(WORD_BITS - 1));
    return signed_as(format, negative, ((Word)field << format.fraction_bits) + kept + goes_up);
}

/* Any size, in any mode. One copy serves all the formats of a file, and its arguments fit in Hexagon's registers. */
__attribute__((noinline, unused)) static Word pack_rare(Word significand, int field, bool negative, int exponent_bits,
                                                        int fraction_bits) {
    Format format = {exponent_bits, fraction_bits};
    uint32_t flags = INEXACT;
    if (field >= 2 * bias(format)) {
        flags |= OVERFLOW;
        field = 2 * bias(format) - 1;
        significand = ~(Word)0; /* the mode chooses between the largest number and infinity */
    } else if (field < 0) {
        flags |= UNDERFLOW;
        significand = shift_right_sticky(significand, -field);
        field = 0;
    }
    Word result = rounded(format, rounding_mode(), negative, field, significand);
    if (dropped_bits(format, significand)) raise_flags(is_finite(format, result) ? flags : flags | OVERFLOW);
    return result;
}

FOLDED Word pack(Format format, Number number) {
    int field = number.exponent + bias(format) - 1;
    bool is_in_range = field >= 0 && field < 2 * bias(format) - 1; /* even after a carry */
    if (__builtin_expect(is_in_range && (is_environment_settled() || !dropped_bits(format, number.significand)), 1))
        return rounded(format, TO_NEAREST, number.is_negative, field, number.significand);
    return pack_rare(number.significand, field, number.is_negative, format.exponent_bits, format.fraction_bits);
}

FOLDED Word convert(Format to, Format from, Word bits) {
    if (is_number(from, bits)) return pack(to, unpack(from, bits));
    check_signalling(from, bits);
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

/* The magnitude without its fraction, which is inexact to drop. Above `limit` it is invalid, and gives that. */
FOLDED Word to_magnitude(Format format, Word bits, Word limit) {
    if (magnitude(format, bits) < one(format)) return is_zero(format, bits) ? 0 : raising(INEXACT, 0);
    if (!is_finite(format, bits)) return raising(INVALID, is_nan(format, bits) ? 0 : limit);
    Number number = unpack(format, bits);
    if (number.exponent >= WORD_BITS) return raising(INVALID, limit);
    Word whole = number.significand >> (WORD_BITS - 1 - number.exponent);
    if (whole > limit) return raising(INVALID, limit);
    return number.significand << 1 << number.exponent ? raising(INEXACT, whole) : whole;
}

/* These two round towards zero, and saturate. A NaN gives 0. */
FOLDED Word to_unsigned(Format format, Word bits, int width) {
    return to_magnitude(format, bits, is_negative(format, bits) ? 0 : ~(Word)0 >> (WORD_BITS - width));
}

FOLDED Word to_signed(Format format, Word bits, int width) {
    bool negative = is_negative(format, bits);
    return negated_if(negative, to_magnitude(format, bits, bit(width - 1) - !negative));
}

#endif
