/* Families that are never live together share a spill slot, which keeps frames small and within reach of short offsets. */
#include "regalloc/allocator.h"
#include "regalloc/moves.h"

/* A value may be stored just after its last position. Two holders can still meet on an edge, whose moves are parallel. */
enum { SLOTS_TRIED = 256, LINGERING = 3 };

typedef VECTOR(Family *) FamilyVector;

typedef struct {
    uint32_t slot, bytes;
    Intervals taken;
} SharedSlot;
typedef VECTOR(SharedSlot) SharedSlotVector;

static int by_start(const void *first, const void *second) {
    const Family *one = *(Family *const *)first, *other = *(Family *const *)second;
    uint32_t own = one->life.items[0].from, rival = other->life.items[0].from;
    return own != rival ? COMPARE(own, rival) : COMPARE(one->number, other->number);
}

static FamilyVector find_spilled(const Allocator *allocator) {
    Arena *scratch = allocator->function->scratch;
    FamilyVector spilled = {0};
    EACH (bundle, allocator->bundles) {
        Family *family = bundle->family;
        if (!bundle->ranges.count || bundle->assigned || family->constant || family->number) continue;
        PUSH(scratch, spilled, family);
        family->number = spilled.count;
    }
    EACH (bundle, allocator->bundles)
        if (bundle->ranges.count && bundle->family->number)
            EACH (range, bundle->ranges)
                PUSH(scratch, bundle->family->life, (Interval){range.from, range.to + LINGERING});
    EACH (family, spilled) intervals_settle(&family->life);
    SORT(spilled, by_start);
    return spilled;
}

/* Families come in the order of their starts, so what has ended before this one's is forgotten. */
static bool is_free_for(SharedSlot *shared, const Family *family) {
    Intervals *taken = &shared->taken;
    while (taken->count && taken->items[0].to <= family->life.items[0].from)
        taken->items++, taken->count--, taken->capacity--;
    return !intervals_meet(taken, &family->life);
}

static SharedSlot *slot_for(const Allocator *allocator, SharedSlotVector *slots, const Family *family) {
    uint32_t bytes = allocator->target->classes[family->register_class].spill_bytes;
    for (uint32_t at = slots->count - MIN(slots->count, SLOTS_TRIED); at < slots->count; at++)
        if (slots->items[at].bytes == bytes && is_free_for(&slots->items[at], family)) return &slots->items[at];
    PUSH(allocator->function->scratch, *slots,
         (SharedSlot){.slot = spill_slot_create(allocator->function, family->register_class), .bytes = bytes});
    return &LAST(*slots);
}

void share_spill_slots(const Allocator *allocator) {
    FamilyVector spilled = find_spilled(allocator);
    SharedSlotVector slots = {0};
    EACH (family, spilled) {
        SharedSlot *shared = slot_for(allocator, &slots, family);
        family->slot = 1 + shared->slot;
        EACH (interval, family->life) PUSH(allocator->function->scratch, shared->taken, interval);
        intervals_settle(&shared->taken);
    }
}
