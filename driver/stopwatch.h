/* driver/stopwatch.h: times the passes. */
#ifndef LINDY_DRIVER_STOPWATCH_H
#define LINDY_DRIVER_STOPWATCH_H

#include "support/vector.h"

#include <stdbool.h>
#include <stdio.h>

/* CPU time by name, in the order that the names first came. */
typedef struct {
    const char *name;
    double seconds;
} Timing;

typedef struct {
    Arena *arena;
    bool is_on;
    double last;
    VECTOR(Timing) timings;
} Stopwatch;

/* Charges the time since the last lap to `name`. */
void stopwatch_lap(Stopwatch *stopwatch, const char *name);
void stopwatch_print(const Stopwatch *stopwatch, FILE *out);

#endif
