/* emit/dwarf/whereabouts.h: follows values forwards through the final code, in the terms of regalloc/value_record.h.
 *
 * Ensures: a location that is said to hold a value holds its latest instance on every path. Some that do are left out.
 * Effort:  bounded by the number of holdings that are kept. */
#ifndef LINDY_EMIT_DWARF_WHEREABOUTS_H
#define LINDY_EMIT_DWARF_WHEREABOUTS_H

#include "regalloc/value_record.h"

typedef struct {
    uint32_t location, value;
} Holding;
typedef VECTOR(Holding) Holdings;

/* By block id: what holds on entry. */
Holdings *find_holdings(const Function *function);

/* What holds after the packet that starts at `first`; `before` is not changed. */
Holdings holdings_after(const Function *function, Holdings before, const Insn *first);

Holdings holdings_in_both(const Function *function, Holdings first, Holdings second);

#endif
