/* opt/loop/reshape.h: unrolls inner loops, or jams outer ones, where the cycles that this saves repay the bytes. */
#ifndef LINDY_OPT_LOOP_RESHAPE_H
#define LINDY_OPT_LOOP_RESHAPE_H

#include "analysis/cost.h"

/* Takes an excerpt through the passes that follow, as far as it must to say what it costs. */
typedef Estimate Estimator(Function *excerpt);

void reshape_loops(Function *function, bool jams, Estimator *estimate);

/* Rolls up the loops that come unrolled, with their remainders or with an exit in each copy. */
void roll_loops(Function *function, Estimator *estimate);

/* Exchanges the two loops of each innermost nest that is cheaper so. */
void interchange_loops(Function *function, Estimator *estimate);

#endif
