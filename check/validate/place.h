/* check/validate/place.h: one instruction as its meaning sees it.
 *
 * Each byte of a value has a doubt, which is set where the source allows several values: poison, undef, the bits of a
 * NaN. A lane of a result is in doubt if anything that was read to compute it is. */
#ifndef LINDY_CHECK_VALIDATE_PLACE_H
#define LINDY_CHECK_VALIDATE_PLACE_H

#include "machine/behaviour.h"

typedef struct {
    uint8_t *bytes;
    uint32_t size;
    /* Of a generic operand. A lane of a mask has a byte of 0 or 1 for each byte that it masks. */
    Type type;
    uint32_t lanes, stride;
} Place;

/* Where a register's bytes lie. A physical one lies alike in every run. */
typedef struct {
    uint32_t at, size;
} Home;

/* Results come first. targets/generator/meaning_code.py has these numbers too. */
enum { FIRST_INPUT = 3, FIRST_READ = 9, FIRST_WRITTEN = 12, PLACE_COUNT = 15, MAX_WRITTEN = 4, MAX_ANCESTORS = 3 };

/* It is made when its instruction first runs. What every run of it reads comes first, in few lines of the cache. */
struct Step {
    void (*meaning)(Step *step);
    struct Run *run;
    const Insn *insn;
    Step *following; /* of the next instruction, once both have run and if both are simple; or NULL */
    size_t doubts;   /* how far each byte's doubt lies after it */
    bool has_doubts; /* it is the source's instruction */
    bool is_simple;  /* it is a packet by itself, and has no guard and no effect on control */
    bool needs_care; /* there is more to it than its meaning and its origin */
    bool is_doubtful, stays_doubtful;
    bool saturates, is_guarded, is_strict, flushes;
    bool has_conditions, is_picking;
    uint32_t flags, align;
    int length;                         /* of a vector register, in bytes */
    uint32_t lane_start;                /* the byte at which the lane in hand starts */
    uint32_t address;                   /* of the store in hand */
    uint32_t weight;                    /* in steps */
    Reg heir, ancestors[MAX_ANCESTORS]; /* the first takes its origin from one of the others. Each may be 0 */
    uint32_t written_count;
    Home written[MAX_WRITTEN];
    Place mask, picker; /* what it runs under, and its mask operand; their bytes are NULL if there is none */
    Place places[PLACE_COUNT];
};

/* Each ends the trial if the access has no meaning. A load may add doubt. */
void step_read_memory(Step *step, uint32_t address, uint32_t count, uint8_t *bytes);
void step_write_memory(Step *step, uint32_t count, const uint8_t *bytes);
void step_require_sure(Step *step);
_Noreturn void step_misaligned(Step *step, uint32_t address);

extern const Meaning word_meanings[OP_FIRST_TARGET], generic_meanings[OP_FIRST_TARGET], wide_meanings[OP_FIRST_TARGET];

static inline bool any_is_set(const uint8_t *bytes, uint32_t count) {
    if (count == 4) return memcmp(bytes, &(uint32_t){0}, 4) != 0;
    uint8_t all = 0;
    while (count--) all |= bytes[count];
    return all;
}

/* Up to eight bytes of a register, after which there is always room for eight more. */
static inline uint64_t short_value(const uint8_t *bytes, uint32_t count) {
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return value << (64 - 8 * count) >> (64 - 8 * count);
}

/* The usual sizes need no call. */
static inline void move_bytes(void *to, const void *from, uint32_t count) {
    if (count == 4) memmove(to, from, 4);
    else if (count == 1) memmove(to, from, 1);
    else if (count == 2) memmove(to, from, 2);
    else if (count == 8) memmove(to, from, 8);
    else memmove(to, from, count);
}

static inline uint32_t lane_bytes(Type type) { return (type_bits(type) + 7) / 8; }

#endif
