/* Selection compares afresh for each reader of a condition. This removes the repeats. */
#include "targets/thumb/thumb.h"

static bool writes(const Insn *insn, Reg reg) {
    EACH_DEF (def, insn)
        if (def->reg == reg) return true;
    return insn_is(insn, IS_CALL);
}

static bool repeats(const Insn *earlier, const Insn *insn) {
    if (!earlier || earlier->op != insn->op || insn->result_count || insn_is_generic(insn)) return false;
    for (uint32_t at = 0; at < insn->count; at++)
        if (!operands_equal(&earlier->operands[at], &insn->operands[at])) return false;
    return true;
}

void thumb_after_selection(Function *function) {
    thumb_simplify_vectors(function);
    EACH (block, function->blocks) {
        const Insn *integer = NULL, *floating = NULL; /* what last set each of the two flag registers */
        EACH_INSN (insn, block) {
            bool sets_integer = writes(insn, FLAGS), sets_floating = writes(insn, FLOAT_FLAGS);
            if ((sets_integer && repeats(integer, insn)) || (sets_floating && repeats(floating, insn))) {
                insn_remove(insn);
                continue;
            }
            if (sets_floating && integer && integer->op == FMSTAT) integer = NULL;
            if (sets_floating) floating = insn;
            if (sets_integer) integer = insn;
        }
    }
}
