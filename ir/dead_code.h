/* ir/dead_code.h: dead code elimination, for any pass on SSA that leaves some. */
#ifndef LINDY_IR_DEAD_CODE_H
#define LINDY_IR_DEAD_CODE_H

#include "ir/ir.h"

/* Removes what no effect depends on, cycles of phis included. */
void remove_dead_code(Function *function);

#endif
