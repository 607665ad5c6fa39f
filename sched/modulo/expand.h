/* sched/modulo/expand.h: turns a modulo schedule into a prologue, a kernel and epilogues.
 *
 * Round r runs, of each instruction in stage s, the instance for iteration r - s if there is one.
 * Every block is a run of rounds, and every use looks its value up by how many rounds ago it was
 * made. A trip count below the number of stages leaves the prologue early for an epilogue of its
 * own, so no instruction runs that the plain loop would not run. An unrolled kernel holds several rounds, and
 * those that it leaves over follow it. A kernel with no prologue runs its late stages on junk at first,
 * with their stores switched off. */
#ifndef LINDY_SCHED_MODULO_EXPAND_H
#define LINDY_SCHED_MODULO_EXPAND_H

#include "sched/modulo/modulo.h"

/* For an UNDEFINED that stands for a value of no trip. */
#define NOT_OF_THE_BODY UINT32_MAX

typedef struct {
    Block *plain;        /* the loop as it was, which nothing reaches any more */
    Block *from;         /* the block that entered it */
    Block *entry, *join; /* the first new block, and the one whose phis give the values that outlive the loop */
    Reg count;           /* holds the trip count, or is 0 if that is plain->expected_trips */
    uint32_t stages, unrolling;
    InsnVector generic; /* tests of the count, yet to be selected */
    Map originals; /* by id: of an instance of an access, the id of that access in the plain loop; or NOT_OF_THE_BODY */
} Expansion;

/* `outlives` is indexed by register. The CFG analysis is stale afterwards. */
Expansion expand_schedule(const DepGraph *graph, const ModuloSchedule *schedule, Block *from, Insn *start,
                          const bool *outlives);

#endif
