/* driver/feedback.h: turns a profile of the final code into counts for the branches and loops of the input.
 *
 * The profile knows only machine code. So the module is first compiled without it, which gives the code that was profiled, and
 * tells which branch of the input each jump came from. A function whose jumps are not those of the profile is stale, and gets nothing. */
#ifndef LINDY_DRIVER_FEEDBACK_H
#define LINDY_DRIVER_FEEDBACK_H

#include "driver/compile.h"

/* Before compile(), if the options name a profile. */
void prepare_feedback(Compilation *compilation, const char *name, Bytes input);

/* A function that has just been imported gets its measurements, or a warning. */
void feed_back(const Compilation *compilation, Function *function);
/* In the first compilation, the measurements of a finished function are worked out. */
void match_profile(const Compilation *compilation, const Function *function);

#endif
