#include "analysis/nest_overlap.h"

#include "analysis/alias.h"
#include "analysis/extents.h"
#include "ir/cfg.h"

enum { MOST_ACCESSES = 64, MOST_RIVALRIES = 4, MOST_TRIED_TRIPS = 4096, STEP_BITS = 13 };

/* ---- Which accesses are in doubt ---- */

/* Of two whose addresses differ by a constant: whether they never meet within so many trips. */
static bool lie_apart(const Nest *nest, const Insn *first, const Insn *second, uint32_t trips) {
    Affine form = address_form(nest, first), stride = nest_stride(nest, first->operands[1].reg);
    for (uint32_t at = 0; at < form.count; at++)
        if (form.terms[at].variable && form.terms[at].variable != trip_number(nest->outer.loop)) return false;
    if (!affine_is_constant(stride) || !nest_is_fixed(nest, form)) return false;
    for (int32_t later = 1 - (int32_t)trips; later < (int32_t)trips; later++) {
        int64_t apart = (int32_t)(address_form(nest, second).constant - form.constant + later * stride.constant);
        if ((later || !stride.constant) && apart < first->memory->size && -apart < second->memory->size) return false;
    }
    return true;
}

/* Every outer trip walks the same elements, one on each inner trip. The copies reach each in their old order. */
static bool meet_only_in_step(const Nest *nest, const Insn *first, const Insn *second) {
    Affine form = address_form(nest, first);
    const Term *walk = &form.terms[form.count ? form.count - 1 : 0];
    const Loop *inner = first->block->loop;
    return first->block == second->block && inner->parent == nest->outer.loop && nest_is_fixed(nest, form) &&
           form.constant == address_form(nest, second).constant && walk->variable == trip_number(inner) &&
           (walk == form.terms || !walk[-1].variable) && !walk->factors[0] &&
           !(magnitude((int32_t)walk->scale) >> STEP_BITS) &&
           magnitude((int32_t)walk->scale) >= MAX(first->memory->size, second->memory->size);
}

static bool can_part(Extents *extents, const Insn *first, const Insn *second, uint32_t trips) {
    const Nest *nest = extents->nest;
    bool keep_order = first->block == second->block && first->block->loop == nest->outer.loop;
    if (keep_order || !may_alias_anywhere(first, second)) return true;
    if (affine_same_terms(address_form(nest, first), address_form(nest, second)))
        return lie_apart(nest, first, second, trips) || meet_only_in_step(nest, first, second);
    /* Two parts of one object would hardly ever pass the test. */
    if (first->memory->pointer && first->memory->pointer == second->memory->pointer) return false;
    return extents_add_rivals(extents, first, second) && extents->rivalries <= MOST_RIVALRIES;
}

bool nest_keeps_order(const Nest *nest, KnownBitsTable *known, Reg count, uint32_t trips, NestOrder *out) {
    Function *function = nest->outer.function;
    Extents extents = {.nest = nest, .known = known};
    InsnVector accesses = nest_accesses(nest);
    *out = (NestOrder){0};
    if (accesses.count > MOST_ACCESSES) return false;
    EACH (store, accesses)
        EACH (other, accesses)
            if (other->memory->is_volatile ||
                (insn_is(store, WRITES_MEMORY) && !can_part(&extents, store, other, trips)))
                return false;
    const void *domain = arena_take(function->arena, 32);
    EACH (access, accesses)
        *map_at(function->scratch, &out->facts, access->id) = (uintptr_t)extents_promise(
            &extents, access, facts_without_promises(function->arena, access->memory), record_around(access), domain);
    return !extents.rivalries || (out->test = extents_build_test(&extents, count));
}

/* ---- Interchange ---- */

static bool is_same_or_negated(Affine first, Affine second) {
    Affine difference = affine_subtract(first, second), sum = affine_add(first, second, 1);
    return affine_is_zero(difference) || affine_is_zero(sum);
}

/* One loop walks a row, and the other steps by just its length, so no element is met twice. */
static bool fills_rows(const Nest *nest, const Affine *strides, const Reg *counts, uint32_t size) {
    for (unsigned along = 0; along < 2; along++)
        if (affine_is_constant(strides[along]) && magnitude((int32_t)strides[along].constant) >= size &&
            is_same_or_negated(strides[!along], affine_add(affine_constant(0), affine_of(&nest->outer, counts[along]),
                                                           strides[along].constant)))
            return true;
    return false;
}

/* Whether they meet on trips of which one is the later in the outer loop, and the other in the inner. */
static bool meet_crosswise(const int64_t *strides, const int64_t *trips, int64_t apart, int64_t size) {
    if (trips[0] > MOST_TRIED_TRIPS ||
        (trips[0] * magnitude(strides[0]) + trips[1] * magnitude(strides[1]) + magnitude(apart)) >> 30)
        return true;
    for (int64_t outer = 1 - trips[0]; outer < trips[0]; outer++) {
        int64_t gap = apart + outer * strides[0], sign = outer > 0 ? -1 : 1,
                nearest = strides[1] ? -gap / strides[1] * sign : 1;
        for (int64_t near = nearest - 1; outer && trips[1] > 1 && near <= nearest + 1; near++)
            if ((int64_t)magnitude(gap + sign * MIN(MAX(near, 1), trips[1] - 1) * strides[1]) < size) return true;
    }
    return false;
}

static bool keep_order_crosswise(const Nest *nest, const Loop *inner, KnownBitsTable *known, const Reg *counts,
                                 const Insn *store, const Insn *other) {
    Affine own = address_form(nest, store), others = address_form(nest, other);
    if (!may_alias_anywhere(store, other)) return true;
    if (!affine_same_terms(own, others) || !nest_is_fixed(nest, own) || other->block->loop != inner) return false;
    Reg address = store->operands[1].reg;
    Affine strides[] = {nest_stride(nest, address), nest_stride_in(nest, inner, address)};
    uint32_t size = MAX(store->memory->size, other->memory->size);
    if (own.constant == others.constant && fills_rows(nest, strides, counts, size)) return true;
    return affine_is_constant(strides[0]) && affine_is_constant(strides[1]) &&
           !meet_crosswise((int64_t[]){(int32_t)strides[0].constant, (int32_t)strides[1].constant},
                           (int64_t[]){(int64_t)known_maximum(known, counts[0]),
                                       MIN((int64_t)known_maximum(known, counts[1]), INT32_MAX)},
                           (int32_t)(others.constant - own.constant), size);
}

bool nest_may_interchange(const Nest *nest, const Loop *inner, KnownBitsTable *known, const Reg counts[2]) {
    InsnVector accesses = nest_accesses(nest);
    if (accesses.count > MOST_ACCESSES) return false;
    EACH (store, accesses)
        EACH (other, accesses)
            if (other->memory->is_volatile ||
                (insn_is(store, WRITES_MEMORY) &&
                 (store->block->loop != inner || !keep_order_crosswise(nest, inner, known, counts, store, other))))
                return false;
    return true;
}
