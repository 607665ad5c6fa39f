#include "analysis/nest_overlap.h"

#include "analysis/alias.h"
#include "analysis/overlap.h"
#include "analysis/trip_count.h"
#include "ir/cfg.h"
#include "ir/opcode_kinds.h"
#include "machine/target.h"

enum { MOST_ACCESSES = 64, MOST_REGIONS = 8, MOST_RIVALRIES = 4, MOST_TRIED_TRIPS = 4096 };
/* With these, a region is shorter than 2^31 bytes, so a sum of two lengths does not wrap. */
enum { STEP_BITS = 13, COUNT_BITS = 16, MOST_TRAVELS = 3, WIDEST_REGION = 1 << 16 };

/* Accesses whose addresses differ by constants. */
typedef struct {
    Affine form; /* of the lowest */
    uint32_t bytes;
    uint32_t rivals; /* a bit for each region that it must not meet */
    Reg lowest, reach;
} Region;

typedef struct {
    const Nest *nest;
    KnownBitsTable *known;
    Builder builder;
    Region regions[MOST_REGIONS];
    uint32_t region_count, rivalries;
    InsnVector accesses;
    Map regions_by_id; /* 1 + the index */
    Map last_trips;    /* by the loop's trip number */
    Reg counts, steps; /* the bits of all that must be small, or 0 */
} Tester;

static Affine address_form(const Nest *nest, const Insn *access) {
    return is_access_opcode(access->op) ? nest_form(nest, access->operands[1].reg) : (Affine){0};
}

/* ---- Which accesses are in doubt ---- */

static bool may_alias_anywhere(const Insn *first, const Insn *second) {
    MemoryFacts one = *first->memory, other = *second->memory;
    one.promises = other.promises = NULL;
    return facts_may_alias(&one, &other);
}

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

static Region *region_of(Tester *tester, const Insn *access) {
    Affine form = address_form(tester->nest, access);
    Region *region = tester->regions, *end = region + tester->region_count;
    if (!nest_is_fixed(tester->nest, form) ||
        (insn_mask(access) && target_of(tester->builder.function)->vector_unit->build_access))
        return NULL;
    while (region < end && !affine_same_terms(region->form, form)) region++;
    if (region == tester->regions + MOST_REGIONS) return NULL;
    if (region == end) *region = (Region){.form = form}, tester->region_count++;
    int64_t distance = (int32_t)(form.constant - region->form.constant),
            bytes = MAX(region->bytes, distance + access->memory->size) - MIN(distance, 0);
    region->form.constant += MIN(distance, 0);
    region->bytes = bytes;
    *map_at(tester->builder.function->scratch, &tester->regions_by_id, access->id) = 1 + (region - tester->regions);
    return bytes <= WIDEST_REGION ? region : NULL;
}

static bool can_part(Tester *tester, const Insn *first, const Insn *second, uint32_t trips) {
    const Nest *nest = tester->nest;
    bool keep_order = first->block == second->block && first->block->loop == nest->outer.loop;
    if (keep_order || !may_alias_anywhere(first, second)) return true;
    if (affine_same_terms(address_form(nest, first), address_form(nest, second)))
        return lie_apart(nest, first, second, trips) || meet_only_in_step(nest, first, second);
    /* Two parts of one object would hardly ever pass the test. */
    if (first->memory->pointer && first->memory->pointer == second->memory->pointer) return false;
    Region *one = region_of(tester, first), *other = region_of(tester, second);
    if (!one || !other) return false;
    uint32_t bit = 1u << (other - tester->regions);
    tester->rivalries += !(one->rivals & bit);
    one->rivals |= bit, other->rivals |= 1u << (one - tester->regions);
    return tester->rivalries <= MOST_RIVALRIES;
}

static bool find_rivals(Tester *tester, uint32_t trips) {
    Function *function = tester->builder.function;
    EACH_LOOP_BLOCK (block, function, tester->nest->outer.loop)
        EACH_INSN (insn, block)
            if (insn_accesses_memory(insn)) PUSH(function->scratch, tester->accesses, insn);
    if (tester->accesses.count > MOST_ACCESSES) return false;
    EACH (store, tester->accesses)
        EACH (other, tester->accesses)
            if (other->memory->is_volatile || (insn_is(store, WRITES_MEMORY) && !can_part(tester, store, other, trips)))
                return false;
    return true;
}

/* ---- The test ---- */

static Reg join_bits(Builder *builder, Opcode op, Reg all, Reg more) {
    return all ? build_binary(builder, op, all, more) : more;
}

static Reg note_last_trip(Tester *tester, Reg number, Reg count) {
    Reg last = build_with(&tester->builder, OP_ADD, count, -1);
    tester->counts = join_bits(&tester->builder, OP_OR, tester->counts, last);
    return *map_at(tester->builder.function->scratch, &tester->last_trips, number) = last;
}

