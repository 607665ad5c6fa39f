/* Puts the vector loops before a loop, which stays as it is for the trips that they cannot take. */
#include "ir/fold.h"
#include "opt/vector/widener.h"

#include <math.h>

enum { MANY_TRIPS = 16 };
#define CHANCE_OF_VECTORS 0.95f
#define CHANCE_OF_REST 0.7f

typedef struct {
    const Plan *plan;
    Shape shape;
    Builder before;  /* in the preheader */
    Builder builder; /* where the vector code has got to */
    State *states;
    Reg excess;
    bool has_later_trip; /* the last is left to the scalar loop in any case */
    const void *domain;
    float likely_trips;
} Shaper;

/* One vector loop, or a single trip of one. */
typedef struct {
    uint32_t lanes;
    Reg first, trips; /* of the source's: the number of its first, and how many it takes */
    bool is_masked, is_single, may_be_empty;
    float likely_trips;
} Stage;

static Reg fold_with(Builder *builder, Opcode op, Reg left, int64_t right) {
    int64_t value, result;
    return reg_is_constant(builder->function, left, &value) && fold_constants(op, 32, value, right, &result)
               ? reg_constant(builder->function, generic_opcodes[op].flags & IS_COMPARISON ? TYPE_I1 : TYPE_I32, result)
               : build_with(builder, op, left, right);
}

Reg counter_after(Builder *builder, const Carried *counter, Reg start, Reg trips) {
    if (reg_equals(builder->function, trips, 0)) return start;
    Reg times = build_resize(builder, EXTEND_ZERO, built_type(builder, start), trips);
    return build_binary(builder, OP_ADD, start, build_binary(builder, OP_MUL, counter->step, times));
}

Reg join_two(Function *function, Block *join, Reg first, Block *from, Reg second, Block *other) {
    Insn *phi = phi_create(function, join, reg_create_like(function, first));
    phi_add(function, phi, first, from);
    if (second) phi_add(function, phi, second, other);
    return insn_result(phi);
}

/* ---- A stage ---- */

LoopRecord *add_vector_record(Function *function, const LoopRecord *old, uint32_t lanes) {
    Module *module = function->module;
    LoopRecord *record = arena_copy(module->arena, old, sizeof *record);
    PUSH(module->arena, module->loops, record);
    record->lanes = lanes, record->lies_in_lanes = !lanes;
    record->hints.no_versions = true;
    record->why_not_vectorised = lanes ? NULL : "a loop around it is vectorised";
    return record;
}

static LoopRecord *add_record(const Shaper *shaper, const Block *header, Stage stage) {
    bool is_own = header == shaper->plan->loop->header;
    LoopRecord *record = add_vector_record(shaper->plan->function, header->record, is_own ? stage.lanes : 0);
    record->is_remainder = stage.is_masked && shaper->shape.full_lanes;
    if (is_own) record->masks_last_trip = stage.is_masked, record->likely_trips = stage.likely_trips;
    return record;
}

static Widener create_widener(Shaper *shaper, Stage stage) {
    const Plan *plan = shaper->plan;
    Function *function = plan->function;
    uint32_t count = plan->loop->end - plan->loop->header->order;
    Widener widener = {.plan = plan,
                       .before = &shaper->builder,
                       .lanes = stage.lanes,
                       .has_later_trip = shaper->has_later_trip,
                       .lets_loads_overtake =
                           plan->loop->is_innermost && (shaper->shape.full_lanes || !plan->gaps.count),
                       .blocks = NEW_ARRAY(function->scratch, Block *, count),
                       .masks = NEW_ARRAY(function->scratch, Reg, count),
                       .domain = shaper->domain};
    EACH_LOOP_BLOCK (block, function, plan->loop) {
        if (way_of(plan, block)->leader != block) continue;
        Block *own = widener.blocks[place_in_loop(plan, block)] = block_create(function);
        bool is_loop = block->loop->header == block && !(stage.is_single && block->loop == plan->loop);
        if (is_loop) own->record = add_record(shaper, block, stage);
    }
    widener.builder = (Builder){function, widener.blocks[0], NULL, plan->nest.outer.latch->last->location};
    return widener;
}

static Reg begin_carrying(const Shaper *shaper, const Widener *widener, Reg start) {
    return start ? join_two(widener->plan->function, widener->blocks[0], start, shaper->builder.block, 0, NULL) : 0;
}

