/* opt/loop/interchange.h: has the two loops of a nest change places, so that the inner one walks along rows, or makes more trips. */
#ifndef LINDY_OPT_LOOP_INTERCHANGE_H
#define LINDY_OPT_LOOP_INTERCHANGE_H

#include "analysis/known_bits.h"
#include "analysis/nest.h"

typedef struct {
    Nest nest;
    const Loop *inner;
    Reg counts[2];          /* the outer loop's first; both are built in its preheader */
    Reg enters;             /* whether the inner loop runs at all; 0 if it always does */
    VECTOR(Block *) way_in; /* from the inner loop back to the outer one's header */
} Interchange;

/* Whether it is allowed, and looks like a gain. `out` holds the nest and its count already.
 * Requires: the nest has no effects, leaves only by its latch, and gives no value to later code. */
bool plan_interchange(Interchange *out, KnownBitsTable *known);
/* The CFG analysis is stale afterwards, but other nests can still be changed. */
void interchange_nest(const Interchange *plan);

#endif
