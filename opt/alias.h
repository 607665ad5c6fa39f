/* opt/alias.h: whether two accesses may touch the same bytes, judged from their facts alone. */
#ifndef LINDY_OPT_ALIAS_H
#define LINDY_OPT_ALIAS_H

#include "ir/memory.h"

/* False only if no execution of one overlaps any execution of the other, or one reads what is never written. */
bool facts_may_alias(const MemoryFacts *first, const MemoryFacts *second);

#endif
