/* analysis/nest_overlap.h: whether trips of a nest that run side by side keep the order of the accesses that overlap.
 *
 * Side by side, each block runs for several trips before the next block does. The input's promises about scopes hold only
 * within an inner loop, so they do not count here. */
#ifndef LINDY_ANALYSIS_NEST_OVERLAP_H
#define LINDY_ANALYSIS_NEST_OVERLAP_H

#include "analysis/known_bits.h"
#include "analysis/nest.h"

/* Whether this many trips may run so. If that depends on the addresses, *test is a condition under which they may, built in
 * the preheader; else it is 0. `count` is the outer loop's trips. */
bool nest_keeps_order(const Nest *nest, KnownBitsTable *known, Reg count, uint32_t trips, Reg *test);

#endif
