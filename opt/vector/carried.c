/* Sorts the values that a loop carries from trip to trip into the kinds that lanes can carry side by side. */
#include "opt/vector/plan.h"

enum { MOST_CARRIED = 32 };

static const char needs_trip_before[] = "each trip needs a result of the one before";

static uint64_t sources_of(const Plan *plan, Reg reg) { return map_get(&plan->sources, reg); }
static uint64_t bit_of(const Plan *plan, const Carried *carried) {
    return UINT64_C(1) << (carried - plan->carried.items);
}
static bool depends_on(const Plan *plan, Reg reg, const Carried *carried) {
    return sources_of(plan, reg) & bit_of(plan, carried);
}

const Carried *reduction_of(const Plan *plan, Reg reg) {
    EACH_POINTER (carried, plan->carried)
        if (carried->kind >= CARRY_TOTAL && depends_on(plan, reg, carried)) return carried;
    return NULL;
}

static uint64_t sources_of_inputs(const Plan *plan, const Insn *insn) {
    uint64_t sources = 0;
    if (is_overwritten(plan, insn)) return 0;
    EACH_USE (use, insn) sources |= sources_of(plan, use->reg);
    return sources;
}

static void trace_sources(Plan *plan) {
    EACH_POINTER (carried, plan->carried)
        if (carried->kind != CARRY_COUNTER)
            *map_at(plan->function->scratch, &plan->sources, insn_result(carried->phi)) = bit_of(plan, carried);
    for (bool changed = true; changed;) {
        changed = false;
        EACH_PLANNED_INSN (insn, plan) {
            uint64_t sources = sources_of_inputs(plan, insn);
            if (!insn->result_count || is_carrier(plan, insn) || sources == sources_of(plan, insn_result(insn)))
                continue;
            *map_at(plan->function->scratch, &plan->sources, insn_result(insn)) = sources;
            changed = !plan->loop->is_innermost;
        }
    }
}

/* ---- Counters and earlier values ---- */

static Reg step_of(const Plan *plan, const Carried *carried) {
    Reg own = insn_result(carried->phi);
    Affine stride = nest_stride(&plan->nest, own);
    if (stride.is_known) return affine_build(&plan->nest.outer, stride);
    const Insn *sum = reg_def_if(plan->function, carried->next, OP_ADD);
    return sum && insn_input(sum, 0) == own && !loop_defines(plan->function, plan->loop, insn_input(sum, 1)) &&
                   !has_scalar(plan, own)
               ? insn_input(sum, 1)
               : 0;
}

/* Its readers wait for it, so it is worked out ahead of them. */
static bool can_come_first(const Plan *plan, Reg reg) {
    const Insn *def = reg_def(plan->function, reg);
    if (!loop_contains(plan->loop, def->block)) return true;
    for (const Insn *earlier = def; earlier; earlier = earlier->previous)
        if (insn_is(earlier, WRITES_MEMORY)) return false;
    return def->block == plan->loop->header && plan->loop->is_innermost;
}

/* Returns the bits of those that are left. */
static uint64_t find_previous_values(Plan *plan) {
    uint64_t left = 0;
    EACH_POINTER (carried, plan->carried) left |= carried->kind == CARRY_COUNTER ? 0 : bit_of(plan, carried);
    for (uint64_t before = 0; before != left;) {
        before = left;
        EACH_POINTER (carried, plan->carried) {
            if (!(left & bit_of(plan, carried)) || sources_of(plan, carried->next) & left) continue;
            if (!can_come_first(plan, carried->next)) continue;
            carried->kind = CARRY_PREVIOUS;
            left &= ~bit_of(plan, carried);
        }
    }
    return left;
}

/* ---- Totals ---- */

/* The opcode by which an instruction joins a term to the running value in input `at`; or 0. */
static Opcode joining_opcode(const Insn *insn, uint32_t at) {
    Opcode op = insn->op;
    if (op == OP_SUB) return at ? 0 : OP_ADD;
    if (op == OP_ADD || op == OP_MUL || (op >= OP_AND && op <= OP_XOR) || (op >= OP_SMIN && op <= OP_UMAX)) return op;
    if (op == OP_FMIN || op == OP_FMAX) return insn->flags & INSN_ORDERS_ALL ? op : 0;
    if (!(insn->flags & INSN_REASSOCIATES)) return 0;
    if (op == OP_FADD || op == OP_FMUL) return op;
    return (op == OP_FSUB && !at) || (op == OP_FMULADD && at == 2) ? OP_FADD : 0;
}

