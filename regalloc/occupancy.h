/* regalloc/occupancy.h: who holds each register unit at each position of a function.
 *
 * What all units have for one word of 64 positions lies together, since a search tries them all on the same positions.
 * Effort: taking a run costs a step for every 64 of its positions, and asking about one a step for every 4,096. */
#ifndef LINDY_REGALLOC_OCCUPANCY_H
#define LINDY_REGALLOC_OCCUPANCY_H

#include "support/arena.h"
#include "support/bits.h"

typedef struct {
    uint32_t to, holder;
} HeldRun;

typedef struct {
    Arena *arena;
    uint32_t unit_count;
    uint64_t *taken;      /* by word and unit: a bit for each position */
    uint64_t *fixed;      /* the same, for those that no holder can give up */
    uint64_t *used_words; /* by 64 words and unit: a bit for each of those words of `taken` that is not 0 */
    HeldRun **runs;       /* by word and unit: those that touch the word, in order, and then one that ends at 0 */
    uint32_t *run_counts; /* by unit */
} Occupancy;

/* For the positions before `end`. A run goes from `from` up to `to`; one that is only asked about may end up to 64
 * positions later. */
Occupancy occupancy_create(Arena *arena, unsigned unit_count, uint32_t end);
void occupancy_fix(Occupancy *occupancy, unsigned unit, uint32_t from, uint32_t to);
void occupancy_take(Occupancy *occupancy, unsigned unit, uint32_t from, uint32_t to, uint32_t holder);
void occupancy_release(Occupancy *occupancy, unsigned unit, uint32_t from, uint32_t to);

static inline size_t occupancy_index(const Occupancy *occupancy, unsigned unit, uint32_t word) {
    return (size_t)word * occupancy->unit_count + unit;
}

/* The bits of a word that stand for positions of the run. */
static inline uint64_t occupancy_bits(uint32_t word, uint32_t from, uint32_t to) {
    return (word == from / 64 ? UINT64_MAX << from % 64 : UINT64_MAX) &
           (word == to / 64 ? ~(UINT64_MAX << to % 64) : UINT64_MAX);
}

/* The first position of the run that is taken, or `to`. */
static inline uint32_t occupancy_first(const Occupancy *occupancy, unsigned unit, uint32_t from, uint32_t to) {
    uint32_t word = from / 64;
    uint64_t taken = occupancy->taken[occupancy_index(occupancy, unit, word)] & UINT64_MAX << from % 64;
    while (!taken) {
        if (64 * ++word >= to) return to;
        uint64_t used = occupancy->used_words[occupancy_index(occupancy, unit, word / 64)] >> word % 64;
        word = used ? word + trailing_zeros(used) : word | 63;
        if (used) taken = occupancy->taken[occupancy_index(occupancy, unit, word)];
    }
    return MIN(64 * word + trailing_zeros(taken), to);
}

static inline bool occupancy_is_free(const Occupancy *occupancy, unsigned unit, uint32_t from, uint32_t to) {
    return occupancy_first(occupancy, unit, from, to) == to;
}

/* Finds the first holder from *from up to `to`, and moves *from past its run. A fixed position gives 0, and ends the search. */
static inline bool occupancy_next(const Occupancy *occupancy, unsigned unit, uint32_t *from, uint32_t to,
                                  uint32_t *holder) {
    uint32_t first = *from < to ? occupancy_first(occupancy, unit, *from, to) : to;
    if (first == to) return false;
    size_t index = occupancy_index(occupancy, unit, first / 64);
    const HeldRun *run = occupancy->fixed[index] >> first % 64 & 1 ? &(HeldRun){to, 0} : occupancy->runs[index];
    while (run->to <= first) run++;
    *holder = run->holder;
    *from = run->to;
    return true;
}

#endif
