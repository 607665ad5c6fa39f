/* Rewrites of selected code, and those that the choice of registers makes possible. */
#include "ir/cfg.h"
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

static bool aligns_streams(const Function *function, const Loop *loop) {
    EACH_LOOP_BLOCK (block, function, loop)
        EACH_INSN (insn, block)
            if (insn->op == S2_valignrb) return true;
    return false;
}

/* Unaligned streams each hold a predicate, so the invariant tests around them are made again at their branches. */
static void repeat_tests(Function *function, const Loop *loop) {
    EACH_LOOP_BLOCK (block, function, loop) {
        Insn *jump = block_terminator(block);
        if (jump->op != OP_JUMP || !insn_guard(jump) || loop_defines(function, loop, insn_guard(jump)->reg)) continue;
        const Insn *test = reg_def(function, insn_guard(jump)->reg);
        if (!hexagon_new_value_condition(test)) continue;
        Insn *again = insn_clone(function, test);
        insn_set_result(function, again, 0, insn_guard(jump)->reg = reg_create_like(function, insn_result(test)));
        again->location = jump->location;
        insn_insert(block, jump, again);
    }
}

static void free_predicates(Function *function) {
    bool changed = false;
    EACH (loop, function->loops) {
        if (!loop->is_innermost || !loop->parent || !aligns_streams(function, loop)) continue;
        const Loop *outer = loop->parent;
        for (unsigned up = 0; up < 2 && outer; up++, outer = outer->parent) repeat_tests(function, outer);
        changed = true;
    }
    if (changed) remove_dead_code(function);
}

void hexagon_after_selection(Function *function) {
    bool changed = false;
    EACH_FUNCTION_INSN (insn, function) changed |= skip_predicate_transfer(function, insn);
    if (changed) merge_values(function);
    free_predicates(function);
    hexagon_pair_vector_sums(function);
    hexagon_form_memory_operations(function);
    const uint32_t *uses = count_uses(function);
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == M2_maci || insn->op == M2_macsip) spare_sum(function, uses, insn);
    hexagon_predicate_muxes(function);
    hexagon_note_own_predicates(function);
}

void hexagon_before_packets(Function *function) {
    hexagon_use_scratch(function);
    if (!function->options.level) return;
    /* Half a duplex adds only to its first input. */
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == A2_add && insn_result(insn) == insn_input(insn, 1)) SWAP(insn->operands[1], insn->operands[2]);
    hexagon_guard_moves(function);
    if (!function->optimise_size) hexagon_forward_copies(function);
}
