/* ir/fold.h: what generic integer opcodes compute. */
#ifndef LINDY_IR_FOLD_H
#define LINDY_IR_FOLD_H

#include "ir/opcode.h"

/* Applies `op` to one or two sign-extended inputs, of which the first is `width` bits wide. The result
 * is to be cut to its own width. Returns false for other opcodes, and for a division by zero. */
bool fold_constants(Opcode op, unsigned width, int64_t left, int64_t right, int64_t *result);

/* The integer comparison that is true when this one is false. */
Opcode negated_comparison(Opcode op);

#endif
