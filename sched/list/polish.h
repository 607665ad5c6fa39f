/* sched/list/polish.h: times an order of instructions as a core without packets runs it, and improves on it.
 *
 * A list schedule sees neither the pipes that are still busy from the trip before, nor the instructions that open
 * runs of masked ones. This sees both.
 * Ensures: dependences of distance 0 are respected.
 * Effort:  bounded by a step count. */
#ifndef LINDY_SCHED_LIST_POLISH_H
#define LINDY_SCHED_LIST_POLISH_H

#include "analysis/dependences.h"

/* Whether the timing here can differ from a list schedule's. */
bool polish_applies(const DepGraph *graph);

/* The instructions that the target adds to this order, to open runs of masked ones. */
uint32_t count_openers(const DepGraph *graph, const uint32_t *order);

/* The cycles of one run; or of one trip of a loop, once it is steady. */
uint32_t time_order(const DepGraph *graph, const uint32_t *order, bool is_loop);

/* What an order costs beside its own cycles. */
typedef uint32_t (*OrderPenalty)(void *context, const DepGraph *graph, const uint32_t *order);

/* Moves one instruction at a time, while that lowers the cost. `penalty` may be NULL. */
void polish_order(const DepGraph *graph, uint32_t *order, bool is_loop, OrderPenalty penalty, void *context);

#endif
