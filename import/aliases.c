/* Imports a vector unit's intrinsics that stand for a generic opcode, or for another intrinsic under a mask. */
#include "import/intrinsics.h"

typedef struct {
    OperandVector operands; /* results, then inputs */
    Reg mask, selector, inactive;
    bool is_unsigned;
} Arguments;

static Arguments sort_arguments(Importer *importer, LLVMValueRef call, const char *letters, RegVector results) {
    Function *function = importer->function;
    Arguments sorted = {0};
    EACH (result, results) PUSH(function->scratch, sorted.operands, operand_def(result));
    for (unsigned next = 0; *letters; letters++) {
        Type zero = type_lanes(reg_type(function, results.count ? results.items[0] : 0))
                        ? TYPE_I32
                        : reg_type(function, results.count ? results.items[0] : 0);
        Reg value = *letters == '0' ? reg_constant(function, zero, 0) : import_operand(importer, call, next++);
        int64_t constant;
        if (*letters == 'c' && !reg_is_constant(function, value, &constant))
            fail(importer->diagnostics, "argument %u of '%s' must be a constant", next,
                 LLVMGetValueName2(LLVMGetCalledValue(call), &(size_t){0}));
        if (strchr("acfk0", *letters)) PUSH(function->scratch, sorted.operands, operand_use(value));
        for (uint32_t at = sorted.operands.count; *letters == 'f' && --at > results.count;)
            SWAP(sorted.operands.items[at], sorted.operands.items[at - 1]);
        if (*letters == 'm') sorted.mask = value;
        if (*letters == 'm' || *letters == 'p') sorted.selector = value;
        if (*letters == 'i' || *letters == 'k') sorted.inactive = value;
        if (*letters == 'u') sorted.is_unsigned = !reg_equals(function, value, 0);
    }
    return sorted;
}

/* A mask has a bit for each byte, whatever the number of its lanes. */
static Reg mask_for(Builder *builder, Reg mask, Reg vector) {
    Type type = type_vector(TYPE_I1, type_lanes(built_type(builder, vector)));
    if (built_type(builder, mask) == type) return mask;
    Reg bits = reg_create(builder->function, TYPE_I32);
    build_insn(builder, OP_MASK_BITS, OPERANDS(operand_def(bits), operand_use(mask)));
    return build_typed(builder, OP_BITS_MASK, type, bits, 0, 0);
}

static Insn *build_aliased(Importer *importer, const IntrinsicAlias *alias, const Arguments *arguments) {
    /* The intrinsic is the instruction itself, so its accesses are as aligned as that needs. */
    static const MemoryFacts anywhere = {.size = 8, .align = 8};
    Builder *builder = &importer->builder;
    if (alias->plain)
        return build_named_intrinsic(builder, alias->plain, arguments->operands.items, arguments->operands.count);
    bool is_float = type_is_float(built_type(builder, arguments->operands.items[0].reg));
    Insn *insn = build_insn(builder,
                            is_float                 ? alias->float_op
                            : arguments->is_unsigned ? alias->unsigned_op
                                                     : alias->op,
                            arguments->operands.items, arguments->operands.count);
    insn->memory = &anywhere;
    return insn;
}

RegVector import_aliased_intrinsic(Importer *importer, LLVMValueRef call, const IntrinsicAlias *alias) {
    Builder *builder = &importer->builder;
    const VectorUnit *unit = importer->function->machine->vectors;
    if (!unit) fail(importer->diagnostics, "the CPU lacks '%s'", alias->name);
    RegVector results = import_new_registers(importer, LLVMTypeOf(call));
    Arguments arguments = sort_arguments(importer, call, alias->arguments, results);
    EACH (operand, arguments.operands) {
        Type type = built_type(builder, operand.reg);
        if (type_is_vector(type) && type_total_bits(type) != unit->bits)
            fail(importer->diagnostics, "unsupported type of '%s'", alias->name);
    }
    Insn *insn = build_aliased(importer, alias, &arguments);
    /* The lanes that are off must not saturate. */
    if (insn_is_anchored(importer->function, insn)) arguments.mask = arguments.selector;
    if (arguments.mask) insn_add_operand(importer->function, insn, operand_mask(arguments.mask));
    if (arguments.inactive && !reg_def_if(importer->function, arguments.inactive, OP_UNDEFINED))
        results.items[0] = build_select(builder, mask_for(builder, arguments.selector, results.items[0]),
                                        results.items[0], arguments.inactive);
    return results;
}