static Reg last_trip(Tester *tester, Reg number) {
    Function *function = tester->builder.function;
    AffineLoop loop;
    if (map_get(&tester->last_trips, number)) return map_get(&tester->last_trips, number);
    Reg count = affine_analyse(function, numbered_loop(function, number), &loop)
                    ? build_trip_count(&loop, tester->known).count
                    : 0;
    if (count) count = nest_make_outside(tester->nest, count);
    return count ? note_last_trip(tester, number, count) : 0;
}

static bool add_travel(Tester *tester, Region *region, Term term) {
    Builder *builder = &tester->builder;
    Reg last = last_trip(tester, term.variable);
    bool falls = (int32_t)term.scale < 0;
    Term size = {0, {term.factors[0], term.factors[1]}, magnitude((int32_t)term.scale)};
    if (!last || size.scale >> STEP_BITS) return false;
    Reg step = size.factors[0] ? affine_build(&tester->nest->outer, (Affine){true, 1, 0, {size}})
                               : build_word(builder, size.scale);
    if (size.factors[0]) tester->steps = join_bits(builder, OP_OR, tester->steps, step);
    Reg travel = build_binary(builder, OP_MUL, last, step);
    region->reach = build_binary(builder, OP_ADD, travel, region->reach);
    if (falls) region->lowest = build_binary(builder, OP_SUB, region->lowest, travel);
    return true;
}

/* The terms with no variable come first. */
static bool build_extent(Tester *tester, Region *region) {
    Affine start = region->form;
    while (start.count && start.terms[start.count - 1].variable) start.count--;
    region->lowest = affine_build(&tester->nest->outer, start);
    region->reach = build_word(&tester->builder, region->bytes - 1);
    for (uint32_t at = start.count; at < region->form.count; at++)
        if (at - start.count == MOST_TRAVELS || !add_travel(tester, region, region->form.terms[at])) return false;
    return true;
}

static Reg build_test(Tester *tester) {
    Builder *builder = &tester->builder;
    Reg all = 0;
    for (Region *region = tester->regions; region < tester->regions + tester->region_count; region++) {
        if (!build_extent(tester, region)) return 0;
        for (uint32_t rivals = region->rivals & low_mask(region - tester->regions); rivals; rivals &= rivals - 1) {
            const Region *rival = &tester->regions[trailing_zeros(rivals)];
            Reg distance = build_binary(builder, OP_SUB, rival->lowest, region->lowest);
            all = join_bits(builder, OP_AND, all, build_extents_apart(builder, distance, region->reach, rival->reach));
        }
    }
    Reg sizes =
        join_bits(builder, OP_OR, tester->steps, build_with(builder, OP_LSHR, tester->counts, COUNT_BITS - STEP_BITS));
    return build_binary(builder, OP_AND, all, build_with(builder, OP_ULE, sizes, (1 << STEP_BITS) - 1));
}

static void note_facts(const Tester *tester, NestOrder *order) {
    Function *function = tester->builder.function;
    const void *domain = arena_take(function->arena, 32);
    EACH (access, tester->accesses) {
        MemoryFacts *plain = arena_copy(function->arena, access->memory, sizeof *plain);
        uint32_t number = map_get(&tester->regions_by_id, access->id);
        plain->promises = NULL;
        *map_at(function->scratch, &order->facts, access->id) =
            (uintptr_t)(number ? facts_set_apart(function->arena, plain, record_around(access),
                                                 (Apartness){domain, number - 1, tester->regions[number - 1].rivals})
                               : plain);
    }
}

bool nest_keeps_order(const Nest *nest, KnownBitsTable *known, Reg count, uint32_t trips, NestOrder *out) {
    Tester tester = {nest, known, .builder = builder_at_end(nest->outer.function, nest->outer.preheader)};
    *out = (NestOrder){0};
    if (!find_rivals(&tester, trips)) return false;
    note_facts(&tester, out);
    if (!tester.rivalries) return true;
    note_last_trip(&tester, trip_number(nest->outer.loop), count);
    return (out->test = build_test(&tester));
}

/* ---- Interchange ---- */

static bool is_same_or_negated(Affine first, Affine second) {
    Affine difference = affine_subtract(first, second), sum = affine_add(first, second, 1);
    return (affine_is_constant(difference) && !difference.constant) || (affine_is_constant(sum) && !sum.constant);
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
    InsnVector accesses = {0};
    EACH_LOOP_BLOCK (block, nest->outer.function, nest->outer.loop)
        EACH_INSN (insn, block)
            if (insn_accesses_memory(insn)) PUSH(nest->outer.function->scratch, accesses, insn);
    if (accesses.count > MOST_ACCESSES) return false;
    EACH (store, accesses)
        EACH (other, accesses)
            if (other->memory->is_volatile ||
                (insn_is(store, WRITES_MEMORY) &&
                 (store->block->loop != inner || !keep_order_crosswise(nest, inner, known, counts, store, other))))
                return false;
    return true;
}