static void carry(const Widener *widener, Reg phi, Reg next) {
    if (phi) phi_add(widener->plan->function, reg_def(widener->plan->function, phi), next, widener->builder.block);
}

static void step_by(Widener *widener, Reg phi, int64_t step) {
    if (phi) carry(widener, phi, build_with(&widener->builder, OP_ADD, phi, step));
}

static State *enter_stage(Shaper *shaper, Widener *widener, Stage stage) {
    const Plan *plan = shaper->plan;
    State *states = NEW_ARRAY(plan->function->scratch, State, plan->carried.count);
    EACH (carried, plan->carried) {
        State state = shaper->states[carried_at];
        if (carried.kind == CARRY_COUNTER)
            state.value = counter_after(&shaper->builder, &carried, carried.start, stage.first);
        states[carried_at] =
            (State){begin_carrying(shaper, widener, state.value), begin_carrying(shaper, widener, state.when)};
    }
    Reg rounds = fold_with(&shaper->builder, OP_LSHR, stage.first, trailing_zeros(stage.lanes));
    widener->round = begin_carrying(shaper, widener, fold_with(&shaper->builder, OP_ADD, rounds, 1));
    widener->excess = begin_carrying(shaper, widener, shaper->excess);
    if (!stage.is_masked) return states;
    widener->left = begin_carrying(shaper, widener, stage.trips);
    widener->tail = build_typed(&widener->builder, OP_LANE_MASK, type_vector(TYPE_I1, stage.lanes),
                                build_word(&widener->builder, 0), widener->left, 0);
    return states;
}

static void close_stage(Shaper *shaper, Widener *widener, Stage stage, Block *exit) {
    Builder *builder = &widener->builder;
    EACH (carried, shaper->plan->carried) {
        State own = widener->states[carried_at], next = shaper->states[carried_at];
        if (carried.kind == CARRY_COUNTER)
            next.value = counter_after(builder, &carried, own.value, build_word(builder, stage.lanes));
        carry(widener, own.value, next.value);
        carry(widener, own.when, next.when);
    }
    step_by(widener, widener->round, 1);
    step_by(widener, widener->left, -(int64_t)stage.lanes);
    Reg rounds =
        fold_with(&shaper->builder, OP_LSHR, fold_with(&shaper->builder, OP_ADD, stage.trips, -stage.is_masked),
                  trailing_zeros(stage.lanes));
    Reg counter = begin_carrying(shaper, widener, fold_with(&shaper->builder, OP_ADD, rounds, stage.is_masked)),
        rest = build_with(builder, OP_ADD, counter, -1);
    reg_def(builder->function, rest)->flags |= INSN_COUNTS_TRIPS;
    carry(widener, counter, rest);
    build_branch(builder, build_with(builder, OP_NE, rest, 0), widener->blocks[0], exit);
}

/* Returns the block that passes over the stage, and goes on in a new one. */
static Block *pass_over_if_empty(Shaper *shaper, Stage stage, Block *exit) {
    Block *guard = shaper->builder.block, *entry = block_create(shaper->plan->function);
    build_branch(&shaper->builder, build_with(&shaper->builder, OP_NE, stage.trips, 0), entry, exit);
    guard->odds = (Odds){.chance = stage.is_masked ? CHANCE_OF_REST : CHANCE_OF_VECTORS};
    shaper->builder.block = entry;
    return guard;
}

static void add_stage(Shaper *shaper, Stage stage) {
    const Plan *plan = shaper->plan;
    Function *function = plan->function;
    int64_t trips;
    if (reg_is_constant(function, stage.trips, &trips)) {
        if (!trips) return;
        stage.may_be_empty = false, stage.is_single |= (uint32_t)trips <= stage.lanes;
    }
    Block *exit = block_create(function), *guard = stage.may_be_empty ? pass_over_if_empty(shaper, stage, exit) : NULL;
    const State *before = arena_copy(function->scratch, shaper->states, plan->carried.count * sizeof(State));
    Widener widener = create_widener(shaper, stage);
    widener.states = enter_stage(shaper, &widener, stage);
    Reg excess_before = shaper->excess, excess_phi = widener.excess;
    widen_body(&widener);
    if (excess_phi) shaper->excess = where_on(&widener, widener.excess, excess_phi);
    if (!stage.is_single) carry(&widener, excess_phi, shaper->excess);
    EACH (carried, plan->carried)
        if (carried.kind != CARRY_COUNTER)
            shaper->states[carried_at] =
                next_state(&widener, &plan->carried.items[carried_at], widener.states[carried_at]);
    if (stage.is_single) build_jump(&widener.builder, exit);
    else close_stage(shaper, &widener, stage, exit);
    build_jump(&shaper->builder, widener.blocks[0]);
    shaper->builder.block = exit;
    if (guard && excess_phi)
        shaper->excess = join_two(function, exit, shaper->excess, widener.builder.block, excess_before, guard);
    for (uint32_t at = 0; guard && at < plan->carried.count; at++) {
        State *state = &shaper->states[at];
        if (state->value)
            state->value = join_two(function, exit, state->value, widener.builder.block, before[at].value, guard);
        if (state->when)
            state->when = join_two(function, exit, state->when, widener.builder.block, before[at].when, guard);
    }
}

