/* sched/modulo/rounds.h: emits the rounds of a modulo schedule, and tracks which register holds each instance of a value.
 *
 * Private to sched/modulo/expand.c, which makes the blocks and the branches that the rounds lie between. */
#ifndef LINDY_SCHED_MODULO_ROUNDS_H
#define LINDY_SCHED_MODULO_ROUNDS_H

#include "sched/modulo/expand.h"

/* A register that the body defines. */
typedef struct {
    Reg reg;
    int32_t stage;
    Reg initial; /* if it is a phi's next value: what stands for it in iteration -1 */
    Part initial_part;
    uint32_t carried; /* how many of its latest instances the next round may need */
    Insn *final;      /* the join's phi, if it outlives the loop */
} BodyValue;

typedef struct {
    int32_t round;    /* the last that has begun */
    Operand *history; /* for each value, its instance of this round, of the one before, and so on */
    Operand *latest;  /* for each value, its last instance, and the iteration of that */
    int32_t *iteration;
} RoundState;

typedef struct {
    Function *function;
    const DepGraph *graph;
    const ModuloSchedule *schedule;
    int32_t stages;
    Expansion out;
    VECTOR(BodyValue) values;
    Map value_of; /* register -> 1 + index; a phi maps to its next value */
    Builder builder;
} Expander;

/* Comes first. `outlives` is indexed by register. */
void rounds_collect_values(Expander *expander, const bool *outlives);
RoundState rounds_first_state(const Expander *expander);
RoundState rounds_copy_state(const Expander *expander, const RoundState *state);
/* The state as if a prologue had run, in which only what the phis start with is defined. */
void rounds_skip_prologue(Expander *expander, RoundState *state);
/* The next round of a loop that makes this many trips. */
void rounds_emit_next(Expander *expander, RoundState *state, int32_t trips);
/* Finishes the iterations that have begun. */
void rounds_emit_epilogue(Expander *expander, RoundState state, Block *block);
/* Gives `block` a phi for each carried instance of a state, and returns the state that those phis make. */
RoundState rounds_merge_state(Expander *expander, const RoundState *state, Block *block);
/* Gives the phis of a merged state their inputs along the edge from a block. */
void rounds_feed_state(Expander *expander, const RoundState *merged, const RoundState *state, Block *from);

#endif
