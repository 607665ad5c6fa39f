/* analysis/entry_facts.h: what holds whenever a loop is entered, going by the branches that lead to it and by known bits.
 *
 * Requires: forms and registers that are invariant in the loop. An answer of false means only that nothing is proved. */
#ifndef LINDY_ANALYSIS_ENTRY_FACTS_H
#define LINDY_ANALYSIS_ENTRY_FACTS_H

#include "analysis/affine.h"
#include "analysis/known_bits.h"

/* The comparison that holds when `from` goes to `to`, with the instruction that it is made from; or NULL. */
const Insn *edge_condition(const Function *function, const Block *from, const Block *to, Opcode *op);

bool is_never_zero_on_entry(const AffineLoop *loop, KnownBitsTable *known, Affine form);
bool is_never_negative_on_entry(const AffineLoop *loop, KnownBitsTable *known, Reg reg);
/* Whether greater >= lesser. */
bool is_ordered_on_entry(const AffineLoop *loop, bool is_signed, Affine greater, Affine lesser);

#endif
