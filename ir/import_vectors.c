/* Imports what moves lanes about: element accesses and shuffles. */
#include "ir/importer.h"

Reg import_lane(Importer *importer, Reg value, uint32_t lane) {
    Builder *builder = &importer->builder;
    Type type = built_type(builder, value);
    if (!type_lanes(type)) return value;
    Reg result = reg_create(importer->function, type_element(type));
    build_insn(builder, OP_EXTRACT,
               OPERANDS(operand_def(result), operand_use(value), operand_use(build_word(builder, lane))));
    return result;
}

Reg import_vector_of(Importer *importer, RegVector lanes) {
    Function *function = importer->function;
    Operand *operands = NEW_ARRAY(function->scratch, Operand, lanes.count + 1);
    operands[0] = operand_def(reg_create(function, type_vector(reg_type(function, lanes.items[0]), lanes.count)));
    EACH (lane, lanes) operands[lane_at + 1] = operand_use(lane);
    return insn_result(build_insn(&importer->builder, OP_VECTOR, operands, lanes.count + 1));
}

static Reg import_shuffle(Importer *importer, LLVMValueRef shuffle) {
    Reg sources[] = {import_operand(importer, shuffle, 0), import_operand(importer, shuffle, 1)};
    uint32_t count = type_lanes(reg_type(importer->function, sources[0]));
    RegVector lanes = {0};
    for (unsigned at = 0; at < LLVMGetNumMaskElements(shuffle); at++) {
        uint32_t chosen = MAX(LLVMGetMaskValue(shuffle, at), 0);
        PUSH(importer->function->scratch, lanes, import_lane(importer, sources[chosen / count], chosen % count));
    }
    return import_vector_of(importer, lanes);
}

Reg import_vector_operation(Importer *importer, LLVMValueRef value, LLVMOpcode opcode) {
    if (opcode == LLVMShuffleVector) return import_shuffle(importer, value);
    bool inserts = opcode == LLVMInsertElement;
    Reg result = reg_create(importer->function, import_type(importer, LLVMTypeOf(value))),
        vector = import_operand(importer, value, 0);
    Reg index = build_resize(&importer->builder, EXTEND_ZERO, TYPE_I32, import_operand(importer, value, 1 + inserts));
    Operand operands[] = {operand_def(result), operand_use(vector),
                          operand_use(inserts ? import_operand(importer, value, 1) : index), operand_use(index)};
    build_insn(&importer->builder, inserts ? OP_INSERT : OP_EXTRACT, operands, 3 + inserts);
    return result;
}
