#include "check/validate/steering.h"

enum { SEEN_FALSE = 1, SEEN_TRUE = 2, SEEN_BOTH = 3, SEEN_EQUAL = 4, SEEN_BELOW = 8, SEEN_ABOVE = 16, SEEN_ALL = 31 };
/* Above those lie two bits for each of a comparison's early runs in a trial, but for the first. */
enum { FIRST_RUN_BIT = 5, EARLY_RUNS = 5 };
enum { MOST_TRIES = 24, MOST_BOUNDARY_TRIES = 12, MOST_DECIDERS = 24, DEEPEST_TRACE = 8, MOST_CASE_TRIES = 250 };
enum {
    LEAST_BOUND = 4,
    GREATEST_AMOUNT = 64,
    GREATEST_COUNT = 4096,
    MOST_REPAIRS = 4,
    FIRST_FRESH_TRIALS = 3,
    MOST_FIXED = 100,
    RUNS_BEFORE_ESCAPE = 3,
    LEAST_SWEPT = 16
};

Steering steering_start(const Function *source, Taste *taste) {
    return (Steering){.arena = source->arena,
                      .taste = taste,
                      .comparisons = NEW_ARRAY(source->arena, Comparison, source->insn_count)};
}

static const Plan *plan_with(const Steering *steering, const Plan *earlier, uint64_t key, uint64_t value) {
    return arena_copy(steering->arena, &(Plan){earlier->seed, earlier, key, value, earlier->spice, earlier->steps},
                      sizeof(Plan));
}

static uint32_t pick(const Steering *steering, uint64_t salt, uint32_t bound) {
    return (uint32_t)(hash_mix(hash_mix(steering->trials, salt), bound) >> 16) % bound;
}

/* Counts are tried round the lengths of vectors and of unrolled loops, and pointers near each other. */
static const Plan *vary(const Steering *steering, const Find *find) {
    const Choice *choice = &find->deciders.items[pick(steering, 1, find->deciders.count)];
    const Choice *other = &find->deciders.items[pick(steering, 2, find->deciders.count)];
    uint64_t step = (uint64_t)pick(steering, 3, 9) - 4;
    uint32_t way = pick(steering, 4, 5);
    uint64_t value = choice->input.is_pointer ? other->value + 4 * step
                     : way == 0               ? choice->value + step
                     : way == 4 ? (uint64_t)sign_extend(hash_mix(steering->trials, 5), 2 + pick(steering, 5, 31))
                     : way == 1 ? (UINT64_C(1) << pick(steering, 5, 12)) + step / 2 % 3
                                : pick(steering, 5, way == 2 ? 8 : 40);
    return plan_with(steering, find->plan, choice->key, value);
}

static const Plan *spice(const Steering *steering, const Find *find) {
    Plan *plan = arena_copy(steering->arena, find->fixed, sizeof *plan);
    plan->spice = steering->trials;
    return plan;
}

static Idea take(Queue *queue) {
    while (queue->taken < queue->ideas.count) {
        Idea idea = queue->ideas.items[queue->taken++];
        if (idea.comparison) idea.comparison->waiting--;
        if (idea.has_run ? *idea.has_run : idea.comparison && !(idea.outcomes & ~idea.comparison->outcomes)) continue;
        if (idea.comparison) idea.comparison->tries++;
        return idea;
    }
    return (Idea){0};
}

/* Sweeps grow rarer until one pays. */
static const Plan *start_sweep(Steering *steering) {
    Sweep *sweep = &steering->sweep;
    const Plan *plan = steering->plan;
    EACH (change, sweep->changes) plan = plan_with(steering, plan, change.key, change.value);
    sweep->pause = 2 * sweep->pause + 1, sweep->due = steering->trials + sweep->pause;
    sweep->is_running = true;
    return plan;
}

static Idea next_idea(Steering *steering) {
    Idea idea = steering->idea;
    uint32_t turn = steering->trials % 8;
    idea.plan = steering->again ? steering->again : steering->has_met_aim ? NULL : steering->repair;
    if (idea.plan && idea.repairs++ < MOST_REPAIRS) return idea;
    if (turn && steering->sweep.changes.count >= LEAST_SWEPT) return (Idea){.plan = start_sweep(steering)};
    idea = turn == 0 || steering->trials <= FIRST_FRESH_TRIALS ? (Idea){0} : take(&steering->urgent);
    bool may_follow = turn && steering->trials > FIRST_FRESH_TRIALS;
    if (!idea.plan && may_follow && steering->spiced < steering->finds.count)
        idea.plan = spice(steering, &steering->finds.items[steering->spiced++]);
    if (!idea.plan && may_follow && turn % 2) idea = take(&steering->boundaries);
    if (!idea.plan && may_follow && turn != 4 && steering->finds.count) {
        const Find *find = &steering->finds.items[pick(steering, 0, steering->finds.count)];
        idea.plan = turn % 4 == 3 ? spice(steering, find) : vary(steering, find);
    }
    if (!idea.plan) idea.plan = arena_copy(steering->arena, &(Plan){.seed = steering->seeds++}, sizeof(Plan));
    return idea;
}

