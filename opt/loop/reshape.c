/* Chooses the order of a nest's loops, and how many trips of a loop go into one. Each candidate is built in an excerpt
 * and costed as selected code, so the choice knows of packed sums, paired accesses, shared loads and the core's units
 * without naming any. */
#include "opt/loop/reshape.h"

#include "analysis/nest_overlap.h"
#include "analysis/trip_count.h"
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/loop/copies.h"
#include "opt/loop/excerpt.h"
#include "opt/loop/interchange.h"
#include "opt/passes.h"

enum { LONGEST_UNROLLED = 112, LONGEST_JAMMED = 200, MOST_UNROLLED = 8, MOST_JAMMED = 4, LONGEST_FORCED = 1000 };
enum { MOST_NEST_BLOCKS = 6 };
/* A function may grow by this many instructions, or by as many as it has. */
enum { LEAST_BUDGET = 800 };
/* Of a loop, when its copies are doubled. */
#define LEAST_GROWTH 1.15f

typedef struct {
    Function *function;
    Estimator *estimate;
    KnownBitsTable known; /* these two are found for the first candidate */
    const uint32_t *uses;
    uint32_t first_new;
    float budget;
    VECTOR(Copying) plans;
} Reshaper;

/* ---- Candidates ---- */

static const char *prohibition(const Loop *loop, const LoopRecord *record) {
    LoopHints hints = record->hints;
    if (hints.no_unrolling || (hints.only_forced && !hints.may_unroll) || (hints.no_jamming && !loop->is_innermost))
        return "a hint forbids it";
    if (hints.unroll_count || hints.unrolls_fully || hints.interval || hints.no_pipelining)
        return "a hint settles its shape";
    if (record->likely_trips != 0) return record->is_remainder ? "it makes few trips" : "it is unrolled already";
    return record->version == VERSION_OVERLAPPING ? "it should seldom run" : NULL;
}

static const char *obstacle(const Function *function, const Loop *loop, uint32_t *length) {
    if (loop->is_innermost && !loop_is_one_block(loop)) return "branches are left in its body";
    if (!loop_is_reducible(function, loop)) return "a cycle inside it has several ways in";
    EACH_LOOP_BLOCK (block, function, loop)
        EACH_INSN (insn, block) {
            if (insn_is(insn, HAS_EFFECTS)) return "it holds a call, inline assembly or a barrier";
            if (insn->op == OP_LANE_MASK && loop->is_innermost) return "it masks its last trip";
            *length += insn->op != OP_PHI && !insn_is(insn, IS_TERMINATOR);
        }
    return NULL;
}

/* Jamming pays by the accesses that the copies share. */
static bool has_inner_work_to_share(const Nest *nest) {
    EACH_LOOP_BLOCK (block, nest->outer.function, nest->outer.loop)
        EACH_INSN (insn, block)
            if (block->loop != nest->outer.loop && insn_is(insn, READS_MEMORY) &&
                nest_is_uniform(nest, insn_result(insn)))
                return true;
    return nest->has_updates;
}

static void survey(Reshaper *reshaper) {
    if (reshaper->uses) return;
    reshaper->known = known_bits_analyse(reshaper->function);
    reshaper->uses = count_uses(reshaper->function), reshaper->first_new = reshaper->function->insn_count;
}

static const char *prepare(Reshaper *reshaper, const Loop *loop, Copying *plan) {
    Function *function = reshaper->function;
    if (!loop->is_innermost) even_out_steps(function, loop);
    if (!nest_analyse(function, loop, &plan->nest) || !leaves_only_by_latch(&plan->nest.outer))
        return "it has several ways in or out";
    if (!loop->is_innermost && !nest_runs_in_step(&plan->nest))
        return "its trips take different ways, or need each other";
    if (!loop->is_innermost && !has_inner_work_to_share(&plan->nest) && !function->options.forced_copies)
        return "its trips share no loads in an inner loop";
    survey(reshaper);
    if (!(plan->count = build_trip_count(&plan->nest.outer, &reshaper->known).count)) return "it is not counted";
    if (loop->header->record->hints.no_runtime_unrolling && !reg_def_if(function, plan->count, OP_CONSTANT))
        return "a hint forbids it";
    if (loop->is_innermost ||
        (nest_keeps_order(&plan->nest, &reshaper->known, plan->count, MOST_JAMMED, &plan->order) &&
         (!plan->order.test || function->options.loop_versions)))
        return NULL;
    return "its trips may read what others store";
}

