/* Imports calls and parameters, with what the calling convention needs to know of each. */
#include "import/importer.h"
#include "machine/target.h"

typedef VECTOR(ArgumentFacts) FactsVector;

static Extension extension_of(const Importer *importer, LLVMValueRef holder, LLVMAttributeIndex index) {
    if (import_attribute(importer, holder, index, ATTRIBUTE_SIGNEXT)) return EXTEND_SIGN;
    return import_attribute(importer, holder, index, ATTRIBUTE_ZEROEXT) ? EXTEND_ZERO : EXTEND_NONE;
}

static ConventionKind convention_of(Importer *importer, unsigned convention) {
    switch (convention) {
    case LLVMCCallConv:
    case LLVMFastCallConv:
    case LLVMColdCallConv: return CONVENTION_DEFAULT;
    case LLVMARMAAPCSCallConv: return CONVENTION_INTEGER_REGISTERS;
    case LLVMARMAAPCSVFPCallConv: return CONVENTION_FLOAT_REGISTERS;
    default: fail(importer->diagnostics, "unsupported calling convention %u", convention);
    }
}

static bool travels_as_block(LLVMTypeRef type, FieldVector fields) {
    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind && LLVMGetTypeKind(type) != LLVMStructTypeKind) return false;
    Type member = fields.count ? fields.items[0].type : TYPE_NONE;
    EACH (field, fields)
        if (type_lanes(member) ? !type_lanes(field.type) || type_total_bits(field.type) != type_total_bits(member)
                               : field.type != member)
            return false;
    if (type_lanes(member))
        return fields.count <= 4 && (type_total_bits(member) == 64 || type_total_bits(member) == 128);
    if (type_is_float(member)) return fields.count <= 4 && (member == TYPE_F32 || member == TYPE_F64);
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static void describe_copy(Importer *importer, LLVMValueRef holder, unsigned index, ArgumentFacts *facts) {
    LLVMAttributeRef byval = import_attribute(importer, holder, index, ATTRIBUTE_BYVAL);
    if (!byval) return;
    uint32_t align = import_attribute_value(importer, holder, index, ATTRIBUTE_ALIGN);
    LLVMTypeRef type = LLVMGetTypeAttributeValue(byval);
    facts->is_byval = true;
    facts->byval_size = llvm_allocation_size(importer->source, type);
    facts->byval_align = align ? align : llvm_type_alignment(importer->source, type);
}

static void describe_argument(Importer *importer, LLVMValueRef holder, unsigned index, LLVMTypeRef type,
                              FactsVector *all) {
    FieldVector fields = import_fields(importer, type);
    ArgumentFacts facts = {.extension = extension_of(importer, holder, index),
                           .block_length = travels_as_block(type, fields) ? fields.count : 0};
    facts.stack_align = import_attribute_value(importer, holder, index, ATTRIBUTE_ALIGNSTACK);
    describe_copy(importer, holder, index, &facts);
    for (uint32_t at = 0; at < fields.count; at++) {
        PUSH(importer->function->arena, *all, facts);
        facts.block_length = facts.stack_align = 0;
    }
}

static ResultLayout result_layout(Importer *importer, LLVMTypeRef function_type) {
    LLVMTypeRef type = LLVMGetReturnType(function_type);
    FieldVector fields = import_fields(importer, type);
    if (!fields.count) return (ResultLayout){0};
    fields.items = arena_copy(importer->function->arena, fields.items, fields.count * sizeof(Field));
    return (ResultLayout){fields, llvm_allocation_size(importer->source, type),
                          llvm_type_alignment(importer->source, type)};
}

