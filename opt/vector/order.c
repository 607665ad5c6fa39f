/* Whether accesses that overlap keep their order when trips run in lock step, and the test for those that are in doubt. */
#include "analysis/alias.h"
#include "opt/vector/plan.h"

enum { MOST_ACCESSES = 96, MOST_TESTS = 48, FARTHEST = 1 << 20 };

/* ---- Groups ---- */

/* Its place in the element that starts with `first`, or -1. */
static int64_t place_after(const Plan *plan, const Insn *first, const Insn *access) {
    Affine own = address_form(&plan->nest, access), firsts = address_form(&plan->nest, first);
    int64_t distance = (int32_t)(own.constant - firsts.constant), size = first->memory->size;
    bool is_alike =
        access->op == first->op && access->block == first->block && affine_same_terms(own, firsts) &&
        reg_type(plan->function, access->operands[0].reg) == reg_type(plan->function, first->operands[0].reg);
    return is_alike && !group_of(plan, access) && distance >= 0 && distance % size == 0 ? distance / size : -1;
}

static uint32_t element_length(const Plan *plan, const Insn *access) {
    for (uint32_t length = 2; length <= LONGEST_GROUP && !way_of(plan, access->block)->is_masked; length++)
        if (steps_by(plan, access, (int32_t)length)) return length;
    return 0;
}

static void form_group(Plan *plan, Insn *first) {
    Group group = {.members = {first}, .length = element_length(plan, first), .span = 1};
    uint32_t count = 0;
    EACH (access, plan->accesses) {
        uint64_t place = place_after(plan, first, access);
        if (place >= group.length || (access != first && group.members[place])) continue;
        group.members[place] = access, group.span = MAX(group.span, place + 1), count++;
        if (!group.site || first->op == OP_STORE) group.site = access;
    }
    if (!group.length || (first->op == OP_STORE && count < group.length) ||
        (plan->is_flipped && group.span < group.length))
        return;
    Group *kept = arena_copy(plan->function->scratch, &group, sizeof group);
    for (uint32_t at = 0; at < group.span; at++)
        if (group.members[at]) *map_at(plan->function->scratch, &plan->groups, group.members[at]->id) = (uintptr_t)kept;
    plan->has_groups = true, plan->has_ragged_group |= group.span < group.length;
}

/* Each starts from the lowest access that is left. */
static void form_groups(Plan *plan) {
    EACH (access, plan->accesses)
        for (Insn *lowest = NULL; lowest != access && !group_of(plan, access) && element_length(plan, access);) {
            lowest = access;
            EACH (other, plan->accesses)
                if (place_after(plan, other, lowest) > 0 && !group_of(plan, other)) lowest = other;
            form_group(plan, lowest);
            if (!group_of(plan, lowest)) break;
        }
}

/* ---- Pairs ---- */

/* In lock step, all lanes of `first` run before any of `second`. So `second` must not touch what `first` does on a later trip. */
typedef struct {
    const Insn *first, *second;
    int64_t nearest; /* 1; or 0 if a group has reversed them, and they must not meet within a trip either */
    int32_t stride;
    Reg lower, higher; /* as in Gap */
} Pair;

static uint32_t turn_of(const Plan *plan, const Insn *access) {
    const Insn *site = group_of(plan, access) ? group_of(plan, access)->site : access;
    uint32_t at = 0;
    while (plan->accesses.items[at] != site) at++;
    return at;
}

static void note_wait(Plan *plan, const Insn *access) {
    *map_at(plan->function->scratch, &plan->waiting, access->id) = true;
}

static bool meet_after(Pair pair, int64_t distance, int64_t trips) {
    int64_t apart = distance - trips * pair.stride;
    return apart < pair.first->memory->size && -apart < pair.second->memory->size;
}

