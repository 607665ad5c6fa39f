/* check/validate/choices.h: the inputs of a trial, each chosen when it is first needed.
 *
 * An input has a key, which says where it is read: an argument, an address, the result of the n-th call. Its value follows
 * from that and the trial's plan alone, so changing one input leaves the others as they were. */
#ifndef LINDY_CHECK_VALIDATE_CHOICES_H
#define LINDY_CHECK_VALIDATE_CHOICES_H

#include "ir/ir.h"

/* A seed, and inputs that are set outright. The latest setting of a key counts. */
typedef struct Plan {
    uint64_t seed;
    const struct Plan *earlier; /* NULL if it sets nothing */
    uint64_t key, value;
    uint32_t spice; /* if not 0, the numbers that it does not set are drawn anew, in other sizes */
    uint32_t steps; /* if not 0, it or a forebear has turned out to need this many */
} Plan;

typedef enum { INPUT_ARGUMENT, INPUT_RESULT, INPUT_MEMORY } InputKind;

typedef struct {
    InputKind kind;
    uint32_t place; /* the argument's number, the event's number, or the address */
    uint32_t turn;  /* tells the inputs of one place apart */
    Type type;      /* a scalar */
    bool is_pointer;
    Reg site; /* the source's register that takes it, or 0 */
} Input;

typedef struct {
    Input input;
    uint64_t key, value; /* the value's low bits */
    bool is_set;         /* by the plan */
    uint32_t tests;      /* how many comparisons it has come to */
} Choice;

/* What suits a function. */
typedef struct {
    VECTOR(int64_t) constants;
    uint32_t least_align, greatest_align; /* of its accesses */
    uint32_t most_lanes;
    uint32_t *bounds; /* by site: 0, or what an input that has turned out to count trips stays below */
    int8_t *leanings; /* by site: 1 if it may be an upper limit, and -1 if a lower one */
} Taste;

Taste taste_of(const Function *function);

typedef struct {
    Arena *arena;
    const Taste *taste;
    uint64_t seed, spice;
    Map settings;           /* by key: the plan */
    VECTOR(Choice) choices; /* in order; an origin is 1 + an index here */

    /* The trial's style. */
    uint32_t small_limit, small_percent[INPUT_MEMORY + 1];
    uint32_t count_scale, stride_percent; /* an argument may count the lanes of vectors, or lead from one to another */
    uint32_t shared_percent, null_percent, pointer_align;
    uint32_t whole_floats_percent, special_floats_percent;
} Chooser;

Chooser chooser_start(Arena *arena, const Taste *taste, const Plan *plan);

/* Writes the bytes of one lane. Returns the origin, if it is to be noted, or else 0. */
uint32_t choose_input(Chooser *chooser, Input input, bool is_noted, uint8_t *bytes);
/* A word of unknown type. */
uint32_t choose_word(const Chooser *chooser, uint32_t address, uint32_t turn);

/* A number below the bound, which depends on the seed and on `salt`. */
static inline uint32_t chooser_pick(const Chooser *chooser, uint64_t salt, uint32_t bound) {
    return (uint32_t)(hash_mix(hash_mix(chooser->seed, salt), bound) >> 16) % bound;
}

#endif
