/* analysis/masked_trips.h: finds the mask of a loop that works on a vector of elements a trip, and on fewer on the last.
 *
 * Requires: the loop's trip count, as analysis/trip_count.h builds it.
 * Ensures:  if it is proved that the mask is full on every trip but the last, the mask counts the elements that are
 *           left, and a TAIL_MASK names it. A counter that starts from that instruction's number of elements, and
 *           loses a vector of them on each trip while more are left, gives the same trips and the same masks. */
#ifndef LINDY_ANALYSIS_MASKED_TRIPS_H
#define LINDY_ANALYSIS_MASKED_TRIPS_H

#include "analysis/trip_count.h"

void mark_tail_mask(const AffineLoop *loop, KnownBitsTable *known, const uint32_t *uses, Reg trips,
                    uint32_t loop_number);

#endif
