/* opt/vector/plan.h: what the vectoriser finds out about a loop before it changes anything. Private to it.
 *
 * The trips of the loop become the lanes of vectors. They run in lock step: each instruction for all lanes, and then the
 * next. Loops inside it stay loops, so all lanes must agree on their counts. Each step of the analysis returns NULL, or
 * what stands in the way, in words for the loop report. */
#ifndef LINDY_OPT_VECTOR_PLAN_H
#define LINDY_OPT_VECTOR_PLAN_H

#include "analysis/extents.h"
#include "ir/cfg.h"
#include "machine/target.h"

typedef enum {
    CARRY_COUNTER,  /* it steps by an invariant */
    CARRY_PREVIOUS, /* it is what the trip before worked out without it */
    CARRY_TOTAL,    /* a sum, a least value or the like, whose terms may come in any order */
    CARRY_CHOICE,   /* a value from the last trip that met a condition, which may be to beat a total */
} CarryKind;

/* A phi of the header. */
typedef struct Carried {
    Insn *phi;
    CarryKind kind;
    Reg start, next;
    Reg step;                     /* of a counter, at hand in the preheader */
    Opcode op;                    /* that joins the terms of a total */
    Reg rival;                    /* of a least or greatest value that has one term a trip: that term */
    bool is_plain_sum;            /* nothing but sums lie between the phi and `next`, all in the loop itself */
    Reg condition, chosen;        /* of a choice */
    bool is_negated, keeps_first; /* it chooses if the condition fails; of trips that tie, the first counts */
    const struct Carried *key;    /* the total that it has to beat, or NULL */
} Carried;

/* How a block runs once branches that differ from lane to lane have become masks. */
typedef struct {
    const Block *leader; /* the first of the blocks that become one */
    bool is_masked;      /* some lanes may not reach it */
    bool rejoins;        /* it has the lanes of its dominator */
} Way;

enum { LONGEST_GROUP = 8 };

/* Accesses to the members of one element, such as the parts of a complex number, which become one access. */
typedef struct {
    Insn *members[LONGEST_GROUP]; /* by place; the first is there, and others may be NULL in a group of loads */
    Insn *site;                   /* where it runs: at the first load, or the last store */
    uint32_t length, span;        /* the places in an element, and those up to the last member */
} Group;

/* Two streams that move at one pace. Trips may not run in lock step if the second lies from `least` to `most` bytes above the
 * first, or further by the bytes that the streams travel meanwhile. */
typedef struct {
    Affine distance;
    int64_t least, most;
    uint32_t pace;
    Reg lower, higher; /* and by these, which an inner loop travels; or 0 */
    bool reaches_down, reaches_up;
    bool may_cover_loop; /* a test can as well ask this of all trips, so that loads may overtake stores */
} Gap;

typedef struct {
    Function *function;
    const Loop *loop;
    Nest nest;
    KnownBitsTable *known;
    Reg count; /* of trips, in the preheader */
    Block *exit;
    Way *ways; /* in the loop's order */
    VECTOR(Carried) carried;
    Map sources;   /* by register: a bit for each of those that it is worked out from, counters apart */
    Map obstacles; /* by id: the phis and other instructions that cannot run in lanes, as far as they are found */
    InsnVector accesses;
    Map groups;  /* by the id of a member */
    Map waiting; /* by id: the loads that may read what an earlier trip has stored */
    VECTOR(Gap) gaps;
    Extents extents;
    Map travels;                   /* of inner loops, by trip number and pace */
    Reg extents_test, is_in_reach; /* the second holds if those are too short to wrap */
    uint32_t most_lanes;
    unsigned narrowest, widest; /* of the lanes, in bits */
    unsigned excess_bits;       /* of the widest value that an intrinsic with a sticky flag saturates; or 0 */
    unsigned spare_bits;        /* the fewest that one saturates to, or 0 if one is a sum */
    bool needs_last_trip;       /* later code reads values that only the scalar loop gives */
    bool has_groups, has_ragged_group, has_totals, has_gathers;
    bool has_reversals;    /* an access runs against the lanes */
    bool is_flipped;       /* most go down through memory, so the first lane takes the latest trip of its vector */
    bool needs_byte_lanes; /* just as many as a register has bytes */
} Plan;

/* plan.c. Requires: the loop has an exit block of its own, whose phis hold all that later code reads. */
const char *plan_loop(Plan *plan);
/* The step that looks at each instruction. */
const char *plan_lanes(Plan *plan);
/* The unit flushes floats that are too small to be normal. Without fast-math flags they go there only from the kinds of loop that
 * clang's vectoriser takes too. The first says whether an instruction lacks such flags and could tell; the second refuses any such. */