static void limit_lanes(Plan *plan, Pair pair, int64_t distance) {
    int64_t middle = distance / pair.stride, reach = 2 + MAX(pair.first->memory->size, pair.second->memory->size);
    for (int64_t trips = middle - reach; trips <= middle + reach; trips++) {
        if (!meet_after(pair, distance, trips)) continue;
        if (trips >= pair.nearest) plan->most_lanes = MIN(plan->most_lanes, trips);
        if (trips > 0) note_wait(plan, pair.first);
        note_wait(plan, pair.second);
    }
}

static void add_gap(Plan *plan, Pair pair, Affine distance) {
    int64_t least = 1 - (int64_t)pair.second->memory->size, most = pair.first->memory->size - 1,
            offset = (int32_t)distance.constant;
    *(pair.stride > 0 ? &least : &most) += pair.nearest * pair.stride;
    distance.constant = 0;
    bool is_one_array = pair.first->memory->pointer && pair.first->memory->pointer == pair.second->memory->pointer;
    Gap own = {distance,
               least - offset,
               most - offset,
               magnitude(pair.stride),
               pair.lower,
               pair.higher,
               pair.stride < 0,
               pair.stride > 0,
               !is_one_array && plan->loop->is_innermost && !way_of(plan, pair.first->block)->is_masked &&
                   magnitude(pair.stride) <= 4 * LONGEST_GROUP};
    if (!own.may_cover_loop) note_wait(plan, pair.first);
    note_wait(plan, pair.second);
    Affine negated = affine_subtract(affine_constant(0), distance);
    EACH_POINTER (gap, plan->gaps) {
        if (affine_same_terms(gap->distance, negated))
            own = (Gap){negated,   -own.most,      -own.least,       own.pace,          own.higher,
                        own.lower, own.reaches_up, own.reaches_down, own.may_cover_loop};
        if (!affine_same_terms(gap->distance, own.distance) || gap->pace != own.pace || gap->lower != own.lower ||
            gap->higher != own.higher)
            continue;
        gap->least = MIN(gap->least, own.least), gap->most = MAX(gap->most, own.most);
        gap->reaches_down |= own.reaches_down, gap->reaches_up |= own.reaches_up;
        gap->may_cover_loop |= own.may_cover_loop;
        return;
    }
    PUSH(plan->function->scratch, plan->gaps, own);
}

static bool are_promised_apart(const Plan *plan, Pair pair) {
    if (!plan->loop->is_innermost) return !may_alias_anywhere(pair.first, pair.second);
    return !facts_may_alias(pair.first->memory, pair.second->memory) ||
           (pair.nearest && insn_is(pair.first, READS_MEMORY) &&
            facts_let_overtake(pair.first->memory, pair.second->memory, plan->loop->header->record));
}

/* How far an inner loop takes an address, in the preheader; or 0.  */
static Reg inner_travel(Plan *plan, Term term) {
    uint32_t pace = magnitude((int32_t)term.scale);
    uint64_t key = key_of_pair(term.variable, pace);
    if (term.factors[0] || pace >= FARTHEST) return 0;
    if (map_get(&plan->travels, key)) return map_get(&plan->travels, key);
    Reg count = nest_inner_count(&plan->nest, plan->known, term.variable);
    Builder builder = builder_at_end(plan->function, plan->nest.outer.preheader);
    if (!count) return 0;
    Reg last = build_with(&builder, OP_ADD, count, -1);
    plan->is_in_reach = build_both(&builder, plan->is_in_reach, build_with(&builder, OP_ULE, last, (1 << 28) / pace));
    return *map_at(plan->function->scratch, &plan->travels, key) = build_with(&builder, OP_MUL, last, pace);
}

