/* analysis/nest_overlap.h: whether trips of a nest that run side by side keep the order of the accesses that overlap.
 *
 * Side by side, each block runs for several trips before the next block does. The input's promises about scopes hold only
 * within an inner loop, so they do not count here. */
#ifndef LINDY_ANALYSIS_NEST_OVERLAP_H
#define LINDY_ANALYSIS_NEST_OVERLAP_H

#include "analysis/known_bits.h"
#include "analysis/nest.h"

typedef struct {
    Reg test;  /* if it depends on the addresses: the condition, built in the preheader; else 0 */
    Map facts; /* by the id of each access: its MemoryFacts side by side, with no promises but the test's */
} NestOrder;

/* Whether this many trips may run so. `count` is the outer loop's trips. */
bool nest_keeps_order(const Nest *nest, KnownBitsTable *known, Reg count, uint32_t trips, NestOrder *out);

/* Whether the two loops of a nest may change places. `counts` has the outer one's trips first; both are made before it. */
bool nest_may_interchange(const Nest *nest, const Loop *inner, KnownBitsTable *known, const Reg counts[2]);

#endif
