/* regalloc/passes.h: register allocation.
 *
 * Priority-based, over register units. Values that ties, phis and copies connect are bundled, and a
 * bundle takes a free register, evicts lighter ones, or is split: first at the edges of loops, then
 * into blocks, then between uses. Constants are made again instead of being reloaded. */
#ifndef LINDY_REGALLOC_PASSES_H
#define LINDY_REGALLOC_PASSES_H

#include "ir/ir.h"

/* Ensures: an input that a result overwrites is a whole register that nothing reads afterwards, and some register
 * suits all the operands that name a value. */
void isolate_ties(Function *function);

/* Requires: isolated ties. Numbers the values, for the value checker and for debuggers: see value_record.h. */
void note_values(Function *function);

/* Requires: noted values. Ensures: no virtual register and no phi is left. Spill slots are still SLOT operands. */
void allocate_registers(Function *function);

#endif
