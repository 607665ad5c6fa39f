/* isel/passes.h: instruction selection, by the rules of the target. */
#ifndef LINDY_ISEL_PASSES_H
#define LINDY_ISEL_PASSES_H

#include "ir/ir.h"

/* Requires: legal code. Ensures: only target opcodes, copies, pairs, phis and control flow are left. */
void select_instructions(Function *function);

/* Ensures: no SIDE_EXIT is left; the call or assembly that may leave by it is a terminator. */
void attach_side_exits(Function *function);

/* Selects generic instructions that a later pass has added, listed in order. Only jumps may read a comparison. */
void select_added(Function *function, InsnVector insns);

/* For the validator: selects just the intrinsics and the other opcodes that have no meaning of their own, where it can. */
void select_opaque_instructions(Function *function);

#endif
