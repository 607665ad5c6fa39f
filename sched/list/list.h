/* sched/list/list.h: list scheduling of a dependence graph, cycle by cycle, longest path first.
 *
 * Ensures: dependences of distance 0 and the machine's resources are respected. */
#ifndef LINDY_SCHED_LIST_LIST_H
#define LINDY_SCHED_LIST_LIST_H

#include "analysis/dependences.h"

enum { IN_ORDER = 1, ANY_ORDER = MAX_GRAPH_NODES };

typedef struct {
    int32_t *cycle;  /* of each node */
    uint32_t *order; /* by cycle, and within one as the nodes were */
    uint32_t length; /* in cycles; for a loop, with the stalls that the next iteration meets */
} ListSchedule;

/* What all schedules of one graph start from. */
typedef struct {
    const DepGraph *graph;
    uint32_t *priority, *blockers;
    uint32_t least_length; /* that any can have */
} ListProblem;

ListProblem list_prepare(const DepGraph *graph);

/* A node is taken only if it lies less than `window` after the first that is still waiting. A small
 * window keeps close to the given order, and so to its need of registers. */
ListSchedule list_solve(const ListProblem *problem, uint32_t window);

/* Both steps. */
ListSchedule list_schedule(const DepGraph *graph, uint32_t window);

/* Puts the instructions in the schedule's order. */
void list_apply(const DepGraph *graph, const ListSchedule *schedule);

#endif
