/* opt/loop/remainder.h: the code that clang puts after an unrolled loop, for the trips that are left over.
 *
 *     guard:  if (count < copies) goto rest;
 *     loop:   count / copies trips
 *     after:  if (count % copies == 0) goto exit;
 *     rest:   a loop of count % copies trips, or copies that each may go to the exit */
#ifndef LINDY_OPT_LOOP_REMAINDER_H
#define LINDY_OPT_LOOP_REMAINDER_H

#include "analysis/known_bits.h"
#include "opt/loop/likeness.h"

typedef struct {
    Reg count, left; /* of the source's trips; and of those that are left over */
    uint32_t copies;
    Block *guard, *after, *rest, *exit;
} Remainder;

/* Whether the loop counts as that one does. It sets `count` and `copies`. */
bool counts_whole_groups(const AffineLoop *loop, Remainder *out);
/* Whether all the rest is there too, and does what as many more trips of the rolled loop would. */
bool remainder_follows(Likeness *likeness, KnownBitsTable *known, Remainder *remainder);

#endif
