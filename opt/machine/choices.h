/* opt/machine/choices.h: a choice between two values can be left to the instruction that makes one of them. It gets a guard,
 * and leaves the other value in its register if that fails. Requires: selected code in SSA form. `uses` is from count_uses(). */
#ifndef LINDY_OPT_MACHINE_CHOICES_H
#define LINDY_OPT_MACHINE_CHOICES_H

#include "ir/ir.h"

/* The instruction of the same block that makes this input for the choice alone, or NULL. */
Insn *private_producer(const Function *function, const uint32_t *uses, const Insn *choice, const Operand *input);
/* Whether the choice is the last to read the input, which the guarded instruction can then overwrite. */
bool dies_at_choice(const Function *function, const uint32_t *uses, const Insn *choice, const Operand *input);
/* `guarded` is in no block, and has the choice's result but no guard yet. */
void replace_choice(Function *function, Insn *choice, Insn *guarded, Operand kept, Operand guard);

#endif
