/* What a file of loop programs tells driver.c: for each kernel, the memory that it touches and the counts it takes. */
#ifndef LOOP_TABLE_H
#define LOOP_TABLE_H

#include "program.h"

enum { MAX_POINTERS = 8, MAX_VARIABLES = 64 };

/* A kernel takes its variables' first values from here, and leaves their last ones. */
typedef struct {
    uint64_t first, limit; /* see Counter */
    uint32_t rows;         /* the trips of the loop around the innermost one */
    uint64_t words[MAX_VARIABLES];
    double reals[MAX_VARIABLES];
} Values;

typedef void Kernel(int32_t trips, Values *values, void *, void *, void *, void *, void *, void *, void *, void *);

typedef enum { INTEGERS, FLOATS, DOUBLES, ENDS_IN_ZERO } Contents;

/* Trip t of row r touches at most the elements from `low` to `high` past
 * t * stride + r * (row_step + is_matrix * trips * stride), for t below trips + extra_trips. */
typedef struct {
    uint8_t contents;
    uint8_t size, alignment; /* in bytes */
    uint8_t owner;           /* its own number, or that of an earlier pointer which it overlaps */
    uint8_t descends;
    uint8_t is_matrix;
    int16_t extra_trips, stride, row_step, low, high;
} Pointer;

/* Bounds for a counter that goes from Values.first by `step`, and stops at Values.limit. */
typedef struct {
    uint64_t landmark; /* a value that the counter passes */
    int8_t step;
    uint8_t ends_at_landmark;
    uint8_t may_overshoot; /* the loop tests order, not equality */
} Counter;

typedef struct {
    const char *name;
    Kernel *kernel;
    uint16_t max_trips;
    uint8_t has_constant_trips; /* always max_trips */
    uint8_t planes;             /* how often the kernel goes through Values.rows rows; 0 if it is no nest */
    uint8_t variable_count, pointer_count;
    Counter counter;
    Pointer pointers[MAX_POINTERS];
} LoopProgram;

/* These take `count` elements of `size` bytes, which lie `gap` elements apart. */
void fill_local(void *array, int count, int size, int gap, uint32_t seed);
uint32_t digest_local(const void *array, int count, int size, int gap);

uintptr_t hide_address(void *address);
void *reveal_address(uintptr_t ticket);

extern const LoopProgram *const loop_programs[]; /* ends with a null pointer */

#endif
