/* sched/modulo.h: swing modulo scheduling of one loop (Llosa et al., PACT 1996).
 *
 * Requires: a GRAPH_PIPELINED graph of a loop's body.
 * Ensures:  cycle[to] - cycle[from] >= latency - distance * interval on every dependence, no slot or
 *           pipe is overbooked modulo the interval, and no physical register is live between stages.
 *           The graph's anti-dependences keep every lifetime within one interval, so the kernel
 *           needs no copies.
 * Effort:   bounded by a step count, never by a clock, so output is reproducible. */
#ifndef LINDY_SCHED_MODULO_H
#define LINDY_SCHED_MODULO_H

#include "sched/graph.h"

typedef struct {
    uint32_t interval, stages;
    int32_t *cycle;  /* of each node, from 0 */
    uint32_t *order; /* the nodes as they stand in the kernel */
} ModuloSchedule;

typedef struct {
    const DepGraph *graph;
    uint32_t *swing_order;
    int64_t steps_left;
} ModuloProblem;

ModuloProblem modulo_prepare(const DepGraph *graph);

/* No schedule has a shorter interval than this, going by slots and pipes. */
uint32_t modulo_resource_bound(const DepGraph *graph);

/* Looks for a schedule with this interval and at least two stages. Leaves the loop untouched. */
bool modulo_schedule(ModuloProblem *problem, uint32_t interval, ModuloSchedule *out);

/* Cuts the body, in its own order, into two stages. It gains nothing, but works unless all fits one cycle. */
bool modulo_rotate(const DepGraph *graph, ModuloSchedule *out);

static inline uint32_t modulo_stage(const ModuloSchedule *schedule, uint32_t node) {
    return schedule->cycle[node] / schedule->interval;
}

/* swing_order.c: recurrences first, the longest first, and each node next to one that is ordered already. */
uint32_t *swing_order(const DepGraph *graph);

#endif
