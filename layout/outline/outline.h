/* layout/outline/outline.h: code that a module's functions repeat is kept once.
 *
 * A function that is the twin of another becomes a jump to it. A repeated run of instructions becomes a function of its own,
 * which takes no stack. The run stays where it was, marked INSN_OUTLINED, beside the call that does its work, so the checkers
 * and the debug information still see it. Code only shrinks, so every branch still reaches.
 *
 * Requires: final code. */
#ifndef LINDY_LAYOUT_OUTLINE_OUTLINE_H
#define LINDY_LAYOUT_OUTLINE_OUTLINE_H

#include "ir/ir.h"

typedef VECTOR(Function *) FunctionVector;

bool may_outline_from(const Function *function);

/* Returns the new functions. Each lies in the arenas, and in the layer, of the first that uses it. `check` is given each
 * function that has changed, with every new call in the place where its run starts. */
FunctionVector outline_repeats(Arena *arena, FunctionVector functions, void (*check)(Function *function));

#endif
