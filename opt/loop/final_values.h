/* opt/loop/final_values.h: works out, outside an inner hardware loop, the stepping values that only later code reads.
 *
 * Requires: preheaders, and no dead code, which would count as later code's. */
#ifndef LINDY_OPT_LOOP_FINAL_VALUES_H
#define LINDY_OPT_LOOP_FINAL_VALUES_H

#include "ir/ir.h"

void compute_final_values(Function *function);

#endif