const Plan *steering_next(Steering *steering) {
    steering->trials++;
    steering->sweep.is_running = false;
    steering->idea = next_idea(steering);
    steering->urgent.older = steering->urgent.ideas.count,
    steering->boundaries.older = steering->boundaries.ideas.count;
    steering->deciders.count = steering->met.count = steering->sweep.changes.count = 0;
    steering->again = steering->repair = NULL;
    steering->has_met_aim = !steering->idea.comparison;
    return steering->plan = steering->idea.plan;
}

static void drop_newer(Queue *queue) {
    while (queue->ideas.count > queue->older) {
        Idea idea = POP(queue->ideas);
        if (idea.comparison) idea.comparison->waiting--;
    }
}

void steering_drop_ideas(Steering *steering) {
    drop_newer(&steering->urgent), drop_newer(&steering->boundaries);
    steering->sweep.changes.count = 0;
}

void steering_confirm(Steering *steering) {
    uint32_t gains = 0;
    EACH (comparison, steering->met) {
        gains += (comparison->latest & ~comparison->outcomes & SEEN_ALL) != 0;
        comparison->outcomes |= comparison->latest;
    }
    if (steering->sweep.is_running && gains > 1) steering->sweep.pause = steering->sweep.due = 0;
}

void steering_note_steps(Steering *steering, uint32_t steps) { ((Plan *)steering->plan)->steps = steps; }

void steering_keep(Steering *steering, const Chooser *chooser) {
    Find find = {.plan = steering->plan, .fixed = steering->plan};
    uint32_t fixed = 0;
    EACH (choice, chooser->choices)
        if (choice.tests && !choice.is_set && !choice.input.is_pointer && fixed++ < MOST_FIXED)
            find.fixed = plan_with(steering, find.fixed, choice.key, choice.value);
    EACH (origin, steering->deciders) PUSH(steering->arena, find.deciders, chooser->choices.items[origin - 1]);
    if (find.deciders.count) PUSH(steering->arena, steering->finds, find);
}

/* A count is an input that comes to many comparisons. One that the plan sets is there for a reason, unless it is huge. */
bool steering_shorten(Steering *steering, const Chooser *chooser) {
    const Choice *count = NULL;
    EACH_POINTER (choice, chooser->choices) {
        bool may_shrink = choice->value > (choice->is_set ? GREATEST_COUNT : 2) && !type_is_float(choice->input.type);
        if (choice->tests >= 2 && may_shrink && !choice->input.is_pointer && (!count || choice->value > count->value))
            count = choice;
    }
    if (!count) return false;
    steering->again = plan_with(steering, steering->plan, count->key, 1 + pick(steering, 6, 2));
    if (count->is_set || !count->input.site) return true;
    uint32_t *bound = &steering->taste->bounds[count->input.site];
    *bound = MIN(MAX(count->value, LEAST_BOUND), *bound ? *bound : GREATEST_COUNT);
    return true;
}

bool steering_escape(Steering *steering) {
    uint32_t ways = 0;
    EACH (comparison, steering->met)
        if (comparison->escape && (comparison->latest & SEEN_BOTH) != SEEN_BOTH &&
            !pick(steering, comparison_at, ++ways))
            steering->again = comparison->escape;
    return ways;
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
    default:
        return op == OP_COPY || op == OP_FREEZE || op == OP_OR || (op >= OP_SMIN && op <= OP_ABS) ||
               (op >= OP_SEXT && op <= OP_BITCAST) || op == OP_UREM || op == OP_SREM;
    }
    return true;
}

/* Where the trace ends, the value is taken to move with its origin. */
static Choice change_for(const Steering *steering, const Run *run, Reg reg, uint64_t wanted) {
    for (unsigned depth = 0; depth < DEEPEST_TRACE; depth++) {
        const Insn *def = reg_def(run->function, reg);
        if (def->result_count != 1 || def->count < 2 || def->count > 3 || def->op == OP_PHI || !insn_is_generic(def) ||
            !insn_is_pure(def))
            break;
        Reg first = insn_input(def, 0), second = def->count == 3 ? insn_input(def, 1) : first;
        bool is_second = run->origins[second] && (!run->origins[first] || pick(steering, depth, 2));
        if (is_second) SWAP(first, second);
        uint64_t earlier = wanted;
        if (!run->origins[first] || !invert(def->op, is_second, value_of(run, first), value_of(run, second), &earlier))
            break;
        reg = first, wanted = earlier;
    }
    Choice choice = run->memory->chooser->choices.items[run->origins[reg] - 1];
    choice.value += wanted - value_of(run, reg);
    if (choice.input.is_pointer && pick(steering, reg, 4))
        choice.value = align_up((uint32_t)choice.value, steering->taste->greatest_align);
    return choice;
}