void import_parameters(Importer *importer, LLVMValueRef source) {
    Function *function = importer->function;
    FactsVector facts = {0};
    OperandVector operands = {0};
    for (unsigned at = 0; at < LLVMCountParams(source); at++) {
        LLVMValueRef parameter = LLVMGetParam(source, at);
        RegVector scalars = import_value(importer, parameter);
        EACH (reg, scalars) PUSH(function->scratch, operands, operand_def(reg));
        describe_argument(importer, source, at + 1, LLVMTypeOf(parameter), &facts);
    }
    build_insn(&importer->builder, OP_ENTRY, operands.items, operands.count);
    function->signature = (Signature){.result_layout = result_layout(importer, LLVMGlobalGetValueType(source)),
                                      .arguments = facts.items,
                                      .named_count = facts.count,
                                      .result_extension = extension_of(importer, source, LLVMAttributeReturnIndex),
                                      .convention = convention_of(importer, LLVMGetFunctionCallConv(source)),
                                      .is_variadic = LLVMIsFunctionVarArg(LLVMGlobalGetValueType(source))};
    if (function->safeguards.is_secure_entry) secure_signature(importer, source, &function->signature, true);
}

/* An unnamed vector travels as the words or pairs that it is in memory, where va_arg reads it; but for one that
 * fills the registers of a vector unit that has its own rule. This gives the type of those parts, or none. */
static Type unnamed_vector_part(Importer *importer, LLVMValueRef call, unsigned index) {
    const Machine *machine = importer->function->machine;
    LLVMTypeRef given = LLVMTypeOf(LLVMGetOperand(call, index));
    if (index < LLVMCountParamTypes(LLVMGetCalledFunctionType(call)) || LLVMGetTypeKind(given) != LLVMVectorTypeKind)
        return TYPE_NONE;
    Type type = import_type(importer, given);
    VectorPassing passing = machine->target->calls.vector_passing(machine, type);
    if (type_bits(type) % 8 || (type_lanes(passing.part) && type_total_bits(passing.widened) == type_total_bits(type)))
        return TYPE_NONE;
    return type_total_bits(type) > 32 ? TYPE_I64 : TYPE_I32;
}

static uint32_t part_count_of(Importer *importer, LLVMValueRef vector, Type part) {
    return align_up(llvm_allocation_size(importer->source, LLVMTypeOf(vector)), type_bytes(part)) / type_bytes(part);
}

static void describe_unnamed_vector(Importer *importer, LLVMValueRef vector, Type part, FactsVector *all) {
    uint32_t count = part_count_of(importer, vector, part), align = count * type_bytes(part);
    const Target *target = target_of(importer->function);
    PUSH(importer->function->arena, *all,
         (ArgumentFacts){.block_length = count,
                         .vector_align =
                             target->calls.convention->aligns_unnamed_vectors && count > 1 ? align & -align : 0});
    while (--count)
        PUSH(importer->function->arena, *all,
             (ArgumentFacts){.is_on_stack = target->calls.convention->aligns_unnamed_vectors});
}

static RegVector import_argument(Importer *importer, LLVMValueRef call, unsigned index) {
    Builder *builder = &importer->builder;
    LLVMValueRef argument = LLVMGetOperand(call, index);
    Type part = unnamed_vector_part(importer, call, index);
    if (!part) return import_value(importer, argument);
    Reg vector = import_scalar(importer, argument);
    uint32_t count = part_count_of(importer, argument, part), bytes = type_bytes(part);
    Reg buffer = build_brief_slot(builder, count * bytes, bytes);
    build_store(builder, OP_STORE, vector, buffer,
                (MemoryFacts){.size = type_bytes(built_type(builder, vector)), .align = bytes});
    RegVector parts = {0};
    for (uint32_t at = 0; at < count; at++)
        PUSH(importer->function->scratch, parts,
             build_load(builder, OP_LOAD, part, build_with(builder, OP_ADD, buffer, at * bytes),
                        (MemoryFacts){.size = bytes, .align = bytes}));
    return parts;
}

bool import_returns_twice(const Importer *importer, LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    return import_attribute(importer, call, LLVMAttributeFunctionIndex, ATTRIBUTE_RETURNS_TWICE) ||
           (LLVMIsAFunction(callee) && !strcmp(LLVMGetValueName2(callee, &(size_t){0}), "llvm.eh.sjlj.setjmp"));
}

