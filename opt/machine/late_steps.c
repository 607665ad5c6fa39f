/* A loop's variable that is stepped early, while its old value lives on into other blocks, needs two registers and a copy on the
 * way back. Each edge that carries the new value gets a step of its own, in the place of that copy. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/passes.h"

#define LIKELY 0.7f

/* The variable that the instruction steps, or 0. */
static Reg stepped_variable(const Function *function, const Insn *insn) {
    if (!insn_is(insn, ADDS_IMMEDIATE) || !insn_is_pure(insn) || insn_guard(insn) || insn_names_physical(insn))
        return 0;
    const Operand *base = &insn->operands[insn->info->base];
    const Insn *phi = operand_is_virtual(base) && !base->part ? reg_def_if(function, base->reg, OP_PHI) : NULL;
    return phi && phi->block->loop && phi->block->loop == insn->block->loop && phi->block == phi->block->loop->header
               ? base->reg
               : 0;
}

static bool block_reads(const Block *block, Reg reg) {
    for (const Insn *insn = block_body(block); insn; insn = insn->next)
        if (insn_reads(insn, reg)) return true;
    return false;
}

/* `last_read` gives the order of the last block that reads each register, phis apart. */
static bool step_on_edge(Function *function, const uint32_t *last_read, Operand *input, const Block *to) {
    Block *from = input[1].block;
    Insn *step = reg_def(function, input->reg);
    Reg variable = stepped_variable(function, step);
    if (!variable || step->block == from || from->loop != step->block->loop ||
        last_read[variable] <= step->block->order ||
        (from->successors.count > 1 &&
         (!block_reads(from, variable) || edge_frequency(from, to) < LIKELY * from->frequency)))
        return false;
    Operand operands[MAX_LISTED_OPERANDS];
    memcpy(operands, step->operands, step->info->operand_count * sizeof *operands);
    operands[0].reg = input->reg = reg_create_in_class(function, reg_class(function, input->reg));
    Insn *copy = target_insn(function, step->op, operands, step->info->operand_count);
    copy->location = step->location;
    insn_insert(from, block_terminator(from), copy);
    return true;
}

void step_variables_late(Function *function) {
    if (!function->loops.count || function->optimise_size) return;
    uint32_t *last_read = NEW_ARRAY(function->scratch, uint32_t, function->registers.count);
    EACH_FUNCTION_INSN (insn, function)
        EACH_VIRTUAL_USE (use, insn)
            if (insn->op != OP_PHI && insn->block->loop) last_read[use->reg] = insn->block->order;
    bool has_changed = false;
    EACH (block, function->blocks)
        EACH_PHI (phi, block)
            EACH_PHI_INPUT (input, phi)
                if (block->loop && !input->part) has_changed |= step_on_edge(function, last_read, input, block);
    if (has_changed) remove_dead_code(function);
}
