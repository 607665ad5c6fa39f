/* ir/copy.h: a copy of a function that shares no code with it. */
#ifndef LINDY_IR_COPY_H
#define LINDY_IR_COPY_H

#include "ir/ir.h"

/* It lies in the function's arena and shares its module. Blocks and registers keep their numbers. The copy has no analysis of
 * its control flow and no debug information. Requires: it is allocated, or its code has never been compacted. */
Function *function_copy(const Function *function);

#endif
