/* ir/compact.h: lays the instructions of a large function side by side in memory, in their order.
 *
 * Passes that make many instructions leave them scattered among dead ones, and then each step of a walk misses the cache.
 * Ensures: the code is the same. Pointers to its instructions are void, but for those in blocks and registers. The
 *          definition of a register that the code no longer names is void too, unless a debugger may ask for it. */
#ifndef LINDY_IR_COMPACT_H
#define LINDY_IR_COMPACT_H

#include "ir/ir.h"

void compact_code(Function *function);

#endif
