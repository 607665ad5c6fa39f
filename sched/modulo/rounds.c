#include "sched/modulo/rounds.h"

#include "ir/cfg.h"

static BodyValue *value_of(const Expander *expander, Reg reg) {
    uint64_t number = map_get(&expander->value_of, reg);
    return number ? &expander->values.items[number - 1] : NULL;
}

static uint32_t index_of(const Expander *expander, const BodyValue *value) { return value - expander->values.items; }

static Operand *history(const Expander *expander, const RoundState *state, const BodyValue *value) {
    return state->history + (size_t)index_of(expander, value) * (expander->stages + 1);
}

static int32_t rounds_ago(const BodyValue *value, Reg reg, int32_t stage) {
    return stage + (reg != value->reg) - value->stage;
}

static bool is_stepping_base(const Node *node, const Operand *use) {
    return node->stepping_base && use == &node->insn->operands[node->insn->info->base];
}

void rounds_collect_values(Expander *expander, const bool *outlives) {
    Arena *scratch = expander->function->scratch;
    const DepGraph *graph = expander->graph;
    for (uint32_t at = 0; at < graph->count; at++)
        EACH_VIRTUAL_DEF (def, graph->nodes[at].insn) {
            BodyValue value = {.reg = def->reg, .stage = (int32_t)modulo_stage(expander->schedule, at)};
            if (outlives[def->reg]) value.final = phi_create(expander->function, expander->out.join, def->reg);
            value.carried = value.final && !value.stage;
            PUSH(scratch, expander->values, value);
            *map_at(scratch, &expander->value_of, def->reg) = expander->values.count;
        }
    EACH_PHI (phi, expander->out.plain) {
        BodyValue *next = value_of(expander, phi_input(phi, expander->out.plain)->reg);
        next->initial = phi_input(phi, expander->out.from)->reg;
        next->initial_part = phi_input(phi, expander->out.from)->part;
        *map_at(scratch, &expander->value_of, insn_result(phi)) = index_of(expander, next) + 1;
    }
    for (uint32_t at = 0; at < graph->count; at++)
        EACH_VIRTUAL_USE (use, graph->nodes[at].insn) {
            BodyValue *value = value_of(expander, use->reg);
            if (!value) continue;
            int32_t needed = is_stepping_base(&graph->nodes[at], use)
                                 ? 1
                                 : rounds_ago(value, use->reg, (int32_t)modulo_stage(expander->schedule, at));
            value->carried = MAX((int32_t)value->carried, needed);
        }
}

RoundState rounds_copy_state(const Expander *expander, const RoundState *state) {
    Arena *scratch = expander->function->scratch;
    size_t count = expander->values.count;
    return (RoundState){state->round,
                        arena_copy(scratch, state->history, count * (expander->stages + 1) * sizeof(Operand)),
                        arena_copy(scratch, state->latest, count * sizeof(Operand)),
                        arena_copy(scratch, state->iteration, count * sizeof(int32_t))};
}

static Operand initial_operand(const BodyValue *value) {
    return (Operand){.kind = OPERAND_REG, .reg = value->initial, .part = value->initial_part};
}

static void begin_round(const Expander *expander, RoundState *state) {
    state->round++;
    EACH_POINTER (value, expander->values) {
        Operand *instances = history(expander, state, value);
        memmove(instances + 1, instances, expander->stages * sizeof *instances);
        instances[0] = state->round == value->stage - 1 ? initial_operand(value) : operand_use(0);
    }
}

RoundState rounds_first_state(const Expander *expander) {
    Arena *scratch = expander->function->scratch;
    size_t count = expander->values.count;
    RoundState state = {-2, NEW_ARRAY(scratch, Operand, count * (expander->stages + 1)),
                        NEW_ARRAY(scratch, Operand, count), NEW_ARRAY(scratch, int32_t, count)};
    EACH (value, expander->values) {
        state.latest[value_at] = initial_operand(&value);
        state.iteration[value_at] = -1;
    }
    begin_round(expander, &state);
    return state;
}

static void note_original(Expander *expander, const Insn *insn, uint32_t original) {
    *map_at(expander->function->scratch, &expander->out.originals, insn->id) = original;
}

void rounds_skip_prologue(Expander *expander, RoundState *state) {
    state->round = expander->stages - 2;
    EACH_POINTER (value, expander->values) {
        Operand *instances = history(expander, state, value);
        for (uint32_t age = 0; age < value->carried; age++) {
            instances[age] = value->initial && !age ? initial_operand(value)
                                                    : operand_use(reg_create_like(expander->function, value->reg));
            if (!value->initial || age)
                note_original(expander,
                              build_insn(&expander->builder, OP_UNDEFINED, OPERANDS(operand_def(instances[age].reg))),
                              NOT_OF_THE_BODY);
        }
        state->iteration[index_of(expander, value)] = state->round - value->stage;
    }
}

/* Stores of the last stage wait for the stages to fill. */
static void guard_late_store(const Expander *expander, Insn *store) {
    Function *function = expander->function;
    insn_set_opcode(function, store, store->info->guarded);
    insn_add_operand(function, store, operand_guard(target_of(function)->loops.filled_predicate, IF_TRUE));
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

static void emit_instance(Expander *expander, RoundState *state, const Node *node, int32_t stage) {
    Insn *instance = insn_clone(expander->function, node->insn);
    if (insn_accesses_memory(instance)) note_original(expander, instance, node->insn->id);
    int32_t iteration = state->round - stage;
    EACH_VIRTUAL_USE (use, instance) {
        const BodyValue *value = value_of(expander, use->reg);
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
        const BodyValue *value = value_of(expander, def->reg);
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

void rounds_emit_next(Expander *expander, RoundState *state, int32_t trips) {
    begin_round(expander, state);
    for (uint32_t at = 0; at < expander->graph->count; at++) {
        uint32_t node = expander->schedule->order[at];
        int32_t stage = (int32_t)modulo_stage(expander->schedule, node);
        if (stage <= state->round && state->round - stage < trips)
            emit_instance(expander, state, &expander->graph->nodes[node], stage);
    }
}

void rounds_emit_epilogue(Expander *expander, RoundState state, Block *block) {
    expander->builder.block = block;
    for (int32_t trips = state.round + 1, left = expander->stages - 1; left > 0; left--)
        rounds_emit_next(expander, &state, trips);
    build_jump(&expander->builder, expander->out.join);
    EACH (value, expander->values)
        if (value.final) phi_add_operand(expander->function, value.final, state.latest[value_at], block);
}

RoundState rounds_merge_state(Expander *expander, const RoundState *state, Block *block) {
    RoundState merged = rounds_copy_state(expander, state);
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

void rounds_feed_state(Expander *expander, const RoundState *merged, const RoundState *state, Block *from) {
    EACH_POINTER (value, expander->values)
        for (uint32_t age = 0; age < value->carried; age++) {
            Reg phi = history(expander, merged, value)[age].reg;
            if (phi)
                phi_add_operand(expander->function, reg_def(expander->function, phi),
                                history(expander, state, value)[age], from);
        }
}