/* An access in an inner loop counts as one of all the bytes that it walks, from the address that this gives. */
static Affine steady_form(Plan *plan, Pair *pair, const Insn *access) {
    Affine form = address_form(&plan->nest, access), stride = stride_of(plan, access);
    if (!nest_is_fixed(&plan->nest, form) || !affine_is_constant(stride) || !stride.constant ||
        magnitude((int32_t)stride.constant) >= FARTHEST || magnitude((int32_t)form.constant) >= FARTHEST)
        return (Affine){0};
    Term last = form.terms[form.count - 1];
    if (last.variable == trip_number(plan->loop)) return form;
    Reg *side = ((int32_t)last.scale < 0) == (access == pair->first) ? &pair->lower : &pair->higher;
    form.is_known = form.terms[--form.count - 1].variable == trip_number(plan->loop) && !*side &&
                    (*side = inner_travel(plan, last));
    return form;
}

static Affine with_factors_expanded(const Function *function, Affine form) {
    Affine sum = affine_constant(form.constant);
    for (uint32_t at = 0; at < form.count; at++) {
        if (form.terms[at].factors[1]) return form;
        sum = affine_add(sum, affine_expanded(function, form.terms[at].factors[0]), form.terms[at].scale);
    }
    return sum;
}

/* As with the halves of a butterfly, one starts past where the other ends. To wrap, they would need half of all memory. */
static bool lies_beyond_count(const Plan *plan, Pair pair, Affine distance) {
    int64_t pace = magnitude(pair.stride);
    if (!plan->loop->is_innermost || pace > 4 * LONGEST_GROUP || way_of(plan, pair.first->block)->is_masked)
        return false;
    for (int side = -1; side <= 1; side += 2) {
        Affine rest = affine_add(with_factors_expanded(plan->function, distance),
                                 affine_expanded(plan->function, plan->count), (uint32_t)(-side * pace));
        int64_t clearance = side * (int64_t)(int32_t)rest.constant + pace;
        if (affine_is_constant(rest) && clearance >= (side > 0 ? pair.first : pair.second)->memory->size) return true;
    }
    return false;
}

static bool can_order(Plan *plan, Pair pair) {
    if (are_promised_apart(plan, pair)) return true;
    Affine drift = affine_subtract(stride_of(plan, pair.first), stride_of(plan, pair.second)), distance = {0};
    if (affine_is_zero(drift)) {
        Affine first = steady_form(plan, &pair, pair.first);
        distance = affine_subtract(steady_form(plan, &pair, pair.second), first);
    }
    if (!affine_is_invariant(distance)) return extents_add_rivals(&plan->extents, pair.first, pair.second);
    pair.stride = (int32_t)stride_of(plan, pair.first).constant;
    if (lies_beyond_count(plan, pair, distance)) return true;
    if (distance.count || pair.lower || pair.higher) add_gap(plan, pair, distance);
    else limit_lanes(plan, pair, (int32_t)distance.constant);
    return true;
}

static const char *order_pairs(Plan *plan) {
    plan->most_lanes = UINT32_MAX;
    plan->extents = (Extents){.nest = &plan->nest, .known = plan->known};
    plan->gaps.count = 0, plan->waiting = (Map){0};
    EACH (later, plan->accesses)
        for (uint32_t at = 0; at < later_at; at++) {
            const Insn *earlier = plan->accesses.items[at];
            if (later->op != OP_STORE && earlier->op != OP_STORE) continue;
            if (is_overwritten(plan, later) && is_overwritten(plan, earlier)) continue;
            if (group_of(plan, later) && group_of(plan, later) == group_of(plan, earlier)) continue;
            bool is_reversed = turn_of(plan, later) < turn_of(plan, earlier);
            if (!can_order(plan,
                           is_reversed ? (Pair){later, earlier, .nearest = 0} : (Pair){earlier, later, .nearest = 1}))
                return "a trip may touch what another stores, and no test can tell";
        }
    if (plan->most_lanes < plan->function->machine->vectors->bits / 32)
        return "a trip touches what one just before it stores";
    return plan->gaps.count + plan->extents.rivalries > MOST_TESTS ? "too many of its arrays may overlap" : NULL;
}

