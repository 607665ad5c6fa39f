#include "check/validate/steering.h"

enum { SEEN_FALSE = 1, SEEN_TRUE = 2, SEEN_EQUAL = 4, SEEN_BELOW = 8, SEEN_ABOVE = 16, SEEN_ALL = 31 };
enum { MOST_TRIES = 12, MOST_BOUNDARY_TRIES = 4, MOST_DECIDERS = 24, DEEPEST_TRACE = 8, MOST_CASE_TRIES = 250 };

Steering steering_start(const Function *source) {
    return (Steering){.arena = source->arena, .comparisons = NEW_ARRAY(source->arena, Comparison, source->insn_count)};
}

static const Plan *plan_with(const Steering *steering, const Plan *earlier, uint64_t key, uint64_t value) {
    return arena_copy(steering->arena, &(Plan){earlier->seed, earlier, key, value}, sizeof(Plan));
}

static uint32_t pick(const Steering *steering, uint64_t salt, uint32_t bound) {
    return (uint32_t)(hash_mix(hash_mix(steering->trials, salt), bound) >> 16) % bound;
}

/* Counts are tried round the lengths of vectors and of unrolled loops, and pointers near each other. */
static const Plan *vary(const Steering *steering, const Find *find) {
    const Choice *choice = &find->deciders.items[pick(steering, 1, find->deciders.count)];
    const Choice *other = &find->deciders.items[pick(steering, 2, find->deciders.count)];
    uint64_t step = (uint64_t)pick(steering, 3, 9) - 4;
    uint32_t way = pick(steering, 4, 4);
    uint64_t value = choice->input.is_pointer ? other->value + 4 * step
                     : way == 0               ? choice->value + step
                     : way == 1               ? (UINT64_C(1) << pick(steering, 5, 10)) + step / 2 % 3
                                              : pick(steering, 5, way == 2 ? 8 : 40);
    return plan_with(steering, find->plan, choice->key, value);
}

static const Plan *take(Queue *queue) { return queue->taken < queue->plans.count ? queue->plans.items[queue->taken++] : NULL; }

const Plan *steering_next(Steering *steering) {
    uint32_t turn = steering->trials++ % 8;
    const Plan *plan = turn == 0 ? NULL : take(&steering->urgent);
    if (!plan && turn % 2) plan = take(&steering->boundaries);
    if (!plan && turn % 4 >= 2 && steering->finds.count) plan = vary(steering, &steering->finds.items[pick(steering, 0, steering->finds.count)]);
    steering->deciders.count = 0;
    return steering->plan = plan ? plan : arena_copy(steering->arena, &(Plan){.seed = steering->trials}, sizeof(Plan));
}

void steering_learn(Steering *steering, const Chooser *chooser, bool has_found_blocks, bool was_too_long) {
    if (!steering->deciders.count) return;
    if (was_too_long && steering->trials % 2) {
        const Choice *latest = &chooser->choices.items[LAST(steering->deciders) - 1];
        PUSH(steering->arena, steering->urgent.plans, plan_with(steering, steering->plan, latest->key, pick(steering, 6, 4)));
    }
    if (!has_found_blocks) return;
    Find find = {.plan = steering->plan};
    EACH (origin, steering->deciders) PUSH(steering->arena, find.deciders, chooser->choices.items[origin - 1]);
    PUSH(steering->arena, steering->finds, find);
}

/* ---- Tracing a wanted value back to an input ---- */

static int64_t value_of(const Run *run, Reg reg) {
    uint64_t value;
    memcpy(&value, run->now + run->homes[reg].at, sizeof value);
    return sign_extend(value, MIN(type_bits(reg_type(run->function, reg)), 64));
}

/* What an input, which is now `own`, would have to be for the result to be `wanted`. Returns false if that is not known. */
static bool invert(Opcode op, bool is_second, uint64_t own, uint64_t other, uint64_t *wanted) {
    unsigned amount = other % 64;
    switch (op) {
    case OP_ADD: *wanted -= other; break;
    case OP_SUB: *wanted = is_second ? other - *wanted : *wanted + other; break;
    case OP_MUL: *wanted = (int64_t)other > 0 ? (uint64_t)((int64_t)*wanted / (int64_t)other) : -*wanted; break;
    case OP_XOR: *wanted ^= other; break;
    case OP_AND: *wanted = (own & ~other) | (*wanted & other ? *wanted & other : *wanted ? other & -other : 0); break;
    case OP_SHL: *wanted = (uint64_t)((int64_t)*wanted >> amount); return !is_second;
    case OP_LSHR:
    case OP_ASHR: *wanted = *wanted << amount | (own & low_mask(amount)); return !is_second;
    case OP_SDIV:
    case OP_UDIV: *wanted *= other; return !is_second;
    default: return op == OP_COPY || op == OP_FREEZE || op == OP_OR || (op >= OP_SMIN && op <= OP_ABS) || (op >= OP_SEXT && op <= OP_BITCAST) || op == OP_UREM || op == OP_SREM;
    }
    return true;
}

