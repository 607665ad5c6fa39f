/* lower/passes.h: the passes that take imported IR to what the rules cover, in the order that they first run. */
#ifndef LINDY_LOWER_PASSES_H
#define LINDY_LOWER_PASSES_H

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
/* Goes on from there, after the target's own idioms: splits addresses, or narrows arithmetic. Removes what has died. */
void narrow_vectors(Function *function);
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

/* Refuses, or warns of, each call that is left of a function with the attribute `error` or `warning`. */
void diagnose_calls(Function *function);

#endif
