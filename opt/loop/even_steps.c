#include "analysis/affine.h"
#include "ir/cfg.h"
#include "opt/loop/copies.h"

/* A pointer that an inner loop moves on stays where it is if that loop is skipped. If the same trips always skip it, the
 * pointer steps by an invariant. */
static void even_out_step(const AffineLoop *loop, Insn *phi) {
    Function *function = loop->function;
    const Insn *branch = block_terminator(phi->block->dominator);
    const Operand *guard = branch->op == OP_JUMP ? insn_guard(branch) : NULL;
    if (!guard || phi->count != 5 || loop_defines(function, loop->loop, guard->reg)) return;
    Operand *skipped = phi_input(phi, branch->block);
    if (!skipped) return;
    const Operand *moved = skipped == phi->operands + 1 ? skipped + 2 : skipped - 2;
    Affine distance = affine_subtract(affine_of(loop, moved->reg), affine_of(loop, skipped->reg));
    if (!affine_is_invariant(distance) || affine_is_invariant(affine_of(loop, skipped->reg))) return;
    Reg ways[] = {affine_build(loop, distance), reg_constant(function, TYPE_I32, 0)};
    bool skips_if_true = (branch->operands[0].block == phi->block) == (guard->condition == IF_TRUE);
    Builder builder = builder_at_end(function, loop->preheader);
    Reg step = build_select(&builder, guard->reg, ways[skips_if_true], ways[!skips_if_true]);
    builder = builder_before(function, block_body(phi->block));
    build_insn(&builder, OP_ADD, OPERANDS(phi->operands[0], operand_use(skipped->reg), operand_use(step)));
    insn_remove(phi);
}

/* A value that each trip works out for the next from a counter is a counter too, if it starts in step. */
static void step_for_itself(const AffineLoop *loop, Insn *phi) {
    Operand *next = phi_input(phi, loop->latch);
    Affine form = affine_of(loop, next->reg), step = affine_step(loop, form),
           first_step =
               affine_subtract(affine_start(loop, form), affine_of(loop, phi_input(phi, loop->preheader)->reg)),
           error = affine_subtract(first_step, step);
    if (!affine_is_constant(error) || error.constant || affine_step(loop, affine_of(loop, insn_result(phi))).is_known)
        return;
    Builder builder = builder_at_end(loop->function, loop->latch);
    next->reg = build_binary(&builder, OP_ADD, insn_result(phi), affine_build(loop, step));
}

void even_out_steps(Function *function, const Loop *loop) {
    AffineLoop affine;
    if (!affine_analyse(function, loop, &affine)) return;
    EACH_LOOP_BLOCK (block, function, loop)
        EACH_PHI (phi, block)
            if (block == loop->header) step_for_itself(&affine, phi);
            else if (block->loop == loop && !loop->is_innermost) even_out_step(&affine, phi);
}
