/* Maps LLVM's types and values to lists of scalars. */
#include "import/importer.h"
#include "machine/references.h"
#include "machine/target.h"

void import_refuse_type(Importer *importer, LLVMTypeRef type) {
    char *text = LLVMPrintTypeToString(type);
    const char *copy = arena_format(importer->module->arena, "%s", text);
    LLVMDisposeMessage(text);
    fail(importer->diagnostics, "unsupported type '%s'", copy);
}

Type import_type(Importer *importer, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMPointerTypeKind: return TYPE_I32;
    case LLVMHalfTypeKind: return TYPE_F16;
    case LLVMBFloatTypeKind: return TYPE_BF16;
    case LLVMFP128TypeKind: return TYPE_F128;
    case LLVMFloatTypeKind: return TYPE_F32;
    case LLVMDoubleTypeKind: return TYPE_F64;
    case LLVMVectorTypeKind:
        return type_vector(import_type(importer, LLVMGetElementType(type)), LLVMGetVectorSize(type));
    case LLVMIntegerTypeKind: return type_integer(LLVMGetIntTypeWidth(type));
    default: import_refuse_type(importer, type);
    }
}

static void flatten(Importer *importer, LLVMTypeRef type, uint64_t offset, FieldVector *fields) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        for (unsigned at = 0; at < LLVMCountStructElementTypes(type); at++)
            flatten(importer, LLVMStructGetTypeAtIndex(type, at),
                    offset + llvm_field_offset(importer->source, type, at), fields);
    } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        uint64_t size = llvm_allocation_size(importer->source, LLVMGetElementType(type));
        for (uint64_t at = 0; size && at < LLVMGetArrayLength2(type); at++)
            flatten(importer, LLVMGetElementType(type), offset + at * size, fields);
    } else if (LLVMGetTypeKind(type) != LLVMVoidTypeKind) {
        PUSH(importer->function->scratch, *fields, (Field){import_type(importer, type), offset});
    }
}

FieldVector import_fields(Importer *importer, LLVMTypeRef type) {
    FieldVector fields = {0};
    flatten(importer, type, 0, &fields);
    return fields;
}

RegVector import_list(Importer *importer, const Reg *scalars, uint32_t count) {
    return (RegVector){arena_copy(importer->function->scratch, scalars, count * sizeof *scalars), count, count};
}

RegVector import_new_registers(Importer *importer, LLVMTypeRef type) {
    RegVector scalars = {0};
    FieldVector fields = import_fields(importer, type);
    EACH (field, fields) PUSH(importer->function->scratch, scalars, reg_create(importer->function, field.type));
    return scalars;
}

/* A constant holds 64 bits and their sign, so a longer one is put together from the top down. */
static Reg import_wide_constant(Importer *importer, LLVMValueRef constant, Type type) {
    Builder *builder = &importer->builder;
    unsigned top = (type_bits(type) - 1) / 64;
    while (top &&
           (int64_t)llvm_constant_word(constant, top) == ((int64_t)llvm_constant_word(constant, top - 1) < 0 ? -1 : 0))
        top--;
    Reg value = reg_constant(importer->function, type, (int64_t)llvm_constant_word(constant, top));
    while (top--) {
        Reg word = reg_constant(importer->function, TYPE_I64, (int64_t)llvm_constant_word(constant, top));
        Reg above = build_with(builder, OP_SHL, value, 64);
        value = build_binary(builder, OP_OR, above, build_convert(builder, OP_ZEXT, type, word));
    }
    return value;
}

static Reg import_vector_constant(Importer *importer, LLVMValueRef constant, uint32_t count) {
    RegVector lanes = {0};
    for (uint32_t at = 0; at < count; at++) {
        LLVMValueRef lane = LLVMGetAggregateElement(constant, at);
        PUSH(importer->function->scratch, lanes, LLVMIsUndef(lane) ? 0 : import_scalar(importer, lane));
    }
    return import_vector_of(importer, type_element(import_type(importer, LLVMTypeOf(constant))), lanes);
}

