/* support/numbers.h: the integers that guards and meanings compute with.
 *
 * The language's numbers have no bounds. These have 128 bits, which its tables keep within for operands of up to 64. */
#ifndef LINDY_SUPPORT_NUMBERS_H
#define LINDY_SUPPORT_NUMBERS_H

#include "support/bits.h"

#include <string.h>

__extension__ typedef __int128 Number;
__extension__ typedef unsigned __int128 NumberBits;
enum { NUMBER_BITS = 128 };

static inline Number number_of(int64_t value) { return value; }
static inline int64_t number_low(Number value) { return (int64_t)value; }
static inline bool number_is_true(Number value) { return value; }

static inline Number number_add(Number a, Number b) { return (Number)((NumberBits)a + (NumberBits)b); }
static inline Number number_sub(Number a, Number b) { return (Number)((NumberBits)a - (NumberBits)b); }
static inline Number number_mul(Number a, Number b) { return (Number)((NumberBits)a * (NumberBits)b); }
static inline Number number_div(Number a, Number b) { return b ? a / b : 0; }
static inline Number number_rem(Number a, Number b) { return b ? a % b : 0; }
static inline Number number_and(Number a, Number b) { return a & b; }
static inline Number number_or(Number a, Number b) { return a | b; }
static inline Number number_xor(Number a, Number b) { return a ^ b; }
static inline Number number_lt(Number a, Number b) { return a < b; }
static inline Number number_le(Number a, Number b) { return a <= b; }
static inline Number number_eq(Number a, Number b) { return a == b; }
static inline Number number_min(Number a, Number b) { return a < b ? a : b; }
static inline Number number_max(Number a, Number b) { return a > b ? a : b; }

/* A negative amount counts as 0. */
static inline Number number_shl(Number value, Number amount) {
    return amount < NUMBER_BITS ? (Number)((NumberBits)value << (unsigned)number_max(amount, 0)) : 0;
}
static inline Number number_shr(Number value, Number amount) {
    return value >> (unsigned)number_max(number_min(amount, NUMBER_BITS - 1), 0);
}

static inline Number number_unsigned(Number value, Number bits) { return value & number_sub(number_shl(1, bits), 1); }
static inline Number number_signed(Number value, Number bits) {
    return number_shr(number_shl(value, NUMBER_BITS - bits), NUMBER_BITS - bits);
}

/* Of a number that is not negative. */
static inline Number number_bit_length(Number value) {
    return value >> 64 ? 64 + bit_length((uint64_t)(value >> 64)) : bit_length((uint64_t)value);
}

/* Little-endian bytes, as the host has them too. There are at most 16. */
static inline Number number_read(const uint8_t *bytes, uint32_t count) {
    Number value = 0;
    memcpy(&value, bytes, count);
    return value;
}
static inline void number_write(uint8_t *bytes, uint32_t count, Number value) { memcpy(bytes, &value, count); }

#endif
