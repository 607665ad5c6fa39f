/* Places the stack slots. Locals whose lives never meet share bytes, and the busiest slots lie nearest the stack
 * pointer, where offsets are short. */
#include "ir/limits.h"
#include "layout/passes.h"
#include "machine/target.h"

/* No instruction gains from a longer reach. A rare access still takes room in the code. */
enum { LONGEST_REACH = 4096, GAPS_TRIED = 8 };
#define LEAST_WEIGHT 0.25f

typedef struct {
    Slot *slot;
    float weight;
} Tenant;
typedef VECTOR(Tenant) TenantVector;

/* A stretch of the frame, as long as its first tenant. Until it is placed, their offsets count from its start. */
typedef struct {
    TenantVector tenants;
    uint32_t align;
    unsigned tier; /* a higher one lies above */
    float weight;
} Room;
typedef VECTOR(Room) RoomVector;

static float access_weight(const Insn *insn) {
    int64_t reach = insn_accesses_memory(insn) ? insn->info->operands[insn->info->offset].range.maximum : LONGEST_REACH;
    return MAX(insn->block->frequency, LEAST_WEIGHT) / (float)MIN(MAX(reach, 1), LONGEST_REACH);
}

static int by_size(const void *first, const void *second) {
    const Slot *one = ((const Tenant *)first)->slot, *other = ((const Tenant *)second)->slot;
    return one->size != other->size ? COMPARE(other->size, one->size) : COMPARE(one - other, 0);
}

/* The slots that the code names, the largest first. */
static TenantVector find_tenants(Function *function) {
    float *weights = NEW_ARRAY(function->scratch, float, function->frame.slots.count);
    EACH_FUNCTION_INSN (insn, function)
        EACH_WHERE (operand, insn, operand->kind == OPERAND_SLOT) weights[operand->index] += access_weight(insn);
    TenantVector tenants = {0};
    EACH (slot, function->frame.slots)
        if (weights[slot_at] > 0 && slot.size)
            PUSH(function->scratch, tenants, (Tenant){&function->frame.slots.items[slot_at], weights[slot_at]});
    SORT(tenants, by_size);
    return tenants;
}

static bool meets_more_exposed(TenantVector tenants, const Slot *slot) {
    EACH (other, tenants)
        if (other.slot->exposure > slot->exposure &&
            (!other.slot->life.alive.count || lives_meet(&slot->life, &other.slot->life)))
            return true;
    return false;
}

/* Under a stack protector an array overruns only other arrays on its way to the guard. What is never alive beside one
 * may share its bytes. */
static unsigned tier_of(const Function *function, TenantVector tenants, const Slot *slot) {
    if (slot->kind == SLOT_GUARD) return HOLDS_LARGE_ARRAY + 2;
    if (function->frame.protection == PROTECT_NEVER || slot->kind == SLOT_SPILL) return 0;
    return 1 + (slot->life.alive.count && !meets_more_exposed(tenants, slot) ? HOLDS_LARGE_ARRAY : slot->exposure);
}

static uint32_t size_of(const Room *room) { return room->tenants.items[0].slot->size; }

static bool clashes(const Slot *slot, uint64_t offset, const Slot *other) {
    return offset < (uint64_t)other->offset + other->size && other->offset < offset + slot->size &&
           lives_meet(&slot->life, &other->life);
}

/* Gives the slot the lowest offset in the room that is free for all its life, if there is one. */
static bool fit_into(const Room *room, Slot *slot) {
    uint64_t offset = 0;
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        EACH (tenant, room->tenants) {
            if (!clashes(slot, offset, tenant.slot)) continue;
            offset = align_up((uint64_t)tenant.slot->offset + tenant.slot->size, slot->align);
            if (offset + slot->size > size_of(room)) return false;
            has_moved = true;
        }
    }
    slot->offset = offset;
    return true;
}

static RoomVector share_rooms(Function *function, TenantVector tenants) {
    RoomVector rooms = {0};
    IndexVector shareable = {0};
    EACH (tenant, tenants) {
        unsigned tier = tier_of(function, tenants, tenant.slot);
        Room *home = NULL;
        for (uint32_t at = 0; tenant.slot->life.alive.count && !home && at < shareable.count; at++) {
            Room *room = &rooms.items[shareable.items[at]];
            if (room->tier == tier && fit_into(room, tenant.slot)) home = room;
        }
        if (!home) {
            if (tenant.slot->life.alive.count) PUSH(function->scratch, shareable, rooms.count);
            PUSH(function->scratch, rooms, (Room){.tier = tier});
            home = &LAST(rooms);
        }
        PUSH(function->scratch, home->tenants, tenant);
        home->align = MAX(home->align, tenant.slot->align);
        home->weight += tenant.weight;
    }
    return rooms;
}

static int by_density(const void *first, const void *second) {
    const Room *one = first, *other = second;
    float own = one->weight / (float)size_of(one), rival = other->weight / (float)size_of(other);
    if (one->tier != other->tier) return COMPARE(one->tier, other->tier);
    return own != rival ? COMPARE(rival, own) : COMPARE(one->tenants.items[0].slot - other->tenants.items[0].slot, 0);
}

/* What alignment has left between the rooms so far, and all that lies above them. */
typedef struct {
    Intervals gaps;
    uint64_t top;
} Space;

static uint64_t take_space(Function *function, Space *space, const Room *room) {
    for (uint32_t at = space->gaps.count - MIN(space->gaps.count, GAPS_TRIED); at < space->gaps.count; at++) {
        Interval *gap = &space->gaps.items[at];
        uint64_t start = align_up(gap->from, room->align);
        if (start + size_of(room) > gap->to) continue;
        gap->from = start + size_of(room);
        return start;
    }
    uint64_t start = align_up(space->top, room->align);
    if (start + size_of(room) > MAX_STACK_BYTES) fail(function->diagnostics, "the stack frame is too large");
    if (start > space->top) PUSH(function->scratch, space->gaps, (Interval){space->top, start});
    space->top = start + size_of(room);
    return start;
}

uint32_t place_slots(Function *function) {
    uint32_t stack_align = target_of(function)->stack_align;
    RoomVector rooms = share_rooms(function, find_tenants(function));
    SORT(rooms, by_density);
    Space space = {.top = function->frame.outgoing_size};
    EACH_POINTER (room, rooms) {
        if (room > rooms.items && room->tier != room[-1].tier) space.gaps.count = 0;
        uint64_t start = take_space(function, &space, room);
        EACH (tenant, room->tenants) tenant.slot->offset += start, tenant.slot->is_placed = true;
        if (room->align > stack_align) function->frame.align = MAX(function->frame.align, room->align);
    }
    return align_up(space.top, 4);
}
