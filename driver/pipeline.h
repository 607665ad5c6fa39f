/* driver/pipeline.h: the passes that compile one function, as one list. */
#ifndef LINDY_DRIVER_PIPELINE_H
#define LINDY_DRIVER_PIPELINE_H

#include "driver/options.h"
#include "driver/stopwatch.h"

/* Takes a function from import to checked machine code. Unit tests stop it after the pass `last`; NULL runs all. */
void pipeline_run(Function *function, const Options *options, Stopwatch *stopwatch, const char *last);

bool pipeline_has_pass(const char *name);
void pipeline_list_passes(FILE *out);

#endif
