/* analysis/clobbers.h: which registers a call changes. The convention says which it may, and a local callee that has been
 * compiled already may be known to change fewer. */
#ifndef LINDY_ANALYSIS_CLOBBERS_H
#define LINDY_ANALYSIS_CLOBBERS_H

#include "ir/ir.h"

/* `usual` are the convention's. */
static inline UnitSet call_clobbers(const Insn *call, UnitSet usual) {
    for (size_t at = 0;
         (call->op == OP_CALL || call->op == OP_TAIL_CALL) && call->signature && at < COUNT_OF(usual.words); at++)
        usual.words[at] &= ~call->signature->spared.words[at];
    return usual;
}

/* What a linker may change on the way to any callee. */
UnitSet veneer_units(const Function *function);

/* Requires: final code. The registers for scalars that a call of the function leaves alone, though it need not. */
UnitSet find_spared_units(const Function *function);

#endif
