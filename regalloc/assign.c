/* Gives bundles their registers, the longest first. */
#include "analysis/frame_start.h"
#include "ir/cfg.h"
#include "ir/print.h"
#include "regalloc/allocator.h"
#include "regalloc/passes.h"
#include "support/sort.h"

#include <float.h>
#include <math.h>

/* Added to every length, so that a very short bundle does not outweigh one that is used far more. */
enum { LENGTH_BIAS = 24 };
enum { LONG_FUNCTION = 80, MOST_REGIONS = 3, MOST_UNFRAMED_RUNS = 16, REGION_STEPS_PER_POSITION = 64 };

/* It outweighs a copy there. */
#define KEEPS_UNFRAMED 2.0f

typedef struct {
    uint64_t priority;
    Bundle *bundle;
} Entry;

typedef struct {
    Allocator *allocator;
    VECTOR(Entry) first; /* the bundles that there are at the start, sorted */
    VECTOR(Entry) heap;  /* the pieces and the evicted */
    uint32_t queued;
    UnitSet opened; /* the registers that have been given out, with those that the frame saves beside them */
} Queue;

static bool is_tuple(const RegisterClass *class) { return !class->load && !class->carrier; }

/* Tuples have their registers before their parts do. */
static bool wants_fixed_register(const Allocator *allocator, const Family *family) {
    EACH (hint, family->hints)
        if (!reg_is_virtual(hint.other) || allocator->family_of[hint.other]->halves_from ||
            is_tuple(&allocator->target->classes[reg_class(allocator->function, hint.other)]))
            return true;
    return false;
}

static Entry weigh(Queue *queue, Bundle *bundle) {
    uint32_t length = 0;
    float frequency = 0;
    EACH (range, bundle->ranges) length += range.to - range.from;
    bundle->barred = 0;
    EACH (use, bundle->uses) {
        frequency += block_weight(queue->allocator->function, use.insn->block);
        bundle->barred |= operand_barred(use.insn, use.operand);
    }
    bundle->weight = bundle->stage == SPLIT_NO_MORE
                         ? (bundle->barred ? INFINITY : FLT_MAX)
                         : frequency / (float)(length + LENGTH_BIAS) / (bundle->family->constant ? 2.0f : 1.0f);
    /* Those with few registers to choose from go first. */
    const RegisterClass *class = &queue->allocator->target->classes[bundle->register_class];
    bool is_choosy = bundle->barred || is_tuple(class) || bundle->family->halves_from;
    uint32_t rank = bundle->uses.count ? length | (uint32_t)is_choosy << 31 |
                                             (uint32_t)wants_fixed_register(queue->allocator, bundle->family) << 30
                                       : 0;
    return (Entry){key_of_pair(rank, queue->queued++), bundle};
}

static void enqueue(Queue *queue, Bundle *bundle) {
    PUSH(queue->allocator->function->scratch, queue->heap, weigh(queue, bundle));
    Entry *heap = queue->heap.items;
    for (uint32_t at = queue->heap.count - 1; at && heap[at].priority > heap[(at - 1) / 2].priority; at = (at - 1) / 2)
        SWAP(heap[at], heap[(at - 1) / 2]);
}

static Bundle *dequeue(Queue *queue) {
    Entry *heap = queue->heap.items;
    if (!queue->heap.count || (queue->first.count && LAST(queue->first).priority > heap[0].priority))
        return POP(queue->first).bundle;
    Bundle *first = heap[0].bundle;
    heap[0] = POP(queue->heap);
    for (uint32_t at = 0, child; (child = 2 * at + 1) < queue->heap.count; at = child) {
        child += child + 1 < queue->heap.count && heap[child + 1].priority > heap[child].priority;
        if (heap[at].priority > heap[child].priority) break;
        SWAP(heap[at], heap[child]);
    }
    return first;
}

static bool fits_in(const Allocator *allocator, const Bundle *bundle, Reg reg) {
    EACH_UNIT (unit, allocator->target, reg)
        EACH (range, bundle->ranges)
            if (!occupancy_is_free(&allocator->occupancy, unit, range.from, range.to)) return false;
    return !bundle_is_barred(bundle, reg);
}

/* The heaviest bundle that is in the way. NULL if none is, or if one cannot be evicted below `limit`. */
static Bundle *heaviest_conflict(const Allocator *allocator, const Bundle *bundle, Reg reg, float limit) {
    Bundle *heaviest = NULL, *other;
    if (bundle_is_barred(bundle, reg)) return NULL;
    EACH_UNIT (unit, allocator->target, reg)
        EACH (range, bundle->ranges)
            while (next_holder(allocator, unit, &range.from, range.to, &other)) {
                if (!other || other->weight >= limit) return NULL;
                if (!heaviest || other->weight > heaviest->weight) heaviest = other;
            }
    return heaviest;
}

void occupy_register(Allocator *allocator, Bundle *bundle, Reg reg) {
    EACH_UNIT (unit, allocator->target, reg)
        EACH (range, bundle->ranges) occupancy_take(&allocator->occupancy, unit, range.from, range.to, bundle->number);
    bundle->assigned = reg;
    if (bundle->register_class == bundle->family->register_class) bundle->family->last_assigned = reg;
}

