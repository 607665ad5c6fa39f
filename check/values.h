/* check/values.h: the value checker.
 *
 * Before allocation, each register operand is stamped with the value that it stands for, and each
 * edge with what its phis rename. In the final code the checker asks, of every read, what the
 * register unit must hold, and carries that demand backwards through moves, spill slots, packets
 * and edges until a definition meets it. So it covers allocation, late scheduling and the target's
 * own rewrites alike, and shares no logic with any of them. */
#ifndef LINDY_CHECK_VALUES_H
#define LINDY_CHECK_VALUES_H

#include "ir/ir.h"

/* Requires: the frame is laid out. Fails the compilation if a read may see another value. */
void check_values(Function *function);

#endif
