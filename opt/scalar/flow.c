/* Tidies the control-flow graph of a function in SSA form. */
#include "ir/cfg.h"
#include "opt/passes.h"

static Insn *conditional_jump(const Block *block) {
    Insn *branch = block_terminator(block);
    return branch->op == OP_JUMP && insn_guard(branch) ? branch : NULL;
}

static bool fold_decided_branch(const Function *function, Block *block) {
    Insn *branch = conditional_jump(block);
    const Operand *guard = branch ? insn_guard(branch) : NULL;
    int64_t value;
    if (!guard || !reg_is_virtual(guard->reg) || !reg_is_constant(function, guard->reg, &value)) return false;
    if ((value != 0) == (guard->condition == IF_TRUE)) block->last->operands[0] = branch->operands[0];
    insn_remove(branch);
    return true;
}

static bool drop_idle_branch(Block *block) {
    Insn *branch = conditional_jump(block);
    if (!branch || branch->operands[0].block != block->last->operands[0].block) return false;
    insn_remove(branch);
    return true;
}

static Block *only_target(const Block *block) {
    return block->last->op == OP_JUMP && block_terminator(block) == block->last ? block->last->operands[0].block : NULL;
}

/* An empty block before phis stays, since the phis' copies and constants will want it. */
static bool skip_empty_blocks(const Function *function, Block *block) {
    bool changed = false;
    EACH_TERMINATOR (terminator, block)
        EACH_TARGET (target, terminator) {
            for (uint32_t steps = 0; steps < function->blocks.count; steps++) {
                Block *next = target->block->first == target->block->last ? only_target(target->block) : NULL;
                if (!next || next->first->op == OP_PHI || next->order <= target->block->order) break;
                block_bypass(target, next);
                changed = true;
            }
        }
    return changed;
}

static bool absorb_successors(Function *function, Block *block) {
    bool changed = false;
    for (Block *next; (next = only_target(block)) && next != block && next->predecessors.count == 1; changed = true) {
        insn_remove(block->last);
        while (next->first->op == OP_PHI) {
            Insn *phi = next->first;
            Part part = phi->operands[1].part;
            insn_replace(function, phi, insn_input(phi, 0));
            phi->operands[1].part = part;
        }
        EACH_INSN (insn, next) insn_move(block, NULL, insn);
        EACH (successor, next->successors) block_rename_predecessor(successor, next, block);
        block->odds = next->odds;
    }
    return changed;
}

void fold_decided_branches(Function *function) {
    bool decided = false;
    EACH (block, function->blocks) decided |= fold_decided_branch(function, block);
    if (!decided) return;
    cfg_analyse(function);
    drop_stale_promises(function);
}

void simplify_flow(Function *function) {
    for (bool rerouted = true; rerouted;) {
        bool decided = false;
        rerouted = false;
        /* Going backwards, each empty block already leads to the end of its run. */
        EACH_REVERSED (block, function->blocks) {
            rerouted |= skip_empty_blocks(function, block);
            decided |= fold_decided_branch(function, block);
            rerouted |= drop_idle_branch(block) || decided;
        }
        if (rerouted) cfg_analyse(function);
        if (decided) drop_stale_promises(function);
    }
    bool joined = false;
    EACH (block, function->blocks)
        if (block->first) joined |= absorb_successors(function, block);
    if (joined) cfg_analyse(function);
}
