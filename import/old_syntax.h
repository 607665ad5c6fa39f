/* import/old_syntax.h: mends the text of older IR where LLVM's parser no longer does. */
#ifndef LINDY_IMPORT_OLD_SYNTAX_H
#define LINDY_IMPORT_OLD_SYNTAX_H

#include "support/arena.h"

/* Gives each bare `sret` or `byval` on a typed pointer the type that it points to. Lines keep their numbers, and a
 * zero byte follows the text as it does the input. Bitcode, and text that needs nothing, come back as they are. */
const char *upgrade_old_syntax(Arena *arena, const char *text, size_t *size);

#endif
