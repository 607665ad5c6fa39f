/* Divides a loop in two that vectorise better: by its trips, where a condition on its counter changes; by its work, where only a part of
 * that stands in the way; or into a version for a stride of 1, and one for others. */
#include "opt/vector/division.h"

#include "analysis/alias.h"
#include "opt/loop/copies.h"
#include "opt/passes.h"
#include "opt/vector/widener.h"

enum { MOST_RIVALRIES = 6, DEEPEST_COUNTER = 3 };
#define CHANCE_APART 0.95f

static Reg *starts_of(const Plan *plan) {
    VECTOR(Reg) starts = {0};
    EACH_PHI (phi, plan->loop->header)
        PUSH(plan->function->scratch, starts, phi_input(phi, plan->nest.outer.preheader)->reg);
    return starts.items;
}

static LoopCopy copy_part(const Plan *plan, const Reg *starts, Reg trips, const Map *left_out, const char *part) {
    LoopCopy copy = copy_loop_once(&plan->nest, starts, trips, left_out);
    copy.header->record->part = part, copy.header->record->why_not_vectorised = NULL;
    return copy;
}

static Builder reopen_preheader(const Plan *plan) {
    Builder builder = builder_at_end(plan->function, plan->nest.outer.preheader);
    insn_remove(builder.position);
    builder.position = NULL;
    return builder;
}

static void jump(Function *function, Block *from, Block *to) {
    build_jump(&(Builder){.function = function, .block = from}, to);
}

/* ---- By trips ---- */

/* Whether the value cannot wrap from trip to trip without being poison. */
static bool keeps_direction(const Plan *plan, Reg reg, uint32_t flag, unsigned depth) {
    const Insn *def = reg_def(plan->function, reg);
    if (!loop_contains(plan->loop, def->block)) return true;
    if (is_carrier(plan, def)) {
        const Insn *step = reg_def_if(plan->function, phi_input(def, plan->nest.outer.latch)->reg, OP_ADD);
        return step && step->flags & flag && insn_input(step, 0) == reg &&
               !loop_defines(plan->function, plan->loop, insn_input(step, 1));
    }
    return depth && (def->op == OP_ADD || def->op == OP_SUB) && def->flags & flag &&
           keeps_direction(plan, insn_input(def, 0), flag, depth - 1) &&
           keeps_direction(plan, insn_input(def, 1), flag, depth - 1);
}

/* A comparison of an invariant with a value that steps by one, which every trip branches on. */
static bool changes_once(const Plan *plan, const Insn *branch) {
    const Insn *test = insn_guard(branch) ? reg_def(plan->function, insn_guard(branch)->reg) : NULL;
    if (!test || test->op < OP_SGT || test->op > OP_ULE || !block_dominates(branch->block, plan->nest.outer.latch))
        return false;
    bool is_first = loop_defines(plan->function, plan->loop, insn_input(test, 0));
    Affine step = affine_step(&plan->nest.outer, affine_of(&plan->nest.outer, insn_input(test, !is_first)));
    return !loop_defines(plan->function, plan->loop, insn_input(test, is_first)) && affine_is_constant(step) &&
           magnitude((int32_t)step.constant) == 1 &&
           affine_start(&plan->nest.outer, affine_of(&plan->nest.outer, insn_input(test, !is_first))).is_known &&
           keeps_direction(plan, insn_input(test, !is_first),
                           test->op <= OP_SLE ? INSN_NO_SIGNED_WRAP : INSN_NO_UNSIGNED_WRAP, DEEPEST_COUNTER);
}

static const Insn *counter_test(const Plan *plan) {
    EACH_LOOP_BLOCK (block, plan->function, plan->loop)
        if (block != plan->nest.outer.latch && changes_once(plan, block_terminator(block)))
            return reg_def(plan->function, insn_guard(block_terminator(block))->reg);
    return NULL;
}

/* The trips before the test changes. It asks whether its first input is the greater, or the opposite. */
static Reg early_trips(const Plan *plan, Builder *builder, const Insn *test, bool *holds_early) {
    Reg inputs[2];
    for (unsigned at = 0; at < 2; at++)
        inputs[at] = build_value_on_trip(builder, plan, insn_input(test, at), build_word(builder, 0));
    Affine lead = affine_subtract(affine_of(&plan->nest.outer, insn_input(test, 0)),
                                  affine_of(&plan->nest.outer, insn_input(test, 1)));
    bool starts_greater = affine_step(&plan->nest.outer, lead).constant != 1;
    Reg is_greater = build_binary(builder, test->op <= OP_SLE ? OP_SGT : OP_UGT, inputs[0], inputs[1]),
        gap =
            build_with(builder, OP_ADD, build_binary(builder, OP_SUB, inputs[!starts_greater], inputs[starts_greater]),
                       -starts_greater),
        trips = build_with(builder, OP_ADD,
                           build_binary(builder, OP_UMIN, gap, build_with(builder, OP_ADD, plan->count, -1)), 1),
        none = build_word(builder, 0);
    *holds_early = starts_greater == (test->op == OP_SGT || test->op == OP_UGT);
    return build_select(builder, is_greater, starts_greater ? trips : none, starts_greater ? none : trips);
}

