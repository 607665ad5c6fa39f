/* Imports what moves lanes about: element accesses, shuffles, reductions and masked accesses. */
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

typedef struct {
    Importer *importer;
    Builder *builder;
    LLVMValueRef call;
    Opcode op;
    Reg inputs[3];
    uint32_t input_count;
} Use;

/* In order, which a floating reduction may demand. Such a one starts from its first input. */
static Reg reduce(Use *use) {
    Reg vector = use->inputs[use->input_count - 1], result = use->input_count > 1 ? use->inputs[0] : 0;
    for (uint32_t at = 0; at < type_lanes(built_type(use->builder, vector)); at++) {
        Reg lane = import_lane(use->importer, vector, at);
        result = result ? build_binary(use->builder, use->op, result, lane) : lane;
    }
    return result;
}

static Reg active_lanes(Use *use) {
    Builder *builder = use->builder;
    Reg end = build_binary(builder, OP_UMAX, use->inputs[1], use->inputs[0]),
        left = build_binary(builder, OP_SUB, end, use->inputs[0]);
    RegVector lanes = {0};
    for (uint32_t at = 0; at < LLVMGetVectorSize(LLVMTypeOf(use->call)); at++)
        PUSH(builder->function->scratch, lanes, build_with(builder, OP_UGT, left, at));
    return import_vector_of(use->importer, lanes);
}

/* A lane that is off accesses a spare stack slot, so no branch is needed. The address is one pointer or a vector of them. */
static Reg masked_access(Use *use) {
    Importer *importer = use->importer;
    Builder *builder = use->builder;
    bool stores = use->op == OP_STORE;
    Reg data = use->inputs[stores ? 0 : 2], pointers = use->inputs[stores], mask = use->inputs[1 + stores];
    Type type = built_type(builder, data), element = type_element(type);
    if (type_bits(type) % 8) import_refuse_type(importer, LLVMTypeOf(LLVMGetOperand(use->call, stores ? 0 : 2)));
    LLVMAttributeRef align = import_attribute(use->call, 1 + stores, "align");
    MemoryFacts whole = {.align = align ? MIN(LLVMGetEnumAttributeValue(align), 8) : 1};
    Reg spare = reg_address(builder->function, OPERAND_SLOT,
                            slot_create(builder->function, SLOT_LOCAL, type_bytes(element), 8));
    RegVector lanes = {0};
    for (uint32_t at = 0; at < type_lanes(type); at++) {
        uint32_t offset = type_lanes(built_type(builder, pointers)) ? 0 : at * type_bytes(element);
        Reg is_on = import_lane(importer, mask, at), value = import_lane(importer, data, at);
        Reg address = build_select(builder, is_on,
                                   build_with(builder, OP_ADD, import_lane(importer, pointers, at), offset), spare);
        MemoryFacts facts = memory_piece(&whole, offset, type_bytes(element));
        if (stores) build_store(builder, OP_STORE, value, address, facts);
        else
            PUSH(builder->function->scratch, lanes,
                 build_select(builder, is_on, build_load(builder, OP_LOAD, element, address, facts), value));
    }
    return stores ? 0 : import_vector_of(importer, lanes);
}

// clang-format off
#define REDUCTION(name, opcode) {"llvm.vector.reduce." name, reduce, OP_##opcode}
static const struct {
    const char *name;
    Reg (*import)(Use *use);
    Opcode op;
} intrinsics[] = {
    REDUCTION("add", ADD), REDUCTION("mul", MUL), REDUCTION("and", AND), REDUCTION("or", OR), REDUCTION("xor", XOR),
    REDUCTION("smin", SMIN), REDUCTION("smax", SMAX), REDUCTION("umin", UMIN), REDUCTION("umax", UMAX),
    REDUCTION("fadd", FADD), REDUCTION("fmul", FMUL), REDUCTION("fmin", FMIN), REDUCTION("fmax", FMAX),
    {"llvm.get.active.lane.mask", active_lanes, OP_UGT},
    {"llvm.masked.load", masked_access, OP_LOAD}, {"llvm.masked.gather", masked_access, OP_LOAD},
    {"llvm.masked.store", masked_access, OP_STORE}, {"llvm.masked.scatter", masked_access, OP_STORE},
};
// clang-format on

bool import_vector_intrinsic(Importer *importer, LLVMValueRef call, const char *name, RegVector *results) {
    for (size_t at = 0; at < COUNT_OF(intrinsics); at++) {
        if (strcmp(intrinsics[at].name, name) != 0) continue;
        Use use = {.importer = importer,
                   .builder = &importer->builder,
                   .call = call,
                   .op = intrinsics[at].op,
                   .input_count = LLVMGetNumArgOperands(call)};
        for (uint32_t input = 0; input < use.input_count; input++)
            use.inputs[input] = import_operand(importer, call, input);
        Reg result = intrinsics[at].import(&use);
        *results = import_list(importer, &result, result != 0);
        return true;
    }
    return false;
}
