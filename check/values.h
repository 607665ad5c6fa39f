/* check/values.h: the value checker.
 *
 * Before allocation, each register operand is stamped with the value that it stands for, and each
 * edge with what its phis rename. In the final code the checker asks, of every read, what the
 * register unit must hold, and carries that demand backwards through moves, spill slots, packets
 * and edges until a definition meets it. Each instruction must also have
 * the form that it had then; see regalloc/form_record.h.
 *
 * It says nothing of the passes before allocation, of what a declared rewrite makes, or of the encoder. Those are tested
 * by -validate. */
#ifndef LINDY_CHECK_VALUES_H
#define LINDY_CHECK_VALUES_H

#include "ir/ir.h"

/* Requires: the frame is laid out. Fails the compilation if a read may see another value, or an instruction has changed. */
void check_values(Function *function);

#endif
