#include "sched/resources.h"

static Cycle *cycle_at(Reservations *table, int32_t cycle) {
    int32_t period = (int32_t)table->period, rest = period ? cycle % period : cycle;
    uint32_t row = rest < 0 ? rest + period : rest;
    RESERVE(table->function->scratch, table->cycles, row + 1);
    return &table->cycles.items[row];
}

static uint16_t take_slot(uint16_t sets, unsigned allowed) {
    /* The sets in which each slot is free. */
    static const uint16_t free_in[] = {0x5555, 0x3333, 0x0f0f, 0x00ff};
    uint16_t after = 0;
    for (unsigned slot = 0; slot < COUNT_OF(free_in); slot++)
        if (allowed >> slot & 1) after |= (sets & free_in[slot]) << (1 << slot);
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

bool has_no_slot(const Reservations *table, uint32_t cycle) {
    return cycle < table->cycles.capacity &&
           table->cycles.items[cycle].slot_sets == 1u << all_slots(core_of(table->function));
}