bool minds_flushing(const Function *function, const Insn *insn);
const char *why_floats_stay(const Plan *plan);
/* The bytes at the start of a variable that a load picks from, on a unit that looks them up in its registers. */
enum { MOST_TABLE_PARTS = 2 /* registers */ };
typedef struct {
    Reg address, index;
    uint32_t size; /* 0 if the load is of another kind */
} Table;
Table table_of(const Plan *plan, const Insn *load);
/* reloads.c: before planning, loads afresh the elements that a loop of one block carries from trip to trip. */
void reload_windows(Function *function, const Loop *loop);
/* branches.c */
const char *plan_ways(Plan *plan);
/* carried.c */
const char *plan_carried(Plan *plan);
/* The one that the register is the phi or a step of, if that is a total or a choice; or NULL. */
const Carried *reduction_of(const Plan *plan, Reg reg);
/* order.c */
const char *plan_order(Plan *plan);
/* intrinsics.c: notes the width of an intrinsic's excess, or returns false if it has no form in lanes. */
bool plan_intrinsic(Plan *plan, const Insn *insn);
/* Builds, in the preheader, the condition that so many trips may run in lock step; or gives 0 if they always may. With
 * `covers_loop`, the loads that are not waiting may then also overtake the stores of earlier trips. */
Reg build_order_test(const Plan *plan, uint32_t lanes, bool covers_loop);

/* Of two conditions or masks. Either may be 0, which always holds. */
static inline Reg build_both(Builder *builder, Reg mask, Reg other) {
    return mask && other ? build_binary(builder, OP_AND, mask, other) : mask | other;
}

#define EACH_PLANNED_INSN(name, plan)                                                                                  \
    EACH_LOOP_BLOCK (name##_block, (plan)->function, (plan)->loop)                                                     \
        EACH_INSN (name, name##_block)

static inline uint32_t place_in_loop(const Plan *plan, const Block *block) {
    return block->order - plan->loop->header->order;
}
static inline Way *way_of(const Plan *plan, const Block *block) { return &plan->ways[place_in_loop(plan, block)]; }
static inline const Group *group_of(const Plan *plan, const Insn *access) {
    return (const Group *)(uintptr_t)map_get(&plan->groups, access->id);
}
static inline bool is_carrier(const Plan *plan, const Insn *insn) {
    return insn->op == OP_PHI && insn->block == plan->loop->header;
}
static inline bool is_obstacle(const Plan *plan, const Insn *insn) { return map_get(&plan->obstacles, insn->id); }
static inline void note_obstacle(Plan *plan, const Insn *insn) {
    *map_at(plan->function->scratch, &plan->obstacles, insn->id) = true;
}
static inline bool is_uniform(const Plan *plan, Reg reg) { return nest_is_uniform(&plan->nest, reg); }
/* Whether the vector loop works out the value of its first lane, in a scalar. */
static inline bool has_scalar(const Plan *plan, Reg reg) {
    return is_uniform(plan, reg) || nest_form(&plan->nest, reg).is_known;
}
/* From one trip to the next, and from one lane to the next. */
static inline Affine stride_of(const Plan *plan, const Insn *access) {
    return nest_stride(&plan->nest, access->operands[1].reg);
}
static inline Affine lane_stride(const Plan *plan, Reg reg) {
    return affine_add(affine_constant(0), nest_stride(&plan->nest, reg), plan->is_flipped ? UINT32_MAX : 1);
}
/* Whether each lane's bytes lie this many of its sizes above the last one's. */
static inline bool steps_by(const Plan *plan, const Insn *access, int32_t sizes) {
    Affine stride = lane_stride(plan, access->operands[1].reg);
    return affine_is_constant(stride) && stride.constant == sizes * access->memory->size;
}
/* A store that every trip makes to one place. The lanes leave it out, and the scalar loop makes the last trip. */
static inline bool is_overwritten(const Plan *plan, const Insn *insn) {
    return insn->op == OP_STORE && steps_by(plan, insn, 0) && block_dominates(insn->block, plan->nest.outer.latch) &&
           insn->block->loop == plan->loop;
}
static inline bool may_have_versions(const Plan *plan) {
    return plan->function->options.loop_versions && !plan->loop->header->record->hints.no_versions;
}
/* Whether its value on any trip can be built before the loop. */
bool has_formula(const Plan *plan, Reg reg);
/* The value on the trip with this number, or 0 if it has no formula. */
Reg build_value_on_trip(Builder *builder, const Plan *plan, Reg reg, Reg trip);

#endif