void vacate_register(Allocator *allocator, Bundle *bundle) {
    EACH_UNIT (unit, allocator->target, bundle->assigned)
        EACH (range, bundle->ranges) occupancy_release(&allocator->occupancy, unit, range.from, range.to);
    bundle->assigned = 0;
}

static float preference(const Allocator *allocator, const Bundle *bundle, Reg reg) {
    const Family *family = bundle->family;
    float score = family->last_assigned == reg ? 1e-6f : 0;
    /* Its halves can be made in place only if no other pair's are. */
    if (family->halves_from &&
        register_is_free(allocator, reg, family->halves_from, LAST(bundle->ranges).to + LENGTH_BIAS))
        score += 1e-5f;
    unsigned unit = allocator->target->registers[reg].first_unit;
    if (unit < 32 && allocator->short_units >> unit & 1) score += 1e-7f;
    if (bundle->is_unframed && !register_needs_frame(allocator->function, reg)) score += KEEPS_UNFRAMED;
    EACH (hint, family->hints) {
        Reg other = reg_is_virtual(hint.other) ? allocator->family_of[hint.other]->last_assigned : hint.other;
        if (other && register_part(allocator->target, other, hint.other_part) ==
                         register_part(allocator->target, reg, hint.own_part))
            score += hint.frequency;
    }
    return score;
}

static Reg best_free_register(const Allocator *allocator, const Bundle *bundle) {
    Reg best = 0;
    float best_score = -1;
    for (const uint8_t *reg = allocator->target->classes[bundle->register_class].registers; *reg; reg++) {
        if (!fits_in(allocator, bundle, *reg)) continue;
        float score = preference(allocator, bundle, *reg);
        if (score > best_score) best = *reg, best_score = score;
    }
    return best;
}

static Reg evict(Queue *queue, const Bundle *bundle) {
    Allocator *allocator = queue->allocator;
    Reg best = 0;
    float limit = bundle->weight;
    for (const uint8_t *reg = allocator->target->classes[bundle->register_class].registers; *reg; reg++) {
        const Bundle *heaviest = heaviest_conflict(allocator, bundle, *reg, limit);
        if (heaviest) best = *reg, limit = heaviest->weight;
    }
    for (Bundle *other; best && (other = heaviest_conflict(allocator, bundle, best, INFINITY));) {
        vacate_register(allocator, other);
        enqueue(queue, other);
    }
    return best;
}

static void open_register(Queue *queue, Reg reg) {
    const Target *target = queue->allocator->target;
    EACH_UNIT (unit, target, reg) {
        units_put(&queue->opened, unit);
        if (target->double_word_class) units_put(&queue->opened, unit ^ 1);
    }
}

/* A constant that is seldom read is made again more cheaply than one more register is saved for it. */
static bool is_worth_saving(const Queue *queue, const Bundle *bundle, Reg reg) {
    const Allocator *allocator = queue->allocator;
    const Insn *constant = bundle->family->constant;
    if (!constant || bundle->stage == SPLIT_NO_MORE || !allocator->target->registers[reg].is_callee_saved ||
        units_touch(&queue->opened, allocator->target, reg) ||
        (allocator->function->optimise_size && bundle->uses.count > 2))
        return true;
    float remaking = -constant->block->frequency;
    EACH (use, bundle->uses) remaking += operand_is_def(use.operand) ? 0 : use.insn->block->frequency;
    if (constant->op == allocator->target->addressing.load_address || insn_needs_extension(constant)) remaking *= 2;
    return remaking >= core_of(allocator->function)->save_cycles * allocator->function->blocks.items[0]->frequency;
}

static bool may_take_region(const Allocator *allocator, const Bundle *bundle) {
    const RegisterClass *class = &allocator->target->classes[bundle->register_class];
    return bundle->stage <= SPLIT_INTO_BLOCKS && bundle->regions < MOST_REGIONS && allocator->region_steps > 0 &&
           !bundle->family->constant && class->load && class->spill_bytes <= sizeof(uint64_t) &&
           allocator->function->options.level;
}

/* The piece in the region has its register at once, before another takes that. */
static bool take_region(Queue *queue, Bundle *bundle) {
    Allocator *allocator = queue->allocator;
    Intervals region = may_take_region(allocator, bundle) ? find_best_region(allocator, bundle) : (Intervals){0};
    if (!region.count) return false;
    BundleVector pieces = split_at_region(allocator, bundle, region);
    weigh(queue, pieces.items[0]);
    Reg reg = best_free_register(allocator, pieces.items[0]);
    open_register(queue, reg);
    occupy_register(allocator, pieces.items[0], reg);
    if (pieces.items[1]->ranges.count) enqueue(queue, pieces.items[1]);
    return true;
}