/* A condition that holds if `first` is above `second`, or if it is not below. */
typedef struct {
    Reg first, second;
    bool is_strict;
    Opcode greater, lesser; /* that take either in this order; 0 if it is no such condition */
} Ranking;

static Ranking ranking_of(const Function *function, Reg condition, bool is_negated) {
    static const Ranking kinds[OP_FIRST_TARGET] = {
        [OP_SGT] = {0, 0, true, OP_SMAX, OP_SMIN}, [OP_SLE] = {0, 0, false, OP_SMAX, OP_SMIN},
        [OP_UGT] = {0, 0, true, OP_UMAX, OP_UMIN}, [OP_ULE] = {0, 0, false, OP_UMAX, OP_UMIN},
        [OP_FGT] = {0, 0, true, OP_FMAX, OP_FMIN}, [OP_FGE] = {0, 0, false, OP_FMAX, OP_FMIN}};
    const Insn *test = reg_def(function, condition);
    if (test->op == OP_XOR && reg_equals(function, insn_input(test, 1), -1))
        test = reg_def(function, insn_input(test, 0)), is_negated = !is_negated;
    Ranking ranking = kinds[test->op];
    if (!ranking.greater || (ranking.greater == OP_FMAX && !(test->flags & INSN_ORDERS_ALL))) return (Ranking){0};
    bool is_swapped = (test->op == OP_SLE || test->op == OP_ULE) != is_negated;
    ranking.first = insn_input(test, is_swapped), ranking.second = insn_input(test, !is_swapped);
    ranking.is_strict ^= is_negated;
    return ranking;
}

/* If the instruction takes the greater or the lesser of two values, that as an opcode; else its own opcode. */
static Opcode as_extreme(const Function *function, const Insn *insn, Reg inputs[2]) {
    bool selects = insn->op == OP_SELECT;
    for (unsigned at = 0; at < 2; at++)
        inputs[at] = at + selects + 1 < insn->count ? insn_input(insn, at + selects) : 0;
    Ranking ranking = selects ? ranking_of(function, insn_input(insn, 0), false) : (Ranking){0};
    if (ranking.first == inputs[0] && ranking.second == inputs[1]) return ranking.greater;
    return ranking.first == inputs[1] && ranking.second == inputs[0] ? ranking.lesser : insn->op;
}

static bool is_extreme(Opcode op) { return (op >= OP_SMIN && op <= OP_UMAX) || op == OP_FMIN || op == OP_FMAX; }

/* One comparison decides both a least or greatest value and what goes with it. Gives the term, or 0. */
static Reg match_contest(const Plan *plan, Carried *carried, uint64_t reductions) {
    const Insn *def = reg_def(plan->function, carried->next);
    Reg own = insn_result(carried->phi), inputs[2];
    Opcode op = as_extreme(plan->function, def, inputs);
    if (!is_extreme(op) || (def->op != OP_SELECT && !joining_opcode(def, 0)) || (inputs[0] != own && inputs[1] != own))
        return 0;
    Reg term = inputs[inputs[0] == own];
    if (sources_of(plan, term) & reductions) return 0;
    carried->op = op;
    return carried->rival = term;
}

static bool is_step_of_total(const Plan *plan, Carried *carried, const Insn *insn) {
    uint32_t running = 0, last = 0, inputs = 0;
    EACH_USE (use, insn) {
        if (depends_on(plan, use->reg, carried)) running++, last = use - insn->operands - insn->result_count;
        inputs++;
    }
    carried->is_plain_sum &= (insn->op == OP_ADD || insn->op == OP_SUB) && insn->block->loop == plan->loop;
    if (insn->op == OP_PHI || insn->op == OP_COPY) return running == inputs;
    if (insn->op == OP_SELECT) return running == 2 && !depends_on(plan, insn_input(insn, 0), carried);
    Opcode op = running == 1 ? joining_opcode(insn, last) : 0;
    if (!op || (carried->op && carried->op != op)) return false;
    carried->op = op;
    return true;
}

static bool match_total(const Plan *plan, Carried *carried, uint64_t reductions) {
    carried->is_plain_sum = true, carried->op = 0, carried->rival = 0;
    EACH_PLANNED_INSN (insn, plan) {
        uint64_t sources = sources_of_inputs(plan, insn) & reductions;
        if (insn == carried->phi || !(sources & bit_of(plan, carried))) continue;
        if (is_carrier(plan, insn) || sources != bit_of(plan, carried) || !is_step_of_total(plan, carried, insn))
            return false;
    }
    return carried->op && depends_on(plan, carried->next, carried);
}

/* ---- Choices ---- */

