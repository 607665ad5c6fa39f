/* Chooses which loops to vectorise, and in what shape. Each shape is built in an excerpt and costed as selected code. */
#include "opt/vector/vectorise.h"

#include "analysis/trip_count.h"
#include "opt/passes.h"
#include "opt/vector/candidates.h"
#include "opt/vector/division.h"
#include "opt/vector/widener.h"

#include <math.h>

enum { MOST_SHAPES = 8, MOST_TILE = 4, FEWEST_TESTED_TRIPS = 3 };
/* Of the cycles, to make up for errors in the estimates; and to pay for dividing a loop. */
#define LEAST_GAIN 1.05f
#define LEAST_GAIN_OF_DIVISION 1.15f

typedef enum { KEEP_LOOP, SHAPE_LOOP, SHAPE_SEARCH, DIVIDE_LOOP } Action;

typedef struct {
    Action action;
    Plan *plan;
    Shape shape;
    Division division;
    float likely_trips;
    Estimate estimate; /* of the loop as it is, or in that shape; its cycles are 0 until it is known */
} Decision;

typedef struct {
    Candidates candidates;
    Estimator *estimate;
    VECTOR(Decision) decisions;
} Vectoriser;

typedef struct {
    Shape items[MOST_SHAPES];
    uint32_t count;
} Shapes;

/* ---- Shapes ---- */

static void add_shape(Shapes *shapes, const Plan *plan, uint32_t full, uint32_t masked) {
    int64_t count;
    uint32_t width = plan->loop->header->record->hints.vector_width, lanes = MAX(full, masked);
    if (reg_is_constant(plan->function, plan->count, &count)) {
        uint32_t trips = (uint32_t)count - (plan->needs_last_trip || (plan->has_ragged_group && !masked));
        if (trips < MAX(full, 2)) return;
        if (masked && !(trips % lanes)) full = lanes, masked = 0;
    } else if (plan->function->optimise_size && (full || plan->needs_last_trip)) {
        return;
    }
    if (plan->needs_byte_lanes && lanes != plan->function->machine->vectors->bits / 8) return;
    if (lanes > plan->most_lanes || (width && is_power_of_two(width) && lanes > width && shapes->count)) return;
    for (uint32_t at = 0; at < shapes->count; at++)
        if (shapes->items[at].full_lanes == full && shapes->items[at].masked_lanes == masked) return;
    if (shapes->count < MOST_SHAPES) shapes->items[shapes->count++] = (Shape){full, masked, 0};
}

/* Where the loop itself masks its last trip, that is tried first. Elsewhere masks are dear, and get a trip of their own. */
static Shapes shapes_of(const Plan *plan) {
    const VectorUnit *unit = plan->function->machine->vectors;
    bool masks_freely = !unit->build_access;
    uint32_t most = unit->bits / (plan->needs_byte_lanes ? 8 : plan->narrowest),
             fewest = masks_freely ? unit->bits / plan->widest : MIN(most, unit->bits / 16);
    Shapes shapes = {0};
    for (uint32_t lanes = fewest; lanes <= most; lanes *= 2) {
        bool masks_every_trip = plan->function->optimise_size || (masks_freely && !plan->is_flipped);
        uint32_t before = shapes.count;
        add_shape(&shapes, plan, masks_every_trip ? 0 : lanes, lanes);
        if (shapes.count == before) add_shape(&shapes, plan, 0, lanes);
        if (masks_freely ? plan->has_groups || plan->is_flipped || lanes > fewest : plan->has_reversals)
            add_shape(&shapes, plan, lanes, 0);
    }
    for (uint32_t tile = 2; tile <= MOST_TILE && masks_freely && !plan->loop->is_innermost && !plan->has_totals;
         tile *= 2)
        add_shape(&shapes, plan, tile * fewest, fewest);
    return shapes;
}

/* ---- The choice ---- */

