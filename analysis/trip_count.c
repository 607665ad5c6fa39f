#include "analysis/trip_count.h"

#include "analysis/entry_facts.h"
#include "ir/cfg.h"
#include "ir/fold.h"
#include "machine/target.h"

enum {
    DEEPEST_CONSTANT = 6,
    MOST_MEASURED_TRIPS = 1000,
    USUAL_TRIPS = 100,
    USUAL_INNER_TRIPS = 32,
    USUAL_OUTER_TRIPS = 16,
    USUAL_LEFT_OVER = 6,
    USUAL_RUN_LENGTH = 8,
    DEEPEST_SOURCE = 6,
    VECTOR_SHARE = 3
};

/* The loop goes on while `value op limit`, or `limit op value` if swapped. */
typedef struct {
    const AffineLoop *loop;
    KnownBitsTable *known;
    Opcode op;
    bool swapped;
    Reg value, limit;
    Affine start;
    int32_t step; /* 0 if it is only known at run time */
    Affine step_form;
} ExitTest;

bool leaves_only_by_latch(const AffineLoop *loop) {
    EACH_LOOP_BLOCK (block, loop->function, loop->loop)
        EACH (successor, block->successors)
            if (block != loop->latch && !loop_contains(loop->loop, successor)) return false;
    return true;
}

static bool leaves_loop(const Loop *loop, const Block *block) {
    EACH (successor, block->successors)
        if (!loop_contains(loop, successor)) return true;
    return false;
}

/* Whether the block leaves by comparing an invariant with a value that steps, at whatever width. */
static bool tests_counter(const AffineLoop *loop, const Block *block) {
    Opcode op;
    const Insn *compare = leaves_loop(loop->loop, block) ? edge_condition(loop->function, block, NULL, &op) : NULL;
    for (unsigned side = 0; compare && side < 2; side++) {
        Affine step = affine_step(loop, affine_of(loop, insn_input(compare, side)));
        if (step.is_known && (step.count || step.constant) &&
            !loop_defines(loop->function, loop->loop, insn_input(compare, !side)))
            return true;
    }
    return false;
}

static TripCount without_test(const AffineLoop *loop) {
    EACH_LOOP_BLOCK (block, loop->function, loop->loop)
        if (block->loop == loop->loop && block_dominates(block, loop->latch) && tests_counter(loop, block))
            return (TripCount){0, COUNT_UNPROVED,
                               block == loop->latch ? "its counter's step is not a constant"
                                                    : "its counter is not tested at its end"};
    return (TripCount){0, COUNT_NONE, "its exit does not compare a counter with a fixed limit"};
}

static bool find_exit_test(ExitTest *test) {
    const AffineLoop *loop = test->loop;
    const Insn *compare = edge_condition(loop->function, loop->latch, loop->loop->header, &test->op);
    if (!compare || !leaves_loop(loop->loop, loop->latch)) return false;
    test->swapped = affine_is_invariant(affine_of(loop, insn_input(compare, 0)));
    test->value = insn_input(compare, test->swapped);
    test->limit = insn_input(compare, !test->swapped);
    Affine form = affine_of(loop, test->value), step = affine_step(loop, form);
    test->start = affine_start(loop, form);
    test->step_form = step, test->step = affine_is_constant(step) ? (int32_t)step.constant : 0;
    return affine_is_invariant(affine_of(loop, test->limit)) && test->start.is_known && affine_is_invariant(step) &&
           (test->step || step.count) && test->step != INT32_MIN;
}

/* Whether the tested value is the increment of a phi, with one of these flags. */
static bool increment_has(const ExitTest *test, unsigned flags) {
    const Function *function = test->loop->function;
    const Insn *increment = reg_def_if(function, test->value, OP_ADD);
    if (!increment || !(increment->flags & flags)) return false;
    const Insn *phi = reg_def_if(function, insn_input(increment, 0), OP_PHI);
    return phi && phi->block == test->loop->loop->header && phi_input(phi, test->loop->latch)->reg == test->value;
}

/* A call or a statement of assembly might end the program before the walk goes astray. */
static bool may_never_go_on(const AffineLoop *loop) {
    EACH_LOOP_BLOCK (block, loop->function, loop->loop)
        EACH_INSN (insn, block)
            if (insn_is(insn, IS_CALL) || insn_is_assembly(insn)) return true;
    return false;
}

