/* sched/modulo/choice.h: picks the cheapest way to run a hardware loop of one block. The plain loop is always a candidate.
 *
 * Costs are modelled cycles at the expected trip count.  choose_schedule() changes nothing, so it can be asked "what if". */
#ifndef LINDY_SCHED_MODULO_CHOICE_H
#define LINDY_SCHED_MODULO_CHOICE_H

#include "sched/modulo/modulo.h"

typedef struct {
    const DepGraph *body;  /* that was given */
    const DepGraph *graph; /* that the schedule is of, or NULL if the plain loop wins */
    ModuloSchedule schedule;
    uint32_t plain_length;
    uint64_t cost;           /* of the winner */
    uint32_t least_interval; /* of any schedule that fits the registers, whatever it costs to enter */
    uint32_t break_even;     /* the trips from which that one would win, if it does not */
    LimitKind hindrance;     /* what kept out a schedule of a shorter interval than the winner's */
    const char *unmet_interval, *unmet_unrolling; /* why a hint could not be followed, or NULL */
} Choice;

/* `graph` is a GRAPH_PIPELINED one; `plain_length` is the cycles of a plain iteration. */
Choice choose_schedule(const DepGraph *graph, uint32_t plain_length, LoopHints hints);

/* The same for a loop, whose body it may put in an order that needs fewer registers. */
Choice choose_for_loop(Function *function, Block *block, LoopHints hints);

/* About how many times the expansion holds the body of this loop. */
float schedule_bodies(const ModuloSchedule *schedule, const Block *block);

/* explain.c: fills in the bounds, units, chain and limit of a record, and tries out advice. `choice` may be NULL. */
void explain_loop(const DepGraph *graph, const Choice *choice, LoopRecord *record);

#endif