static LoopCopy copy_trips_with(const Plan *plan, const Reg *starts, Reg trips, const Insn *test, bool holds) {
    LoopCopy copy = copy_part(plan, starts, trips, NULL,
                              "those of the source's trips on which a condition on the counter stays the same");
    insn_replace(plan->function, reg_def(plan->function, name_in_copy(&copy, insn_result(test))),
                 reg_constant(plan->function, TYPE_I1, -holds));
    copy.header->record->likely_trips /= 2;
    Builder builder = {.function = plan->function, .block = copy.exit};
    EACH_PHI (phi, plan->exit) {
        Reg value = insn_input(phi, 0),
            known = build_value_on_trip(&builder, plan, value, build_with(&builder, OP_ADD, plan->count, -1));
        phi_add(plan->function, phi, known ? known : name_in_copy(&copy, value), copy.exit);
    }
    return copy;
}

static void divide_trips(const Plan *plan, const Insn *test) {
    Function *function = plan->function;
    Builder before = builder_at_end(function, plan->nest.outer.preheader),
            builder = {.function = function, .block = block_create(function)};
    bool holds_early;
    Reg first = early_trips(plan, &before, test, &holds_early),
        rest = build_binary(&before, OP_SUB, plan->count, first), *starts = starts_of(plan), *start = starts;
    LoopCopy early = copy_trips_with(plan, starts, first, test, holds_early);
    EACH_PHI (phi, plan->loop->header) {
        Reg known = build_value_on_trip(&builder, plan, insn_result(phi), first),
            reached = name_in_copy(&early, phi_input(phi, plan->nest.outer.latch)->reg);
        *start = known ? known : join_two(function, builder.block, *start, before.block, reached, early.exit);
        start++;
    }
    LoopCopy late = copy_trips_with(plan, starts, rest, test, !holds_early);
    build_jump(&builder, late.entry), jump(function, late.exit, plan->exit);
    before = reopen_preheader(plan);
    build_branch(&before, build_with(&before, OP_NE, first, 0), early.entry, builder.block);
    before.block = early.exit;
    build_branch(&before, build_with(&before, OP_NE, rest, 0), builder.block, plan->exit);
}

/* ---- By work ---- */

/* Marks all that needs an instruction which cannot run in lanes. */
static void spread_obstacles(Plan *plan) {
    for (bool changed = true; changed;) {
        changed = false;
        EACH_INSN (insn, plan->loop->header)
            EACH_USE (use, insn) {
                if (is_obstacle(plan, insn) || !is_obstacle(plan, reg_def(plan->function, use->reg))) continue;
                note_obstacle(plan, insn);
                changed = true;
            }
    }
}

static void mark_sources(const Plan *plan, Map *marked, const Insn *insn) {
    if (!loop_contains(plan->loop, insn->block) || (*map_at(plan->function->scratch, marked, insn->id))++) return;
    EACH_USE (use, insn) mark_sources(plan, marked, reg_def(plan->function, use->reg));
}

/* Each part runs all its trips without the other, so neither may touch what the other stores. */
static bool keep_parts_apart(Plan *plan, const Map needed[2]) {
    plan->extents = (Extents){.nest = &plan->nest, .known = plan->known};
    InsnVector accesses = nest_accesses(&plan->nest);
    EACH (first, accesses)
        EACH (second, accesses) {
            if (!map_get(&needed[0], first->id) || !map_get(&needed[1], second->id) ||
                (first->op != OP_STORE && second->op != OP_STORE))
                continue;
            if (facts_may_alias(first->memory, second->memory) && !extents_add_rivals(&plan->extents, first, second))
                return false;
        }
    plan->extents_test = plan->extents.rivalries ? extents_build_test(&plan->extents, plan->count) : 0;
    return !plan->extents.rivalries ||
           (plan->extents.rivalries <= MOST_RIVALRIES && may_have_versions(plan) && plan->extents_test);
}

static bool plan_parts(Division *division) {
    Plan *plan = division->plan;
    Map needed[2] = {{0}};
    bool has_work[2] = {false, false};
    if (!loop_is_one_block(plan->loop) || !plan->obstacles.count || plan->loop->header->record->hints.no_distribution)
        return false;
    EACH_INSN (insn, plan->loop->header)
        if (minds_flushing(plan->function, insn)) note_obstacle(plan, insn);
    spread_obstacles(plan);
    EACH_INSN (insn, plan->loop->header) {
        if (insn->op != OP_STORE) continue;
        bool part = is_obstacle(plan, insn);
        mark_sources(plan, &needed[part], insn);
        *map_at(plan->function->scratch, &division->left_out[!part], insn->id) = has_work[part] = true;
    }
    EACH_PHI (phi, plan->exit) {
        const Insn *def = reg_def(plan->function, insn_input(phi, 0));
        mark_sources(plan, &needed[is_obstacle(plan, def)], def);
        has_work[is_obstacle(plan, def)] |= !has_scalar(plan, insn_input(phi, 0));
    }
    return has_work[0] && has_work[1] && keep_parts_apart(plan, needed);
}

