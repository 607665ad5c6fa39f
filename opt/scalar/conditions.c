/* With flags, making each side of a compound condition a 0 or 1 costs more than testing it. With predicates,
 * two jumps share the packet of their comparisons, which one on the joined result cannot. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/measurements.h"
#include "machine/target.h"
#include "opt/passes.h"

static const Insn *compound(const Function *function, const uint32_t *uses, const Insn *reader, Reg condition) {
    const Insn *def = reg_def(function, condition);
    return (def->op == OP_AND || def->op == OP_OR) && uses[condition] == 1 && def->block->loop == reader->block->loop
               ? def
               : NULL;
}

static void split_select(Function *function, const uint32_t *uses, Insn *select) {
    for (const Insn *logic; (logic = compound(function, uses, select, insn_input(select, 0)));) {
        Builder builder = builder_before(function, select);
        Reg inner = build_select(&builder, insn_input(logic, 1), insn_input(select, 1), insn_input(select, 2));
        select->operands[1].reg = insn_input(logic, 0);
        select->operands[logic->op == OP_AND ? 2 : 3].reg = inner;
    }
}

/* The first side decides alone if it is false in an `and`, or true in an `or`. */
static void split_branch(Function *function, const uint32_t *uses, Insn *branch) {
    Block *block = branch->block;
    Operand *guard = insn_guard(branch);
    for (const Insn *logic; (logic = compound(function, uses, branch, guard->reg));) {
        int32_t whole = block->odds.source;
        Operand *if_true = (guard->condition == IF_TRUE ? branch : block->last)->operands,
                *if_false = (guard->condition == IF_TRUE ? block->last : branch)->operands;
        Operand *decided = logic->op == OP_AND ? if_false : if_true,
                *undecided = logic->op == OP_AND ? if_true : if_false;
        if (decided->block == undecided->block) return;
        Builder second = {.function = function, .block = block_create(function), .location = branch->location};
        second.block->loop = block->loop;
        build_branch(&second, insn_input(logic, 1), if_true->block, if_false->block);
        cfg_copy_edge(function, block, second.block, decided->block);
        block_rename_predecessor(undecided->block, block, second.block);
        undecided->block = second.block;
        guard->reg = insn_input(logic, 0);
        weigh_part(function, block, whole, 0), weigh_part(function, second.block, whole, 1);
    }
}

void split_conditions(Function *function) {
    const uint32_t *uses = count_uses(function);
    uint32_t blocks = function->block_count;
    EACH_FUNCTION_INSN (insn, function) {
        if (insn->op == OP_SELECT && target_of(function)->flags) split_select(function, uses, insn);
        if (insn->op == OP_JUMP && insn_guard(insn)) split_branch(function, uses, insn);
    }
    if (function->block_count != blocks) cfg_analyse(function);
    remove_dead_code(function);
}