static const Plan *plan_for(Steering *steering, const Run *run, Reg reg, uint64_t wanted) {
    Choice change = change_for(steering, run, reg, wanted);
    return plan_with(steering, steering->plan, change.key, change.value);
}

static void note_decider(Steering *steering, const Run *run, Reg reg) {
    IndexVector *deciders = &steering->deciders;
    uint32_t origin = run->origins[reg];
    if (!origin || run->memory->chooser->choices.items[origin - 1].tests++) return;
    if (deciders->count == MOST_DECIDERS) deciders->items[pick(steering, origin, MOST_DECIDERS - 1)] = POP(*deciders);
    PUSH(steering->arena, *deciders, origin);
}

static void note_switch(Steering *steering, Run *run, const Insn *insn, Comparison *state) {
    Reg value = insn_input(insn, 0);
    if (!run->origins[value] || state->tries >= MOST_TRIES / 4) return;
    uint32_t made = 0;
    for (uint32_t at = 2; at < insn->count && made < MOST_CASE_TRIES; at += 2) {
        const Block *target = insn->operands[at + 1].block;
        if (run->has_run[target->id] && state->tries) continue;
        Idea idea = {.plan = plan_for(steering, run, value, insn->operands[at].value)};
        if (!state->tries) PUSH(steering->arena, steering->boundaries.ideas, idea);
        idea.has_run = &run->has_run[target->id];
        PUSH(steering->arena, steering->urgent.ideas, idea);
        made++;
    }
    if (insn->count > 2)
        PUSH(steering->arena, steering->boundaries.ideas,
             (Idea){.plan = plan_for(steering, run, value, insn->operands[insn->count - 2].value + 1)});
    state->tries++, state->trial = steering->trials + made;
}

static const bool *unreached_successor(const Run *run) {
    EACH_TERMINATOR (jump, run->block)
        EACH_TARGET (target, jump)
            if (!run->has_run[target->block->id]) return &run->has_run[target->block->id];
    return NULL;
}

/* Moves one operand, so that the left is this much above the right. */
static Choice change_for_margin(const Steering *steering, const Run *run, const Insn *insn, bool moves_left,
                                int64_t margin) {
    Reg left = insn_input(insn, 0), right = insn_input(insn, 1);
    return moves_left ? change_for(steering, run, left, value_of(run, right) + (uint64_t)margin)
                      : change_for(steering, run, right, value_of(run, left) - (uint64_t)margin);
}

static const Plan *plan_for_margin(Steering *steering, const Run *run, const Insn *insn, bool moves_left,
                                   int64_t margin) {
    Choice change = change_for_margin(steering, run, insn, moves_left, margin);
    return plan_with(steering, steering->plan, change.key, change.value);
}

static bool is_equality(const Insn *insn) { return insn->op == OP_EQ || insn->op == OP_NE || insn->op == OP_FEQ; }

/* The margin nearest to the boundary at which a comparison comes out the other way. */
static int64_t opposite_margin(const Insn *insn, bool holds) {
    if (is_equality(insn)) return holds == (insn->op != OP_NE);
    return insn->op == OP_FGE ? -(int64_t)holds : holds == (insn->op == OP_SLE || insn->op == OP_ULE);
}

static int64_t unseen_margin(unsigned seen) { return !(seen & SEEN_EQUAL) ? 0 : seen & SEEN_ABOVE ? -1 : 1; }

/* An input that was changed to reach one comparison may turn an earlier one away. Its other operand can make up for that. */
static void note_repair(Steering *steering, const Run *run, const Insn *insn, bool holds) {
    const Choice *choices = run->memory->chooser->choices.items;
    uint32_t left = run->origins[insn_input(insn, 0)], right = run->origins[insn_input(insn, 1)];
    if (!left || !right || left == right || choices[left - 1].tests > 2) return;
    bool is_left_set = choices[left - 1].key == steering->plan->key;
    if (is_left_set || choices[right - 1].key == steering->plan->key)
        steering->repair = plan_for_margin(steering, run, insn, !is_left_set, opposite_margin(insn, holds));
}

static unsigned in_this_run(const Comparison *state, unsigned outcomes) {
    return state->runs > 1 && state->runs <= EARLY_RUNS ? outcomes << (FIRST_RUN_BIT + 2 * (state->runs - 2)) : 0;
}