static void divide_work(const Division *division) {
    const Plan *plan = division->plan;
    Function *function = plan->function;
    LoopCopy parts[2];
    for (unsigned part = 0; part < 2; part++)
        parts[part] = copy_part(plan, starts_of(plan), plan->count, &division->left_out[part],
                                part ? "the work that cannot run in lanes" : "the work that can run in lanes");
    EACH_PHI (phi, plan->exit) {
        Reg value = insn_input(phi, 0);
        phi_add(function, phi, name_in_copy(&parts[is_obstacle(plan, reg_def(function, value))], value), parts[1].exit);
    }
    jump(function, parts[0].exit, parts[1].entry), jump(function, parts[1].exit, plan->exit);
    Builder before = reopen_preheader(plan);
    if (plan->extents_test) build_branch(&before, plan->extents_test, parts[0].entry, plan->loop->header);
    else build_jump(&before, parts[0].entry);
    before.block->odds = (Odds){.chance = plan->extents_test ? CHANCE_APART : 0};
    LoopRecord *record = plan->loop->header->record;
    record->version = VERSION_OVERLAPPING, record->likely_trips = SELDOM_TRIPS, record->hints.no_versions = true;
    record->why_not_vectorised = "it should seldom run";
}

/* ---- By stride ---- */

/* An invariant that would make an access go through neighbours if it were 1; or 0. In a nest it is mostly the length of a row. */
static Reg stride_factor(const Plan *plan) {
    InsnVector accesses = nest_accesses(&plan->nest);
    EACH (access, accesses) {
        Affine stride = stride_of(plan, access);
        if (!plan->loop->parent && stride.is_known && stride.count == 1 && !stride.constant &&
            !stride.terms[0].factors[1] && stride.terms[0].scale == access->memory->size)
            return stride.terms[0].factors[0];
    }
    return 0;
}

static void divide_by_stride(const Plan *plan, Reg factor) {
    Function *function = plan->function;
    LoopCopy copy = copy_part(plan, starts_of(plan), plan->count, NULL, "all the source's trips, if a stride is 1");
    EACH_LOOP_BLOCK (block, function, plan->loop)
        EACH_INSN (insn, block) {
            if (!insn->result_count || insn->op == OP_PHI) continue;
            EACH_USE (use, insn) {
                Affine form = affine_of(&plan->nest.outer, use->reg);
                if (affine_is_invariant(form) && form.count == 1 && form.terms[0].factors[0] == factor &&
                    !form.terms[0].factors[1])
                    reg_def(function, name_in_copy(&copy, insn_result(insn)))->operands[use - insn->operands].reg =
                        reg_constant(function, TYPE_I32, form.constant + form.terms[0].scale);
            }
        }
    EACH_PHI (phi, plan->exit) phi_add(function, phi, name_in_copy(&copy, insn_input(phi, 0)), copy.exit);
    jump(function, copy.exit, plan->exit);
    Builder before = reopen_preheader(plan);
    build_branch(&before, build_with(&before, OP_EQ, factor, 1), copy.entry, plan->loop->header);
    LoopRecord *record = plan->loop->header->record;
    record->part = "all the source's trips, unless a stride is 1", record->why_not_vectorised = NULL;
    if (function->is_excerpt) record->likely_trips = SELDOM_TRIPS;
}

bool plan_division(Division *division) {
    const Plan *plan = division->plan;
    if (!plan->count || !plan->ways || !plan->loop->is_innermost || plan->loop->header->record->part ||
        plan->function->optimise_size)
        return false;
    return (division->test = counter_test(plan)) || plan_parts(division) || (division->factor = stride_factor(plan));
}

void divide_loop(const Division *division) {
    if (division->test) divide_trips(division->plan, division->test);
    else if (division->factor) divide_by_stride(division->plan, division->factor);
    else divide_work(division);
}

static bool is_idle(const Block *body, const uint32_t *uses) {
    int64_t reads_outside = 0;
    EACH_INSN (insn, body) {
        if (insn_must_stay(insn) && !insn_is(insn, IS_TERMINATOR)) return false;
        EACH_DEF (def, insn) reads_outside += uses[def->reg];
        EACH_INSN (other, body)
            if (other->result_count) reads_outside -= insn_count_reads(insn, insn_result(other));
    }
    return !reads_outside;
}

void tidy_divided_loops(Function *function) {
    cfg_analyse(function);
    merge_values(function);
    simplify_flow(function);
    merge_values(function);
    const uint32_t *uses = count_uses(function);
    EACH (loop, function->loops) {
        Block *body = loop->header,
              *exit = body->record && body->record->part && loop_is_one_block(loop) && is_idle(body, uses)
                          ? exit_after(loop)
                          : NULL;
        if (!exit) continue;
        insn_remove(block_terminator(body));
        body->last->operands[0].block = exit;
    }
    cfg_analyse(function);
    drop_stale_promises(function);
    merge_values(function);
}
