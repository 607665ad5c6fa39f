/* targets/hexagon/passes/renaming.h: moves a value that lives within one block to another register, after allocation. */
#ifndef LINDY_TARGETS_HEXAGON_PASSES_RENAMING_H
#define LINDY_TARGETS_HEXAGON_PASSES_RENAMING_H

#include "ir/ir.h"

enum { LONGEST_LIFETIME = 16, PREDICATES = 4, SCRATCH_WORDS = 16 };

typedef struct {
    Reg reg; /* a word or a predicate */
    Operand *operands[LONGEST_LIFETIME];
    uint32_t count;
    UnitSet taken; /* by other values; the caller adds those that the lifetime does not meet */
} Lifetime;

static inline bool is_fence(const Insn *insn) {
    return insn->op == OP_ENTRY || (insn_is(insn, HAS_EFFECTS) && insn->op != OP_LOOP_START);
}

/* False unless the result dies in its block, and all that read it would take another register. `live_in` is by block. */
bool hexagon_find_lifetime(const UnitSet *live_in, Insn *writer, Lifetime *life);
/* One that is not taken and needs no saving, or 0. */
Reg hexagon_find_idle_register(const Lifetime *life);
void hexagon_rename_lifetime(const Lifetime *life, Reg reg);

void hexagon_rename_temporaries(Function *function);

#endif
