/* opt/trip_count.h: how many times a loop's header runs if the loop is left through its latch.
 *
 * The count is exact under wrap-around and lies from 1 to 2^32 - 1. A loop that might make 2^32
 * trips, or step over its limit, has none. A no-wrap flag counts only where wrapping would make the
 * latch's own branch undefined. */
#ifndef LINDY_OPT_TRIP_COUNT_H
#define LINDY_OPT_TRIP_COUNT_H

#include "opt/affine.h"
#include "opt/known_bits.h"

typedef struct {
    Reg count; /* built in the preheader, or 0 */
    CountKind kind;
    const char *why_not;
} TripCount;

TripCount build_trip_count(const AffineLoop *loop, KnownBitsTable *known);

/* The comparison that holds when `from` goes to `to`, with the instruction that it is made from; or NULL. */
const Insn *edge_condition(const Function *function, const Block *from, const Block *to, Opcode *op);
/* Going by the branches that lead to the loop, and by known bits. The form and the register are invariant. */
bool is_never_zero_on_entry(const AffineLoop *loop, KnownBitsTable *known, Affine form);
bool is_never_negative_on_entry(const AffineLoop *loop, KnownBitsTable *known, Reg reg);

/* No object is large enough for an in-bounds pointer to step through it 2^32 times. */
bool walks_through_object(const AffineLoop *loop);

/* Whether the latch is the only way out. */
bool leaves_only_by_latch(const AffineLoop *loop);

#endif
