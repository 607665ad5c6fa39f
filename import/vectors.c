/* Imports what moves lanes about: element accesses and shuffles. */
#include "import/importer.h"

Reg import_lane(Importer *importer, Reg value, uint32_t lane) {
    Builder *builder = &importer->builder;
    Type type = built_type(builder, value);
    if (!type_lanes(type)) return value;
    if (import_uniform(importer, value) != value) return import_uniform(importer, value);
    Reg result = reg_create(importer->function, type_element(type));
    build_insn(builder, OP_EXTRACT,
               OPERANDS(operand_def(result), operand_use(value), operand_use(build_word(builder, lane))));
    return result;
}

/* Where a lane that was just taken out, or put in, comes from. */
static Operand traced(const Function *function, Operand lane) {
    for (int64_t index; lane.kind == OPERAND_REG;) {
        const Insn *def = reg_def(function, lane.reg);
        if (!def) break;
        if (def->op == OP_UNDEFINED) return operand_immediate(0);
        if (def->op == OP_CONSTANT)
            return operand_use(
                reg_constant((Function *)function, type_element(reg_type(function, lane.reg)), def->operands[1].value));
        if (def->op == OP_EXTRACT && reg_is_constant(function, insn_input(def, 1), &index) &&
            (uint64_t)index < type_lanes(reg_type(function, insn_input(def, 0))))
            lane = (Operand){.kind = OPERAND_REG, .reg = insn_input(def, 0), .value = index};
        else if (def->op == OP_SPLAT || (def->op == OP_INSERT && reg_equals(function, insn_input(def, 2), lane.value)))
            lane = operand_use(insn_input(def, def->op == OP_INSERT));
        else if (def->op == OP_VECTOR) lane = def->operands[1 + lane.value];
        else break;
    }
    return lane;
}

/* `operands` has room for the result, and then the lanes. */
static Reg build_vector(Builder *builder, Type type, Operand *operands) {
    Function *function = builder->function;
    Reg only = 0;
    bool is_splat = true;
    for (Operand *lane = operands + 1; lane <= operands + type_lanes(type); lane++) {
        *lane = traced(function, *lane);
        if (lane->kind != OPERAND_REG) continue;
        is_splat &= !type_lanes(reg_type(function, lane->reg)) && (!only || only == lane->reg);
        only = lane->reg;
    }
    int64_t value = 0;
    if (is_splat && (!only || reg_is_constant(function, only, &value))) return reg_constant(function, type, value);
    if (is_splat) return build_typed(builder, OP_SPLAT, type, only, 0, 0);
    operands[0] = operand_def(reg_create(function, type));
    return insn_result(build_insn(builder, OP_VECTOR, operands, type_lanes(type) + 1));
}

Reg import_vector_of(Importer *importer, Type element, RegVector lanes) {
    Operand *operands = NEW_ARRAY(importer->function->scratch, Operand, lanes.count + 1);
    EACH (lane, lanes) operands[lane_at + 1] = lane ? operand_use(lane) : operand_immediate(0);
    return build_vector(&importer->builder, type_vector(element, lanes.count), operands);
}

static Reg import_shuffle(Importer *importer, LLVMValueRef shuffle) {
    Reg sources[] = {import_operand(importer, shuffle, 0), import_operand(importer, shuffle, 1)};
    Type type = import_type(importer, LLVMTypeOf(shuffle));
    uint32_t count = type_lanes(reg_type(importer->function, sources[0]));
    Operand *operands = NEW_ARRAY(importer->function->scratch, Operand, type_lanes(type) + 1);
    for (unsigned at = 0; at < type_lanes(type); at++) {
        int chosen = LLVMGetMaskValue(shuffle, at);
        operands[at + 1] =
            chosen < 0 ? operand_immediate(0)
                       : (Operand){.kind = OPERAND_REG, .reg = sources[chosen / count], .value = chosen % count};
    }
    return build_vector(&importer->builder, type, operands);
}

Reg import_uniform(Importer *importer, Reg value) {
    const Insn *def = reg_def(importer->function, value);
    if (def && def->op == OP_SPLAT) return insn_input(def, 0);
    return def && def->op == OP_CONSTANT ? traced(importer->function, operand_use(value)).reg : value;
}

Reg import_vector_operation(Importer *importer, LLVMValueRef value, LLVMOpcode opcode) {
    if (opcode == LLVMShuffleVector) return import_shuffle(importer, value);
    bool inserts = opcode == LLVMInsertElement;
    Reg result = reg_create(importer->function, import_type(importer, LLVMTypeOf(value))),
        vector = import_operand(importer, value, 0);
    Reg index = import_amount(importer, import_operand(importer, value, 1 + inserts));
    Operand operands[] = {operand_def(result), operand_use(vector),
                          operand_use(inserts ? import_operand(importer, value, 1) : index), operand_use(index)};
    build_insn(&importer->builder, inserts ? OP_INSERT : OP_EXTRACT, operands, 3 + inserts);
    return result;
}
