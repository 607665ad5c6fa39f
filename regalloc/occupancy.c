#include "regalloc/occupancy.h"

Occupancy occupancy_create(Arena *arena, unsigned unit_count, uint32_t end) {
    size_t words = end / 64 + 1, cells = words * unit_count;
    return (Occupancy){.arena = arena,
                       .unit_count = unit_count,
                       .taken = NEW_ARRAY(arena, uint64_t, cells),
                       .fixed = NEW_ARRAY(arena, uint64_t, words *unit_count),
                       .used_words = NEW_ARRAY(arena, uint64_t, (words / 64 + 1) * unit_count),
                       .runs = NEW_ARRAY(arena, HeldRun *, cells),
                       .run_counts = NEW_ARRAY(arena, uint32_t, unit_count)};
}

/* The entry that closes a list keeps the list's room in place of a holder. */
static void insert_run(Arena *arena, HeldRun **list, HeldRun run) {
    uint32_t count = 0;
    while (*list && (*list)[count].to) count++;
    uint32_t room = *list ? (*list)[count].holder : 0;
    if (count == room) {
        room = 3 * room + 1;
        HeldRun *grown = arena_take(arena, (room + 1) * sizeof *grown);
        for (uint32_t at = 0; at < count; at++) grown[at] = (*list)[at];
        *list = grown;
    }
    HeldRun *place = *list + count;
    place[1] = (HeldRun){0, room};
    for (; place != *list && place[-1].to > run.to; place--) *place = place[-1];
    *place = run;
}

static void remove_run(HeldRun *list, uint32_t to) {
    while (list->to != to) list++;
    for (; list->to; list++) *list = list[1];
}

/* Returns the word's index. */
static size_t take_bits(Occupancy *occupancy, unsigned unit, uint32_t word, uint64_t bits) {
    size_t index = occupancy_index(occupancy, unit, word);
    occupancy->taken[index] |= bits;
    occupancy->used_words[occupancy_index(occupancy, unit, word / 64)] |= UINT64_C(1) << word % 64;
    return index;
}

void occupancy_fix(Occupancy *occupancy, unsigned unit, uint32_t from, uint32_t to) {
    occupancy->run_counts[unit]++;
    for (uint32_t word = from / 64; 64 * word < to; word++) {
        uint64_t bits = occupancy_bits(word, from, to);
        occupancy->fixed[take_bits(occupancy, unit, word, bits)] |= bits;
    }
}

void occupancy_take(Occupancy *occupancy, unsigned unit, uint32_t from, uint32_t to, uint32_t holder) {
    occupancy->run_counts[unit]++;
    for (uint32_t word = from / 64; 64 * word < to; word++) {
        size_t index = take_bits(occupancy, unit, word, occupancy_bits(word, from, to));
        insert_run(occupancy->arena, &occupancy->runs[index], (HeldRun){to, holder});
    }
}

void occupancy_release(Occupancy *occupancy, unsigned unit, uint32_t from, uint32_t to) {
    occupancy->run_counts[unit]--;
    for (uint32_t word = from / 64; 64 * word < to; word++) {
        size_t index = occupancy_index(occupancy, unit, word);
        occupancy->taken[index] &= ~occupancy_bits(word, from, to);
        if (!occupancy->taken[index])
            occupancy->used_words[occupancy_index(occupancy, unit, word / 64)] &= ~(UINT64_C(1) << word % 64);
        remove_run(occupancy->runs[index], to);
    }
}
