/* analysis/liveness.h: which virtual registers are live at the edges of blocks.
 *
 * Requires: SSA form. A phi's input is live out of its predecessor; its result is not live in.
 * Effort:   linear in the size of the answer. All of it lives in the scratch arena. */
#ifndef LINDY_ANALYSIS_LIVENESS_H
#define LINDY_ANALYSIS_LIVENESS_H

#include "ir/ir.h"

typedef struct {
    IndexVector *in, *out; /* by block id */
} Liveness;

Liveness liveness_analyse(const Function *function);
/* The same, for just the registers that are true in `is_wanted`. */
Liveness liveness_of_some(const Function *function, const bool *is_wanted);

/* A set of the registers that existed when it was made, for walking backwards through a block. */
typedef struct {
    IndexVector members;
    uint32_t *place;
} LiveSet;

LiveSet live_create(const Function *function);
void live_reset(LiveSet *set, IndexVector members);
static inline bool live_has(const LiveSet *set, Reg reg) {
    return set->place[reg] < set->members.count && set->members.items[set->place[reg]] == reg;
}
/* Both return whether the set changed. */
bool live_add(LiveSet *set, Reg reg);
bool live_remove(LiveSet *set, Reg reg);

#endif
