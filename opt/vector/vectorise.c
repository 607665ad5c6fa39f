/* Chooses which loops to vectorise, and in what shape. Each shape is built in an excerpt and costed as selected code. */
#include "opt/vector/vectorise.h"

#include "analysis/trip_count.h"
#include "opt/loop/copies.h"
#include "opt/loop/excerpt.h"
#include "opt/passes.h"
#include "opt/vector/widener.h"

#include <math.h>
#include <stdio.h> // KNOB

enum { LONGEST_BODY = 400, MOST_SHAPES = 8, MOST_TILE = 4 };
/* Where the count is unknown, a loop is taken to fill this many of the unit's registers with words. */
enum { USUAL_VECTORS = 16 };
/* Of the cycles, to make up for errors in the estimates. */
#define LEAST_GAIN 1.05f

typedef struct {
    Plan *plan;
    Shape shape;
    float likely_trips;
} Decision;

typedef struct {
    Function *function;
    Estimator *estimate;
    KnownBitsTable known;
    const uint32_t *uses;
    uint32_t first_new;
    Block **exits; /* by the id of a candidate's header */
    VECTOR(Decision) decisions;
} Vectoriser;

typedef struct {
    Shape items[MOST_SHAPES];
    uint32_t count;
} Shapes;

/* ---- Candidates ---- */

static const char *prohibition(const Function *function, LoopHints hints) {
    if (function->forbids_implicit_vectors) return "its function is marked `noimplicitfloat`";
    if (hints.has_met_vectoriser) return "the input has been vectorised already";
    if (hints.no_vectors || hints.vector_width == 1 || (hints.only_forced && !hints.wants_vectors))
        return "a hint forbids it";
    return function->minimise_size && !hints.wants_vectors ? "its function is to be as small as can be" : NULL;
}

static const char *obstacle(const Function *function, const Loop *loop) {
    uint32_t length = 0;
    bool has_accesses = false;
    EACH_LOOP_BLOCK (block, function, loop)
        EACH_INSN (insn, block) {
            if (insn_is(insn, HAS_EFFECTS) || insn_is_assembly(insn))
                return "it holds a call, inline assembly or a barrier";
            if (insn_accesses_memory(insn) && insn->memory->is_volatile) return "it has a volatile or atomic access";
            if (insn_names_vector(function, insn)) return "it works on vectors already";
            if (++length > LONGEST_BODY) return "its body is too long";
            has_accesses |= insn_accesses_memory(insn);
        }
    const Block *latch = loop_latch(loop);
    if (!latch || latch->order + 1 != loop->end) return "it has more than one way back to its start";
    if (latch->successors.count != 2 || loop_contains(loop, exit_after(loop))) return "it is left in mid trip";
    return has_accesses || loop->is_innermost ? NULL : "it has no loads or stores";
}

/* ---- Exits ---- */

static Reg value_after(Vectoriser *vectoriser, Map *closed, const Loop *loop, Reg reg) {
    Function *function = vectoriser->function;
    uint64_t *name = map_at(function->scratch, closed, key_of_pair(loop->header->id, reg));
    if (*name) return *name;
    Insn *phi = phi_create(function, vectoriser->exits[loop->header->id], reg_create_like(function, reg));
    phi_add(function, phi, reg, loop_latch(loop));
    return *map_at(function->scratch, closed, key_of_pair(loop->header->id, reg)) = insn_result(phi);
}

/* Has later code read each candidate's values through phis of its exit. */
static void close_loops(Vectoriser *vectoriser) {
    Map closed = {0};
    EACH_FUNCTION_INSN (insn, vectoriser->function)
        EACH_USE (use, insn) {
            const Block *reader = insn->op == OP_PHI ? use[1].block : insn->block,
                        *maker = reg_def(vectoriser->function, use->reg)->block;
            for (const Loop *loop = maker ? maker->loop : NULL; loop && !loop_contains(loop, reader);
                 loop = loop->parent)
                if (vectoriser->exits[loop->header->id]) use->reg = value_after(vectoriser, &closed, loop, use->reg);
        }
}

static bool leaves_elsewhere(Function *function, const Loop *loop) {
    return !leaves_only_by_latch(&(AffineLoop){.function = function, .loop = loop, .latch = loop_latch(loop)});
}

