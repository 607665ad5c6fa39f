/* Joins `access [base]` and `next = base + step` when nothing else needs the old base afterwards. */
#include "machine/target.h"
#include "opt/passes.h"

enum { SEARCH_LIMIT = 64 };

/* Whether the increment carries a phi to its next trip. Other blocks may then read the base first. */
static bool steps_phi(const Function *function, Reg base, Reg next) {
    const Insn *phi = reg_def_if(function, base, OP_PHI);
    if (phi)
        EACH_PHI_INPUT (input, phi)
            if (input->reg == next) return true;
    return false;
}

/* The last instruction of the block to read the base, the increment apart, if nothing reads it later. */
static Insn *last_reader(const Function *function, Insn *increment, Reg base, uint32_t uses) {
    Insn *last = NULL, *insn = increment;
    for (unsigned steps = 0; steps < SEARCH_LIMIT && insn->previous && insn->previous->op != OP_PHI; steps++)
        insn = insn->previous;
    bool next_is_read = false;
    for (unsigned steps = 0; insn && steps < 2 * SEARCH_LIMIT; steps++, insn = insn->next) {
        uses -= insn_count_reads(insn, base);
        next_is_read |= insn_reads(insn, insn_result(increment));
        if (insn == increment || !insn_reads(insn, base)) continue;
        if (next_is_read) return NULL;
        last = insn;
    }
    return !uses || steps_phi(function, base, insn_result(increment)) ? last : NULL;
}

static bool can_fold(const Function *function, const Insn *access, Reg base, int64_t step) {
    const OpcodeInfo *info = access->info;
    if (!info->post_increment || insn_guard(access) || insn_count_reads(access, base) != 1) return false;
    const Operand *address = &access->operands[info->base], *offset = &access->operands[info->offset];
    if (address->kind != OPERAND_REG || address->reg != base || offset->kind != OPERAND_IMMEDIATE || offset->value)
        return false;
    const OpcodeInfo *stepping = opcode_info(function, info->post_increment);
    return range_holds(&stepping->operands[stepping->offset].range, step);
}

/* The stepping form has the same operands, with the new base as its last result. */
static void fold(Function *function, Insn *access, Insn *increment, int64_t step) {
    Operand operands[MAX_LISTED_OPERANDS];
    uint32_t count = 0;
    access->operands[access->info->offset].value = step;
    for (uint32_t at = 0; at < access->info->operand_count; at++) {
        if (at == access->result_count) operands[count++] = increment->operands[0];
        operands[count++] = access->operands[at];
    }
    Insn *joined = target_insn(function, access->info->post_increment, operands, count);
    replace_access(function, access, joined);
    insn_remove(increment);
}

void form_post_increments(Function *function) {
    InsnVector increments = {0};
    EACH_FUNCTION_INSN (insn, function)
        if (insn_is(insn, ADDS_IMMEDIATE) && insn_is_pure(insn) && !insn_guard(insn))
            PUSH(function->scratch, increments, insn);
    if (!increments.count) return;
    const uint32_t *uses = count_uses(function);
    EACH (increment, increments) {
        const Operand *base = &increment->operands[increment->info->base],
                      *step = &increment->operands[increment->info->offset];
        if (!operand_is_virtual(base) || base->part || step->kind != OPERAND_IMMEDIATE) continue;
        Insn *access = last_reader(function, increment, base->reg, uses[base->reg]);
        if (access && can_fold(function, access, base->reg, step->value))
            fold(function, access, increment, step->value);
    }
}
