#include "sched/expand.h"

#include "ir/cfg.h"

/* A register that the body defines. */
typedef struct {
    Reg reg;
    int32_t stage;
    Reg initial; /* if it is a phi's next value: what stands for it in iteration -1 */
    Part initial_part;
    uint32_t carried; /* how many of its latest instances the next round may need */
    Insn *final;      /* the join's phi, if it outlives the loop */
} Value;

typedef struct {
    int32_t round;    /* the last that has begun */
    Operand *history; /* for each value, its instance of this round, of the one before, and so on */
    Operand *latest;  /* for each value, its last instance, and the iteration of that */
    int32_t *iteration;
} State;

typedef struct {
    Function *function;
    const DepGraph *graph;
    const ModuloSchedule *schedule;
    int32_t stages;
    Expansion out;
    VECTOR(Value) values;
    Map value_of; /* register -> 1 + index; a phi maps to its next value */
    Builder builder;
} Expander;

static Value *value_of(const Expander *expander, Reg reg) {
    uint64_t number = map_get(&expander->value_of, reg);
    return number ? &expander->values.items[number - 1] : NULL;
}

static uint32_t index_of(const Expander *expander, const Value *value) { return value - expander->values.items; }

static Operand *history(const Expander *expander, const State *state, const Value *value) {
    return state->history + (size_t)index_of(expander, value) * (expander->stages + 1);
}

static int32_t rounds_ago(const Value *value, Reg reg, int32_t stage) {
    return stage + (reg != value->reg) - value->stage;
}

static bool is_stepping_base(const Node *node, const Operand *use) {
    return node->stepping_base && use == &node->insn->operands[node->insn->info->base];
}

static void collect_values(Expander *expander, const bool *outlives) {
    Arena *scratch = expander->function->scratch;
    const DepGraph *graph = expander->graph;
    for (uint32_t at = 0; at < graph->count; at++)
        EACH_VIRTUAL_DEF (def, graph->nodes[at].insn) {
            Value value = {.reg = def->reg, .stage = (int32_t)modulo_stage(expander->schedule, at)};
            if (outlives[def->reg]) value.final = phi_create(expander->function, expander->out.join, def->reg);
            value.carried = value.final && !value.stage;
            PUSH(scratch, expander->values, value);
            *map_at(scratch, &expander->value_of, def->reg) = expander->values.count;
        }
    EACH_PHI (phi, expander->out.plain) {
        Value *next = value_of(expander, phi_input(phi, expander->out.plain)->reg);
        next->initial = phi_input(phi, expander->out.from)->reg;
        next->initial_part = phi_input(phi, expander->out.from)->part;
        *map_at(scratch, &expander->value_of, insn_result(phi)) = index_of(expander, next) + 1;
    }
    for (uint32_t at = 0; at < graph->count; at++)
        EACH_VIRTUAL_USE (use, graph->nodes[at].insn) {
            Value *value = value_of(expander, use->reg);
            if (!value) continue;
            int32_t needed = is_stepping_base(&graph->nodes[at], use)
                                 ? 1
                                 : rounds_ago(value, use->reg, (int32_t)modulo_stage(expander->schedule, at));
            value->carried = MAX((int32_t)value->carried, needed);
        }
}

static State copy_state(const Expander *expander, const State *state) {
    Arena *scratch = expander->function->scratch;
    size_t count = expander->values.count;
    return (State){state->round, arena_copy(scratch, state->history, count * (expander->stages + 1) * sizeof(Operand)),
                   arena_copy(scratch, state->latest, count * sizeof(Operand)),
                   arena_copy(scratch, state->iteration, count * sizeof(int32_t))};
}

static Operand initial_operand(const Value *value) {
    return (Operand){.kind = OPERAND_REG, .reg = value->initial, .part = value->initial_part};
}

static void begin_round(const Expander *expander, State *state) {
    state->round++;
    EACH_POINTER (value, expander->values) {
        Operand *instances = history(expander, state, value);
        memmove(instances + 1, instances, expander->stages * sizeof *instances);
        instances[0] = state->round == value->stage - 1 ? initial_operand(value) : operand_use(0);
    }
}

static State first_state(const Expander *expander) {
    Arena *scratch = expander->function->scratch;
    size_t count = expander->values.count;
    State state = {-2, NEW_ARRAY(scratch, Operand, count * (expander->stages + 1)), NEW_ARRAY(scratch, Operand, count),
                   NEW_ARRAY(scratch, int32_t, count)};
    EACH (value, expander->values) {
        state.latest[value_at] = initial_operand(&value);
        state.iteration[value_at] = -1;
    }
    begin_round(expander, &state);
    return state;
}