/* Gives each candidate an exit block of its own. Returns whether there is one. */
static bool find_candidates(Vectoriser *vectoriser, bool takes_nests) {
    Function *function = vectoriser->function;
    VECTOR(const Loop *) found = {0};
    EACH (loop, function->loops) {
        LoopRecord *record = loop_record(function, loop);
        if (loop->is_innermost == takes_nests || record->why_not_vectorised || record->lanes) continue;
        const char *reason = prohibition(function, record->hints);
        if (!reason) reason = obstacle(function, loop);
        if (!reason && leaves_elsewhere(function, loop)) reason = "it has several ways out";
        if (!(record->why_not_vectorised = reason)) PUSH(function->scratch, found, loop);
    }
    if (!found.count) return false;
    vectoriser->exits =
        NEW_ARRAY(function->scratch, Block *, function->block_count + found.count + function->loops.count);
    EACH (loop, found)
        vectoriser->exits[loop->header->id] = cfg_split_edge(function, loop_latch(loop), exit_after(loop));
    cfg_analyse(function);
    cfg_add_preheaders(function);
    return true;
}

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
    if (lanes > plan->most_lanes || (width && is_power_of_two(width) && lanes > width && shapes->count)) return;
    for (uint32_t at = 0; at < shapes->count; at++)
        if (shapes->items[at].full_lanes == full && shapes->items[at].masked_lanes == masked) return;
    if (shapes->count < MOST_SHAPES) shapes->items[shapes->count++] = (Shape){full, masked, 0};
}

/* Where the loop itself masks its last trip, that is tried first. Elsewhere masks are dear, and get a trip of their own. */
static Shapes shapes_of(const Plan *plan) {
    const VectorUnit *unit = plan->function->machine->vectors;
    bool masks_freely = !unit->build_access;
    uint32_t most = unit->bits / plan->narrowest,
             fewest = masks_freely ? unit->bits / plan->widest : MIN(most, unit->bits / 16);
    Shapes shapes = {0};
    for (uint32_t lanes = fewest; lanes <= most; lanes *= 2) {
        if (masks_freely || plan->function->optimise_size) add_shape(&shapes, plan, 0, lanes);
        else add_shape(&shapes, plan, lanes, lanes);
        if (!masks_freely && !shapes.count) add_shape(&shapes, plan, 0, lanes);
        if (masks_freely && (plan->has_groups || lanes > fewest)) add_shape(&shapes, plan, lanes, 0);
    }
    for (uint32_t tile = 2; tile <= MOST_TILE && masks_freely && !plan->loop->is_innermost && !plan->has_totals;
         tile *= 2)
        add_shape(&shapes, plan, tile * fewest, fewest);
    return shapes;
}

/* ---- The choice ---- */

static float likely_trips(Vectoriser *vectoriser, const Plan *plan) {
    uint32_t usual = USUAL_VECTORS * vectoriser->function->machine->vectors->bits / 32;
    if (reg_def_if(vectoriser->function, plan->count, OP_CONSTANT))
        return guess_trips(&vectoriser->known, plan->loop, plan->count);
    return (float)MIN(known_maximum(&vectoriser->known, plan->count) / 2 + 1, plan->loop->parent ? usual / 2 : usual) +
           1;
}

static void tidy(Function *function) {
    cfg_analyse(function);
    drop_stale_promises(function);
    merge_values(function);
}

/* With no lanes, it costs the loop as it is. */
static Estimate rehearse(Vectoriser *vectoriser, const Plan *plan, Shape shape, float trips) {
    Function *function = vectoriser->function;
    Arena before = *function->scratch;
    Reg count = plan->count;
    Function *excerpt = excerpt_loop(function, plan->loop, vectoriser->uses, vectoriser->first_new, &count);
    KnownBitsTable known = known_bits_analyse(excerpt);
    const Loop *loop = LAST(excerpt->loops);
    Vectoriser own = {excerpt, .exits = NEW_ARRAY(excerpt->scratch, Block *, excerpt->block_count)};
    Plan trial = {excerpt, loop, .known = &known, .count = count,
                  .exit = own.exits[loop->header->id] = exit_after(loop)};
    excerpt->optimise_size = function->optimise_size;
    excerpt->options.loop_reshaping &= !loop->is_innermost;
    loop->header->record->likely_trips = trips;
    close_loops(&own);
    Estimate estimate = {INFINITY, 0, 0};
    bool is_scalar = !shape.full_lanes && !shape.masked_lanes;
    if (is_scalar || !plan_loop(&trial)) {
        if (!is_scalar)
            shape_loop(&trial, shape, trips), excerpt->options.loop_reshaping = excerpt->options.vectorises = false;
        tidy(excerpt);
        estimate = vectoriser->estimate(excerpt);
    }
    arena_rewind(function->scratch, before);
    return estimate;
}

