/* Improves on what the rules select one instruction at a time. */
#include "opt/passes.h"
#include "targets/thumb/thumb.h"

/* `vsel` needs no IT block and overwrites neither input, but has only four conditions and their opposites. */
static void select_without_guard(Function *function, Insn *move) {
    static const Opcode forms[2][IF_ALWAYS] = {
        {[IF_EQ] = VSELEQS, [IF_VS] = VSELVSS, [IF_GE] = VSELGES, [IF_GT] = VSELGTS},
        {[IF_EQ] = VSELEQD, [IF_VS] = VSELVSD, [IF_GE] = VSELGED, [IF_GT] = VSELGTD}};
    unsigned condition = insn_guard(move)->condition, is_opposite = condition & 1;
    Opcode op = forms[move->op == VMOVD][condition - is_opposite];
    if (!op || opcode_info(function, op)->features & ~function->machine->features) return;
    move->operands[2].tied = 0;
    Insn *select = target_insn(
        function, op, OPERANDS(move->operands[0], move->operands[1 + is_opposite], move->operands[2 - is_opposite]));
    select->location = move->location;
    insn_insert(move->block, move, select);
    insn_remove(move);
}

/* Bits that only pass through a core register. */
static bool skip_round_trip(Function *function, Insn *move) {
    const Insn *out = operand_is_virtual(&move->operands[1]) ? reg_def(function, insn_input(move, 0)) : NULL;
    if (!out || out->op != VMOVRS || insn_guard(out) || insn_guard(move) || insn_names_physical(out)) return false;
    insn_rewrite(function, move, OP_COPY, OPERANDS(move->operands[0], out->operands[1]));
    return true;
}

void thumb_simplify_float_moves(Function *function) {
    bool has_dead_code = false;
    EACH_FUNCTION_INSN (insn, function) {
        if (insn->op == VMOVSR) has_dead_code |= skip_round_trip(function, insn);
        else if ((insn->op == VMOVS || insn->op == VMOVD) && insn_guard(insn)) select_without_guard(function, insn);
    }
    if (has_dead_code) remove_dead_code(function);
}
