/* opt/vector/widener.h: builds the trips of a planned loop in lanes. Private to the vectoriser.
 *
 * It makes generic vectors of any length, as another vectoriser would, and leaves their registers to lower/vector/. */
#ifndef LINDY_OPT_VECTOR_WIDENER_H
#define LINDY_OPT_VECTOR_WIDENER_H

#include "opt/vector/plan.h"

/* How a loop's trips are shared out. What neither kind of vector takes is left to the scalar loop. */
typedef struct {
    uint32_t full_lanes;   /* of a loop whose every vector is full; or 0 */
    uint32_t masked_lanes; /* of what takes the rest under a mask; or 0 */
    uint32_t least_trips;  /* with fewer, the scalar loop does it all */
} Shape;

/* What the lanes carry for one phi of the header. */
typedef struct {
    Reg value;
    Reg when; /* of a choice: the round that made it, or 0 */
} State;

/* One copy of the loop's body. */
typedef struct {
    const Plan *plan;
    Builder builder, *before; /* the second is in the block that leads to it */
    uint32_t lanes;
    Reg left;  /* the trips that are left, if they may be fewer than the lanes; else 0 */
    Reg tail;  /* and the mask of those */
    Reg round; /* counts the vectors, from 1 */
    Reg excess; /* more than its spare bits in the lanes where an intrinsic has saturated; 0 if the loop has none that sets a flag */
    uint32_t align; /* of every access, if that is known; or 0 */
    bool has_later_trip, lets_loads_overtake;
    const State *states;    /* by the plan's carried values, as the body starts */
    Block **blocks;         /* in the loop's order; only leaders have one */
    Reg *masks;             /* likewise: the lanes that come to it, or 0 for all; see masks_hold_tail() */
    const Insn *held_store; /* the first of those that wait for a later one to the same place; or NULL */
    Map scalars, vectors;   /* by the old register */
    const void *domain;     /* of the promises that the test makes good */
} Widener;

static inline bool masks_hold_tail(const Widener *widener) {
    return widener->tail && widener->plan->function->machine->vectors->tests_under_masks;
}

/* shape.c. The CFG analysis is stale afterwards, but other loops can still be shaped. */
void shape_loop(const Plan *plan, Shape shape, float likely_trips);

/* For a loop in lanes that stands for the old one; or, with no lanes, for one that lies in such a loop. */
LoopRecord *add_vector_record(Function *function, const LoopRecord *old, uint32_t lanes);
Reg counter_after(Builder *builder, const Carried *counter, Reg start, Reg trips);
/* A new phi. If `second` is 0, that input is the caller's to add. */
Reg join_two(Function *function, Block *join, Reg first, Block *from, Reg second, Block *other);
/* Has the scalar loop's latch count these trips, from `entry`. From where vectors have stopped, its own test would be hard to count. */
void count_scalar_trips(const Plan *plan, Block *entry, Reg trips);

/* searches.c: the same as plan_loop() and shape_loop(), for a loop with several ways out. */
const char *plan_search(Plan *plan);
void shape_search(const Plan *plan);

/* values.c */
/* Fills the blocks, but for the jumps that end the last. The builder is left there. */
void widen_body(Widener *widener);
/* Builds a value, and what it is made from, before its turn. */
void widen_ahead(Widener *widener, Reg reg);
Reg scalar_of(const Widener *widener, Reg reg);
Reg vector_of(Widener *widener, Reg reg);
void set_vector(Widener *widener, Reg reg, Reg vector);
Reg build_splat(Builder *builder, Reg scalar, uint32_t lanes);
/* first + step * lane */
Reg build_series(Builder *builder, Reg first, Reg step, uint32_t lanes);
/* Each lane takes lane `first + step * lane` of the vectors, laid end to end; past them, it is undefined. */
Reg build_pick(Builder *builder, const Reg *vectors, uint32_t count, uint32_t lanes, int32_t first, int32_t step);
Reg build_reduce(Builder *builder, Opcode op, Reg vector);
/* Follows each lane from `first` to `last`, in one run of blocks. It takes the input of `phi` that it comes by, if that is given, or
 * else the first of `values`, by block, that it meets. A lane that meets none takes anything. */
Reg select_along_ways(Widener *widener, const Block *first, const Block *last, Reg *values, const Insn *phi);

/* accesses.c */
void widen_access(Widener *widener, const Insn *access);

/* intrinsics.c */
Reg widen_intrinsic(Widener *widener, const Insn *insn);
/* A truncation of an intrinsic that works on the parts of a word, in lanes of one part. Gives 0 for any other. */
Reg widen_low_part(Widener *widener, const Insn *truncation);
/* Sets the sticky flag if the scalar intrinsics would have. */
void raise_sticky_flag(Builder *builder, const Plan *plan, Reg excess);

/* totals.c: these leave counters alone. */
/* Whether its choices count their rounds in halfwords, which limits its trips. */
bool has_short_rounds(const Plan *plan, uint32_t lanes);
State begin_state(Builder *builder, const Plan *plan, const Carried *carried, uint32_t lanes);
/* Keeps the old value in the lanes that have no trip left. */
Reg where_on(Widener *widener, Reg next, Reg old);
State next_state(Widener *widener, const Carried *carried, State state);
/* The scalar that the phi would have after `trips` trips. */
Reg final_value(Builder *builder, const Plan *plan, const State *states, const Carried *carried, Reg trips);
/* Whether the unit adds four lanes of its terms to each word of a register. */
bool is_summed_by_fours(const Plan *plan, const Carried *carried, uint32_t lanes);
/* Whether the unit adds the lanes of its terms to a scalar, on every trip. */
bool is_summed_across(const Function *function, const Carried *carried);

#endif
