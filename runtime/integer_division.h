/* runtime/integer_division.h: division of Words with no divide instruction.
 *
 * Ensures: C's results. A divisor of 0 gives the quotient 0 and leaves the dividend as the remainder. */
#ifndef RUNTIME_INTEGER_DIVISION_H
#define RUNTIME_INTEGER_DIVISION_H

#include "runtime/reciprocal.h"
#include "runtime/word.h"

typedef struct {
    Word quotient, remainder;
} Division;

/* Each trip takes away a multiple of the divisor that is never too large, and is right to about 28 bits. */
FOLDED Division divide_unsigned(Word dividend, Word divisor) {
    Division result = {0, dividend};
    if (divisor - 1 >= dividend) return result;
    int divisor_zeros = __builtin_clzg(divisor);
    uint32_t inverse = reciprocal(top_32_bits(divisor << divisor_zeros));
    do {
        int zeros = __builtin_clzg(result.remainder);
        uint32_t ratio = (uint64_t)top_32_bits(result.remainder << zeros) * inverse >> 32;
        Word part = (Word)ratio << (WORD_BITS - 32) >> (WORD_BITS - 1 - divisor_zeros + zeros);
        part = part ? part : 1;
        result.quotient += part;
        result.remainder -= part * divisor;
    } while (result.remainder >= divisor);
    return result;
}

FOLDED Division divide_signed(Word dividend, Word divisor) {
    bool dividend_sign = is_top_bit_set(dividend), divisor_sign = is_top_bit_set(divisor);
    Division result = divide_unsigned(negated_if(dividend_sign, dividend), negated_if(divisor_sign, divisor));
    return (Division){negated_if(dividend_sign != divisor_sign, result.quotient),
                      negated_if(dividend_sign, result.remainder)};
}

#endif
