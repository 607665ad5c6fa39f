#include "analysis/extents.h"

#include "analysis/alias.h"
#include "analysis/overlap.h"
#include "analysis/trip_count.h"
#include "ir/cfg.h"
#include "ir/opcode_kinds.h"
#include "machine/target.h"

/* With these, a region is shorter than 2^31 bytes, so a sum of two lengths does not wrap. */
enum { STEP_BITS = 13, TRAVEL_BITS = 29, MOST_TRAVELS = 3, WIDEST_REGION = 1 << 20 };

InsnVector nest_accesses(const Nest *nest) {
    InsnVector accesses = {0};
    EACH_LOOP_BLOCK (block, nest->outer.function, nest->outer.loop)
        EACH_INSN (insn, block)
            if (insn_accesses_memory(insn)) PUSH(nest->outer.function->scratch, accesses, insn);
    return accesses;
}

Affine address_form(const Nest *nest, const Insn *access) {
    return is_access_opcode(access->op) ? nest_form(nest, access->operands[1].reg) : (Affine){0};
}

bool may_alias_anywhere(const Insn *first, const Insn *second) {
    MemoryFacts one = *first->memory, other = *second->memory;
    one.promises = other.promises = NULL;
    return facts_may_alias(&one, &other);
}

/* ---- Regions ---- */

/* An address may also be a form plus an index that its bits bound. */
static Region reach_of(const Extents *extents, const Insn *access) {
    Region own = {address_form(extents->nest, access), access->memory->size, 0};
    if (nest_is_fixed(extents->nest, own.form) || !is_access_opcode(access->op)) return own;
    const Insn *sum = reg_def_if(extents->nest->outer.function, access->operands[1].reg, OP_ADD);
    for (unsigned side = 0; sum && side < 2; side++) {
        Affine base = nest_form(extents->nest, insn_input(sum, side));
        uint64_t most = known_maximum(extents->known, insn_input(sum, !side));
        if (nest_is_fixed(extents->nest, base) && most < WIDEST_REGION) return (Region){base, own.bytes + most, 0};
    }
    return own;
}

static Region *region_of(Extents *extents, const Insn *access) {
    Function *function = extents->nest->outer.function;
    Region own = reach_of(extents, access), *region = extents->regions, *end = region + extents->region_count;
    if (!nest_is_fixed(extents->nest, own.form) ||
        (insn_mask(access) && target_of(function)->vector_unit->build_access))
        return NULL;
    while (region < end && !affine_same_terms(region->form, own.form)) region++;
    if (region == extents->regions + MOST_REGIONS) return NULL;
    if (region == end) *region = own, extents->region_count++;
    int64_t distance = (int32_t)(own.form.constant - region->form.constant),
            bytes = MAX(region->bytes, distance + own.bytes) - MIN(distance, 0);
    region->form.constant += MIN(distance, 0);
    region->bytes = bytes;
    *map_at(function->scratch, &extents->regions_by_id, access->id) = 1 + (region - extents->regions);
    return bytes <= WIDEST_REGION ? region : NULL;
}

bool extents_add_rivals(Extents *extents, const Insn *first, const Insn *second) {
    Region *one = region_of(extents, first), *other = region_of(extents, second);
    if (!one || !other || one == other) return false;
    uint32_t bit = 1u << (other - extents->regions);
    extents->rivalries += !(one->rivals & bit);
    one->rivals |= bit, other->rivals |= 1u << (one - extents->regions);
    return true;
}

const MemoryFacts *extents_promise(const Extents *extents, const Insn *access, const MemoryFacts *facts,
                                   const LoopRecord *loop, const void *domain) {
    uint32_t number = map_get(&extents->regions_by_id, access->id);
    if (!number) return facts;
    return facts_set_apart(extents->nest->outer.function->arena, facts, loop,
                           (Apartness){domain, number - 1, extents->regions[number - 1].rivals});
}

/* ---- The test ---- */

typedef struct {
    const Extents *extents;
    Builder builder;
    Map last_trips;    /* by the loop's trip number */
    Reg counts, steps; /* the bits of all that must be small, or 0 */
    unsigned step_bits;
} Tester;

/* The lowest address, and how far the highest byte lies above it. */
typedef struct {
    Reg lowest, reach;
} Extent;

