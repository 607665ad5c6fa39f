#include "opt/machine/choices.h"

enum { SEARCH_LIMIT = 32 };

Insn *private_producer(const Function *function, const uint32_t *uses, const Insn *choice, const Operand *input) {
    if (!operand_is_virtual(input) || input->part || uses[input->reg] != 1) return NULL;
    Insn *producer = reg_def(function, input->reg);
    return producer->block == choice->block ? producer : NULL;
}

bool dies_at_choice(const Function *function, const uint32_t *uses, const Insn *choice, const Operand *input) {
    if (!operand_is_virtual(input) || input->part || reg_def(function, input->reg)->block->loop != choice->block->loop)
        return false;
    uint32_t left = uses[input->reg], steps = 0;
    for (const Insn *insn = choice; insn && insn->op != OP_PHI && left && steps++ < SEARCH_LIMIT; insn = insn->previous)
        left -= insn_count_reads(insn, input->reg);
    return !left;
}

void replace_choice(Function *function, Insn *choice, Insn *guarded, Operand kept, Operand guard) {
    kept.tied = 1;
    guard.flags = OPERAND_GUARD;
    insn_add_operand(function, guarded, kept);
    insn_add_operand(function, guarded, guard);
    guarded->location = choice->location;
    insn_insert(choice->block, choice, guarded);
    insn_remove(choice);
}
