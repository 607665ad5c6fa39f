#include "sched/resources.h"

static Cycle *cycle_at(Reservations *table, int32_t cycle) {
    int32_t period = (int32_t)table->period, rest = period && (cycle < 0 || cycle >= period) ? cycle % period : cycle;
    uint32_t row = rest < 0 ? rest + period : rest;
    RESERVE(table->function->scratch, table->cycles, row + 1);
    return &table->cycles.items[row];
}

static uint16_t take_slot(uint16_t sets, unsigned allowed) {
    /* The sets in which each slot is free. */
    static const uint16_t free_in[] = {0x5555, 0x3333, 0x0f0f, 0x00ff};
    uint16_t after = 0;
    for (unsigned slot = 0; slot < COUNT_OF(free_in); slot++)
        after |= (sets & free_in[slot] & -(allowed >> slot & 1)) << (1 << slot);
    return after;
}

static uint16_t take_units(uint16_t sets, uint16_t choices) {
    uint16_t after = 0;
    for (; choices; choices &= choices - 1)
        for (uint16_t left = sets; left; left &= left - 1)
            if (!(trailing_zeros(left) & trailing_zeros(choices)))
                after |= 1 << (trailing_zeros(left) | trailing_zeros(choices));
    return after;
}

static inline bool occupy(Cycle *cycle, Usage usage, unsigned elapsed, unsigned slots) {
    if (!cycle->is_used) *cycle = (Cycle){.is_used = true, .slot_sets = 1, .unit_sets = 1};
    if (elapsed < usage.pipe_cycles) {
        if (cycle->pipes & usage.pipe) return false;
        cycle->pipes |= usage.pipe;
    }
    if (elapsed >= usage.cycles) return true;
    if (cycle->traits & usage.excludes || cycle->excludes & usage.traits) return false;
    cycle->traits |= usage.traits;
    cycle->excludes |= usage.excludes;
    if (usage.slots) cycle->slot_sets = take_slot(cycle->slot_sets, usage.slots);
    for (unsigned extra = 0; extra < usage.extra_slots; extra++) cycle->slot_sets = take_slot(cycle->slot_sets, slots);
    if (usage.other_slots) cycle->slot_sets = take_slot(cycle->slot_sets, usage.other_slots);
    if (usage.unit_sets) cycle->unit_sets = take_units(cycle->unit_sets, usage.unit_sets);
    return cycle->slot_sets && cycle->unit_sets;
}

bool reserve(Reservations *table, Usage usage, int32_t cycle) {
    unsigned length = MAX(usage.cycles, usage.pipe_cycles), slots = all_slots(core_of(table->function));
    if (table->period && length > table->period) return false;
    if (!length) return true;
    Cycle *row = cycle_at(table, cycle), first = *row;
    if (!occupy(&first, usage, 0, slots)) return false;
    if (length == 1) return *row = first, true;
    for (unsigned elapsed = 1; elapsed < length; elapsed++) {
        Cycle trial = *cycle_at(table, cycle + (int32_t)elapsed);
        if (!occupy(&trial, usage, elapsed, slots)) return false;
    }
    *cycle_at(table, cycle) = first;
    for (unsigned elapsed = 1; elapsed < length; elapsed++)
        occupy(cycle_at(table, cycle + (int32_t)elapsed), usage, elapsed, slots);
    return true;
}

/* Most rows of a tight kernel have no slot left, and are passed over at a glance. */
uint32_t reserve_nearest(Reservations *table, Usage usage, int32_t cycle, int32_t direction, uint32_t most_tries) {
    uint32_t period = table->period, row = (uint32_t)(cycle_at(table, cycle) - table->cycles.items), tries = 0;
    RESERVE(table->function->scratch, table->cycles, period);
    for (; tries < most_tries; tries++) {
        const Cycle *there = &table->cycles.items[row];
        bool may_fit = !there->is_used || !usage.cycles || !usage.slots || take_slot(there->slot_sets, usage.slots);
        if (may_fit && reserve(table, usage, (int32_t)row)) break;
        row = direction > 0 ? (row + 1 == period ? 0 : row + 1) : (row ? row : period) - 1;
    }
    return tries;
}

bool has_no_slot(const Reservations *table, uint32_t cycle) {
    return cycle < table->cycles.capacity &&
           table->cycles.items[cycle].slot_sets == 1u << all_slots(core_of(table->function));
}
