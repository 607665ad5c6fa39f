/* Rewrites of selected code, and those that the choice of registers makes possible. */
#include "opt/passes.h"
#include "targets/hexagon/hexagon.h"

/* Intrinsics pass predicates to one another as words. */
static bool skip_predicate_transfer(Function *function, Insn *insn) {
    const Insn *source =
        insn->op == C2_tfrrp && !insn->operands[1].part ? reg_def_if(function, insn_input(insn, 0), C2_tfrpr) : NULL;
    if (source) insn_replace(function, insn, insn_input(source, 0));
    return source;
}

static bool dies_at(const Function *function, const uint32_t *uses, const Insn *insn, const Operand *input) {
    return !input->part && uses[input->reg] == 1 && reg_def(function, input->reg)->block->loop == insn->block->loop;
}

/* A sum that is needed again would have to be copied first. Other forms overwrite a factor, or nothing. */
static void spare_sum(Function *function, const uint32_t *uses, Insn *insn) {
    Operand result = insn->operands[0], sum = insn->operands[1], left = insn->operands[2], right = insn->operands[3];
    if (dies_at(function, uses, insn, &sum)) return;
    bool is_small = insn->op == M2_macsip && right.value >= 0 && right.value < 64;
    if (insn->op == M2_maci && !dies_at(function, uses, insn, &left)) SWAP(left, right);
    if (!is_small && (insn->op != M2_maci || !dies_at(function, uses, insn, &left))) return;
    sum.tied = 0;
    Insn *other = target_insn(function, is_small ? M4_mpyri_addr : M4_mpyrr_addr, OPERANDS(result, sum, left, right));
    other->location = insn->location;
    insn_insert(insn->block, insn, other);
    insn_remove(insn);
}

void hexagon_after_selection(Function *function) {
    bool changed = false;
    EACH_FUNCTION_INSN (insn, function) changed |= skip_predicate_transfer(function, insn);
    if (changed) merge_values(function);
    hexagon_pair_vector_sums(function);
    const uint32_t *uses = count_uses(function);
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == M2_maci || insn->op == M2_macsip) spare_sum(function, uses, insn);
    hexagon_note_own_predicates(function);
}

/* A mux that keeps one of its inputs in place is a guarded move, which can read a new predicate. */
static void guard_mux(Function *function, Insn *mux) {
    for (unsigned side = IF_TRUE; side <= IF_FALSE; side++) {
        Operand moved = mux->operands[2 + side], kept = mux->operands[3 - side], guard = mux->operands[1];
        if (kept.kind != OPERAND_REG || kept.reg != insn_result(mux)) continue;
        Insn *move = moved.kind == OPERAND_REG
                         ? target_insn(function, A2_paddit, OPERANDS(mux->operands[0], moved, operand_immediate(0)))
                         : target_insn(function, C2_cmoveit, OPERANDS(mux->operands[0], moved));
        kept.tied = 1;
        guard.flags = OPERAND_GUARD;
        guard.condition = side;
        insn_add_operand(function, move, kept);
        insn_add_operand(function, move, guard);
        move->location = mux->location;
        insn_insert(mux->block, mux, move);
        insn_remove(mux);
        return;
    }
}

void hexagon_before_packets(Function *function) {
    hexagon_use_scratch(function);
    if (!function->options.level) return;
    /* Half a duplex adds only to its first input. */
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == A2_add && insn_result(insn) == insn_input(insn, 1)) SWAP(insn->operands[1], insn->operands[2]);
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == C2_mux || insn->op == C2_muxir || insn->op == C2_muxri) guard_mux(function, insn);
}