static Reg join_bits(Builder *builder, Opcode op, Reg all, Reg more) {
    return all ? build_binary(builder, op, all, more) : more;
}

static Reg note_last_trip(Tester *tester, Reg number, Reg count) {
    Reg last = build_with(&tester->builder, OP_ADD, count, -1);
    tester->counts = join_bits(&tester->builder, OP_OR, tester->counts, last);
    return *map_at(tester->builder.function->scratch, &tester->last_trips, number) = last;
}

Reg nest_inner_count(const Nest *nest, KnownBitsTable *known, Reg number) {
    Function *function = nest->outer.function;
    AffineLoop loop;
    Reg count =
        affine_analyse(function, numbered_loop(function, number), &loop) ? build_trip_count(&loop, known).count : 0;
    return count ? nest_make_outside(nest, count) : 0;
}

static Reg last_trip(Tester *tester, Reg number) {
    if (map_get(&tester->last_trips, number)) return map_get(&tester->last_trips, number);
    Reg count = nest_inner_count(tester->extents->nest, tester->extents->known, number);
    return count ? note_last_trip(tester, number, count) : 0;
}

static bool add_travel(Tester *tester, Extent *extent, Term term) {
    Builder *builder = &tester->builder;
    Reg last = last_trip(tester, term.variable);
    bool falls = (int32_t)term.scale < 0;
    Term size = {0, {term.factors[0], term.factors[1]}, magnitude((int32_t)term.scale)};
    if (!last || size.scale >> STEP_BITS) return false;
    Reg step = size.factors[0] ? affine_build(&tester->extents->nest->outer, (Affine){true, 1, 0, {size}})
                               : build_word(builder, size.scale);
    if (size.factors[0]) tester->steps = join_bits(builder, OP_OR, tester->steps, step);
    tester->step_bits = size.factors[0] ? STEP_BITS : MAX(tester->step_bits, bit_length(size.scale));
    Reg travel = build_binary(builder, OP_MUL, last, step);
    extent->reach = build_binary(builder, OP_ADD, travel, extent->reach);
    if (falls) extent->lowest = build_binary(builder, OP_SUB, extent->lowest, travel);
    return true;
}

/* The terms with no variable come first. */
static bool build_extent(Tester *tester, const Region *region, Extent *extent) {
    Affine start = region->form;
    while (start.count && start.terms[start.count - 1].variable) start.count--;
    *extent =
        (Extent){affine_build(&tester->extents->nest->outer, start), build_word(&tester->builder, region->bytes - 1)};
    for (uint32_t at = start.count; at < region->form.count; at++)
        if (at - start.count == MOST_TRAVELS || !add_travel(tester, extent, region->form.terms[at])) return false;
    return true;
}

static Reg are_sizes_small(Tester *tester) {
    Builder *builder = &tester->builder;
    Reg sizes = build_with(builder, OP_LSHR, tester->counts, tester->steps ? TRAVEL_BITS - 2 * STEP_BITS : 0);
    unsigned bits = tester->steps ? STEP_BITS : TRAVEL_BITS - tester->step_bits;
    return build_with(builder, OP_ULE, join_bits(builder, OP_OR, tester->steps, sizes), (int64_t)low_mask(bits));
}

Reg extents_build_test(const Extents *extents, Reg count) {
    const AffineLoop *outer = &extents->nest->outer;
    Tester tester = {extents, .builder = builder_at_end(outer->function, outer->preheader)};
    Builder *builder = &tester.builder;
    Extent built[MOST_REGIONS];
    Reg all = 0;
    note_last_trip(&tester, trip_number(outer->loop), count);
    for (uint32_t at = 0; at < extents->region_count; at++) {
        if (!build_extent(&tester, &extents->regions[at], &built[at])) return 0;
        for (uint32_t rivals = extents->regions[at].rivals & low_mask(at); rivals; rivals &= rivals - 1) {
            Extent rival = built[trailing_zeros(rivals)];
            Reg distance = build_binary(builder, OP_SUB, rival.lowest, built[at].lowest);
            all = join_bits(builder, OP_AND, all, build_extents_apart(builder, distance, built[at].reach, rival.reach));
        }
    }
    return build_binary(builder, OP_AND, all, are_sizes_small(&tester));
}