/* ---- The choice ---- */

static Estimate rehearse(Reshaper *reshaper, const Copying *plan, uint32_t copies) {
    Function *function = reshaper->function;
    Arena before = *function->scratch;
    Copying trial = {.count = plan->count, .copies = copies};
    Function *excerpt =
        excerpt_loop(function, plan->nest.outer.loop, reshaper->uses, reshaper->first_new, &trial.count);
    nest_analyse(excerpt, LAST(excerpt->loops), &trial.nest);
    if (copies > 1 && !plan->nest.outer.loop->is_innermost) {
        KnownBitsTable known = known_bits_analyse(excerpt);
        nest_keeps_order(&trial.nest, &known, trial.count, copies, &trial.order);
    }
    copy_trips(&trial);
    tidy_copied_loops(excerpt);
    Estimate estimate = reshaper->estimate(excerpt);
    arena_rewind(function->scratch, before);
    return estimate;
}

/* A constant count is best divided, and any other can only be shifted. */
static bool suits_count(const Function *function, Reg count, uint32_t copies) {
    int64_t trips;
    if (!reg_is_constant(function, count, &trips)) return is_power_of_two(copies);
    return copies <= (uint32_t)trips && (is_power_of_two(copies) || ((uint32_t)trips % copies == 0 && trips % 2));
}

static bool sums_narrow_loads(const Block *body) {
    bool is_narrow = false;
    EACH_INSN (insn, body) {
        if (insn_is(insn, WRITES_MEMORY)) return false;
        is_narrow |= insn->op >= OP_LOAD_U8 && insn->op <= OP_LOAD_S16;
    }
    return is_narrow;
}

static void choose_copies(Reshaper *reshaper, Copying *plan, uint32_t most) {
    Function *function = reshaper->function;
    LoopRecord *record = plan->nest.outer.loop->header->record;
    Estimate plain = rehearse(reshaper, plan, 1), best = plain, latest = plain;
    bool may_pack = !plan->nest.outer.loop->is_innermost || sums_narrow_loads(plan->nest.outer.latch);
    for (uint32_t copies = 2; copies <= most; copies++) {
        if (!suits_count(function, plan->count, copies)) continue;
        Estimate estimate = rehearse(reshaper, plan, copies);
        if (estimate.cycles * cost_of_growth(function, best.size, estimate.size) < best.cycles &&
            estimate.size - plain.size <= reshaper->budget)
            best = estimate, plan->copies = copies;
        /* A gain from sharing the loop's own work halves with each doubling. One from packing comes all at once. */
        if (!may_pack && estimate.cycles * cost_of_growth(function, estimate.size, estimate.size * LEAST_GROWTH) >
                             (estimate.cycles + latest.cycles) / 2)
            break;
        latest = estimate;
    }
    reshaper->budget -= best.size - plain.size;
    record->plain_cycles = plain.cycles, record->copied_cycles = best.cycles;
}

static const char *consider(Reshaper *reshaper, const Loop *loop) {
    Function *function = reshaper->function;
    LoopRecord *record = loop_record(function, loop);
    Copying plan = {0};
    uint32_t length = 0, forced = function->options.forced_copies;
    const char *reason = prohibition(loop, record);
    if (reason || (reason = obstacle(function, loop, &length))) return reason;
    uint32_t most = loop->is_innermost ? MOST_UNROLLED : MOST_JAMMED;
    most = MIN(most, (forced               ? LONGEST_FORCED
                      : loop->is_innermost ? LONGEST_UNROLLED
                                           : LONGEST_JAMMED) /
                         MAX(length, 1));
    if (most < 2) return "its body is too long";
    if ((reason = prepare(reshaper, loop, &plan))) return reason;
    record->likely_trips = guess_trips(&reshaper->known, loop, plan.count);
    if (record->likely_trips < 2) return "it makes few trips";
    int64_t trips;
    if (forced)
        plan.copies = MIN(MIN(forced, most), reg_is_constant(function, plan.count, &trips) ? (uint32_t)trips : most);
    else if (reshaper->budget > 0) choose_copies(reshaper, &plan, MIN(most, (uint32_t)record->likely_trips));
    if (plan.copies < 2) return "more copies would not repay their bytes";
    PUSH(function->scratch, reshaper->plans, plan);
    return NULL;
}

