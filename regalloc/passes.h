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

/* Whether the function keeps a core register from the allocator, for its frame or at the user's wish. */
bool register_is_withheld(const Function *function, Reg reg);

/* Requires: allocated code with no frame yet. Takes out the moves that do nothing, and reads through the others. */
void spare_moves(Function *function);

#endif
