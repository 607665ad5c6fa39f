/* analysis/cost.h: the cost model for generic code, which has no instructions yet to look up.
 *
 * A pass that weighs a rewrite asks here, and keeps no cycle constant of its own. Every figure is the core's, from
 * machine/core.h. They are estimates: a wrong one gives slower code, never wrong code. */
#ifndef LINDY_ANALYSIS_COST_H
#define LINDY_ANALYSIS_COST_H

#include "machine/target.h"

/* ---- In cycles ---- */

/* Until an instruction's result is ready, or its store is done. */
unsigned cost_latency(const Function *function, const Insn *insn);
/* The same in a chain of sums, which takes products in at no delay. */
unsigned cost_in_chain(const Function *function, const Insn *insn);

/* What a run of instructions takes from the core, whatever their order. */
typedef struct {
    float issued, accesses;
} Work;
void cost_add_work(const Function *function, const Insn *insn, Work *work);
float cost_of_work(const Function *function, Work work);

/* Of one run of a whole function, from its selected code; and about how many instructions it will have. */
typedef struct {
    float cycles, size;
    float main_cycles; /* those in the loops that Lindy has vectorised, remainders apart */
} Estimate;

/* Whether a floating product and a sum that may be fused should be. */
static inline bool cost_favours_fusing(const Function *function, Type type) {
    return target_supports(function, OP_FMA, type, type) &&
           (core_of(function)->fuses_products || function->optimise_size);
}

/* The factor by which code must get faster to repay growing from one count of instructions to another. */
float cost_of_growth(const Function *function, float size, float new_size);

/* ---- In scalar instructions ---- */

/* More than any limit. */
enum { TOO_COSTLY = 1000 };

/* Of running an instruction on a path that does not need it, and of choosing between two values like `reg`. */
unsigned cost_of_speculation(const Function *function, const Insn *insn);
unsigned cost_of_select(const Function *function, Reg reg);
/* The most of those that it pays to spend to be rid of the branch that ends a block. */
unsigned cost_of_branch(const Function *function, const Block *block);

/* Of an instruction on vectors: in the registers that `bits` fill, or lane by lane. */
unsigned cost_in_vectors(const Function *function, const Insn *insn, unsigned bits);
unsigned cost_in_lanes(const Function *function, const Insn *insn, unsigned lanes);

#endif