static Reg import_scalar_constant(Importer *importer, LLVMValueRef constant) {
    Function *function = importer->function;
    Type type = import_type(importer, LLVMTypeOf(constant));
    constant = llvm_strip_wrapper(constant);
    if (LLVMIsAGlobalValue(constant) || LLVMIsABlockAddress(constant)) {
        SymbolId symbol = import_relocatable(importer, constant).symbol;
        if (!symbol) fail(importer->diagnostics, "unsupported address of a label in another module");
        return importer->keeps_symbols_bare ? reg_address(function, OPERAND_SYMBOL, symbol)
                                            : build_address_of(&importer->builder, symbol);
    }
    if (LLVMIsAConstantExpr(constant)) return import_expression(importer, constant, LLVMGetConstOpcode(constant));
    if (type_lanes(type)) return import_vector_constant(importer, constant, type_lanes(type));
    if (!LLVMIsAConstantInt(constant) && !LLVMIsAConstantFP(constant))
        fail(importer->diagnostics, "unsupported kind of constant");
    if (type_bits(type) > 64) {
        LLVMValueRef integer = LLVMConstBitCast(constant, LLVMIntTypeInContext(importer->context, type_bits(type)));
        return build_convert(&importer->builder, OP_BITCAST, type,
                             import_wide_constant(importer, integer, type_as_integer(type)));
    }
    return reg_constant(function, type, (int64_t)import_constant_bits(importer, constant));
}

/* An undefined value may be anything, and for a scalar zero is as cheap as any. */
static void append_constant(Importer *importer, LLVMValueRef constant, RegVector *scalars) {
    Function *function = importer->function;
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsUndef(constant) && LLVMGetTypeKind(type) == LLVMVectorTypeKind && function->machine->vectors) {
        PUSH(function->scratch, *scalars, reg_create(function, import_type(importer, type)));
        build_insn(&importer->builder, OP_UNDEFINED, OPERANDS(operand_def(LAST(*scalars))));
    } else if (LLVMIsUndef(constant) || LLVMIsNull(constant)) {
        FieldVector fields = import_fields(importer, type);
        EACH (field, fields) PUSH(function->scratch, *scalars, reg_constant(function, field.type, 0));
    } else if (LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        LLVMValueRef element;
        for (unsigned at = 0; (element = LLVMGetAggregateElement(constant, at)); at++)
            append_constant(importer, element, scalars);
    } else {
        PUSH(function->scratch, *scalars, import_scalar_constant(importer, constant));
    }
}

static RegVector *known_value(Importer *importer, LLVMValueRef value) {
    return (RegVector *)(uintptr_t)map_get(&importer->values, key_of(value));
}

static bool is_pointer(LLVMTypeRef type) {
    return LLVMGetTypeKind(LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type) ==
           LLVMPointerTypeKind;
}

static void remember(Importer *importer, LLVMValueRef value, RegVector scalars) {
    Arena *scratch = importer->function->scratch;
    if (importer->function->options.validation && is_pointer(LLVMTypeOf(value)))
        reg_info(importer->function, scalars.items[0])->is_pointer = true;
    *map_at(scratch, &importer->values, key_of(value)) = (uintptr_t)arena_copy(scratch, &scalars, sizeof scalars);
}

RegVector import_value(Importer *importer, LLVMValueRef value) {
    if (LLVMIsAConstant(value)) {
        RegVector scalars = {0};
        append_constant(importer, value, &scalars);
        return scalars;
    }
    const RegVector *known = known_value(importer, value);
    if (known) return *known;
    if (LLVMIsACallBrInst(value)) return import_goto_results(importer, value);
    /* A value that is used above its definition gets its registers now, and is copied into them later. */
    RegVector scalars = import_new_registers(importer, LLVMTypeOf(value));
    remember(importer, value, scalars);
    return scalars;
}

Reg import_scalar(Importer *importer, LLVMValueRef value) {
    import_type(importer, LLVMTypeOf(value));
    return import_value(importer, value).items[0];
}

Reg import_bare(Importer *importer, LLVMValueRef value) {
    importer->keeps_symbols_bare = true;
    Reg reg = import_scalar(importer, value);
    importer->keeps_symbols_bare = false;
    return reg;
}

Reg import_operand(Importer *importer, LLVMValueRef user, unsigned index) {
    return import_scalar(importer, LLVMGetOperand(user, index));
}

void import_define(Importer *importer, LLVMValueRef value, RegVector scalars) {
    if (!scalars.count) return;
    const RegVector *promised = known_value(importer, value);
    if (!promised) remember(importer, value, scalars);
    else
        EACH (reg, scalars)
            build_insn(&importer->builder, OP_COPY, OPERANDS(operand_def(promised->items[reg_at]), operand_use(reg)));
}