/* The lanes of one store go in order, but an inner loop would come back to it for all of them. */
static const char *why_store_stays(const Plan *plan, const Insn *store) {
    Affine stride = stride_of(plan, store);
    if (store->block->loop != plan->loop) return "a loop inside it stores";
    return affine_is_constant(stride) && magnitude((int32_t)stride.constant) < store->memory->size
               ? "its trips store to the same place"
               : NULL;
}

/* The lanes of a scatter that may meet, and those of a choice or a window, must be in the order of their trips. */
static bool is_better_flipped(const Plan *plan) {
    int votes = 0;
    EACH (carried, plan->carried)
        if (carried.kind == CARRY_CHOICE || carried.kind == CARRY_PREVIOUS) return false;
    EACH (access, plan->accesses) {
        Affine stride = stride_of(plan, access);
        if ((!affine_is_constant(stride) && access->op == OP_STORE) || access->memory->align < access->memory->size)
            return false;
        if (affine_is_constant(stride)) votes += COMPARE(0, (int32_t)stride.constant);
    }
    return votes > 0;
}

const char *plan_order(Plan *plan) {
    plan->accesses = nest_accesses(&plan->nest);
    if (plan->accesses.count > MOST_ACCESSES) return "it has too many loads and stores";
    EACH (access, plan->accesses) {
        if (is_overwritten(plan, access)) plan->needs_last_trip = true;
        else if (access->op == OP_STORE && why_store_stays(plan, access)) return why_store_stays(plan, access);
    }
    plan->is_flipped = is_better_flipped(plan) && !plan->function->optimise_size;
    form_groups(plan);
    const char *reason = order_pairs(plan);
    if (reason && plan->has_groups) {
        plan->groups = (Map){0}, plan->has_groups = plan->has_ragged_group = false;
        reason = order_pairs(plan);
    }
    if (reason || (!plan->gaps.count && !plan->extents.rivalries)) return reason;
    if (plan->function->optimise_size) return "its arrays may overlap, and a test would take a second copy of it";
    if (!may_have_versions(plan)) return "its arrays may overlap, and tests for that are switched off";
    if (plan->extents.rivalries && !(plan->extents_test = extents_build_test(&plan->extents, plan->count)))
        return "its arrays may overlap, and their lengths are not known before it";
    return NULL;
}

/* ---- The test ---- */

static Reg build_gap_test(const Plan *plan, Builder *builder, const Gap *gap, Reg later_trips) {
    Reg travel = build_with(builder, OP_MUL, later_trips, gap->pace);
    Affine from_top = affine_subtract(affine_constant(gap->most), gap->distance);
    Reg below_top = affine_build(&plan->nest.outer, from_top), width = build_word(builder, gap->most - gap->least);
    if (gap->higher)
        below_top = build_binary(builder, OP_ADD, below_top, gap->higher),
        width = build_binary(builder, OP_ADD, gap->higher, width);
    if (gap->lower) width = build_binary(builder, OP_ADD, gap->lower, width);
    if (gap->reaches_up) below_top = build_binary(builder, OP_ADD, below_top, travel);
    for (int ends = gap->reaches_up + gap->reaches_down; ends; ends--)
        width = build_binary(builder, OP_ADD, travel, width);
    return build_binary(builder, OP_UGT, below_top, width);
}

Reg build_order_test(const Plan *plan, uint32_t lanes, bool covers_loop) {
    Builder builder = builder_at_end(plan->function, plan->nest.outer.preheader);
    Reg all = build_both(&builder, plan->extents_test, plan->gaps.count ? plan->is_in_reach : 0);
    EACH_POINTER (gap, plan->gaps) {
        Reg later_trips = covers_loop ? build_with(&builder, OP_ADD, plan->count, -1) : build_word(&builder, lanes - 1);
        if (covers_loop && !gap->may_cover_loop) later_trips = build_with(&builder, OP_UMIN, later_trips, lanes - 1);
        all = build_both(&builder, all, build_gap_test(plan, &builder, gap, later_trips));
    }
    return all;
}
