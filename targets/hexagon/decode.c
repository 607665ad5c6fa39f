/* For the validator: the routines that save and restore registers become what they do. */
#include "targets/hexagon/hexagon.h"

enum { FIRST_SAVED = 16, PAIR_BYTES = 8 };

/* A routine's name has the last register that it keeps. */
static uint32_t count_pairs(const Function *function, const Insn *insn) {
    EACH_WHERE (routine, insn, routine->kind == OPERAND_SYMBOL) {
        const char *last = strstr(module_symbol(function->module, routine->index)->name, "through_r");
        return (strtoul(last + strlen("through_r"), NULL, 10) + 1 - FIRST_SAVED) / 2;
    }
    return 0;
}

static void expand_routine(Function *function, Insn *insn) {
    Operand frame = operand_use(R30);
    for (uint32_t at = 0; at < count_pairs(function, insn); at++) {
        Operand pair = operand_use(D0 + FIRST_SAVED / 2 + at),
                offset = operand_immediate(-PAIR_BYTES * ((int64_t)at + 1));
        insn_insert(insn->block, insn,
                    insn->op == CALL_SAVE ? target_insn(function, S2_storerd_io, OPERANDS(frame, offset, pair))
                                          : target_insn(function, L2_loadrd_io, OPERANDS(pair, frame, offset)));
    }
    insn_insert(insn->block, insn,
                insn->op == CALL_SAVE
                    ? target_insn(function, A2_tfrsi, OPERANDS(operand_def(R31), operand_immediate(0)))
                    : target_insn(function, insn->op == CALL_RESTORE ? L2_deallocframe : L4_return,
                                  OPERANDS(operand_def(D15), frame)));
    insn_remove(insn);
}

void hexagon_decode(Function *copy) {
    EACH_FUNCTION_INSN (insn, copy)
        if (insn->op == CALL_SAVE || insn->op == CALL_RESTORE || insn->op == JUMP_TO_RESTORE)
            expand_routine(copy, insn);
}
