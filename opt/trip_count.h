/* opt/trip_count.h: how many times a loop's header runs if the loop is left through its latch.
 *
 * The count is exact under wrap-around and lies from 1 to 2^32 - 1. A loop that might make 2^32
 * trips, or step over its limit, has none. A no-wrap flag counts only where wrapping would make the
 * latch's own branch undefined. */
#ifndef LINDY_OPT_TRIP_COUNT_H
#define LINDY_OPT_TRIP_COUNT_H

#include "opt/affine.h"
#include "opt/known_bits.h"

/* Builds the count in the preheader, or returns 0. */
Reg build_trip_count(const AffineLoop *loop, KnownBitsTable *known);

/* Whether the latch is the only way out. */
bool leaves_only_by_latch(const AffineLoop *loop);

#endif
