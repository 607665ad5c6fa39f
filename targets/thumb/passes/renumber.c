/* Most 16-bit forms reach only R0 to R7, and only 16-bit forms issue in pairs. The registers that a function has saved
 * are all alike to it, so the busiest values get the low ones. */
#include "targets/thumb/thumb.h"

typedef struct {
    float gain[R12 + 1];      /* how often an instruction would be shorter with this register's values in a low one */
    uint32_t barred[R12 + 1]; /* where they cannot go */
    uint32_t members;
    Reg renamed[R12 + 1];
} Numbering;

static bool is_list(const Insn *insn) { return insn->op == PUSH || insn->op == POP || insn->op == POP_RETURN; }

/* False if something knows registers by name. A call, or a veneer on the way to it, may change R12. */
static bool survey(const Function *function, Numbering *numbering) {
    EACH_FUNCTION_INSN (insn, function) {
        if (insn_is_assembly(insn)) return false;
        if (insn_is(insn, IS_CALL) || insn->op == OP_TAIL_CALL) numbering->members &= ~(1u << R12);
        float gain = thumb_low_register_gain(insn) * insn->block->frequency;
        EACH_WHERE (operand, insn, operand->kind == OPERAND_REG && operand->reg <= R12) {
            numbering->gain[operand->reg] += gain;
            numbering->barred[operand->reg] |= operand_barred(insn, operand);
            if (insn->op == OP_ENTRY || operand->flags & OPERAND_PASSED) numbering->members &= ~(1u << operand->reg);
        }
    }
    return true;
}

static bool is_waiting(const Numbering *numbering, Reg reg) {
    return numbering->members >> reg & 1 && numbering->renamed[reg] == reg;
}

/* Exchanges the busiest high register for the idlest low one that it can, if that gains anything. */
static bool exchange_one(Numbering *numbering) {
    Reg best_low = 0, best_high = 0;
    float best = 0;
    for (Reg low = R0; low <= R7; low++)
        for (Reg high = R7 + 1; high <= R12; high++) {
            float gain = numbering->gain[high] - numbering->gain[low];
            if (gain > best && is_waiting(numbering, low) && is_waiting(numbering, high) &&
                !(numbering->barred[low] >> high & 1) && !(numbering->barred[high] >> low & 1))
                best = gain, best_low = low, best_high = high;
        }
    SWAP(numbering->renamed[best_low], numbering->renamed[best_high]);
    return best_low;
}

void thumb_renumber(Function *function) {
    const Frame *frame = &function->frame;
    if (frame->is_dynamic || frame->has_record || frame->is_reentered || frame->is_signed) return;
    Numbering numbering = {.members = 1u << R12};
    EACH (saved, frame->saved)
        if (saved.reg < R12 && (saved.reg != function->machine->frame_pointer || !frame->spares_frame_pointer))
            numbering.members |= 1u << saved.reg;
    if (units_touch(&frame->unframed_units, &thumb_target, R12)) numbering.members &= ~(1u << R12);
    if (numbering.members == 1u << R12 || !survey(function, &numbering)) return;
    for (Reg reg = R0; reg <= R12; reg++) numbering.renamed[reg] = reg;
    while (exchange_one(&numbering)) continue;
    EACH_FUNCTION_INSN (insn, function)
        EACH_REGISTER (operand, insn)
            if (operand->reg <= R12 && !is_list(insn)) operand->reg = numbering.renamed[operand->reg];
}
