/* lower/passes.h: the passes that take imported IR to target instructions, in the order that they first run. */
#ifndef LINDY_ISEL_PASSES_H
#define LINDY_ISEL_PASSES_H

#include "ir/ir.h"

/* Adds the stack protector that the function asks for, if its frame calls for one. */
void protect_stack(Function *function);
/* Just before selection: finds the guard afresh for each STACK_GUARD, by instructions that stay where they are. */
void anchor_stack_guards(Function *function);

/* Ensures: every result fits the convention's registers. It may run again. */
void demote_large_results(Function *function);

/* Does the operations that the target has on short vectors in words and pairs. */
void pack_vectors(Function *function);

/* Rewrites what a vector unit can do in fewer instructions or narrower lanes, before the types are fixed. */
void combine_vectors(Function *function);
/* Ensures: the only vectors left fill one register of the machine's, or are its masks, and rules cover all that is
 * done to them. Their scalar operands have legal types. */
void lower_vectors(Function *function);

/* Ensures: no bfloat or fp128 is left, and halves only in operations that the machine has. */
void soften_floats(Function *function);

/* Ensures: no integer has more than 64 bits. */
void split_wide_integers(Function *function);

/* Ensures: integers are i1, i32 or i64, and i1 is only made by comparisons and used in logic; floats
 * have integer types if the machine has no floating registers; every access has a size and an
 * alignment that the machine allows. */
void promote_types(Function *function);

/* Ensures: entry, calls and returns list only values that travel in registers, each with its register. */
void lower_calls(Function *function);

/* Ensures: no SWITCH is left. */
void lower_switches(Function *function);

/* Ensures: a selection rule covers every instruction, whatever its inputs. It may run again. */
void legalise(Function *function);

/* Tests the two sides of an `and` or `or` one after the other: for branches, and with flags for selects too. */
void split_conditions(Function *function);

/* Refuses, or warns of, each call that is left of a function with the attribute `error` or `warning`. */
void diagnose_calls(Function *function);

/* Requires: legal code. Ensures: only target opcodes, copies, pairs, phis and control flow are left. */
void select_instructions(Function *function);

/* Makes one phi of two that carry the halves of a pair of vector registers. */
void pair_vector_phis(Function *function);

/* Ensures: no SIDE_EXIT is left; the call or assembly that may leave by it is a terminator. */
void attach_side_exits(Function *function);

/* Selects generic instructions that a later pass has added, listed in order. Only jumps may read a comparison. */
void select_added(Function *function, InsnVector insns);

#endif