/* Stores of the last stage wait for the stages to fill. */
static void guard_late_store(const Expander *expander, Insn *store) {
    Function *function = expander->function;
    insn_set_opcode(function, store, store->info->guarded);
    insn_add_operand(function, store, operand_guard(target_of(function)->filled_predicate, IF_TRUE));
}

static void note_place(const Expander *expander, Insn *instance, const Node *node, int32_t round) {
    const ModuloSchedule *schedule = expander->schedule;
    uint32_t index = node - expander->graph->nodes, cycle = (round - (expander->stages - 1)) * schedule->interval +
                                                            schedule->cycle[index] % schedule->interval;
    instance->stage = modulo_stage(schedule, index);
    instance->kernel_cycle = cycle < UINT16_MAX ? cycle + 1 : 0;
    if (schedule->has_no_prologue && instance->stage && insn_is(instance, WRITES_MEMORY))
        guard_late_store(expander, instance);
}

static void emit_instance(Expander *expander, State *state, const Node *node, int32_t stage) {
    Insn *instance = insn_clone(expander->function, node->insn);
    int32_t iteration = state->round - stage;
    EACH_VIRTUAL_USE (use, instance) {
        const Value *value = value_of(expander, use->reg);
        if (!value) continue;
        bool steps = is_stepping_base(node, node->insn->operands + (use - instance->operands));
        Operand source = steps ? state->latest[index_of(expander, value)]
                               : history(expander, state, value)[rounds_ago(value, use->reg, stage)];
        if (steps)
            instance->operands[instance->info->offset].value +=
                (int64_t)node->step *
                (iteration - (use->reg != value->reg) - state->iteration[index_of(expander, value)]);
        use->reg = source.reg;
        use->part |= source.part;
    }
    EACH_VIRTUAL_DEF (def, instance) {
        const Value *value = value_of(expander, def->reg);
        if (!node->is_forwarded)
            insn_set_result(expander->function, instance, def - instance->operands,
                            reg_create_like(expander->function, def->reg));
        state->latest[index_of(expander, value)] = history(expander, state, value)[0] =
            node->is_forwarded ? instance->operands[1] : operand_use(def->reg);
        state->iteration[index_of(expander, value)] = iteration;
    }
    if (expander->builder.block->kernel.stages) note_place(expander, instance, node, state->round);
    if (!node->is_forwarded) insn_insert(expander->builder.block, NULL, instance);
}

/* The next round of a loop that makes this many trips. */
static void emit_round(Expander *expander, State *state, int32_t trips) {
    begin_round(expander, state);
    for (uint32_t at = 0; at < expander->graph->count; at++) {
        uint32_t node = expander->schedule->order[at];
        int32_t stage = (int32_t)modulo_stage(expander->schedule, node);
        if (stage <= state->round && state->round - stage < trips)
            emit_instance(expander, state, &expander->graph->nodes[node], stage);
    }
}

/* Finishes the iterations that have begun. */
static void emit_epilogue(Expander *expander, State state, Block *block) {
    expander->builder.block = block;
    for (int32_t trips = state.round + 1, left = expander->stages - 1; left > 0; left--)
        emit_round(expander, &state, trips);
    build_jump(&expander->builder, expander->out.join);
    EACH (value, expander->values)
        if (value.final) phi_add_operand(expander->function, value.final, state.latest[value_at], block);
}

/* Gives `block` a phi for each carried instance of a state, and returns the state that those phis make. */
static State merge_state(Expander *expander, const State *state, Block *block) {
    State merged = copy_state(expander, state);
    EACH_POINTER (value, expander->values) {
        Operand *instances = history(expander, &merged, value);
        for (uint32_t age = 0; age < value->carried; age++)
            if (instances[age].reg)
                instances[age] = operand_use(insn_result(
                    phi_create(expander->function, block, reg_create_like(expander->function, value->reg))));
        merged.latest[index_of(expander, value)] = instances[0];
    }
    return merged;
}

static void feed_state(Expander *expander, const State *merged, const State *state, Block *from) {
    EACH_POINTER (value, expander->values)
        for (uint32_t age = 0; age < value->carried; age++) {
            Reg phi = history(expander, merged, value)[age].reg;
            if (phi)
                phi_add_operand(expander->function, reg_def(expander->function, phi),
                                history(expander, state, value)[age], from);
        }
}

static Insn *note_generic(Expander *expander, Insn *insn) {
    PUSH(expander->function->scratch, expander->out.generic, insn);
    return insn;
}

static Reg build_counted(Expander *expander, Opcode op, Reg value, int64_t constant) {
    Reg result = build_with(&expander->builder, op, value, constant);
    if (result != value) note_generic(expander, reg_def(expander->function, result));
    return result;
}