static float likely_trips(const Plan *plan) {
    if (reg_def_if(plan->function, plan->count, OP_CONSTANT) || plan->loop->header->record->likely_trips != 0)
        return guess_trips(plan->known, plan->loop, plan->count);
    float half = (float)(known_maximum(plan->known, plan->count) >> 1) + 2;
    return MIN(half, usual_trips_in_lanes(plan->function, plan->loop));
}

static void tidy(Function *function) {
    cfg_analyse(function);
    drop_stale_promises(function);
    merge_values(function);
}

/* Returns false if the excerpt does not allow it. */
static bool try_out(Plan *trial, const Decision *decision, Estimator *estimate) {
    Function *excerpt = trial->function;
    if (decision->action == KEEP_LOOP) return true;
    bool is_planned = !plan_loop(trial);
    Division division = {.plan = trial};
    if (decision->action == SHAPE_LOOP ? !is_planned : !plan_division(&division)) return false;
    if (decision->action == SHAPE_LOOP) {
        shape_loop(trial, decision->shape, decision->likely_trips);
    } else {
        divide_loop(&division);
        tidy_divided_loops(excerpt);
        vectorise_loops(excerpt, false, estimate);
    }
    excerpt->options.loop_reshaping = excerpt->options.vectorises = false;
    return true;
}

static Estimate rehearse(const Vectoriser *vectoriser, Decision decision, Action action) {
    Arena *scratch = vectoriser->candidates.function->scratch, before = *scratch;
    Plan *trial = excerpt_plan(&vectoriser->candidates, decision.plan, decision.likely_trips);
    Function *excerpt = trial->function;
    Estimate estimate = {INFINITY, 0, 0};
    decision.action = action;
    if (try_out(trial, &decision, vectoriser->estimate)) {
        tidy(excerpt);
        estimate = vectoriser->estimate(excerpt);
    }
    arena_rewind(scratch, before);
    return estimate;
}

static float price_of(const Function *function, Estimate plain, Estimate estimate) {
    float growth = cost_of_growth(function, plain.size, estimate.size);
    return estimate.cycles * (function->optimise_size ? powf(growth, 8) : growth);
}

/* With fewer, what the vectors take before and after their loop is not won back. */
static uint32_t least_trips(const Plan *plan, Estimate plain, Estimate best, float trips) {
    const Core *core = core_of(plan->function);
    bool keeps_scalar_loop = core->lane_delay || !plan->loop->is_innermost || plan->gaps.count || plan->extents_test;
    if (plan->function->optimise_size || !keeps_scalar_loop) return 0;
    float fixed = best.cycles - best.main_cycles + (plan->has_totals ? (float)core->lane_delay / 2 : 0);
    uint32_t least = (uint32_t)MIN(ceilf(fixed * trips / plain.cycles), trips);
    return least > FEWEST_TESTED_TRIPS ? least : 0;
}

static const char *choose_shape(const Vectoriser *vectoriser, const Shapes *shapes, Decision *decision) {
    const Plan *plan = decision->plan;
    LoopRecord *record = plan->loop->header->record;
    Estimate plain = decision->estimate = rehearse(vectoriser, *decision, KEEP_LOOP), best = plain;
    float lowest = INFINITY;
    for (uint32_t at = 0; at < shapes->count; at++) {
        Decision other = *decision;
        other.shape = shapes->items[at];
        Estimate estimate = rehearse(vectoriser, other, SHAPE_LOOP);
        float price = price_of(plan->function, plain, estimate);
        if (price < lowest) lowest = price, best = estimate, decision->shape = other.shape;
    }
    if (!isfinite(lowest) || (lowest * LEAST_GAIN >= plain.cycles && !record->hints.wants_vectors))
        return plan->loop->is_innermost ? "vectors would not be faster"
                                        : "vectors would be no faster across it than inside it";
    decision->estimate = best;
    record->scalar_cycles = plain.cycles, record->vector_cycles = best.cycles;
    if (!reg_def_if(plan->function, plan->count, OP_CONSTANT))
        decision->shape.least_trips = least_trips(plan, plain, best, decision->likely_trips);
    return NULL;
}

