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
    Reg when; /* of a choice: 1 + the number of the trip that made it, or 0 */
} State;

/* One copy of the loop's body. */
typedef struct {
    const Plan *plan;
    Builder builder;
    uint32_t lanes;
    Reg left;       /* the trips that are left, if they may be fewer than the lanes; else 0 */
    Reg tail;       /* and the mask of those */
    Reg first_trip; /* the number of the first lane's */
    bool has_later_trip, lets_loads_overtake;
    const State *states;  /* by the plan's carried values, as the body starts */
    Block **blocks;       /* in the loop's order; only leaders have one */
    Reg *masks;           /* likewise: the lanes that come to it, tail apart; 0 for all */
    Map scalars, vectors; /* by the old register */
    const void *domain;   /* of the promises that the test makes good */
} Widener;

/* shape.c. The CFG analysis is stale afterwards, but other loops can still be shaped. */
void shape_loop(const Plan *plan, Shape shape, float likely_trips);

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
/* Each lane takes lane `first + step * lane` of the vectors, laid end to end. */
Reg build_pick(Builder *builder, const Reg *vectors, uint32_t lanes, int32_t first, int32_t step);
/* Either may be 0, which stands for all lanes. */
Reg build_both(Builder *builder, Reg mask, Reg other);

/* accesses.c */
void widen_access(Widener *widener, const Insn *access);

/* totals.c: these leave counters alone. */
State begin_state(Builder *builder, const Carried *carried, uint32_t lanes);
State next_state(Widener *widener, const Carried *carried, State state);
/* The scalar that the phi would have after `trips` trips. */
Reg final_value(Builder *builder, const Plan *plan, const State *states, const Carried *carried, Reg trips);
/* Whether the unit adds the lanes of its terms to a scalar, on every trip. */
bool is_summed_across(const Function *function, const Carried *carried);

#endif
