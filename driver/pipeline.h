/* driver/pipeline.h: the passes that compile one function, as one list. */
#ifndef LINDY_DRIVER_PIPELINE_H
#define LINDY_DRIVER_PIPELINE_H

#include "driver/options.h"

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

/* Takes a function from import to checked machine code. Unit tests stop it after the pass `last`; NULL runs all. */
void pipeline_run(Function *function, const Options *options, Stopwatch *stopwatch, const char *last);

bool pipeline_has_pass(const char *name);
void pipeline_list_passes(FILE *out);

#endif
