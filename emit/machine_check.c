/* The machine checker's rules that hold on every target. */
#include "emit/passes.h"
#include "ir/print.h"
#include "targets/target.h"

static void require(const Function *function, const Insn *insn, bool holds, const char *breach) {
    REQUIRE(function, holds, "machine check: %s: '%s'", breach, insn_text(function, insn));
}

/* The encoder reaches any offset into the frame. */
static bool is_frame_offset(const Target *target, const Insn *insn, int index) {
    if (!insn_is(insn, TAKES_SLOT) || index != insn->info->offset || insn_guard(insn)) return false;
    Reg base = insn->operands[insn->info->base].reg;
    return base == target->stack_pointer || base == target->frame_base || insn_result(insn) == target->stack_pointer;
}

static void check_operand(const Function *function, const Insn *insn, int index) {
    const Target *target = target_of(function);
    const OperandInfo *info = &insn->info->operands[index];
    const Operand *operand = &insn->operands[index];
    if (info->role != EXPECTS_IMMEDIATE) {
        require(function, insn, operand->kind == OPERAND_REG, "a register is missing");
        require(function, insn,
                info->role == EXPECTS_CONDITION ||
                    target->registers[operand->reg].register_class == info->register_class,
                "wrong register class");
        require(function, insn, operand->tied == info->tied, "a tie is lost");
    } else if (operand->kind != OPERAND_IMMEDIATE) {
        require(function, insn,
                info->range.extendable && (operand->kind == OPERAND_SYMBOL || operand->kind == OPERAND_TABLE),
                "an immediate is missing");
    } else if (!range_holds(&info->range, operand->value)) {
        bool is_word = operand->value >= INT32_MIN && operand->value <= UINT32_MAX;
        require(function, insn, is_word && (info->range.extendable || is_frame_offset(target, insn, index)),
                "an immediate is out of range");
    }
}

static void check_insn(const Function *function, const Insn *insn) {
    const Target *target = target_of(function);
    require(function, insn, !(insn->info->features & ~function->machine->features), "the CPU lacks this instruction");
    require(function, insn, target->has_packets || !(insn->flags & INSN_JOINS), "this target has no packets");
    for (int index = 0; index < insn->info->operand_count; index++) check_operand(function, insn, index);
    EACH_USE (use, insn)
        require(function, insn, !use->tied || use->reg == insn->operands[use->tied - 1].reg, "tied operands differ");
    for (uint32_t second = 1; second < insn->result_count; second++)
        for (uint32_t first = 0; first < second; first++)
            require(function, insn, !registers_overlap(target, insn->operands[first].reg, insn->operands[second].reg),
                    "two results overlap");
    if (insn->op == OP_FALL)
        require(function, insn, insn->operands[0].block->order == insn->block->order + 1,
                "it falls into another block");
}

void check_machine(Function *function) {
    EACH_FUNCTION_INSN (insn, function) check_insn(function, insn);
    target_of(function)->check(function);
}
