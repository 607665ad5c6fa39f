/* regalloc/occupancy.h: who holds one register unit at each position of a function. A zeroed one is empty.
 *
 * Effort: taking a run costs a step for every 64 of its positions, and asking about one a step for every 4,096. */
#ifndef LINDY_REGALLOC_OCCUPANCY_H
#define LINDY_REGALLOC_OCCUPANCY_H

#include "support/arena.h"
#include "support/bits.h"

typedef struct {
    uint64_t *taken, *starts; /* a bit for each position; a run starts afresh in each word */
    uint64_t *used_words;     /* a bit for each word of `taken` that is not 0 */
    uint32_t *holders;        /* by position, where a run starts */
    uint32_t run_count;
} Occupancy;

/* Runs go from `from` up to `to`. `end` lies past all of them, and is the same in every call. */
void occupancy_take(Arena *arena, Occupancy *occupancy, uint32_t end, uint32_t from, uint32_t to, uint32_t holder);
void occupancy_release(Occupancy *occupancy, uint32_t from, uint32_t to);

/* The bits of a word that stand for positions of the run. */
static inline uint64_t occupancy_bits(uint32_t word, uint32_t from, uint32_t to) {
    return (word == from / 64 ? UINT64_MAX << from % 64 : UINT64_MAX) &
           (word == to / 64 ? ~(UINT64_MAX << to % 64) : UINT64_MAX);
}

/* A later word, before which none is used. */
static inline uint32_t occupancy_skip(const Occupancy *occupancy, uint32_t word) {
    uint64_t later = occupancy->used_words[word / 64] >> word % 64 >> 1;
    return later ? word + 1 + trailing_zeros(later) : (word | 63) + 1;
}

static inline bool occupancy_is_free(const Occupancy *occupancy, uint32_t from, uint32_t to) {
    for (uint32_t word = from / 64; occupancy->run_count && 64 * word < to; word = occupancy_skip(occupancy, word))
        if (occupancy->taken[word] & occupancy_bits(word, from, to)) return false;
    return true;
}

/* Finds the first holder from *from up to `to`, and moves *from on to the next. A holder may be found many times. */
bool occupancy_next(const Occupancy *occupancy, uint32_t *from, uint32_t to, uint32_t *holder);

#endif