static Signature call_signature(Importer *importer, LLVMValueRef call) {
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    Signature signature = {.result_layout = result_layout(importer, type),
                           .result_extension = extension_of(importer, call, LLVMAttributeReturnIndex),
                           .convention = convention_of(importer, LLVMGetInstructionCallConv(call)),
                           .is_variadic = LLVMIsFunctionVarArg(type),
                           .returns_twice = import_returns_twice(importer, call),
                           .is_non_secure = import_is_non_secure(call)};
    if (LLVMIsAInvokeInst(call) && !signature.is_non_secure) signature.landing = import_landing(importer, call);
    signature.may_tail_call = !signature.landing && LLVMIsTailCall(call) && !importer->forbids_tail_calls;
    signature.must_tail_call = !signature.landing && LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail;
    signature.is_unmergeable = signature.is_non_secure || signature.returns_twice ||
                               import_attribute(importer, call, LLVMAttributeFunctionIndex, ATTRIBUTE_NOMERGE);
    LLVMValueRef callee = LLVMGetCalledValue(call);
    signature.is_cold =
        import_attribute(importer, call, LLVMAttributeFunctionIndex, ATTRIBUTE_COLD) ||
        (LLVMIsAFunction(callee) && import_attribute(importer, callee, LLVMAttributeFunctionIndex, ATTRIBUTE_COLD));
    FactsVector facts = {0};
    for (unsigned at = 0; at < LLVMGetNumArgOperands(call); at++) {
        Type part = unnamed_vector_part(importer, call, at);
        if (part) describe_unnamed_vector(importer, LLVMGetOperand(call, at), part, &facts);
        else describe_argument(importer, call, at + 1, LLVMTypeOf(LLVMGetOperand(call, at)), &facts);
        if (at < LLVMCountParamTypes(type)) signature.named_count = facts.count;
    }
    signature.arguments = facts.items;
    if (signature.is_non_secure) {
        Signature all_named = signature;
        all_named.named_count = facts.count;
        secure_signature(importer, call, &all_named, false);
        signature.result_extension = all_named.result_extension;
    }
    return signature;
}

RegVector import_call(Importer *importer, LLVMValueRef call) {
    Function *function = importer->function;
    LLVMValueRef callee = LLVMGetCalledValue(call);
    size_t length;
    if (LLVMIsAFunction(callee) && !strncmp(LLVMGetValueName2(callee, &length), "llvm.", 5))
        return import_intrinsic(importer, call, callee);
    if (LLVMGetNumOperandBundles(call)) fail(importer->diagnostics, "unsupported operand bundle");
    if (LLVMIsAInlineAsm(callee)) return import_assembly(importer, call);
    Reg difference = LLVMIsAFunction(callee) ? import_memory_comparison(importer, call, callee) : 0;
    if (difference) return (RegVector){arena_copy(function->scratch, &difference, sizeof difference), 1, 1};
    function->frame.is_reentered |= import_returns_twice(importer, call);
    bool is_non_secure = import_is_non_secure(call);
    RegVector results = import_new_registers(importer, LLVMTypeOf(call));
    OperandVector operands = {0};
    EACH (reg, results) PUSH(function->scratch, operands, operand_def(reg));
    PUSH(function->scratch, operands,
         operand_use(LLVMIsAFunction(callee) ? import_bare(importer, callee) : import_scalar(importer, callee)));
    for (unsigned at = 0; at < LLVMGetNumArgOperands(call); at++) {
        RegVector scalars = import_argument(importer, call, at);
        EACH (reg, scalars)
            PUSH(function->scratch, operands, operand_use(is_non_secure ? import_for_non_secure(importer, reg) : reg));
    }
    Signature signature = call_signature(importer, call);
    signature.callee = import_known_symbol(importer, callee);
    build_insn(&importer->builder, OP_CALL, operands.items, operands.count)->signature =
        arena_copy(function->arena, &signature, sizeof signature);
    return results;
}
