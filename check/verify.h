/* check/verify.h: checks the invariants that ir.h states, at any stage.
 *
 * Requires: a fresh CFG analysis.
 * Ensures:  blocks end properly, phis match the predecessors, types and register classes agree, and
 *           each virtual register has one definition, which dominates its uses. Fails otherwise. */
#ifndef LINDY_CHECK_VERIFY_H
#define LINDY_CHECK_VERIFY_H

#include "ir/ir.h"

void verify_function(Function *function);

#endif