/* Returns how many trips they take. */
static Reg add_stages(Shaper *shaper, Reg trips) {
    Shape shape = shaper->shape;
    uint32_t full = shape.full_lanes, masked = shape.masked_lanes;
    Reg whole = full ? fold_with(&shaper->before, OP_AND, trips, -(int64_t)full) : build_word(&shaper->before, 0);
    float likely_rest = full ? (float)MIN(full, (uint32_t)shaper->likely_trips + 1) / 2 : shaper->likely_trips;
    EACH (carried, shaper->plan->carried)
        if (carried.kind != CARRY_COUNTER)
            shaper->states[carried_at] = begin_state(&shaper->builder, shaper->plan,
                                                     &shaper->plan->carried.items[carried_at], full ? full : masked);
    if (shaper->plan->excess_bits)
        shaper->excess = reg_constant(shaper->plan->function,
                                      type_vector(type_integer(shaper->plan->excess_bits), full ? full : masked), 0);
    if (full)
        add_stage(shaper,
                  (Stage){full, build_word(&shaper->before, 0), whole, false, false,
                          masked && shape.least_trips <= full, MAX(floorf(shaper->likely_trips / (float)full), 1)});
    if (!masked) return whole;
    add_stage(shaper, (Stage){masked, whole, full ? fold_with(&shaper->before, OP_AND, trips, full - 1) : trips, true,
                              masked == full, full, ceilf(likely_rest / (float)masked)});
    return trips;
}

/* ---- The ways on ---- */

static Reg *final_values(Shaper *shaper, Reg done) {
    const Plan *plan = shaper->plan;
    Reg *values = NEW_ARRAY(plan->function->scratch, Reg, plan->carried.count);
    EACH (carried, plan->carried)
        values[carried_at] =
            carried.kind == CARRY_COUNTER
                ? counter_after(&shaper->builder, &carried, carried.start, done)
                : final_value(&shaper->builder, plan, shaper->states, &plan->carried.items[carried_at], done);
    return values;
}

static void give_results(Shaper *shaper, const Reg *values) {
    const Plan *plan = shaper->plan;
    Reg last_trip = build_with(&shaper->builder, OP_ADD, plan->count, -1);
    EACH_PHI (phi, plan->exit) {
        Reg value = 0;
        EACH (carried, plan->carried)
            if (carried.next == insn_input(phi, 0)) value = values[carried_at];
        if (!value) value = build_value_on_trip(&shaper->builder, plan, insn_input(phi, 0), last_trip);
        phi_add(plan->function, phi, value, shaper->builder.block);
    }
}

void count_scalar_trips(const Plan *plan, Block *entry, Reg trips) {
    Function *function = plan->function;
    Insn *branch = block_terminator(plan->nest.outer.latch);
    Builder builder = builder_before(function, branch);
    Reg counter = join_two(function, plan->loop->header, trips, entry, 0, NULL),
        rest = build_with(&builder, OP_ADD, counter, -1);
    reg_def(function, rest)->flags |= INSN_COUNTS_TRIPS;
    phi_add(function, reg_def(function, counter), rest, builder.block);
    *insn_guard(branch) = operand_guard(build_with(&builder, OP_NE, rest, 0),
                                        branch->operands[0].block == plan->loop->header ? IF_TRUE : IF_FALSE);
}

static void resume_scalar_loop(Shaper *shaper, Block *entry, const Reg *values, Reg left) {
    const Plan *plan = shaper->plan;
    Block *preheader = plan->nest.outer.preheader, *from = shaper->builder.block;
    EACH (carried, plan->carried)
        phi_input(carried.phi, preheader)->reg =
            join_two(plan->function, entry, values[carried_at], from, carried.start, preheader);
    count_scalar_trips(plan, entry, join_two(plan->function, entry, left, from, plan->count, preheader));
}

