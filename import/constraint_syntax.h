/* import/constraint_syntax.h: finds the constraints of inline assembly that LLVM would read past the end of. */
#ifndef LINDY_IMPORT_CONSTRAINT_SYNTAX_H
#define LINDY_IMPORT_CONSTRAINT_SYNTAX_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#else
#include "support/arena.h"

/* Fails if any statement in the text of IR has constraints that are not whole. */
void check_constraint_syntax(Arena *arena, const char *text);
#endif

/* False if a code of several letters, such as ^Te or @3abc, is cut short, or the list holds a zero byte. One follows it. */
bool constraints_are_whole(const char *list, size_t size);

#ifdef __cplusplus
}
#endif
#endif
