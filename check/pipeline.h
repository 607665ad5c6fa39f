/* check/pipeline.h: the pipeline checker.
 *
 * Runs the plain loop and its expansion on symbolic values, for each trip count from 1 to three passes
 * of the kernel (a count of 0 never enters a hardware loop). They must make the same accesses
 * with the same addresses and values, leave the same values behind, and keep in order any two
 * accesses that may overlap. It knows nothing of the dependence graph or the schedule. */
#ifndef LINDY_CHECK_PIPELINE_H
#define LINDY_CHECK_PIPELINE_H

#include "sched/modulo/expand.h"

/* Fails the compilation if they differ. */
void check_pipeline(const Function *function, const Expansion *expansion);

#endif
