/* Lowering gives each vector register a phi of its own. Where one instruction writes a pair round a loop, a phi of the
 * pair lets it work in place. It runs on selected code, in which a use can name half of a pair. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/passes.h"

static const Operand *carried_half(const Function *function, const Insn *phi, const Block *latch, Part part) {
    const Operand *input = phi_input(phi, latch);
    return input->part == part && reg_class(function, input->reg) == function->machine->vectors->classes[1] ? input
                                                                                                            : NULL;
}

static Reg joined(Function *function, Block *block, Operand low, Operand high) {
    if (low.reg == high.reg && low.part == PART_LOW && high.part == PART_HIGH) return low.reg;
    Builder builder = builder_at_end(function, block);
    return insn_result(build_insn(
        &builder, OP_JOIN,
        OPERANDS(operand_def(reg_create_in_class(function, function->machine->vectors->classes[1])), low, high)));
}

static void pair_phis(Function *function, Insn *low, Insn *high) {
    Insn *whole =
        phi_create(function, low->block, reg_create_in_class(function, function->machine->vectors->classes[1]));
    EACH_PHI_INPUT (input, low)
        phi_add(function, whole, joined(function, input[1].block, *input, *phi_input(high, input[1].block)),
                input[1].block);
    for (unsigned at = 0; at < 2; at++) {
        Insn *half = at ? high : low;
        insn_replace(function, half, insn_result(whole));
        half->operands[1].part = part_at(at, 2);
    }
}

static void pair_phis_of(Function *function, const Loop *loop, const Block *latch) {
    Map highs = {0};
    InsnVector lows = {0};
    EACH_PHI (phi, loop->header) {
        if (carried_half(function, phi, latch, PART_HIGH))
            *map_at(function->scratch, &highs, phi_input(phi, latch)->reg) = (uintptr_t)phi;
        if (carried_half(function, phi, latch, PART_LOW)) PUSH(function->scratch, lows, phi);
    }
    EACH (low, lows) {
        Insn *high = (Insn *)(uintptr_t)map_get(&highs, phi_input(low, latch)->reg);
        if (high && high->op == OP_PHI) pair_phis(function, low, high);
    }
}

void pair_vector_phis(Function *function) {
    if (!function->frame.has_vectors || !function->loops.count) return;
    cfg_add_preheaders(function);
    EACH (loop, function->loops) {
        uint32_t registers = function->registers.count;
        if (loop_latch(loop)) pair_phis_of(function, loop, loop_latch(loop));
        if (function->registers.count != registers) merge_values(function);
    }
}
