/* opt/loop/copies.h: makes each trip of a counted loop do the work of several.
 *
 * Each block is repeated in place for all of them. In a loop of one block that is unrolling. In a nest it is unroll-and-jam:
 * the inner loops stay single, and their uniform work is done once. A plain copy of the loop follows, for the trips that are
 * left over, or for all if the test fails. */
#ifndef LINDY_OPT_LOOP_COPIES_H
#define LINDY_OPT_LOOP_COPIES_H

#include "analysis/nest_overlap.h"

typedef struct {
    Nest nest;
    Reg count;       /* built in the preheader */
    NestOrder order; /* empty for a loop of one block */
    uint32_t copies;
} Copying;

/* Rewrites the values that step evenly in disguise, such as the pointers that inner loops move on, so that this is seen. */
void even_out_steps(Function *function, const Loop *loop);

/* Requires: the nest runs in step, keeps its order, and leaves only by its latch. The CFG analysis is stale afterwards,
 * but other loops can still be copied. */
void copy_trips(const Copying *copying);

/* A plain copy of an innermost loop. Nothing leads to its entry yet, and its exit is empty. */
typedef struct {
    Block *entry, *header, *exit;
    Map names;
} LoopCopy;

/* It makes that many trips, not 0, and lacks the stores whose ids are in `left_out`. `starts` are for the header's phis. */
LoopCopy copy_loop_once(const Nest *nest, const Reg *starts, Reg trips, const Map *left_out);
static inline Reg name_in_copy(const LoopCopy *copy, Reg reg) {
    return map_get(&copy->names, key_of_pair(0, reg)) ? (Reg)map_get(&copy->names, key_of_pair(0, reg)) : reg;
}

/* Must follow copy_trips(), once for all of them. */
void tidy_copied_loops(Function *function);

#endif