static const char *decide_on_shape(const Vectoriser *vectoriser, Decision *decision) {
    const Function *function = decision->plan->function;
    Shapes shapes = shapes_of(decision->plan);
    if (!shapes.count)
        return function->optimise_size ? "it would need a second copy" : "too few of its trips can run at once";
    if (!function->options.forced_shape) return choose_shape(vectoriser, &shapes, decision);
    decision->shape = shapes.items[(function->options.forced_shape - 1) % shapes.count];
    return NULL;
}

static bool gains_by_division(const Vectoriser *vectoriser, Decision *decision) {
    const Function *function = decision->plan->function;
    decision->division.plan = decision->plan;
    if (function->options.level < 2 || !plan_division(&decision->division)) return false;
    if (function->options.forced_shape) return function->options.forced_shape % 2 == 0;
    Estimate divided = rehearse(vectoriser, *decision, DIVIDE_LOOP);
    if (divided.main_cycles == 0) return false;
    if (decision->estimate.cycles == 0) decision->estimate = rehearse(vectoriser, *decision, KEEP_LOOP);
    return LEAST_GAIN_OF_DIVISION * price_of(function, decision->estimate, divided) < decision->estimate.cycles;
}

static const char *decide(const Vectoriser *vectoriser, Decision *decision) {
    Plan *plan = decision->plan;
    bool is_search = vectoriser->candidates.searches[plan->loop->header->id];
    const char *reason = is_search ? plan_search(plan) : plan_loop(plan);
    if (plan->count) decision->likely_trips = likely_trips(plan);
    if (!reason && plan->loop->is_innermost)
        EACH_PLANNED_INSN (insn, plan) advise_on_floats(plan->function, insn, plan->loop->header->record);
    if (!reason && !is_search) reason = decide_on_shape(vectoriser, decision);
    decision->action = reason ? KEEP_LOOP : is_search ? SHAPE_SEARCH : SHAPE_LOOP;
    if (!is_search && gains_by_division(vectoriser, decision)) decision->action = DIVIDE_LOOP;
    return reason;
}

static const char *consider(Vectoriser *vectoriser, const Loop *loop) {
    Candidates *candidates = &vectoriser->candidates;
    Function *function = candidates->function;
    if (vectoriser->decisions.count && loop_contains(loop, LAST(vectoriser->decisions).plan->loop->header))
        return "a loop inside it is vectorised";
    Decision decision = {.plan = NEW(function->scratch, Plan)};
    *decision.plan = (Plan){function, loop, .known = &candidates->known, .exit = candidates->exits[loop->header->id]};
    const char *reason = decide(vectoriser, &decision);
    if (decision.action != KEEP_LOOP) PUSH(function->scratch, vectoriser->decisions, decision);
    return reason;
}

/* Returns whether it has divided a loop. */
static bool carry_out(const Vectoriser *vectoriser) {
    bool has_divided = false;
    EACH_POINTER (decision, vectoriser->decisions) {
        if (decision->action == SHAPE_LOOP) shape_loop(decision->plan, decision->shape, decision->likely_trips);
        else if (decision->action == SHAPE_SEARCH) shape_search(decision->plan);
        else divide_loop(&decision->division), has_divided = true;
    }
    return has_divided;
}

void vectorise_loops(Function *function, bool takes_nests, Estimator *estimate) {
    if (!function->options.vectorises || !function->machine->vectors || function->loops.count <= takes_nests) return;
    Vectoriser vectoriser = {.estimate = estimate};
    while (find_candidates(function, takes_nests, &vectoriser.candidates)) {
        vectoriser.decisions.count = 0;
        EACH (loop, function->loops)
            if (vectoriser.candidates.exits[loop->header->id])
                loop->header->record->why_not_vectorised = consider(&vectoriser, loop);
        bool has_divided = carry_out(&vectoriser);
        (has_divided ? tidy_divided_loops : tidy)(function);
        if (!has_divided) return;
    }
}
