/* analysis/trip_count.h: how many times a loop's header runs if the loop is left through its latch.
 *
 * The count is exact under wrap-around and lies from 1 to 2^32 - 1. A loop that might make 2^32
 * trips, or step over its limit, has none, unless it must first walk out of an object. A no-wrap flag counts only where
 * wrapping would make the latch's own branch undefined. */
#ifndef LINDY_ANALYSIS_TRIP_COUNT_H
#define LINDY_ANALYSIS_TRIP_COUNT_H

#include "analysis/affine.h"
#include "analysis/known_bits.h"

typedef struct {
    Reg count; /* built in the preheader, or 0 */
    CountKind kind;
    const char *why_not;
} TripCount;

TripCount build_trip_count(const AffineLoop *loop, KnownBitsTable *known);
/* How many trips a loop with this count is likely to make. */
float guess_trips(KnownBitsTable *known, const Loop *loop, Reg count);

/* Where the count of a loop that may be vectorised is unknown, it is taken to fill 16 of the unit's registers with words and a
 * little more; in a nest, half that. */
float usual_trips_in_lanes(const Function *function, const Loop *loop);

/* No object is large enough for an in-bounds pointer to step through it 2^32 times. */
bool walks_through_object(const AffineLoop *loop);

static inline bool counts_in_hardware(const AffineLoop *loop) {
    return block_terminator(loop->latch)->op == OP_LOOP_END;
}

/* Whether the latch is the only way out. */
bool leaves_only_by_latch(const AffineLoop *loop);

#endif