/* The most bytes by which an in-bounds pointer moves on each trip, or 0. */
static uint32_t walking_pace(const AffineLoop *loop) {
    const Function *function = loop->function;
    uint32_t pace = 0;
    if (may_never_go_on(loop)) return 0;
    EACH_LOOP_BLOCK (block, function, loop->loop)
        if (block_dominates(block, loop->latch))
            EACH_INSN (insn, block) {
                if (!insn_accesses_memory(insn) || insn_guard(insn)) continue;
                Reg address = insn->operands[1].reg;
                const Insn *def = reg_def(function, address);
                if (def->op == OP_PHI && def->block == loop->loop->header)
                    def = reg_def(function, phi_input(def, loop->latch)->reg);
                Affine step = affine_step(loop, affine_of(loop, address));
                if (def->flags & INSN_IN_BOUNDS && affine_is_constant(step))
                    pace = MAX(pace, (uint32_t)magnitude((int32_t)step.constant));
            }
    return pace;
}

bool walks_through_object(const AffineLoop *loop) { return walking_pace(loop); }

/* Whether the walk would leave its object, which has less than 2^31 bytes, before the counter got to `extreme`. */
static bool strays_before_wrapping(const ExitTest *test, uint32_t extreme) {
    uint32_t room =
        (test->step > 0 ? extreme - test->start.constant : test->start.constant - extreme) / magnitude(test->step);
    return affine_is_constant(test->start) && (uint64_t)room * walking_pace(test->loop) > INT32_MAX;
}

static bool cannot_make_full_circle(const ExitTest *test) {
    unsigned flags = INSN_NO_SIGNED_WRAP | INSN_NO_UNSIGNED_WRAP | INSN_IN_BOUNDS;
    return leaves_only_by_latch(test->loop) && (increment_has(test, flags) || walks_through_object(test->loop));
}

static bool is_multiple(const ExitTest *test, Affine form, uint32_t divisor) {
    if (affine_is_constant(form)) return form.constant % divisor == 0;
    unsigned zeros = trailing_zeros(form.constant);
    for (const Term *term = form.terms; term < form.terms + form.count; term++)
        zeros =
            MIN(zeros, trailing_zeros(term->scale) + trailing_zeros(~known_bits(test->known, term->factors[0]).zeros));
    return is_power_of_two(divisor) && zeros >= trailing_zeros(divisor);
}

static Reg divide_plus(const ExitTest *test, Reg distance, uint32_t more) {
    Builder builder = builder_at_end(test->loop->function, test->loop->preheader);
    uint32_t stride = magnitude(test->step);
    return build_with(&builder, OP_ADD, stride == 1 ? distance : build_with(&builder, OP_UDIV, distance, stride), more);
}

/* Of a loop that steps by one through an object. If it has 2^32 trips to make, it must leave by another way. */
static Reg count_at_most(const ExitTest *test, Reg distance) {
    Builder builder = builder_at_end(test->loop->function, test->loop->preheader);
    return build_with(&builder, OP_ADD, build_with(&builder, OP_UMIN, distance, -2), 1);
}

/* Stepping over the limit by a power of two would go on for ever, which a walk through an object cannot. */
static bool must_meet_limit(const ExitTest *test, uint32_t stride) {
    return is_power_of_two(stride) && leaves_only_by_latch(test->loop) && walks_through_object(test->loop);
}

static Reg count_until_equal(const ExitTest *test) {
    uint32_t stride = magnitude(test->step), sign = test->step < 0 ? UINT32_MAX : 1;
    Affine distance =
        affine_add(affine_constant(0), affine_subtract(affine_of(test->loop, test->limit), test->start), sign);
    Affine span = affine_add(distance, affine_constant(stride), 1);
    if (!distance.is_known) return 0;
    unsigned flags = INSN_NO_SIGNED_WRAP | INSN_IN_BOUNDS | (test->step > 0 ? INSN_NO_UNSIGNED_WRAP : 0);
    bool never_wraps = (leaves_only_by_latch(test->loop) && increment_has(test, flags)) ||
                       (increment_has(test, INSN_COUNTS_TRIPS) && reg_equals(test->loop->function, test->limit, 0));
    if (!never_wraps && !is_multiple(test, distance, stride) && !must_meet_limit(test, stride)) return 0;
    bool is_short = never_wraps || (is_power_of_two(stride) && is_never_zero_on_entry(test->loop, test->known, span)) ||
                    (stride == 1 && cannot_make_full_circle(test));
    if (is_short) return divide_plus(test, affine_build(test->loop, span), 0);
    if (stride > 1) return divide_plus(test, affine_build(test->loop, distance), 1);
    return walks_through_object(test->loop) ? count_at_most(test, affine_build(test->loop, distance)) : 0;
}

