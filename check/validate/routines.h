/* check/validate/routines.h: the library routines that lowering calls in place of an opcode.
 *
 * They are known by name, and mean that opcode on both sides, so a call of one is no event. */
#ifndef LINDY_CHECK_VALIDATE_ROUTINES_H
#define LINDY_CHECK_VALIDATE_ROUTINES_H

#include "check/validate/run.h"

/* Does the callee's work, from and to the convention's places. Returns false if it is no such routine. */
bool run_routine(Run *run, const Event *call);

#endif
