#include "regalloc/occupancy.h"

void occupancy_take(Arena *arena, Occupancy *occupancy, uint32_t end, uint32_t from, uint32_t to, uint32_t holder) {
    if (!occupancy->taken)
        *occupancy = (Occupancy){.taken = NEW_ARRAY(arena, uint64_t, end / 64 + 1),
                                 .starts = NEW_ARRAY(arena, uint64_t, end / 64 + 1),
                                 .used_words = NEW_ARRAY(arena, uint64_t, end / 4096 + 1),
                                 .holders = arena_take(arena, end * sizeof holder)};
    occupancy->run_count++;
    for (uint32_t at = from; at < to; at = (at | 63) + 1) {
        occupancy->taken[at / 64] |= occupancy_bits(at / 64, from, to);
        occupancy->starts[at / 64] |= UINT64_C(1) << at % 64;
        occupancy->used_words[at / 4096] |= UINT64_C(1) << at / 64 % 64;
        occupancy->holders[at] = holder;
    }
}

void occupancy_release(Occupancy *occupancy, uint32_t from, uint32_t to) {
    occupancy->run_count--;
    for (uint32_t word = from / 64; 64 * word < to; word++) {
        occupancy->taken[word] &= ~occupancy_bits(word, from, to);
        occupancy->starts[word] &= occupancy->taken[word];
        if (!occupancy->taken[word]) occupancy->used_words[word / 64] &= ~(UINT64_C(1) << word % 64);
    }
}

bool occupancy_next(const Occupancy *occupancy, uint32_t *from, uint32_t to, uint32_t *holder) {
    for (uint32_t word = *from / 64; occupancy->run_count && *from < to && 64 * word < to;
         word = occupancy_skip(occupancy, word)) {
        uint64_t taken = occupancy->taken[word] & occupancy_bits(word, *from, to);
        if (!taken) continue;
        uint64_t up_to_first = taken ^ (taken - 1), starts = occupancy->starts[word], later = starts & ~up_to_first;
        *holder = occupancy->holders[64 * word + bit_length(starts & up_to_first) - 1];
        *from = 64 * word + (later ? trailing_zeros(later) : 64);
        return true;
    }
    return false;
}
