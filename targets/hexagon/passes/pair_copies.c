/* After allocation, two copies to one pair become one instruction. */
#include "targets/hexagon/hexagon.h"

enum { SEARCH_LIMIT = 16 };

static bool is_plain_word(Reg reg) { return reg >= R0 && reg < R28; }

static bool is_word_copy(const Insn *insn) {
    return insn->op == OP_COPY && is_plain_word(insn_result(insn)) && is_plain_word(insn_input(insn, 0));
}

/* A later copy to the other register of the pair, which can move up to this one. */
static Insn *other_half(const Insn *copy, Reg pair) {
    unsigned steps = 0;
    for (Insn *later = copy->next; later && steps++ < SEARCH_LIMIT; later = later->next) {
        if (insn_is(later, HAS_EFFECTS | IS_TERMINATOR)) return NULL;
        if (!is_word_copy(later) || insn_result(later) != R0 + ((insn_result(copy) - R0) ^ 1)) continue;
        for (const Insn *between = copy->next; between != later; between = between->next)
            if (hexagon_writes(between, insn_input(later, 0)) || hexagon_writes(between, insn_result(later)) ||
                insn_reads_part_of(&hexagon_target, between, insn_result(later)))
                return NULL;
        return registers_overlap(&hexagon_target, pair, insn_input(later, 0)) ? NULL : later;
    }
    return NULL;
}

void hexagon_pair_copies(Function *function) {
    EACH (block, function->blocks)
        for (Insn *copy = block->first; copy && !block->kernel.stages; copy = copy->next) {
            if (!is_word_copy(copy)) continue;
            unsigned number = insn_result(copy) - R0;
            Reg pair = D0 + number / 2;
            Insn *other = other_half(copy, pair);
            if (!other || registers_overlap(&hexagon_target, pair, insn_input(copy, 0))) continue;
            Operand halves[] = {copy->operands[1], other->operands[1]};
            insn_rewrite(function, copy, OP_PAIR,
                         OPERANDS(operand_def(pair), halves[number % 2], halves[1 - number % 2]));
            insn_remove(other);
        }
}
