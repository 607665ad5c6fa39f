/* Rewrites of selected code, and those that the choice of registers makes possible. */
#include "ir/cfg.h"
#include "ir/insn_table.h"
#include "opt/passes.h"
#include "regalloc/form_record.h"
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

typedef struct {
    Opcode joined, shift, plain;
} ShiftInto;

// clang-format off
#define SHIFT_INTO(shift) \
    {S2_##shift##_i_r_acc, S2_##shift##_i_r, A2_add}, {S2_##shift##_i_r_nac, S2_##shift##_i_r, A2_sub}, \
    {S2_##shift##_i_r_and, S2_##shift##_i_r, A2_and}, {S2_##shift##_i_r_or, S2_##shift##_i_r, A2_or}
static const ShiftInto shifts_into[] = {
    SHIFT_INTO(asl), SHIFT_INTO(lsr), SHIFT_INTO(asr),
    {S2_asl_i_r_xacc, S2_asl_i_r, A2_xor}, {S2_lsr_i_r_xacc, S2_lsr_i_r, A2_xor},
};
// clang-format on

/* `depths` has the length of the longest chain that leads to each instruction in its block. */
static uint32_t depth_of(const Function *function, const InsnTable *depths, const Insn *reader, const Operand *use) {
    const Insn *def = reg_def(function, use->reg);
    return def->block == reader->block ? insn_table_get(depths, def) : 0;
}

/* If the sum is needed again and comes last, the copy of it would be on the longest path. A shift apart is not. */
static void shift_apart(Function *function, const uint32_t *uses, const InsnTable *depths, Insn *insn,
                        const ShiftInto *form) {
    Operand sum = insn->operands[1];
    if (uses[sum.reg] == 1 ||
        depth_of(function, depths, insn, &sum) <= depth_of(function, depths, insn, &insn->operands[2]))
        return;
    Reg shifted = reg_create_like(function, insn_result(insn));
    Insn *shift =
        target_insn(function, form->shift, OPERANDS(operand_def(shifted), insn->operands[2], insn->operands[3]));
    shift->location = insn->location;
    insn_insert(insn->block, insn, shift);
    sum.tied = 0;
    insn_rewrite(function, insn, form->plain, OPERANDS(insn->operands[0], sum, operand_use(shifted)));
}

void hexagon_shorten_chains(Function *function) {
    const uint32_t *uses = count_uses(function);
    InsnTable depths = insn_table_create(function);
    EACH_FUNCTION_INSN (insn, function) {
        uint32_t depth = 0;
        if (insn->op != OP_PHI)
            EACH_VIRTUAL_USE (use, insn) depth = MAX(depth, depth_of(function, &depths, insn, use));
        insn_table_set(function, &depths, insn, depth + 1);
        for (const ShiftInto *form = shifts_into; insn->count == 4 && form < shifts_into + COUNT_OF(shifts_into);
             form++)
            if (insn->op == form->joined) shift_apart(function, uses, &depths, insn, form);
    }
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

void hexagon_free_predicates(Function *function) {
    bool changed = false;
    EACH (loop, function->loops) {
        if (!loop->is_innermost || !loop->parent || !aligns_streams(function, loop)) continue;
        const Loop *outer = loop->parent;
        for (unsigned up = 0; up < 2 && outer; up++, outer = outer->parent) repeat_tests(function, outer);
        changed = true;
    }
    if (changed) remove_dead_code(function);
}

void hexagon_skip_predicate_transfers(Function *function) {
    bool changed = false;
    EACH_FUNCTION_INSN (insn, function) changed |= skip_predicate_transfer(function, insn);
    if (changed) merge_values(function);
}

void hexagon_spare_sums(Function *function) {
    const uint32_t *uses = NULL;
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == M2_maci || insn->op == M2_macsip)
            spare_sum(function, uses = uses ? uses : count_uses(function), insn);
}

/* Half a duplex adds only to its first input. */
void hexagon_commute_adds(Function *function) {
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == A2_add && insn_result(insn) == insn_input(insn, 1)) {
            rewrite_begin(function, insn);
            SWAP(insn->operands[1], insn->operands[2]);
            rewrite_end(insn);
        }
}