/* Where the trace ends, the value is taken to move with its origin. */
static const Plan *plan_for(Steering *steering, const Run *run, Reg reg, uint64_t wanted) {
    for (unsigned depth = 0; depth < DEEPEST_TRACE; depth++) {
        const Insn *def = reg_def(run->function, reg);
        if (def->result_count != 1 || def->count < 2 || def->count > 3 || def->op == OP_PHI || !insn_is_generic(def) || !insn_is_pure(def)) break;
        Reg first = insn_input(def, 0), second = def->count == 3 ? insn_input(def, 1) : first;
        bool is_second = run->origins[second] && (!run->origins[first] || pick(steering, depth, 2));
        if (is_second) SWAP(first, second);
        uint64_t earlier = wanted;
        if (!run->origins[first] || !invert(def->op, is_second, value_of(run, first), value_of(run, second), &earlier)) break;
        reg = first, wanted = earlier;
    }
    const Choice *choice = &run->memory->chooser->choices.items[run->origins[reg] - 1];
    return plan_with(steering, steering->plan, choice->key, choice->value + wanted - value_of(run, reg));
}

static void note_decider(Steering *steering, uint32_t origin) {
    IndexVector *deciders = &steering->deciders;
    if (!origin || (deciders->count && LAST(*deciders) == origin)) return;
    EACH_POINTER (known, *deciders)
        if (*known == origin) {
            SWAP(*known, LAST(*deciders));
            return;
        }
    if (deciders->count == MOST_DECIDERS) deciders->items[pick(steering, origin, MOST_DECIDERS - 1)] = POP(*deciders);
    PUSH(steering->arena, *deciders, origin);
}

static void note_switch(Steering *steering, Run *run, const Insn *insn, Comparison *state) {
    Reg value = insn_input(insn, 0);
    if (!run->origins[value] || state->tries >= MOST_TRIES / 3) return;
    uint32_t made = 0;
    for (uint32_t at = 2; at < insn->count && made < MOST_CASE_TRIES; at += 2) {
        const Block *target = insn->operands[at + 1].block;
        if (run->has_run[target->id] && state->tries) continue;
        Queue *queue = at > 2 && target == insn->operands[at - 1].block ? &steering->boundaries : &steering->urgent;
        PUSH(steering->arena, queue->plans, plan_for(steering, run, value, insn->operands[at].value));
        made++;
    }
    if (insn->count > 2) PUSH(steering->arena, steering->boundaries.plans, plan_for(steering, run, value, insn->operands[insn->count - 2].value + 1));
    state->tries++, state->trial = steering->trials + made;
}

static bool leads_somewhere_new(const Run *run) {
    EACH_TERMINATOR (jump, run->block)
        EACH_TARGET (target, jump)
            if (!run->has_run[target->block->id]) return true;
    return false;
}

void steering_note(Steering *steering, Run *run, const Insn *insn) {
    Comparison *state = &steering->comparisons[insn->id];
    Reg left = insn_input(insn, 0), right = insn->op == OP_SWITCH ? left : insn_input(insn, 1);
    if (type_lanes(reg_type(run->function, left))) return;
    note_decider(steering, run->origins[left]), note_decider(steering, run->origins[right]);
    if (insn->op == OP_SWITCH) {
        if (state->trial < steering->trials) note_switch(steering, run, insn, state);
        return;
    }
    uint64_t apart = (uint64_t)value_of(run, left) - value_of(run, right);
    bool holds = run->next[run->homes[insn_result(insn)].at];
    state->outcomes |= (holds ? SEEN_TRUE : SEEN_FALSE) | (apart == 0 ? SEEN_EQUAL : apart == 1 ? SEEN_ABOVE : apart == UINT64_MAX ? SEEN_BELOW : 0);
    if (state->trial == steering->trials || state->tries >= MOST_TRIES || (!run->origins[left] && !run->origins[right])) return;
    bool is_urgent = ~state->outcomes & (SEEN_TRUE | SEEN_FALSE) || leads_somewhere_new(run);
    bool is_equality = insn->op == OP_EQ || insn->op == OP_NE || insn->op == OP_FEQ;
    if (!is_urgent && (is_equality || state->outcomes == SEEN_ALL || state->tries >= MOST_BOUNDARY_TRIES)) return;
    /* The left operand is to be this much above the right. */
    int64_t margin = !is_urgent ? (state->outcomes & SEEN_EQUAL ? state->outcomes & SEEN_ABOVE ? -1 : 1 : 0)
                     : is_equality ? !apart : holds == (insn->op == OP_SLE || insn->op == OP_ULE) ? 1 : -(insn->op == OP_FGE);
    bool moves_left = run->origins[left] && (!run->origins[right] || pick(steering, insn->id, 2));
    const Plan *plan = moves_left ? plan_for(steering, run, left, value_of(run, right) + (uint64_t)margin)
                                  : plan_for(steering, run, right, value_of(run, left) - (uint64_t)margin);
    PUSH(steering->arena, (is_urgent ? &steering->urgent : &steering->boundaries)->plans, plan);
    state->tries++, state->trial = steering->trials;
}