/* Returns whether the scalar loop may follow. */
static bool leave_vectors(Shaper *shaper, Block *entry, Reg done) {
    const Plan *plan = shaper->plan;
    Builder *builder = &shaper->builder;
    const Reg *values = final_values(shaper, done);
    if (shaper->excess) raise_sticky_flag(builder, plan, shaper->excess);
    Reg left = shaper->has_later_trip       ? build_binary(builder, OP_SUB, plan->count, done)
               : shaper->shape.masked_lanes ? build_word(builder, 0)
                                            : fold_with(builder, OP_AND, plan->count, shaper->shape.full_lanes - 1);
    bool resumes = !reg_equals(plan->function, left, 0);
    if (!shaper->has_later_trip) give_results(shaper, values);
    if (resumes) resume_scalar_loop(shaper, entry, values, left);
    if (!resumes || shaper->has_later_trip) build_jump(builder, resumes ? entry : plan->exit);
    else build_branch(builder, build_with(builder, OP_NE, left, 0), entry, plan->exit);
    if (resumes && !shaper->has_later_trip) builder->block->odds = (Odds){.chance = CHANCE_OF_REST};
    return resumes;
}

static Reg build_entry_test(Shaper *shaper) {
    Shape shape = shaper->shape;
    uint32_t least = MAX(shape.least_trips, (shape.masked_lanes ? 1 : shape.full_lanes) + shaper->has_later_trip);
    Reg is_ordered = build_order_test(shaper->plan, MAX(shape.full_lanes, shape.masked_lanes), shape.full_lanes),
        is_long = least > 1 ? fold_with(&shaper->before, OP_UGT, shaper->plan->count, least - 1) : 0;
    uint32_t lanes = MAX(shape.full_lanes, shape.masked_lanes);
    if (has_short_rounds(shaper->plan, lanes) &&
        known_maximum(shaper->plan->known, shaper->plan->count) > UINT16_MAX / 2 * lanes)
        is_long = build_both(&shaper->before, is_long,
                             fold_with(&shaper->before, OP_ULE, shaper->plan->count, (UINT16_MAX + 1) / 2 * lanes));
    return build_both(&shaper->before, is_long, is_ordered);
}

/* Where it takes many trips, it is shaped like any other loop. */
static void note_scalar_loop(const Shaper *shaper, bool resumes) {
    LoopRecord *record = shaper->plan->loop->header->record;
    uint32_t most =
        MAX(shaper->shape.least_trips, resumes && !shaper->shape.masked_lanes ? shaper->shape.full_lanes : 0);
    record->is_fallback = record->is_remainder = record->hints.no_versions = true;
    record->likely_trips = most > MANY_TRIPS && !shaper->plan->function->is_excerpt ? 0 : MAX((float)most / 2, 1);
    if (shaper->plan->function->is_excerpt && shaper->shape.masked_lanes) record->likely_trips = SELDOM_TRIPS;
}

void shape_loop(const Plan *plan, Shape shape, float likely_trips) {
    Function *function = plan->function;
    Block *preheader = plan->nest.outer.preheader, *vectors = block_create(function), *scalars = block_create(function);
    Shaper shaper = {plan,
                     shape,
                     builder_at_end(function, preheader),
                     {function, vectors, NULL, plan->nest.outer.latch->last->location},
                     NEW_ARRAY(function->scratch, State, plan->carried.count),
                     0,
                     plan->needs_last_trip || (plan->has_ragged_group && !shape.masked_lanes),
                     arena_take(function->arena, 32),
                     likely_trips};
    Reg enters = build_entry_test(&shaper),
        done = add_stages(&shaper, fold_with(&shaper.before, OP_ADD, plan->count, -shaper.has_later_trip));
    note_scalar_loop(&shaper, leave_vectors(&shaper, scalars, done));
    block_rename_predecessor(plan->loop->header, preheader, scalars);
    build_jump(&(Builder){.function = function, .block = scalars}, plan->loop->header);
    insn_remove(shaper.before.position);
    shaper.before.position = NULL;
    if (enters) build_branch(&shaper.before, enters, vectors, scalars);
    else build_jump(&shaper.before, vectors);
    preheader->odds = (Odds){.chance = enters ? CHANCE_OF_VECTORS : 0};
}
