/* analysis/values.h: value numbering, for a pass that walks the blocks in order. */
#ifndef LINDY_ANALYSIS_VALUES_H
#define LINDY_ANALYSIS_VALUES_H

#include "ir/ir.h"

/* Makes every use read the source of any copy, or half of any pair, that defines it. */
void read_through_copies(const Function *function, Insn *insn);

/* Turns `insn` into a copy if it is a phi of one value, or if a twin that `seen` holds dominates it.
 * Otherwise notes it in `seen`. */
void number_value(Function *function, Map *seen, Insn *insn);

/* A mask that is made from bits may take just some bytes of a lane, so a select under it is no choice of lanes. */
bool may_split_lanes(const Function *function, Reg mask);

#endif
