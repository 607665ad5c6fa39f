/* analysis/alias.h: whether two accesses may touch the same bytes, judged from their facts alone. */
#ifndef LINDY_ANALYSIS_ALIAS_H
#define LINDY_ANALYSIS_ALIAS_H

#include "ir/memory.h"
#include "support/arena.h"

/* False only if no execution of one overlaps any execution of the other, or one reads what is never written. */
bool facts_may_alias(const MemoryFacts *first, const MemoryFacts *second);

/* False only if they are of two objects that share no bytes. */
bool objects_may_alias(const MemoryFacts *first, const MemoryFacts *second);

/* Whether the input promises that the load reads nothing that the store wrote in an earlier iteration of this loop. */
bool facts_let_overtake(const MemoryFacts *load, const MemoryFacts *store, const LoopRecord *loop);

/* For one access that does the work of several to the same object: drops the promises that `other` does not share. */
void facts_keep_shared(MemoryFacts *facts, const MemoryFacts *other);
/* A copy, for an access that is no longer in the trip or the loop that the promises were made for. */
const MemoryFacts *facts_without_promises(Arena *arena, const MemoryFacts *facts);

/* What a test has shown: the accesses of one group meet none of the groups that have a bit in `rivals`. */
typedef struct {
    const void *domain; /* stands for the test; the 32 bytes from there stand for nothing else */
    uint32_t group, rivals;
} Apartness;

/* The facts with that as a promise, for an access in this loop. */
const MemoryFacts *facts_set_apart(Arena *arena, const MemoryFacts *old, const LoopRecord *loop, Apartness apartness);

#endif
