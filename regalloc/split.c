/* Splits a bundle that found no register. Pieces meet at the edges of blocks or between instructions. */
#include "ir/cfg.h"
#include "regalloc/allocator.h"

typedef struct {
    uint32_t from, to;
    SplitStage stage;
} Cut;
typedef VECTOR(Cut) CutVector;

static void take_ranges(Allocator *allocator, Bundle *piece, const Bundle *whole, uint32_t from, uint32_t to) {
    for (uint32_t at = first_range_after(&whole->ranges, from);
         from < to && at < whole->ranges.count && whole->ranges.items[at].from < to; at++) {
        Range range = whole->ranges.items[at];
        PUSH(allocator->function->scratch, piece->ranges, (Range){MAX(range.from, from), MIN(range.to, to), range.reg});
    }
}

/* Each cut becomes a piece, and all between them one more, which asks for a register only if `rest_competes`. */
static BundleVector apply_cuts(Allocator *allocator, Bundle *whole, CutVector cuts, bool rest_competes) {
    Arena *scratch = allocator->function->scratch;
    BundleVector pieces = {0};
    Bundle *rest = bundle_create(allocator, whole->family, whole->family->register_class, SPLIT_INTO_BLOCKS);
    uint32_t done = 0, next_use = 0;
    EACH (cut, cuts) {
        Bundle *piece = bundle_create(allocator, whole->family, whole->family->register_class, cut.stage);
        take_ranges(allocator, rest, whole, done, cut.from);
        take_ranges(allocator, piece, whole, cut.from, done = cut.to);
        for (; next_use < whole->uses.count && whole->uses.items[next_use].position < cut.to; next_use++) {
            Bundle *owner = whole->uses.items[next_use].position < cut.from ? rest : piece;
            PUSH(scratch, owner->uses, whole->uses.items[next_use]);
        }
        PUSH(scratch, pieces, piece);
    }
    take_ranges(allocator, rest, whole, done, UINT32_MAX);
    while (next_use < whole->uses.count) PUSH(scratch, rest->uses, whole->uses.items[next_use++]);
    if (rest_competes && rest->ranges.count) PUSH(scratch, pieces, rest);
    whole->ranges.count = whole->uses.count = 0;
    return pieces;
}

/* The outermost loops that use the bundle but do not hold all of it. */
static CutVector cuts_at_loops(const Allocator *allocator, const Bundle *bundle) {
    const Block *first = block_at(allocator, bundle->ranges.items[0].from),
                *last = block_at(allocator, LAST(bundle->ranges).to - 1);
    CutVector cuts = {0};
    EACH (use, bundle->uses) {
        const Loop *chosen = NULL;
        if (cuts.count && use.position < LAST(cuts).to) continue;
        for (const Loop *loop = use.insn->block->loop;
             loop && !(loop_contains(loop, first) && loop_contains(loop, last)); loop = loop->parent)
            chosen = loop;
        if (chosen)
            PUSH(allocator->function->scratch, cuts,
                 (Cut){allocator->block_start[chosen->header->order], allocator->block_start[chosen->end],
                       SPLIT_AT_LOOPS});
    }
    return cuts;
}

/* A value that moves on to another register must stay until its last reader has written its results. */
static Cut cut_around(const Allocator *allocator, const Bundle *bundle, const Use *first, const Use *last) {
    uint32_t to = last->position + 1;
    if (operand_is_def(last->operand) || allocator->target->classes[bundle->register_class].carrier)
        to = align_up(to, 2);
    if (insn_is(last->insn, IS_TERMINATOR)) to = allocator->block_start[last->insn->block->order + 1];
    return (Cut){first->position, to, first->insn == last->insn ? SPLIT_NO_MORE : SPLIT_AT_GAP};
}

static CutVector cuts_in_blocks(const Allocator *allocator, const Bundle *bundle) {
    CutVector cuts = {0};
    for (const Use *first = bundle->uses.items, *end = first + bundle->uses.count, *last; first < end;
         first = last + 1) {
        for (last = first; last + 1 < end && last[1].insn->block == first->insn->block;) last++;
        PUSH(allocator->function->scratch, cuts, cut_around(allocator, bundle, first, last));
    }
    return cuts;
}

/* The widest gap between two uses, and of equal ones that nearest the middle. */
static CutVector cuts_at_gap(const Allocator *allocator, const Bundle *bundle) {
    const Use *uses = bundle->uses.items;
    uint32_t count = bundle->uses.count, best = 0;
    uint64_t widest = 0;
    for (uint32_t at = 1; at < count; at++) {
        uint32_t gap = position_of(allocator, uses[at].insn) - position_of(allocator, uses[at - 1].insn);
        uint64_t width = key_of_pair(gap, MIN(at, count - at));
        if (width > widest) best = at, widest = width;
    }
    CutVector cuts = {0};
    PUSH(allocator->function->scratch, cuts, cut_around(allocator, bundle, &uses[0], &uses[best - 1]));
    PUSH(allocator->function->scratch, cuts, cut_around(allocator, bundle, &uses[best], &uses[count - 1]));
    return cuts;
}

BundleVector split_at_region(Allocator *allocator, Bundle *bundle, Intervals region) {
    Arena *scratch = allocator->function->scratch;
    BundleVector pieces = {0};
    while (pieces.count < 2) {
        PUSH(scratch, pieces, bundle_create(allocator, bundle->family, bundle->register_class, bundle->stage));
        LAST(pieces)->regions = bundle->regions + 1;
    }
    Bundle *inside = pieces.items[0], *outside = pieces.items[1];
    uint32_t done = 0, next_use = 0;
    EACH (part, region) {
        take_ranges(allocator, outside, bundle, done, part.from);
        take_ranges(allocator, inside, bundle, part.from, done = part.to);
        for (; next_use < bundle->uses.count && bundle->uses.items[next_use].position < part.to; next_use++) {
            Bundle *owner = bundle->uses.items[next_use].position < part.from ? outside : inside;
            PUSH(scratch, owner->uses, bundle->uses.items[next_use]);
        }
    }
    take_ranges(allocator, outside, bundle, done, UINT32_MAX);
    while (next_use < bundle->uses.count) PUSH(scratch, outside->uses, bundle->uses.items[next_use++]);
    bundle->ranges.count = bundle->uses.count = 0;
    return pieces;
}

BundleVector split_at_loops(Allocator *allocator, Bundle *bundle) {
    CutVector loops = bundle->stage == SPLIT_AT_LOOPS ? cuts_at_loops(allocator, bundle) : (CutVector){0};
    return loops.count ? apply_cuts(allocator, bundle, loops, true) : (BundleVector){0};
}

BundleVector split_bundle(Allocator *allocator, Bundle *bundle) {
    CutVector cuts = bundle->stage == SPLIT_AT_GAP ? cuts_at_gap(allocator, bundle) : cuts_in_blocks(allocator, bundle);
    return apply_cuts(allocator, bundle, cuts, allocator->target->classes[bundle->register_class].carrier);
}