static bool find_key(Plan *plan, Carried *choice, uint64_t reductions) {
    Ranking ranking = ranking_of(plan->function, choice->condition, choice->is_negated);
    EACH_POINTER (key, plan->carried) {
        Reg own = insn_result(key->phi),
            term = key->kind == CARRY_TOTAL && ranking.greater ? match_contest(plan, key, reductions) : 0;
        bool rises = ranking.first == term && ranking.second == own,
             falls = ranking.first == own && ranking.second == term;
        if (!term || !(rises ? key->op == ranking.greater : falls && key->op == ranking.lesser)) continue;
        choice->key = key, choice->keeps_first = ranking.is_strict;
        return true;
    }
    return false;
}

static bool match_choice(Plan *plan, Carried *carried, uint64_t reductions) {
    const Insn *select = reg_def_if(plan->function, carried->next, OP_SELECT);
    Reg own = insn_result(carried->phi);
    if (!select || select->block->loop != plan->loop ||
        (insn_input(select, 1) == own) == (insn_input(select, 2) == own))
        return false;
    carried->is_negated = insn_input(select, 1) == own;
    carried->condition = insn_input(select, 0), carried->chosen = insn_input(select, 1 + carried->is_negated);
    if (sources_of(plan, carried->chosen) & reductions || depends_on(plan, carried->condition, carried)) return false;
    if (sources_of(plan, carried->condition) & reductions && !find_key(plan, carried, reductions)) return false;
    carried->kind = CARRY_CHOICE;
    return true;
}

/* Whether it is the comparison of a contest, or the negation of that. */
static bool ranks(const Plan *plan, const Carried *key, const Insn *insn) {
    Ranking ranking = insn->result_count ? ranking_of(plan->function, insn_result(insn), false) : (Ranking){0};
    return ranking.first == insn_result(key->phi) || ranking.second == insn_result(key->phi);
}

/* A lane has only its own part of a contest or a choice, so nothing else may read those. */
static bool is_private(const Plan *plan, const Carried *carried) {
    EACH_PLANNED_INSN (insn, plan) {
        if (!(sources_of_inputs(plan, insn) & bit_of(plan, carried)) || insn == carried->phi) continue;
        bool is_allowed = (insn->result_count && insn_result(insn) == carried->next) ||
                          (carried->kind == CARRY_TOTAL && ranks(plan, carried, insn));
        EACH_POINTER (choice, plan->carried)
            is_allowed |=
                choice->key == carried && (insn == choice->phi || insn == reg_def(plan->function, choice->next));
        if (!is_allowed) return false;
    }
    return true;
}

static bool is_reduction(Plan *plan, Carried *carried, uint64_t reductions) {
    if (carried->kind == CARRY_CHOICE || match_contest(plan, carried, reductions))
        if (is_private(plan, carried)) return true;
    return carried->kind == CARRY_TOTAL && match_total(plan, carried, reductions);
}

static const char *why_no_reduction(const Plan *plan, const Carried *carried) {
    const Insn *def = reg_def(plan->function, carried->next);
    bool adds = def->op == OP_FADD || def->op == OP_FSUB || def->op == OP_FMULADD;
    return adds && insn_reads(def, insn_result(carried->phi)) && !(def->flags & INSN_REASSOCIATES)
               ? "its floating sum would be rounded in another order, which -ffast-math allows"
               : needs_trip_before;
}

const char *plan_carried(Plan *plan) {
    EACH_PHI (phi, plan->loop->header) {
        Carried carried = {.phi = phi,
                           .start = phi_input(phi, plan->nest.outer.preheader)->reg,
                           .next = phi_input(phi, plan->nest.outer.latch)->reg};
        carried.step = step_of(plan, &carried);
        carried.kind = carried.step ? CARRY_COUNTER : CARRY_TOTAL;
        PUSH(plan->function->scratch, plan->carried, carried);
    }
    if (plan->carried.count > MOST_CARRIED) return "it carries too many values from trip to trip";
    trace_sources(plan);
    uint64_t reductions = find_previous_values(plan);
    EACH_POINTER (carried, plan->carried)
        if (carried->kind == CARRY_TOTAL) match_choice(plan, carried, reductions);
    const char *reason = NULL;
    EACH_POINTER (carried, plan->carried) {
        plan->has_totals |= carried->kind != CARRY_COUNTER;
        if (carried->kind < CARRY_TOTAL || is_reduction(plan, carried, reductions)) continue;
        note_obstacle(plan, carried->phi);
        reason = reason ? reason : why_no_reduction(plan, carried);
    }
    return reason;
}