static void add_idea(Steering *steering, Run *run, const Insn *insn, Comparison *state, bool holds) {
    Idea idea = {.comparison = state, .outcomes = ~(state->outcomes | state->latest) & SEEN_BOTH};
    unsigned seen = state->outcomes | state->latest;
    if (!idea.outcomes) idea.has_run = unreached_successor(run);
    bool is_urgent = idea.outcomes || idea.has_run;
    if (!is_urgent) idea.outcomes = in_this_run(state, SEEN_BOTH) & ~seen;
    bool turns = is_urgent || idea.outcomes;
    if (!turns && (is_equality(insn) || !(SEEN_ALL & ~seen) || state->tries >= MOST_BOUNDARY_TRIES)) return;
    if (!turns) idea.outcomes = SEEN_ALL;
    int64_t margin = turns ? opposite_margin(insn, holds) : unseen_margin(seen);
    /* The input may count in smaller units than the operand, so later tries go further. */
    if (turns && !is_equality(insn) && state->tries % 2)
        margin += (margin > 0 || (!margin && insn->op == OP_FGE) ? 1 : -1) * (INT64_C(2) << state->tries % 12);
    bool moves_left =
        run->origins[insn_input(insn, 0)] && (!run->origins[insn_input(insn, 1)] || pick(steering, insn->id, 2));
    idea.plan = plan_for_margin(steering, run, insn, moves_left, margin);
    PUSH(steering->arena, (is_urgent ? &steering->urgent : &steering->boundaries)->ideas, idea);
    state->waiting++, state->trial = steering->trials;
}

/* No other comparison has yet depended on it. */
static bool has_own_input(const Run *run, Reg reg) {
    return run->origins[reg] && run->memory->chooser->choices.items[run->origins[reg] - 1].tests == 1;
}

static void add_to_sweep(Steering *steering, const Run *run, const Insn *insn, unsigned seen, bool holds) {
    unsigned unseen = ~seen & (is_equality(insn) ? SEEN_BOTH : SEEN_ALL);
    bool moves_left = has_own_input(run, insn_input(insn, 0));
    if (!unseen || (!moves_left && !has_own_input(run, insn_input(insn, 1)))) return;
    int64_t margin = unseen & SEEN_BOTH ? opposite_margin(insn, holds) : unseen_margin(seen);
    PUSH(steering->arena, steering->sweep.changes, change_for_margin(steering, run, insn, moves_left, margin));
}

void steering_note_wild_shift(Steering *steering, const Run *run, const Insn *insn) {
    uint32_t origin = run->origins[insn_input(insn, 1)];
    const Choice *amount = origin ? &run->memory->chooser->choices.items[origin - 1] : NULL;
    if (amount && amount->input.site && amount->value > GREATEST_AMOUNT && !amount->input.is_pointer &&
        !steering->taste->bounds[amount->input.site])
        steering->taste->bounds[amount->input.site] = GREATEST_AMOUNT;
}

void steering_note(Steering *steering, Run *run, const Insn *insn) {
    Comparison *state = &steering->comparisons[insn->id];
    Reg left = insn_input(insn, 0), right = insn->op == OP_SWITCH ? left : insn_input(insn, 1);
    if (type_lanes(reg_type(run->function, left))) return;
    note_decider(steering, run, left), note_decider(steering, run, right);
    if (state->met_in != steering->trials) {
        state->met_in = steering->trials, state->runs = state->latest = 0, state->escape = NULL;
        PUSH(steering->arena, steering->met, state);
    }
    bool may_escape = ++state->runs == RUNS_BEFORE_ESCAPE && run->origins[left];
    if (insn->op == OP_SWITCH) {
        if (may_escape && insn->count > 2)
            state->escape =
                plan_for(steering, run, left, insn->operands[2 + 2 * pick(steering, 7, insn->count / 2 - 1)].value);
        if (state->trial < steering->trials) note_switch(steering, run, insn, state);
        return;
    }
    uint64_t apart = (uint64_t)value_of(run, left) - value_of(run, right);
    bool holds = run->next[run->homes[insn_result(insn)].at];
    state->latest |= in_this_run(state, holds ? SEEN_TRUE : SEEN_FALSE);
    state->latest |= (holds ? SEEN_TRUE : SEEN_FALSE) | (apart == 0            ? SEEN_EQUAL
                                                         : apart == 1          ? SEEN_ABOVE
                                                         : apart == UINT64_MAX ? SEEN_BELOW
                                                                               : 0);
    if (may_escape) state->escape = plan_for_margin(steering, run, insn, true, opposite_margin(insn, holds));
    steering->has_met_aim |= state == steering->idea.comparison;
    if (!steering->has_met_aim) note_repair(steering, run, insn, holds);
    if (state->runs == 1 && steering->trials >= steering->sweep.due)
        add_to_sweep(steering, run, insn, state->outcomes | state->latest, holds);
    if (state->trial != steering->trials && state->tries < MOST_TRIES && state->waiting < 2 &&
        (run->origins[left] || run->origins[right]))
        add_idea(steering, run, insn, state, holds);
}
