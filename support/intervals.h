/* support/intervals.h: sets of positions, such as those at which something is alive.
 *
 * A set is sorted intervals that do not overlap. Each runs from `from` up to, but not including, `to`. */
#ifndef LINDY_SUPPORT_INTERVALS_H
#define LINDY_SUPPORT_INTERVALS_H

#include "support/vector.h"

#include <stdbool.h>

typedef struct {
    uint32_t from, to;
} Interval;
typedef VECTOR(Interval) Intervals;

/* Makes a set of intervals that were pushed in any order. */
void intervals_settle(Intervals *set);
bool intervals_meet(const Intervals *first, const Intervals *second);

#endif
