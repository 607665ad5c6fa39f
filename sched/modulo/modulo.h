/* sched/modulo/modulo.h: swing modulo scheduling of one loop (Llosa et al., PACT 1996).
 *
 * Requires: a GRAPH_PIPELINED graph of a loop's body.
 * Ensures:  cycle[to] - cycle[from] >= latency - distance * interval on every dependence, no slot or
 *           pipe is overbooked modulo the interval, and no physical register is live between stages.
 *           The kernel needs no copies if it is unrolled as often as the schedule says.
 * Effort:   bounded by a step count, never by a clock, so output is reproducible. */
#ifndef LINDY_SCHED_MODULO_MODULO_H
#define LINDY_SCHED_MODULO_MODULO_H

#include "analysis/dependences.h"

typedef struct {
    uint32_t interval, stages, unrolling;
    uint32_t length;      /* cycles from an iteration's first instruction to its last */
    bool has_no_prologue; /* the kernel fills its own stages, and until then its late stores are off */
    int32_t *cycle;       /* of each node, from 0 */
    uint32_t *order;      /* the nodes as they stand in the kernel */
} ModuloSchedule;

typedef struct {
    const DepGraph *graph;
    uint32_t *swing_order;
    int64_t steps_left;
} ModuloProblem;

ModuloProblem modulo_prepare(const DepGraph *graph);

/* Whether the budget is enough to begin on a loop of this many instructions. */
bool modulo_can_afford(uint32_t count);

/* Method 0 swings. The others stay ever closer to the body's order, and so need ever fewer registers. */
enum { MODULO_METHODS = 4 };

/* Looks for a schedule with this interval and at least this many stages, 1 or 2. Leaves the loop untouched. */
bool modulo_schedule(ModuloProblem *problem, uint32_t interval, uint32_t least_stages, unsigned method,
                     ModuloSchedule *out);

/* The body in its own order, as one stage or cut into two. It gains nothing, and fails only if there is nothing to cut. */
bool modulo_keep_order(const DepGraph *graph, uint32_t least_stages, ModuloSchedule *out);

static inline uint32_t modulo_stage(const ModuloSchedule *schedule, uint32_t node) {
    return schedule->cycle[node] / schedule->interval;
}

/* lifetimes.c: the fewest copies of the kernel that let no value outlive its register, and the most units of each
 * bank that are live at once. */
uint32_t modulo_least_unrolling(const DepGraph *graph, const ModuloSchedule *schedule);
void modulo_peak_pressure(const DepGraph *graph, const ModuloSchedule *schedule, int peaks[MAX_BANKS]);

/* swing_order.c: recurrences first, the longest first, and each node next to one that is ordered already. */
uint32_t *swing_order(const DepGraph *graph);

#endif
