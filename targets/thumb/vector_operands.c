/* The immediates that MVE's instructions can hold, and the other tests that its rules make. */
#include "isel/selector.h"
#include "targets/thumb/thumb.h"

bool is_vector_step(int64_t step) { return step > 0 && step <= 8 && is_power_of_two(step); }

static bool is_one_test(const Insn *insn) { return insn->op >= OP_EQ && insn->op <= OP_FGE; }

bool fact_is_maskable_test(const Selector *selector, Reg mask) {
    const Insn *def = reg_def(selector->function, mask);
    /* A second comparison is cheaper than logic on masks, which goes through core registers. */
    if (!match_operation(selector, mask, def->op, false) &&
        !(is_one_test(def) && def->block == selector->builder.block))
        return false;
    if (def->op != OP_XOR) return is_one_test(def) || def->op == OP_LANE_MASK;
    const Insn *negated = reg_def(selector->function, insn_input(def, 0));
    return reg_equals(selector->function, insn_input(def, 1), -1) && negated->op >= OP_FEQ && negated->op <= OP_FGE &&
           match_operation(selector, insn_input(def, 0), negated->op, false);
}

/* Lanes that rise or fall evenly by a short step need no table. */
Reg thumb_build_vector_constant(Builder *builder, const uint8_t *bytes) {
    for (unsigned size = 1; size <= 4; size *= 2) {
        uint32_t lanes[16] = {0}, count = 16 / size, evenly = 1;
        for (unsigned at = 0; at < 16; at++) lanes[at / size] |= (uint32_t)bytes[at] << 8 * (at % size);
        int64_t step = sign_extend(lanes[1] - lanes[0], 8 * size);
        while (evenly < count && sign_extend(lanes[evenly] - lanes[evenly - 1], 8 * size) == step) evenly++;
        if (evenly < count || !is_vector_step((int64_t)magnitude(step))) continue;
        Reg result = reg_create(builder->function, type_vector(type_integer(8 * size), count));
        build_named_intrinsic(builder, step > 0 ? "llvm.arm.mve.vidup" : "llvm.arm.mve.vddup",
                              OPERANDS(operand_def(result), operand_def(reg_create(builder->function, TYPE_I32)),
                                       operand_use(build_word(builder, lanes[0])),
                                       operand_use(build_word(builder, (int64_t)magnitude(step)))));
        return result;
    }
    return 0;
}
