/* isel/guards.h: tests and values that the selection rules of more than one target use. */
#ifndef LINDY_ISEL_GUARDS_H
#define LINDY_ISEL_GUARDS_H

#include "ir/ir.h"
#include "support/bits.h"

/* 64 bits of a constant vector. */
static inline int64_t repeated_bits(const Function *function, const Insn *constant) {
    unsigned bits = type_bits(reg_type(function, insn_result(constant)));
    return (int64_t)(zero_extend(constant->operands[1].value, bits) * (UINT64_MAX / low_mask(bits)));
}

/* Whether the instruction that gives the first input has this flag. */
static inline bool input_has(const Function *function, const Insn *insn, uint32_t flag) {
    return reg_def(function, insn_input(insn, 0))->flags & flag;
}

#endif