/* How far the limit lies beyond `from`, and then beyond `origin`; the first is never less than zero. */
static Reg distance_to_limit(const ExitTest *test, Reg limit, Affine from, Affine origin) {
    static const Opcode farthest[2][2] = {{OP_UMIN, OP_UMAX}, {OP_SMIN, OP_SMAX}};
    Builder builder = builder_at_end(test->loop->function, test->loop->preheader);
    bool is_signed = test->op == OP_SGT || test->op == OP_SLE, rises = test->step > 0;
    Affine bound = affine_of(test->loop, limit);
    Reg end = is_ordered_on_entry(test->loop, is_signed, rises ? bound : from, rises ? from : bound)
                  ? limit
                  : build_binary(&builder, farthest[is_signed][rises], affine_build(test->loop, from), limit);
    Reg begin = affine_build(test->loop, origin);
    return test->step > 0 ? build_binary(&builder, OP_SUB, end, begin) : build_binary(&builder, OP_SUB, begin, end);
}

static Reg count_until_passed(const ExitTest *test) {
    const AffineLoop *loop = test->loop;
    bool is_signed = test->op == OP_SGT || test->op == OP_SLE, is_strict = test->op == OP_SGT || test->op == OP_UGT,
         rises = test->step > 0;
    if (rises != (is_strict == test->swapped)) return 0;
    uint32_t stride = magnitude(test->step), sign = rises ? 1 : UINT32_MAX;
    Affine limit = affine_of(loop, test->limit), before = affine_subtract(test->start, affine_constant(test->step));
    unsigned flags = is_signed ? INSN_NO_SIGNED_WRAP : INSN_IN_BOUNDS | (rises ? INSN_NO_UNSIGNED_WRAP : 0);
    if (increment_has(test, flags) && (is_strict || leaves_only_by_latch(loop))) {
        Affine origin = affine_add(before, affine_constant(is_strict), sign);
        return divide_plus(
            test, distance_to_limit(test, affine_build(loop, limit), is_strict ? test->start : before, origin), 1);
    }
    /* Without a flag, the limit must leave room for the step that passes it. */
    uint32_t extreme = (is_signed ? (uint32_t)INT32_MIN : 0) - rises, room = sign * (extreme - limit.constant);
    bool has_room = affine_is_constant(limit) && room >= (is_strict && stride > 1 ? stride - 1 : stride + !is_strict);
    if (!has_room && is_strict && stride == 1 && !leaves_only_by_latch(loop) && walks_through_object(loop))
        return count_at_most(test, distance_to_limit(test, affine_build(loop, limit), test->start, test->start));
    if (!has_room && !must_meet_limit(test, stride) &&
        !(leaves_only_by_latch(loop) && strays_before_wrapping(test, extreme)))
        return 0;
    Affine last_taken = affine_add(limit, affine_constant(is_strict), -sign);
    /* If the test would also have passed before the first trip, the count is a plain quotient. */
    bool passes_nothing = is_strict && room == UINT32_MAX; /* and then `last_taken` has wrapped */
    if (has_room && !passes_nothing &&
        is_ordered_on_entry(loop, is_signed, rises ? last_taken : before, rises ? before : last_taken))
        return divide_plus(
            test, affine_build(loop, affine_add(affine_constant(stride), affine_subtract(last_taken, before), sign)),
            0);
    Reg first_refused = affine_build(loop, affine_add(limit, affine_constant(!is_strict), sign));
    return divide_plus(
        test,
        distance_to_limit(test, first_refused, test->start, affine_add(test->start, affine_constant(1 - stride), sign)),
        1);
}

static bool must_end(const AffineLoop *loop) {
    const LoopRecord *record = loop->loop->header->record;
    EACH_LOOP_BLOCK (block, loop->function, loop->loop)
        EACH_INSN (insn, block)
            if (insn_is(insn, HAS_EFFECTS) || (insn_accesses_memory(insn) && insn->memory->is_volatile)) return false;
    return record && record->hints.must_progress;
}

/* It goes on while a value is below its limit. A step that does not rise would wrap or never end, so then there is but one
 * trip. The few trips of an inner loop seldom repay the division. */
static Reg count_by_variable_step(const ExitTest *test) {
    const AffineLoop *loop = test->loop;
    if (loop->loop->parent || loop->function->optimise_size || !test->swapped || !leaves_only_by_latch(loop) ||
        !must_end(loop) || (test->op != OP_SGT && test->op != OP_UGT) ||
        !increment_has(test, test->op == OP_SGT ? INSN_NO_SIGNED_WRAP : INSN_NO_UNSIGNED_WRAP))
        return 0;
    Builder builder = builder_at_end(loop->function, loop->preheader);
    Reg start = affine_build(loop, test->start), limit = affine_build(loop, affine_of(loop, test->limit)),
        step = build_with(&builder, OP_UMAX, affine_build(loop, test->step_form), 1),
        gap = build_with(&builder, OP_ADD, build_binary(&builder, OP_SUB, limit, start), -1),
        count = build_with(&builder, OP_ADD, build_binary(&builder, OP_UDIV, gap, step), 2);
    return build_select(&builder, build_binary(&builder, test->op, limit, start), count, build_word(&builder, 1));
}

