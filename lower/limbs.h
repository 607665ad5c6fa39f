/* lower/limbs.h: arithmetic on integers of more than 64 bits, as lists of 64-bit limbs.
 *
 * The low limb comes first. As with promoted values, the top limb's spare bits hold anything. */
#ifndef LINDY_LOWER_LIMBS_H
#define LINDY_LOWER_LIMBS_H

#include "ir/builder.h"

enum { LIMB_BITS = 64 };

typedef struct {
    Reg *at;
    uint32_t count, bits;
} Limbs;

static inline bool type_is_wide(Type type) { return type_bits(type) > LIMB_BITS; }

/* Room for a value of this width, in the scratch arena. */
Limbs limbs_create(const Function *function, unsigned bits);
/* Truncates or extends. The spare bits of the result are extended too. */
Limbs limbs_resize(Builder *builder, Limbs value, unsigned bits, Extension extension);

/* AND, OR, XOR, ADD, SUB or MUL. */
Limbs limbs_combine(Builder *builder, Opcode op, Limbs left, Limbs right);
Limbs limbs_select(Builder *builder, Reg condition, Limbs if_true, Limbs if_false);
Limbs limbs_shift(Builder *builder, Opcode op, Limbs value, Reg amount);
/* CLZ, CTZ, POPCOUNT, BSWAP or BITREVERSE. */
Limbs limbs_rearrange(Builder *builder, Opcode op, Limbs value);
Reg limbs_compare(Builder *builder, Opcode op, Limbs left, Limbs right);

/* wide_expand.c: builds a wide operation that has no form on limbs from others of its width, or returns 0.
 * A division ends the builder's block and goes on in a new one. */
Reg expand_wide_operation(Builder *builder, Insn *insn);

#endif