/* Ends a block with a jump that is taken if a count has this value. */
static void build_exit(Expander *expander, Reg count, int32_t value, Block *exit, Block *otherwise, float probability) {
    build_branch(&expander->builder, build_counted(expander, OP_EQ, count, value), exit, otherwise);
    note_generic(expander, expander->builder.block->last->previous);
    expander->builder.block->branch_probability = probability;
}

static void emit_prologue(Expander *expander, State *state) {
    for (int32_t begun = 1; begun < expander->stages; begun++) {
        emit_round(expander, state, INT32_MAX);
        if (!expander->out.count || begun == expander->stages - 1) continue;
        Block *early = block_create(expander->function), *next = block_create(expander->function);
        build_exit(expander, expander->out.count, begun, early, next, 0.05f);
        emit_epilogue(expander, copy_state(expander, state), early);
        expander->builder.block = next;
    }
}

/* The state as if a prologue had run, in which only what the phis start with is defined. */
static void skip_prologue(Expander *expander, State *state) {
    state->round = expander->stages - 2;
    EACH_POINTER (value, expander->values) {
        Operand *instances = history(expander, state, value);
        for (uint32_t age = 0; age < value->carried; age++) {
            instances[age] = value->initial && !age ? initial_operand(value)
                                                    : operand_use(reg_create_like(expander->function, value->reg));
            if (!value->initial || age)
                build_insn(&expander->builder, OP_UNDEFINED, OPERANDS(operand_def(instances[age].reg)))->mark =
                    NOT_OF_THE_BODY;
        }
        state->iteration[index_of(expander, value)] = state->round - value->stage;
    }
}

/* The rounds that are left for the kernel and for what follows it. */
static Reg rounds_left(Expander *expander) {
    int32_t begun = expander->schedule->has_no_prologue ? 0 : expander->stages - 1;
    return expander->out.count ? build_counted(expander, OP_ADD, expander->out.count, -begun)
                               : build_word(&expander->builder, expander->out.plain->expected_trips - begun);
}

/* Returns whether the kernel may be passed by. */
static bool enter_kernel(Expander *expander, const Insn *start, Reg rounds, Block *kernel, Block *after) {
    Builder *builder = &expander->builder;
    const ModuloSchedule *schedule = expander->schedule;
    int64_t exact;
    Reg passes = reg_is_constant(expander->function, rounds, &exact)
                     ? build_word(builder, (uint32_t)exact / schedule->unrolling)
                     : build_counted(expander, OP_LSHR, rounds, trailing_zeros(schedule->unrolling));
    bool may_pass = expander->out.count && passes != expander->out.count,
         tests = may_pass && target_of(expander->function)->has_loop_test;
    Operand operands[] = {operand_use(passes), start->operands[1], start->operands[2],
                          tests ? operand_block(after) : operand_immediate(expander->stages)};
    Insn *own = note_generic(expander, build_insn(builder, tests ? OP_LOOP_TEST : OP_LOOP_START, operands,
                                                  3 + (tests || schedule->has_no_prologue)));
    if (schedule->has_no_prologue)
        insn_add_operand(expander->function, own, operand_def(target_of(expander->function)->filled_predicate));
    if (may_pass && !tests)
        build_exit(expander, schedule->unrolling > 1 ? passes : expander->out.count,
                   schedule->unrolling > 1 ? 0 : expander->stages - 1, after, kernel, 0.1f);
    else build_jump(builder, kernel);
    builder->block->branch_probability = may_pass ? 0.1f : 0;
    return may_pass;
}

/* A forwarded copy gives one value two names, and so two phis. */
static void merge_twin_phis(Function *function, Block *kernel) {
    EACH_PHI (phi, kernel)
        for (const Insn *earlier = phi->previous; earlier; earlier = earlier->previous) {
            if (!operands_equal(&phi->operands[1], &earlier->operands[1]) ||
                !operands_equal(&phi->operands[3], &earlier->operands[3]))
                continue;
            insn_replace(function, phi, insn_result(earlier));
            break;
        }
}

/* The rounds that an unrolled kernel leaves over. Wherever they stop, one epilogue follows. */
static void emit_leftover_rounds(Expander *expander, State state, Reg rounds, Block *block) {
    Function *function = expander->function;
    uint32_t unrolling = expander->schedule->unrolling;
    int64_t exact;
    expander->builder.block = block;
    if (reg_is_constant(function, rounds, &exact) || unrolling == 1) {
        for (uint32_t left = (uint32_t)exact % unrolling; left; left--) emit_round(expander, &state, INT32_MAX);
        emit_epilogue(expander, state, block);
        return;
    }
    Block *epilogue = block_create(function);
    State merged = merge_state(expander, &state, epilogue);
    Reg left = build_counted(expander, OP_AND, rounds, unrolling - 1);
    for (uint32_t done = 0; done + 1 < unrolling; done++) {
        Block *next = block_create(function);
        feed_state(expander, &merged, &state, expander->builder.block);
        build_exit(expander, left, (int32_t)done, epilogue, next, 1.0f / (float)(unrolling - done));
        expander->builder.block = next;
        emit_round(expander, &state, INT32_MAX);
    }
    feed_state(expander, &merged, &state, expander->builder.block);
    build_jump(&expander->builder, epilogue);
    emit_epilogue(expander, merged, epilogue);
}

