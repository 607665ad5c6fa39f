/* sched/bounds.h: the least interval that a loop's units and recurrences allow, and what sets it. */
#ifndef LINDY_SCHED_BOUNDS_H
#define LINDY_SCHED_BOUNDS_H

#include "analysis/dependences.h"

/* The cycles of a unit that one iteration takes. Copies and pairs, which allocation may remove, count only on request. */
UnitUse unit_use(const DepGraph *graph, Unit unit, bool with_copies);
uint32_t resource_bound(const DepGraph *graph, bool with_copies);

typedef struct {
    uint32_t bound;
    DepVector chain; /* the dependences of a cycle that sets it, in order; each names its end */
} Recurrence;

/* Through values and memory; the reuse of registers plays no part. With `with_copies` false, copies take no time. */
Recurrence longest_recurrence(const DepGraph *graph, bool with_copies);

/* The greater of the two bounds. */
uint32_t interval_bound(const DepGraph *graph, bool with_copies);

#endif
