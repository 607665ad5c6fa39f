/* ir/constraint_syntax.h: finds the constraints of inline assembly that LLVM's parser would read past the end of. */
#ifndef LINDY_IR_CONSTRAINT_SYNTAX_H
#define LINDY_IR_CONSTRAINT_SYNTAX_H

#include "support/arena.h"

/* Fails if a code of several letters, such as ^Te or @3abc, is cut short, or a list of constraints holds a zero byte.
 * Takes IR as text. */
void check_constraint_syntax(Arena *arena, const char *text);

#endif
