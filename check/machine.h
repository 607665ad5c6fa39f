/* check/machine.h: the machine checker. */
#ifndef LINDY_CHECK_MACHINE_H
#define LINDY_CHECK_MACHINE_H

#include "ir/ir.h"

/* Requires: final code. Checks operand ranges, classes, ties and CPU features, then the target's own rules. */
void check_machine(Function *function);

#endif
