/* Imports invokes, landing pads and `resume`. */
#include "import/importer.h"
#include "machine/target.h"

uint32_t import_exception_type(Importer *importer, LLVMValueRef type) {
    Exceptions *exceptions = &importer->function->exceptions;
    if (!LLVMIsNull(type) && !LLVMIsAGlobalValue(type)) fail(importer->diagnostics, "unsupported type of exception");
    SymbolId symbol = LLVMIsNull(type) ? 0 : import_symbol(importer, type);
    EACH (known, exceptions->types)
        if (known == symbol) return known_at + 1;
    PUSH(importer->function->arena, exceptions->types, symbol);
    return exceptions->types.count;
}

static int32_t import_clause(Importer *importer, LLVMValueRef clause) {
    if (LLVMGetTypeKind(LLVMTypeOf(clause)) != LLVMArrayTypeKind)
        return (int32_t)import_exception_type(importer, clause);
    IndexVector *filters = &importer->function->exceptions.filters;
    int32_t start = (int32_t)filters->count;
    for (unsigned at = 0; at < LLVMGetArrayLength2(LLVMTypeOf(clause)); at++)
        PUSH(importer->function->arena, *filters, import_exception_type(importer, LLVMGetAggregateElement(clause, at)));
    PUSH(importer->function->arena, *filters, 0);
    return -1 - start;
}

static LLVMValueRef pad_of(Importer *importer, LLVMValueRef invoke) {
    LLVMValueRef pad = LLVMGetFirstInstruction(LLVMGetUnwindDest(invoke));
    while (LLVMIsAPHINode(pad)) pad = LLVMGetNextInstruction(pad);
    if (!LLVMIsALandingPadInst(pad)) fail(importer->diagnostics, "unsupported instruction '%s'", llvm_opcode_name(pad));
    return pad;
}

static SymbolId personality_of(Importer *importer, LLVMValueRef instruction) {
    LLVMValueRef personality = LLVMGetPersonalityFn(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)));
    if (!LLVMIsAGlobalValue(personality)) fail(importer->diagnostics, "unsupported personality");
    return import_symbol(importer, personality);
}

uint32_t import_landing(Importer *importer, LLVMValueRef invoke) {
    Function *function = importer->function;
    LLVMValueRef pad = pad_of(importer, invoke);
    if (map_get(&importer->landings, key_of(pad))) return map_get(&importer->landings, key_of(pad));
    Landing landing = {0};
    for (unsigned at = 0; at < LLVMGetNumClauses(pad); at++)
        PUSH(function->arena, landing, import_clause(importer, LLVMGetClause(pad, at)));
    if (LLVMIsCleanup(pad) && landing.count) PUSH(function->arena, landing, 0);
    function->exceptions.personality = personality_of(importer, invoke);
    PUSH(function->arena, function->exceptions.landings, landing);
    return *map_at(function->scratch, &importer->landings, key_of(pad)) = function->exceptions.landings.count;
}

/* The unwinder hands over the exception and a selector as if they were arguments. The pad's value is a phi of those. */
static void receive_exception(Importer *importer, LLVMValueRef invoke, Block *edge) {
    Function *function = importer->function;
    Builder builder = builder_at_end(function, edge);
    Block *landing = edge->last->operands[0].block;
    RegVector values = import_value(importer, pad_of(importer, invoke));
    Operand operands[2];
    for (unsigned at = 0; at < COUNT_OF(operands); at++) {
        operands[at] = operand_def(reg_create(function, TYPE_I32));
        operands[at].fixed = target_of(function)->calls.convention->words[at];
    }
    build_insn(&builder, OP_RECEIVE, operands, COUNT_OF(operands));
    EACH (value, values) {
        Type type = reg_type(function, value);
        if (value_at >= COUNT_OF(operands) || type != type_integer(type_bits(type)))
            import_refuse_type(importer, LLVMTypeOf(pad_of(importer, invoke)));
        Insn *phi = reg_def(function, value) ? reg_def(function, value) : phi_create(function, landing, value);
        phi_add(function, phi, build_resize(&builder, EXTEND_ZERO, type, operands[value_at].reg), edge);
    }
}

void import_invoke(Importer *importer, LLVMValueRef invoke) {
    LLVMValueRef callee = LLVMGetCalledValue(invoke);
    if (LLVMIsAInlineAsm(callee)) fail(importer->diagnostics, "unsupported inline assembly that may unwind");
    Block *edge = import_edge(importer, invoke, 1);
    receive_exception(importer, invoke, edge);
    /* No exception comes back from the non-secure state. */
    if ((!LLVMIsAFunction(callee) || !LLVMGetIntrinsicID(callee)) && !import_is_non_secure(invoke))
        import_side_exit(importer, &edge, 1);
    import_define(importer, invoke, import_call(importer, invoke));
    build_jump(&importer->builder, import_edge(importer, invoke, 0));
}

void import_resume(Importer *importer, LLVMValueRef resume) {
    Function *function = importer->function;
    RegVector value = import_value(importer, LLVMGetOperand(resume, 0));
    const char *personality = module_symbol(function->module, personality_of(importer, resume))->name;
    const char *own = !strcmp(personality, "__gxx_personality_v0") ? unwinder_of(function)->end_of_cleanup : NULL;
    if (!value.count) import_refuse_type(importer, LLVMTypeOf(LLVMGetOperand(resume, 0)));
    build_library_call(&importer->builder, own ? own : "_Unwind_Resume", TYPE_NONE, value.items, !own,
                       CONVENTION_DEFAULT);
    build_insn(&importer->builder, OP_UNREACHABLE, NULL, 0);
}
