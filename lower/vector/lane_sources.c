#include "lower/vector/lane_sources.h"

Source source_of_lane(const Function *function, Reg reg, uint32_t lane) {
    for (int64_t index;;) {
        const Insn *def = reg_def(function, reg);
        Type type = reg_type(function, reg);
        if (def->op == OP_UNDEFINED) return (Source){0};
        if (!type_lanes(type)) {
            if (def->op != OP_EXTRACT || !reg_is_constant(function, insn_input(def, 1), &index))
                return (Source){reg, 0};
            if ((uint64_t)index >= type_lanes(reg_type(function, insn_input(def, 0)))) return (Source){0};
            reg = insn_input(def, 0), lane = index;
        } else if (def->op == OP_VECTOR) {
            const Operand *taken = &def->operands[lane + 1];
            if (taken->kind != OPERAND_REG) return (Source){0};
            reg = taken->reg, lane = taken->value;
        } else if (def->op == OP_SPLAT) {
            reg = insn_input(def, 0);
        } else if (def->op == OP_INSERT && reg_is_constant(function, insn_input(def, 2), &index)) {
            reg = insn_input(def, index == lane);
        } else {
            return def->op == OP_CONSTANT
                       ? (Source){reg_constant((Function *)function, type_element(type), def->operands[1].value), 0}
                       : (Source){reg, lane};
        }
    }
}
