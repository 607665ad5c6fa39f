/* runtime/word.h: the unsigned integer that the shared algorithms compute in.
 *
 * Requires: WORD_BITS, which a source file defines as the least of 32, 64, 128 and 256 that holds its values. */
#ifndef RUNTIME_WORD_H
#define RUNTIME_WORD_H

#include "runtime/abi.h"

#if WORD_BITS == 32
typedef uint32_t Word;
#elif WORD_BITS == 64
typedef uint64_t Word;
#elif WORD_BITS == 128
typedef Uint128 Word;
#else
typedef unsigned _BitInt(WORD_BITS) Word;
#endif

FOLDED Word bit(int position) { return (Word)1 << position; }
FOLDED int leading_zeros(Word word) { return __builtin_clzg(word, WORD_BITS); }
FOLDED uint32_t top_32_bits(Word word) { return (uint32_t)(word >> (WORD_BITS - 32)); }
FOLDED bool is_top_bit_set(Word word) { return word >> (WORD_BITS - 1); }
FOLDED Word negated_if(bool condition, Word word) { return condition ? -word : word; }
FOLDED int lesser(int a, int b) { return a < b ? a : b; }
FOLDED int greater(int a, int b) { return a > b ? a : b; }

/* Sets the lowest bit if any 1 was shifted out, which is all that rounding needs to know. Any count from 0 up. */
FOLDED Word shift_right_sticky(Word word, int count) {
    count = lesser(count, WORD_BITS - 1);
    Word kept = word >> count;
    return kept | (kept << count != word);
}

#endif
