/* After allocation, what reads a copy reads its source instead, and can then share the copy's packet. */
#include "targets/hexagon/hexagon.h"

enum { SEARCH_LIMIT = 16 };

static bool is_plain_word(Reg reg) { return reg >= R0 && reg < R28; }

static void forward(Insn *copy) {
    Reg to = insn_result(copy), from = insn_input(copy, 0);
    unsigned steps = 0;
    for (Insn *insn = copy->next; insn && steps++ < SEARCH_LIMIT; insn = insn->next) {
        if (insn_is(insn, HAS_EFFECTS | IS_TERMINATOR) || is_hvx(insn)) return;
        EACH_USE (use, insn)
            if (use->reg == to && use->stamp && !use->tied) use->reg = from;
        if (hexagon_writes(insn, to) || hexagon_writes(insn, from)) return;
    }
}

void hexagon_forward_copies(Function *function) {
    if (function->optimise_size) return;
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == OP_COPY && is_plain_word(insn_result(insn)) && is_plain_word(insn_input(insn, 0)))
            forward(insn);
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == OP_COPY && is_plain_word(insn_result(insn)) && insn_result(insn) == insn_input(insn, 0))
            insn_remove(insn);
}
