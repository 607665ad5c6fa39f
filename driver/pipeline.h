/* driver/pipeline.h: runs the passes of driver/passes.h on one function, and prints and times them. */
#ifndef LINDY_DRIVER_PIPELINE_H
#define LINDY_DRIVER_PIPELINE_H

#include "driver/options.h"
#include "driver/stopwatch.h"

/* Takes a function from import to checked machine code. It stops after the pass `last`, unless that is NULL. */
void pipeline_run(Function *function, const Options *options, Stopwatch *stopwatch, const char *last);
/* Runs the passes after that one, untimed. */
void pipeline_resume(Function *function, const Options *options, const char *last);

/* Of any target. A phase counts, and stands for its last pass. */
bool pipeline_has_pass(const char *name);
void pipeline_list_passes(FILE *out);

#endif