static bool holds_planned_loop(const Reshaper *reshaper, const Loop *loop) {
    return reshaper->plans.count && loop_contains(loop, LAST(reshaper->plans).nest.outer.loop->header);
}

void reshape_loops(Function *function, bool jams, Estimator *estimate) {
    if (!function->loops.count || function->optimise_size || !function->options.loop_reshaping) return;
    cfg_add_preheaders(function);
    Reshaper reshaper = {function, estimate, .budget = (float)MAX(count_insns(function), LEAST_BUDGET)};
    EACH (loop, function->loops)
        if (loop->is_innermost != jams && loop_record(function, loop)->copies <= 1)
            loop_record(function, loop)->why_not_copied =
                holds_planned_loop(&reshaper, loop) ? "a loop inside it is jammed" : consider(&reshaper, loop);
    EACH_POINTER (plan, reshaper.plans) copy_trips(plan);
    if (reshaper.plans.count) tidy_copied_loops(function);
    else if (reshaper.uses) remove_dead_code(function);
}

/* ---- Interchange ---- */

static bool gives_values(const Reshaper *reshaper, const Loop *loop) {
    int64_t outside = 0;
    EACH_LOOP_BLOCK (block, reshaper->function, loop)
        EACH_INSN (insn, block) {
            if (insn->id >= reshaper->first_new) continue;
            EACH_DEF (def, insn) outside += reshaper->uses[def->reg];
            EACH_USE (use, insn) outside -= loop_defines(reshaper->function, loop, use->reg);
        }
    return outside;
}

static Estimate rehearse_interchange(Reshaper *reshaper, const Interchange *plan, bool changes) {
    Function *function = reshaper->function;
    Arena before = *function->scratch;
    Interchange trial = {.counts = {plan->counts[0]}};
    Function *excerpt =
        excerpt_loop(function, plan->nest.outer.loop, reshaper->uses, reshaper->first_new, trial.counts);
    KnownBitsTable known = known_bits_analyse(excerpt);
    if (changes && nest_analyse(excerpt, LAST(excerpt->loops), &trial.nest) && plan_interchange(&trial, &known))
        interchange_nest(&trial);
    tidy_copied_loops(excerpt);
    Estimate estimate = reshaper->estimate(excerpt);
    arena_rewind(function->scratch, before);
    return estimate;
}

static bool should_interchange(Reshaper *reshaper, const Loop *inner, Interchange *plan) {
    Function *function = reshaper->function;
    const Loop *outer = inner->parent;
    uint32_t length = 0;
    if (!outer || !loop_is_one_block(inner) || outer->end - outer->header->order > MOST_NEST_BLOCKS ||
        prohibition(inner, loop_record(function, inner)) || prohibition(outer, loop_record(function, outer)) ||
        obstacle(function, outer, &length) || length > LONGEST_JAMMED)
        return false;
    survey(reshaper);
    *plan = (Interchange){0};
    if (gives_values(reshaper, outer) || !nest_analyse(function, outer, &plan->nest) ||
        !leaves_only_by_latch(&plan->nest.outer) ||
        !(plan->counts[0] = build_trip_count(&plan->nest.outer, &reshaper->known).count) ||
        !plan_interchange(plan, &reshaper->known))
        return false;
    if (function->options.forced_copies) return true;
    Estimate plain = rehearse_interchange(reshaper, plan, false), changed = rehearse_interchange(reshaper, plan, true);
    return changed.cycles * cost_of_growth(function, plain.size, changed.size) < plain.cycles;
}

void interchange_loops(Function *function, Estimator *estimate) {
    if (function->loops.count < 2 || function->optimise_size || !function->options.loop_reshaping) return;
    cfg_add_preheaders(function);
    Reshaper reshaper = {function, estimate, .uses = NULL};
    VECTOR(Interchange) plans = {0};
    Interchange plan;
    EACH (loop, function->loops)
        if (loop->is_innermost && should_interchange(&reshaper, loop, &plan)) PUSH(function->scratch, plans, plan);
    EACH_POINTER (each, plans) interchange_nest(each);
    if (plans.count) tidy_copied_loops(function);
    else if (reshaper.uses) remove_dead_code(function);
}
