/* LLVM keeps an element that the next trip would load again in a phi. Lanes are quicker to load again than to shift, and
 * reuse_loads() undoes this in a loop that stays scalar. */
#include "analysis/alias.h"
#include "opt/vector/plan.h"

enum { BLOCKS_SEARCHED = 3 };

static bool may_change(const Block *block, const Insn *from, const Insn *load) {
    for (const Insn *insn = from ? from : block->first; insn; insn = insn->next)
        if (insn_is(insn, HAS_EFFECTS) || (insn_is(insn, WRITES_MEMORY) && facts_may_alias(insn->memory, load->memory)))
            return true;
    return false;
}

/* Whether what a load before the loop has read is still there when the loop starts. */
static bool is_still_there(const AffineLoop *loop, const Insn *load) {
    const Block *block = loop->preheader;
    for (unsigned tries = 0; block != load->block; block = block->predecessors.items[0])
        if (++tries > BLOCKS_SEARCHED || block->predecessors.count != 1 || may_change(block, NULL, load)) return false;
    return !may_change(block, load, load);
}

static bool lies_a_step_back(const AffineLoop *loop, const Insn *first, const Insn *load) {
    Affine form = affine_of(loop, insn_input(load, 0)), step = affine_step(loop, form),
           start = affine_start(loop, form);
    if (!affine_is_constant(step) || !step.constant || !start.is_known) return false;
    Affine gap = affine_subtract(affine_expanded(loop->function, affine_build(loop, start)),
                                 affine_expanded(loop->function, insn_input(first, 0)));
    return affine_is_constant(gap) && gap.constant == step.constant;
}

static bool load_again(const AffineLoop *loop, Insn *phi) {
    Function *function = loop->function;
    const Insn *first = reg_def(function, phi_input(phi, loop->preheader)->reg),
               *load = reg_def(function, phi_input(phi, loop->latch)->reg);
    if (first->op != OP_LOAD || load->op != OP_LOAD || load->block != phi->block || first->memory->is_volatile ||
        may_change(phi->block, NULL, load) || !is_still_there(loop, first) || !lies_a_step_back(loop, first, load))
        return false;
    Builder builder = builder_before(function, block_body(phi->block));
    Affine form = affine_of(loop, insn_input(load, 0)), fixed = affine_subtract(form, affine_step(loop, form));
    if (form.terms[form.count - 1].factors[0] || (form.count > 1 && form.terms[form.count - 2].variable)) return false;
    Term walk = fixed.terms[--fixed.count];
    MemoryFacts facts = *facts_without_promises(function->arena, load->memory);
    facts_keep_shared(&facts, first->memory);
    facts.align = MIN(facts.align, first->memory->align), facts.has_offset = false;
    Reg address = build_binary(&builder, OP_ADD, build_with(&builder, OP_MUL, walk.variable, walk.scale),
                               affine_build(loop, fixed)),
        again = build_load(&builder, OP_LOAD, reg_type(function, insn_result(phi)), address, facts);
    insn_set_result(function, reg_def(function, again), 0, insn_result(phi));
    insn_remove(phi);
    return true;
}

void reload_windows(Function *function, const Loop *loop) {
    AffineLoop affine;
    for (bool changed = loop_is_one_block(loop); changed && affine_analyse(function, loop, &affine);) {
        changed = false;
        EACH_PHI (phi, loop->header) changed = changed || load_again(&affine, phi);
    }
}
