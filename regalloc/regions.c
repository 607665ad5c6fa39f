/* Finds where a bundle that fits no register as a whole could best keep one. For each of the most promising
 * registers, the blocks in which that is free vote with their neighbours, by what their uses would save and what moves
 * on the edges between them would cost. */
#include "ir/cfg.h"
#include "regalloc/allocator.h"
#include "support/sort.h"

enum { HEAD, TAIL, MOST_SWEEPS = 8, MOST_VOTES = 3 };
/* A move on an edge out of a branch may need a jump too. A value that never changes is stored only once. */
#define ON_BRANCH 1.5f
#define STORED_ALREADY 0.2f

/* The register is free from the block's start to `cut`, or from there to its end. If it is all along, the head has it all. */
typedef struct End {
    uint32_t cut;
    float saving;
    bool is_offered, is_taken;
    struct End *leader; /* of the ends that are taken and joined by edges */
    float profit;       /* of all those, in their leader */
} End;

/* An edge on which the bundle is live, and what a move there costs. */
typedef struct {
    struct Stay *other;
    float weight;
} Link;

/* A block in which the bundle is live. */
typedef struct Stay {
    const Block *block;
    uint32_t from, to, first_range;
    const Use *uses, *end_of_uses;
    bool is_live_in, is_live_out, is_whole;
    End ends[2];
    VECTOR(Link) links[2];
} Stay;

typedef struct {
    Allocator *allocator;
    const Bundle *bundle;
    VECTOR(Stay) stays;
    float leaving_cost;
} Search;

static void add_stay(Search *search, const Block *block, uint32_t range, const Use **next_use) {
    const Allocator *allocator = search->allocator;
    const Bundle *bundle = search->bundle;
    Stay stay = {block, allocator->block_start[block->order], allocator->block_start[block->order + 1], range,
                 .uses = *next_use};
    while (*next_use < bundle->uses.items + bundle->uses.count && (*next_use)->position < stay.to) ++*next_use;
    stay.end_of_uses = *next_use;
    stay.is_live_in = bundle->ranges.items[range].from <= stay.from;
    PUSH(allocator->function->scratch, search->stays, stay);
    allocator->stay_of[block->order] = search->stays.count;
}

static void find_stays(Search *search) {
    const Allocator *allocator = search->allocator;
    const Use *next_use = search->bundle->uses.items;
    EACH (range, search->bundle->ranges)
        for (uint32_t order = block_at(allocator, range.from)->order; allocator->block_start[order] < range.to;
             order++) {
            if (!allocator->stay_of[order])
                add_stay(search, allocator->function->blocks.items[order], range_at, &next_use);
            LAST(search->stays).is_live_out = range.to >= allocator->block_start[order + 1];
        }
}

static void link_stays(Search *search) {
    Function *function = search->allocator->function;
    EACH_POINTER (stay, search->stays)
        EACH (next, stay->block->successors) {
            uint32_t number = search->allocator->stay_of[next->order];
            Stay *other = number ? &search->stays.items[number - 1] : NULL;
            if (!other || !stay->is_live_out || !other->is_live_in) continue;
            float weight = function->minimise_size ? 1 : edge_frequency(stay->block, next);
            if (stay->block->successors.count > 1 && next->predecessors.count > 1) weight *= ON_BRANCH;
            PUSH(function->scratch, stay->links[TAIL], (Link){other, weight});
            PUSH(function->scratch, other->links[HEAD], (Link){stay, weight});
        }
}

static bool is_free(const Search *search, const Stay *stay, Reg reg, uint32_t from, uint32_t to) {
    const RangeVector *ranges = &search->bundle->ranges;
    for (const Range *range = ranges->items + stay->first_range;
         range < ranges->items + ranges->count && range->from < to; range++)
        if (range->to > from && !register_is_free(search->allocator, reg, MAX(range->from, from), MIN(range->to, to)))
            return false;
    return true;
}