static float price_of(const Function *function, Estimate plain, Estimate estimate) {
    float growth = cost_of_growth(function, plain.size, estimate.size);
    return estimate.cycles * (function->optimise_size ? powf(growth, 8) : growth);
}

/* With fewer, what the vectors take before and after their loop is not won back. */
static uint32_t least_trips(const Plan *plan, Estimate plain, Estimate best, float trips) {
    const Core *core = core_of(plan->function);
    if (plan->function->optimise_size || (!core->lane_delay && plan->loop->is_innermost)) return 0;
    float fixed = best.cycles - best.main_cycles + (plan->has_totals ? (float)core->lane_delay : 0);
    return (uint32_t)MIN(ceilf(fixed * trips / plain.cycles), trips);
}

static const char *choose_shape(Vectoriser *vectoriser, const Shapes *shapes, Decision *decision) {
    const Plan *plan = decision->plan;
    LoopRecord *record = plan->loop->header->record;
    Estimate plain = rehearse(vectoriser, plan, (Shape){0}, decision->likely_trips), best = {INFINITY, 0, 0};
    float lowest = INFINITY;
    for (uint32_t at = 0; at < shapes->count; at++) {
        Estimate estimate = rehearse(vectoriser, plan, shapes->items[at], decision->likely_trips);
        float price = price_of(plan->function, plain, estimate);
        if (getenv("VD"))
            fprintf(stderr, "%s inner=%d trips %.0f: %u/%u %.0f (%.0f) size %.0f plain %.0f size %.0f\n",
                    record->function, plan->loop->is_innermost, decision->likely_trips, shapes->items[at].full_lanes,
                    shapes->items[at].masked_lanes, estimate.cycles, estimate.main_cycles, estimate.size, plain.cycles,
                    plain.size); // KNOB
        if (price < lowest) lowest = price, best = estimate, decision->shape = shapes->items[at];
    }
    if (!isfinite(lowest) || (lowest * LEAST_GAIN >= plain.cycles && !record->hints.wants_vectors))
        return plan->loop->is_innermost ? "vectors would not be faster"
                                        : "vectors would be no faster across it than inside it";
    record->scalar_cycles = plain.cycles, record->vector_cycles = best.cycles;
    if (!reg_def_if(plan->function, plan->count, OP_CONSTANT))
        decision->shape.least_trips = least_trips(plan, plain, best, decision->likely_trips);
    return NULL;
}

static const char *consider(Vectoriser *vectoriser, const Loop *loop) {
    Function *function = vectoriser->function;
    if (vectoriser->decisions.count && loop_contains(loop, LAST(vectoriser->decisions).plan->loop->header))
        return "a loop inside it is vectorised";
    Decision decision = {.plan = NEW(function->scratch, Plan)};
    *decision.plan = (Plan){function, loop, .known = &vectoriser->known, .exit = vectoriser->exits[loop->header->id]};
    const char *reason = plan_loop(decision.plan);
    if (reason) return reason;
    Shapes shapes = shapes_of(decision.plan);
    if (!shapes.count)
        return function->optimise_size ? "it would need a second copy" : "too few of its trips can run at once";
    decision.likely_trips = likely_trips(vectoriser, decision.plan);
    if (function->options.forced_shape)
        decision.shape = shapes.items[(function->options.forced_shape - 1) % shapes.count];
    else if ((reason = choose_shape(vectoriser, &shapes, &decision))) return reason;
    PUSH(function->scratch, vectoriser->decisions, decision);
    return NULL;
}

static bool has_wide_integers(const Function *function) {
    for (Reg reg = FIRST_VIRTUAL; reg < function->registers.count; reg++)
        if (type_bits(reg_type(function, reg)) > 64) return true;
    return false;
}

void vectorise_loops(Function *function, bool takes_nests, Estimator *estimate) {
    if (!function->options.vectorises || !function->machine->vectors || function->loops.count <= takes_nests) return;
    Vectoriser vectoriser = {function, estimate, .uses = NULL};
    if (!find_candidates(&vectoriser, takes_nests)) return;
    if (!has_wide_integers(function)) normalise_counters(function);
    EACH (loop, function->loops)
        if (vectoriser.exits[loop->header->id]) even_out_steps(function, loop);
    close_loops(&vectoriser);
    vectoriser.known = known_bits_analyse(function);
    vectoriser.uses = count_uses(function), vectoriser.first_new = function->insn_count;
    EACH (loop, function->loops)
        if (vectoriser.exits[loop->header->id]) loop->header->record->why_not_vectorised = consider(&vectoriser, loop);
    EACH (decision, vectoriser.decisions) shape_loop(decision.plan, decision.shape, decision.likely_trips);
    tidy(function);
}
