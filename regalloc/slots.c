/* Families that are never live together share a spill slot, which keeps frames within reach of short offsets. */
#include "regalloc/allocator.h"
#include "regalloc/moves.h"

enum { SLOTS_TRIED = 64 };

typedef VECTOR(Family *) FamilyVector;

static int by_start(const void *first, const void *second) {
    const Family *one = *(Family *const *)first, *other = *(Family *const *)second;
    return one->from != other->from ? COMPARE(one->from, other->from) : COMPARE(one->number, other->number);
}

static FamilyVector find_spilled(const Allocator *allocator) {
    FamilyVector spilled = {0};
    EACH (bundle, allocator->bundles) {
        Family *family = bundle->family;
        if (!bundle->ranges.count) continue;
        family->from = family->to ? MIN(family->from, bundle->ranges.items[0].from) : bundle->ranges.items[0].from;
        family->to = MAX(family->to, LAST(bundle->ranges).to);
        if (bundle->assigned || family->constant || family->number) continue;
        PUSH(allocator->function->scratch, spilled, family);
        family->number = spilled.count;
    }
    SORT(spilled, by_start);
    return spilled;
}

/* A value may be stored just after its last position. Two holders can still meet on an edge, whose moves are parallel. */
static Family **earlier_holder(FamilyVector holders, const Family *family) {
    for (uint32_t at = holders.count - MIN(holders.count, SLOTS_TRIED); at < holders.count; at++)
        if (holders.items[at]->register_class == family->register_class && holders.items[at]->to + 2 < family->from)
            return &holders.items[at];
    return NULL;
}

void share_spill_slots(const Allocator *allocator) {
    FamilyVector spilled = find_spilled(allocator), holders = {0};
    EACH (family, spilled) {
        Family **holder = earlier_holder(holders, family);
        family->slot = holder ? (*holder)->slot : 1 + spill_slot_create(allocator->function, family->register_class);
        if (holder) *holder = family;
        else PUSH(allocator->function->scratch, holders, family);
    }
}