/* The reload and the store that these uses would need if they had only a register of their block's. */
static float saving_of(const Search *search, const Stay *stay, const Use *first, const Use *end, bool enters,
                       bool leaves) {
    bool writes = false;
    for (const Use *use = first; use < end; use++) writes |= operand_is_def(use->operand);
    bool loads = enters && first < end && !operand_is_def(first->operand);
    return block_weight(search->allocator->function, stay->block) * (float)(loads + (leaves && writes));
}

static End offer_head(const Search *search, const Stay *stay, Reg reg) {
    End head = {.cut = stay->from};
    const Use *use = stay->uses;
    for (; use < stay->end_of_uses && !insn_is(use->insn, IS_TERMINATOR); use++) {
        uint32_t after = align_up(use->position + 1, 2);
        if (head.cut < after && !is_free(search, stay, reg, head.cut, after)) break;
        head.cut = after;
    }
    head.is_offered = stay->is_live_in && use > stay->uses;
    head.saving = saving_of(search, stay, stay->uses, use, true, false);
    return head;
}

static End offer_tail(const Search *search, const Stay *stay, Reg reg) {
    End tail = {.cut = stay->to};
    const Use *use = stay->end_of_uses;
    for (; use > stay->uses; use--) {
        uint32_t before = use[-1].position & ~1u;
        if (before < tail.cut && !is_free(search, stay, reg, before, tail.cut)) break;
        tail.cut = before;
    }
    tail.is_offered = stay->is_live_out && use < stay->end_of_uses;
    tail.saving = saving_of(search, stay, use, stay->end_of_uses, false, true);
    return tail;
}

/* Returns the most that the offers could save. */
static float make_offers(const Search *search, Stay *stay, Reg reg) {
    stay->is_whole = is_free(search, stay, reg, stay->from, stay->to);
    if (stay->uses == stay->end_of_uses) {
        stay->ends[HEAD] = (End){stay->to, 0, stay->is_whole, stay->is_whole, stay->ends, 0};
        return 0;
    }
    float saving = saving_of(search, stay, stay->uses, stay->end_of_uses, stay->is_live_in, stay->is_live_out),
          most = 0;
    stay->ends[HEAD] = stay->is_whole ? (End){stay->to, saving, .is_offered = true} : offer_head(search, stay, reg);
    stay->ends[TAIL] = stay->is_whole ? (End){0} : offer_tail(search, stay, reg);
    for (End *end = stay->ends; end <= stay->ends + TAIL; end++) {
        end->is_taken = end->is_offered, end->leader = end;
        most += end->is_offered ? end->saving : 0;
    }
    return most;
}

static End *end_of(Stay *stay, unsigned side) { return &stay->ends[stay->is_whole ? HEAD : side]; }

static End *leader_of(End *end) {
    while (end->leader != end) end = end->leader = end->leader->leader;
    return end;
}

/* What the edges at one side of a block cost if the register is taken there, and if it is not. */
typedef struct {
    float if_taken, if_not;
} Tolls;

static void add_tolls(const Search *search, const Stay *stay, unsigned side, const End *own, Tolls *tolls) {
    EACH (link, stay->links[side]) {
        const End *other = end_of(link.other, !side);
        if (other == own) continue;
        bool is_left = other->is_taken == (side == HEAD);
        *(other->is_taken ? &tolls->if_not : &tolls->if_taken) += link.weight * (is_left ? search->leaving_cost : 1);
    }
}

static Tolls tolls_of(const Search *search, Stay *stay, const End *end) {
    Tolls tolls = {0};
    for (unsigned side = HEAD; side <= TAIL; side++)
        if (end_of(stay, side) == end) add_tolls(search, stay, side, end, &tolls);
    return tolls;
}

#define EACH_OFFER(end, stay, search)                                                                                  \
    EACH_POINTER (stay, (search)->stays)                                                                               \
        for (End *end = stay->ends; end <= stay->ends + TAIL; end++)                                                   \
            if (end->is_offered)

