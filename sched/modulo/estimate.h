/* sched/modulo/estimate.h: what selected code will cost once it is scheduled, in modelled cycles. It may reorder a loop. */
#ifndef LINDY_SCHED_MODULO_ESTIMATE_H
#define LINDY_SCHED_MODULO_ESTIMATE_H

#include "analysis/cost.h"

/* Requires: isolated phis and ties. Every block counts as running on each trip of its loop. */
Estimate estimate_function(Function *function);

#endif
