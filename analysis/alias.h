/* analysis/alias.h: whether two accesses may touch the same bytes, judged from their facts alone. */
#ifndef LINDY_ANALYSIS_ALIAS_H
#define LINDY_ANALYSIS_ALIAS_H

#include "ir/memory.h"

/* False only if no execution of one overlaps any execution of the other, or one reads what is never written. */
bool facts_may_alias(const MemoryFacts *first, const MemoryFacts *second);

/* Whether the input promises that the load reads nothing that the store wrote in an earlier iteration of this loop. */
bool facts_let_overtake(const MemoryFacts *load, const MemoryFacts *store, const LoopRecord *loop);

/* For one access that does the work of several to the same object: drops the promises that `other` does not share. */
void facts_keep_shared(MemoryFacts *facts, const MemoryFacts *other);

#endif
