/* opt/passes.h: the target-neutral rewrites. Each takes valid SSA and leaves it so. */
#ifndef LINDY_OPT_PASSES_H
#define LINDY_OPT_PASSES_H

#include "ir/dead_code.h"
#include "ir/ir.h"

/* ---- On generic or selected code ---- */

/* Reads through copies and pairs, merges twin pure instructions and removes dead code. */
void merge_values(Function *function);
/* Even a debug build must drop what `llvm.is.constant` guards, which may call a function that does not exist. */
void fold_decided_branches(Function *function);
/* Folds decided branches, steps over empty blocks and joins straight runs of blocks. */
void simplify_flow(Function *function);
/* Drops the promises of each access that lies in another loop than the one they were made for. Any pass that may remove
 * a loop and keep its body must call it. */
void drop_stale_promises(Function *function);
/* Moves pure instructions out of the loops that do not change their inputs. */
void hoist_invariants(Function *function);

/* ---- On generic code ---- */

/* For the vectoriser: turns into selects the branches in loops that clang keeps only because it may not run a target's
 * intrinsic in vain. */
void speculate_intrinsics(Function *function);

/* ---- On generic scalar code whose integers have up to 64 bits ---- */

/* Gives loops with narrower or wider counters ones of 32 bits, which the other loop passes understand. */
void normalise_counters(Function *function);

/* ---- On generic code whose integers are i1, i32 or i64 ---- */

/* Folds constants and identities, and puts each expression in the one form that the rules expect. */
void simplify(Function *function);
/* A phi that lies a constant above another becomes that sum. */
void merge_related_phis(Function *function);
/* The packing pass, which has one operation do several terms of a sum. It first joins what the source has in parts: the bytes
 * of a word, and the halves of a product. Once loops are unrolled it packs like terms over neighbouring elements. */
void pack_parts(Function *function);
/* Joins narrow stores that lie side by side. */
void join_stores(Function *function);
void pack_terms(Function *function);
/* Removes the stores that a later one of the same block overwrites unread. */
void remove_dead_stores(Function *function);
/* Keeps floats in word registers where that saves moves between the two kinds. */
void keep_floats_as_words(Function *function);
/* Turns short branches into selects and guarded accesses. Requires legal code. */
void convert_ifs(Function *function);
/* Fills in what each loop's record says of its shape. Requires legal code, as the next pass does. */
void note_loops(Function *function);
/* Gives a loop that would be faster if its arrays were known to be apart a second version, and a test to choose it. */
void version_loops(Function *function);
/* In loops, takes from registers what this trip or one just before has loaded or stored. */
void reuse_loads(Function *function);
/* In a loop with several exits, makes the first loads of each trip at the end of the one before. */
void move_loads_ahead(Function *function);
/* Gives counted loops a LOOP_START and a LOOP_END. Requires legal code, so that every call is in sight. */
void form_hardware_loops(Function *function);
/* Gives the accesses of inner loops pointers that step, and computes final values outside the loop. */
void reduce_strength(Function *function);
/* Makes a counter that only ends its loop count down to zero. Requires preheaders. */
void reverse_counters(Function *function);
/* Once the counts are simplified: notes how many trips each hardware loop is likely to make, and folds
 * a branch around it that is taken when the count is zero into a LOOP_TEST. */
void finish_hardware_loops(Function *function);

/* Tests the two sides of an `and` or `or` one after the other: for branches, and with flags for selects too. */
void split_conditions(Function *function);

/* Orders the terms of sums and the like for a core that issues several instructions at once. */
void reassociate(Function *function);

/* Gives a probability to the branches whose test or whose targets suggest one. */
void guess_branches(Function *function);

/* Turns each FREEZE into nothing. No pass after it may reason from poison. */
void thaw_values(Function *function);

/* ---- On selected code ---- */

/* Gives one base register to the addresses of a symbol, or of variables in one cluster. */
void share_bases(Function *function);
/* Makes a constant beside its reader, where it would only be copied or would hold a register for little. */
void place_constants(Function *function);
/* Steps a loop's variable on the edges that carry its new value, if its old one lives until then. */
void step_variables_late(Function *function);
/* Moves an instruction down to its readers, where they run less often or the move spares a copy. */
void sink_values(Function *function);
/* Folds the step of a pointer into its last access. */
void form_post_increments(Function *function);

/* Makes one phi of two that carry the halves of a pair of vector registers. */
void pair_vector_phis(Function *function);
/* Where a class has one register, makes a value again for its reader if another has come between. */
void remake_crowded_values(Function *function);

#endif