/* The parts of the bundle's ranges that need no frame. Notes whether that is all of them. */
static Intervals unframed_parts(const Allocator *allocator, Bundle *bundle) {
    Intervals parts = {0};
    uint32_t left_out = 0, at = 0;
    EACH (range, bundle->ranges) {
        left_out += range.to - range.from;
        while (at < allocator->unframed.count && allocator->unframed.items[at].to <= range.from) at++;
        for (uint32_t next = at; next < allocator->unframed.count && allocator->unframed.items[next].from < range.to;
             next++) {
            Interval part = allocator->unframed.items[next];
            PUSH(allocator->function->scratch, parts, (Interval){MAX(part.from, range.from), MIN(part.to, range.to)});
            left_out -= LAST(parts).to - LAST(parts).from;
        }
    }
    bundle->is_unframed = !left_out;
    return parts;
}

/* A value that would take a saved register moves there only where the frame starts. */
static bool wait_for_frame(Queue *queue, Bundle *bundle, Intervals unframed, Reg reg) {
    if (!unframed.count || bundle->is_unframed || bundle->stage > SPLIT_INTO_BLOCKS ||
        (reg && !register_needs_frame(queue->allocator->function, reg)))
        return false;
    BundleVector pieces = split_at_region(queue->allocator, bundle, unframed);
    EACH (piece, pieces) enqueue(queue, piece);
    return true;
}

static void allocate_bundle(Queue *queue, Bundle *bundle) {
    Allocator *allocator = queue->allocator;
    unsigned carrier = allocator->target->classes[bundle->register_class].carrier;
    Intervals unframed = allocator->unframed.count ? unframed_parts(allocator, bundle) : (Intervals){0};
    Reg reg = best_free_register(allocator, bundle);
    if (!carrier && wait_for_frame(queue, bundle, unframed, reg)) return;
    if (!reg) reg = evict(queue, bundle);
    else if (!is_worth_saving(queue, bundle, reg)) reg = 0;
    if (reg) {
        open_register(queue, reg);
        occupy_register(allocator, bundle, reg);
    } else if (bundle->uses.count) {
        if (bundle->stage == SPLIT_NO_MORE && insn_is_assembly(bundle->uses.items[0].insn))
            fail_at(allocator->function->diagnostics, bundle->uses.items[0].insn->location,
                    "inline assembly needs more registers than there are");
        REQUIRE(allocator->function, bundle->stage != SPLIT_NO_MORE,
                "an instruction needs more registers than there are: %s",
                insn_text(allocator->function, bundle->uses.items[0].insn));
        if (take_region(queue, bundle)) return;
        BundleVector pieces = split_at_loops(allocator, bundle);
        if (!pieces.count) pieces = split_bundle(allocator, bundle);
        EACH (piece, pieces) enqueue(queue, piece);
    } else if (carrier) {
        bundle->register_class = carrier;
        enqueue(queue, bundle);
    }
}

static uint64_t rank_of(const void *entry) { return ((const Entry *)entry)->priority >> 32; }

void assign_registers(Allocator *allocator) {
    Arena *scratch = allocator->function->scratch;
    Queue queue = {.allocator = allocator};
    RESERVE(scratch, queue.first, allocator->bundles.count);
    EACH (bundle, allocator->bundles)
        if (bundle->ranges.count) PUSH(scratch, queue.first, weigh(&queue, bundle));
    SORT_BY_KEY(scratch, queue.first, rank_of);
    while (queue.first.count || queue.heap.count) allocate_bundle(&queue, dequeue(&queue));
}

/* Some short registers have to be saved, which takes next to no code if there is a frame, and which a long function repays. */
static bool gains_by_short_registers(const Function *function) {
    uint32_t length = 0;
    if (function->optimise_size)
        EACH_FUNCTION_INSN (insn, function)
            if (insn->op == OP_CALL || ++length > LONG_FUNCTION) return true;
    return false;
}

/* A few runs of blocks at most, or a look at each bundle would take too long. */
static Intervals find_unframed(const Allocator *allocator) {
    const Block *start = find_frame_start(allocator->function).block;
    Intervals unframed = {0};
    EACH (block, allocator->function->blocks) {
        Interval part = {allocator->block_start[block_at], allocator->block_start[block_at + 1]};
        if (!start || block_dominates(start, block)) continue;
        if (unframed.count && LAST(unframed).to == part.from) LAST(unframed).to = part.to;
        else PUSH(allocator->function->scratch, unframed, part);
    }
    return unframed.count <= MOST_UNFRAMED_RUNS ? unframed : (Intervals){0};
}

void allocate_registers(Function *function) {
    Allocator allocator = {.function = function, .target = target_of(function), .liveness = liveness_analyse(function)};
    if (gains_by_short_registers(function)) allocator.short_units = allocator.target->favours.short_units;
    build_ranges(&allocator);
    allocator.unframed = find_unframed(&allocator);
    allocator.stay_of = NEW_ARRAY(function->scratch, uint32_t, function->blocks.count);
    allocator.region_steps = (int64_t)REGION_STEPS_PER_POSITION * allocator.block_start[function->blocks.count];
    assign_registers(&allocator);
    recolour(&allocator);
    rewrite_function(&allocator);
}
