/* check/validate/wide_numbers.h: the functions of support/numbers.h, for meanings whose operands have more than 64 bits. */
#ifndef LINDY_CHECK_VALIDATE_WIDE_NUMBERS_H
#define LINDY_CHECK_VALIDATE_WIDE_NUMBERS_H

#include "check/validate/llvm_bridge.h"
#include "support/bits.h"

#include <string.h>

typedef WideNumber Number;

static inline Number number_of(int64_t value) {
    Number number;
    for (unsigned at = 0; at < WIDE_WORDS; at++) number.words[at] = at ? -(uint64_t)(value < 0) : (uint64_t)value;
    return number;
}
static inline int64_t number_low(Number value) { return (int64_t)value.words[0]; }
static inline int64_t number_order(Number a, Number b) { return number_low(llvm_wide_operate('?', a, b)); }
static inline bool number_is_true(Number value) { return memcmp(&value, &(Number){0}, sizeof value) != 0; }

#define WIDE_OPERATION(name, value)                                                                                    \
    static inline Number number_##name(Number a, Number b) { return value; }
WIDE_OPERATION(add, llvm_wide_operate('+', a, b))
WIDE_OPERATION(sub, llvm_wide_operate('-', a, b))
WIDE_OPERATION(mul, llvm_wide_operate('*', a, b))
WIDE_OPERATION(div, llvm_wide_operate('/', a, b))
WIDE_OPERATION(rem, llvm_wide_operate('%', a, b))
WIDE_OPERATION(and, llvm_wide_operate('&', a, b))
WIDE_OPERATION(or, llvm_wide_operate('|', a, b))
WIDE_OPERATION(xor, llvm_wide_operate('^', a, b))
WIDE_OPERATION(shl, llvm_wide_operate('<', a, b))
WIDE_OPERATION(shr, llvm_wide_operate('>', a, b))
WIDE_OPERATION(lt, number_of(number_order(a, b) < 0))
WIDE_OPERATION(le, number_of(number_order(a, b) <= 0))
WIDE_OPERATION(eq, number_of(!number_order(a, b)))
WIDE_OPERATION(min, number_order(a, b) < 0 ? a : b)
WIDE_OPERATION(max, number_order(a, b) > 0 ? a : b)
WIDE_OPERATION(unsigned, number_sub(a, number_shl(number_shr(a, b), b)))

static inline Number number_signed(Number value, Number bits) {
    Number spare = number_of(64 * WIDE_WORDS - number_low(bits));
    return number_shr(number_shl(value, spare), spare);
}
static inline Number number_bit_length(Number value) { return llvm_wide_operate('#', value, value); }

static inline Number number_read(const uint8_t *bytes, uint32_t count) {
    Number value = {0};
    memcpy(&value, bytes, count);
    return value;
}
static inline void number_write(uint8_t *bytes, uint32_t count, Number value) { memcpy(bytes, &value, count); }

#endif