static bool sweep(Search *search) {
    bool changed = false;
    EACH_OFFER(end, stay, search) {
        Tolls tolls = tolls_of(search, stay, end);
        bool is_taken = end->saving + tolls.if_not > 1.001f * tolls.if_taken;
        changed |= is_taken != end->is_taken;
        end->is_taken = is_taken;
    }
    return changed;
}

/* The blocks of a loop hold on to one another even if none has a use, so each connected part must pay for itself. */
static float drop_losses(Search *search) {
    EACH_OFFER(end, stay, search)
    if (end->is_taken && end == end_of(stay, TAIL))
        EACH (link, stay->links[TAIL]) {
            End *other = end_of(link.other, HEAD);
            if (other->is_taken) leader_of(other)->leader = leader_of(end);
        }
    EACH_OFFER(end, stay, search)
    if (end->is_taken) leader_of(end)->profit += end->saving - tolls_of(search, stay, end).if_taken;
    float profit = 0;
    EACH_OFFER(end, stay, search) {
        end->is_taken &= leader_of(end)->profit > 0;
        profit += end->is_taken ? end->profit : 0;
    }
    return profit;
}

/* Requires: the region has room for both ends of every stay. */
static void list_taken(const Search *search, Intervals *region) {
    region->count = 0;
    EACH_OFFER(end, stay, search) {
        if (!end->is_taken) continue;
        Interval part = end == stay->ends ? (Interval){stay->from, end->cut} : (Interval){end->cut, stay->to};
        if (region->count && LAST(*region).to == part.from) LAST(*region).to = part.to;
        else region->items[region->count++] = part;
    }
}

static float leaving_cost_of(const Bundle *bundle) {
    uint32_t writes = 0;
    EACH (use, bundle->uses) writes += operand_is_def(use.operand);
    return writes > 1 ? 1 : STORED_ALREADY;
}

typedef struct {
    Reg reg;
    float most;
} Candidate;
typedef VECTOR(Candidate) Candidates;

static uint64_t most_promising_first(const void *item) { return key_of_greatest(((const Candidate *)item)->most); }

/* Only the blocks that have uses can save anything, and they are few. */
static Candidates rank_registers(const Search *search) {
    Arena *scratch = search->allocator->function->scratch;
    VECTOR(Stay *) used = {0};
    EACH_POINTER (stay, search->stays)
        if (stay->uses < stay->end_of_uses) PUSH(scratch, used, stay);
    Candidates candidates = {0};
    for (const uint8_t *reg = search->allocator->target->classes[search->bundle->register_class].registers; *reg;
         reg++) {
        search->allocator->region_steps -= search->stays.count;
        if (search->stays.count < 2 || bundle_is_barred(search->bundle, *reg)) continue;
        float most = 0;
        EACH (stay, used) most += make_offers(search, stay, *reg);
        if (most > 0) PUSH(scratch, candidates, (Candidate){*reg, most});
    }
    SORT_BY_KEY(scratch, candidates, most_promising_first);
    return candidates;
}

static float vote(Search *search, Reg reg) {
    EACH_POINTER (stay, search->stays) make_offers(search, stay, reg);
    for (unsigned sweeps = 0; sweeps < MOST_SWEEPS && sweep(search);) sweeps++;
    return drop_losses(search);
}

Intervals find_best_region(Allocator *allocator, const Bundle *bundle) {
    Search search = {allocator, bundle, .leaving_cost = leaving_cost_of(bundle)};
    find_stays(&search);
    Intervals best = {0};
    RESERVE_EXACTLY(allocator->function->scratch, best, 2 * search.stays.count);
    Arena before = *allocator->function->scratch;
    Candidates candidates = rank_registers(&search);
    if (candidates.count) link_stays(&search);
    float best_profit = 0;
    EACH (candidate, candidates) {
        if (candidate.most <= best_profit || candidate_at == MOST_VOTES) break;
        float profit = vote(&search, candidate.reg);
        if (profit > best_profit) list_taken(&search, &best), best_profit = profit;
    }
    EACH (stay, search.stays) allocator->stay_of[stay.block->order] = 0;
    arena_rewind(allocator->function->scratch, before);
    return best;
}