/* It goes on only while a value that steps equals its limit: so once more, or not at all. */
static Reg count_while_equal(const ExitTest *test) {
    Builder builder = builder_at_end(test->loop->function, test->loop->preheader);
    Reg gap = affine_build(test->loop, affine_subtract(test->start, affine_of(test->loop, test->limit)));
    return build_select(&builder, build_with(&builder, OP_EQ, gap, 0), build_word(&builder, 2),
                        build_word(&builder, 1));
}

static bool evaluate(const Function *function, Reg reg, unsigned depth, int64_t *value) {
    const Insn *def = reg_def(function, reg);
    int64_t left, right;
    if (reg_is_constant(function, reg, value)) return true;
    if (!depth || def->op < OP_ADD || def->op > OP_UMAX || !evaluate(function, insn_input(def, 0), depth - 1, &left) ||
        !evaluate(function, insn_input(def, 1), depth - 1, &right) || !fold_constants(def->op, 32, left, right, value))
        return false;
    *value = sign_extend(*value, 32);
    return true;
}

TripCount build_trip_count(const AffineLoop *loop, KnownBitsTable *known) {
    ExitTest test = {.loop = loop, .known = known};
    if (!find_exit_test(&test) || !affine_subtract(test.start, affine_of(loop, test.limit)).is_known)
        return without_test(loop);
    Reg count = (!test.step         ? count_by_variable_step
                 : test.op == OP_EQ ? count_while_equal
                 : test.op == OP_NE ? count_until_equal
                                    : count_until_passed)(&test);
    int64_t value;
    if (!count && !test.step) return without_test(loop);
    if (count && evaluate(loop->function, count, DEEPEST_CONSTANT, &value))
        count = reg_constant(loop->function, TYPE_I32, value);
    return count ? (TripCount){count, COUNT_RUN_TIME, NULL}
                 : (TripCount){0, COUNT_UNPROVED, "its counter may wrap or step over its limit, or make 2^32 trips"};
}

static bool works_on_vectors(const Function *function, const Loop *loop) {
    EACH_INSN (insn, loop->header)
        if (function->frame.has_vectors && insn_names_vector(function, insn)) return true;
    return false;
}

/* Whether the value comes from data that each trip of the loop reads afresh. */
static bool comes_from_data(const Function *function, const Loop *loop, Reg reg, unsigned depth) {
    const Insn *def = reg_def(function, reg);
    if (!depth || !loop_defines(function, loop, reg) || (def->op == OP_PHI && def->block == loop->header)) return false;
    if (insn_is(def, READS_MEMORY)) return loop_defines(function, loop, insn_input(def, 0));
    EACH_USE (use, def)
        if (comes_from_data(function, loop, use->reg, depth - 1)) return true;
    return def->op == OP_PHI && def->block->loop != loop;
}

/* The scalar loop that clang keeps beside a vector one mostly does the few trips that are left over. */
static uint32_t usual_trips(const Function *function, const Loop *loop, Reg count) {
    uint32_t trips = !loop->is_innermost ? USUAL_OUTER_TRIPS : loop->parent ? USUAL_INNER_TRIPS : USUAL_TRIPS;
    if (loop->parent && comes_from_data(function, loop->parent, count, DEEPEST_SOURCE)) trips = USUAL_RUN_LENGTH;
    bool lies_in_lanes = loop->header->record && loop->header->record->lies_in_lanes;
    if (loop->is_innermost && !lies_in_lanes && works_on_vectors(function, loop)) return trips / VECTOR_SHARE;
    return loop->header->record && loop->header->record->hints.has_met_vectoriser ? USUAL_LEFT_OVER : trips;
}

float guess_trips(KnownBitsTable *known, const Loop *loop, Reg count) {
    int64_t exact;
    if (reg_is_constant(known->function, count, &exact)) return (float)(uint32_t)exact;
    if (loop->header->record && loop->header->record->likely_trips != 0) return loop->header->record->likely_trips;
    if (loop->header->record && loop->header->record->measured_trips != 0)
        return MIN(loop->header->record->measured_trips, MOST_MEASURED_TRIPS);
    return (float)MIN(known_maximum(known, count) / 2 + 1, usual_trips(known->function, loop, count));
}

float usual_trips_in_lanes(const Function *function, const Loop *loop) {
    return (float)(function->machine->vectors->bits >> (loop->parent ? 2 : 1)) + 1;
}