static void emit_kernel(Expander *expander, const State *entering, const Insn *start) {
    Function *function = expander->function;
    const ModuloSchedule *schedule = expander->schedule;
    Block *prologue = expander->builder.block, *kernel = block_create(function), *after = block_create(function);
    Reg rounds = rounds_left(expander);
    bool may_pass = enter_kernel(expander, start, rounds, kernel, after);
    kernel->kernel = (KernelRecord){schedule->interval, schedule->stages, schedule->unrolling};
    kernel->expected_trips = expander->out.plain->expected_trips;
    kernel->record = expander->out.plain->record;
    State top = merge_state(expander, entering, kernel), bottom = copy_state(expander, &top);
    expander->builder.block = kernel;
    for (uint32_t copy = 0; copy < schedule->unrolling; copy++) emit_round(expander, &bottom, INT32_MAX);
    Insn *end = insn_clone(function, block_terminator(expander->out.plain));
    end->operands[0].block = kernel;
    insn_insert(kernel, NULL, end);
    build_jump(&expander->builder, after);
    feed_state(expander, &top, entering, prologue);
    feed_state(expander, &top, &bottom, kernel);
    merge_twin_phis(function, kernel);
    State leaving = merge_state(expander, entering, after);
    feed_state(expander, &leaving, &bottom, kernel);
    if (may_pass) feed_state(expander, &leaving, entering, prologue);
    emit_leftover_rounds(expander, leaving, rounds, after);
}

/* An unrolled kernel that would make a single pass needs no loop. */
static bool emit_straight(Expander *expander, State state) {
    uint32_t rounds = expander->out.plain->expected_trips - (expander->stages - 1),
             unrolling = expander->schedule->unrolling;
    if (expander->out.count || unrolling == 1 || rounds >= 2 * unrolling) return false;
    while (rounds--) emit_round(expander, &state, INT32_MAX);
    emit_epilogue(expander, state, expander->builder.block);
    return true;
}

/* The kernel has a start of its own. A LOOP_TEST leaves its branch behind. */
static void remove_start(Expander *expander, Insn *start) {
    if (start->op == OP_LOOP_TEST) {
        expander->builder = builder_before(expander->function, start);
        Reg is_zero = build_with(&expander->builder, OP_EQ, start->operands[0].reg, 0);
        Insn *test = note_generic(expander, reg_def(expander->function, is_zero));
        test->operands[1] = start->operands[0];
        note_generic(expander, build_insn(&expander->builder, OP_JUMP,
                                          OPERANDS(start->operands[3], operand_guard(is_zero, IF_TRUE))));
    }
    insn_remove(start);
}

Expansion expand_schedule(const DepGraph *graph, const ModuloSchedule *schedule, Block *from, Insn *start,
                          const bool *outlives) {
    Function *function = graph->function;
    Block *plain = graph->nodes[0].insn->block, *exit = plain->last->operands[0].block;
    Expander expander = {.function = function,
                         .graph = graph,
                         .schedule = schedule,
                         .stages = (int32_t)schedule->stages,
                         .out = {.plain = plain,
                                 .from = from,
                                 .entry = block_create(function),
                                 .stages = schedule->stages,
                                 .unrolling = schedule->unrolling}};
    expander.out.join = block_create(function);
    remove_start(&expander, start);
    expander.builder = (Builder){.function = function, .block = expander.out.join, .location = start->location};
    build_jump(&expander.builder, exit);
    expander.builder.block = expander.out.entry;
    if (!plain->has_exact_trips) {
        expander.out.count = reg_create(function, TYPE_I32);
        build_insn(&expander.builder, OP_COPY, OPERANDS(operand_def(expander.out.count), start->operands[0]));
    }
    collect_values(&expander, outlives);
    State state = first_state(&expander);
    (schedule->has_no_prologue || schedule->stages == 1 ? skip_prologue : emit_prologue)(&expander, &state);
    if (!emit_straight(&expander, state)) emit_kernel(&expander, &state, start);
    block_retarget(from, plain, expander.out.entry);
    block_rename_predecessor(exit, plain, expander.out.join);
    return expander.out;
}
