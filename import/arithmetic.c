/* Imports arithmetic, comparisons, casts and address computations. */
#include "import/importer.h"

static const Opcode binary_opcodes[] = {
    [LLVMAdd] = OP_ADD,   [LLVMSub] = OP_SUB,   [LLVMMul] = OP_MUL,   [LLVMSDiv] = OP_SDIV, [LLVMUDiv] = OP_UDIV,
    [LLVMSRem] = OP_SREM, [LLVMURem] = OP_UREM, [LLVMAnd] = OP_AND,   [LLVMOr] = OP_OR,     [LLVMXor] = OP_XOR,
    [LLVMShl] = OP_SHL,   [LLVMLShr] = OP_LSHR, [LLVMAShr] = OP_ASHR, [LLVMFAdd] = OP_FADD, [LLVMFSub] = OP_FSUB,
    [LLVMFMul] = OP_FMUL, [LLVMFDiv] = OP_FDIV, [LLVMFRem] = OP_FREM,
};

static const Opcode cast_opcodes[] = {
    [LLVMTrunc] = OP_TRUNC,
    [LLVMZExt] = OP_ZEXT,
    [LLVMSExt] = OP_SEXT,
    [LLVMFPToUI] = OP_FLOAT_TO_UNSIGNED,
    [LLVMFPToSI] = OP_FLOAT_TO_SIGNED,
    [LLVMUIToFP] = OP_UNSIGNED_TO_FLOAT,
    [LLVMSIToFP] = OP_SIGNED_TO_FLOAT,
    [LLVMFPTrunc] = OP_FCONVERT,
    [LLVMFPExt] = OP_FCONVERT,
    [LLVMBitCast] = OP_BITCAST,
};

typedef struct {
    Opcode op;
    bool swapped;
} Comparison;

static const Comparison integer_comparisons[] = {
    [LLVMIntEQ] = {OP_EQ, false},   [LLVMIntNE] = {OP_NE, false},  [LLVMIntUGT] = {OP_UGT, false},
    [LLVMIntUGE] = {OP_ULE, true},  [LLVMIntULT] = {OP_UGT, true}, [LLVMIntULE] = {OP_ULE, false},
    [LLVMIntSGT] = {OP_SGT, false}, [LLVMIntSGE] = {OP_SLE, true}, [LLVMIntSLT] = {OP_SGT, true},
    [LLVMIntSLE] = {OP_SLE, false},
};

static const Comparison float_comparisons[] = {
    [LLVMRealOEQ] = {OP_FEQ, false}, [LLVMRealOGT] = {OP_FGT, false}, [LLVMRealOGE] = {OP_FGE, false},
    [LLVMRealOLT] = {OP_FGT, true},  [LLVMRealOLE] = {OP_FGE, true},  [LLVMRealUNO] = {OP_FUNORDERED, false},
};

static Reg compare(Builder *builder, Comparison comparison, Reg left, Reg right) {
    if (comparison.swapped) SWAP(left, right);
    return build_typed(builder, comparison.op, TYPE_I1, left, right, 0);
}

/* LLVM numbers the predicates so that each and its negation add up to the last. */
Reg import_float_comparison(Builder *builder, LLVMRealPredicate predicate, Reg left, Reg right) {
    if (predicate == LLVMRealPredicateFalse)
        return reg_constant(builder->function, type_vector(TYPE_I1, type_lanes(built_type(builder, left))), 0);
    if (predicate == LLVMRealONE) {
        Reg greater = import_float_comparison(builder, LLVMRealOGT, left, right);
        return build_binary(builder, OP_OR, greater, import_float_comparison(builder, LLVMRealOLT, left, right));
    }
    if (predicate == LLVMRealORD || predicate > LLVMRealUNO)
        return build_not(builder, import_float_comparison(builder, LLVMRealPredicateTrue - predicate, left, right));
    return compare(builder, float_comparisons[predicate], left, right);
}

static uint32_t arithmetic_flags(LLVMValueRef value, Opcode op) {
    if (!LLVMIsAInstruction(value)) return 0;
    if (op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_SHL)
        return (LLVMGetNSW(value) ? INSN_NO_SIGNED_WRAP : 0) | (LLVMGetNUW(value) ? INSN_NO_UNSIGNED_WRAP : 0);
    if (op == OP_OR) return LLVMGetIsDisjoint(value) ? INSN_NO_SIGNED_WRAP | INSN_NO_UNSIGNED_WRAP : 0;
    LLVMFastMathFlags fast = LLVMCanValueUseFastMathFlags(value) ? LLVMGetFastMathFlags(value) : 0;
    return (fast & LLVMFastMathAllowContract ? INSN_CONTRACTS : 0) |
           (fast & LLVMFastMathNoSignedZeros ? INSN_IGNORES_ZERO_SIGN : 0);
}

Reg import_amount(Importer *importer, Reg amount) {
    Builder *builder = &importer->builder;
    int64_t value;
    amount = import_uniform(importer, amount);
    if (reg_is_constant(importer->function, amount, &value))
        return build_word(builder, (int64_t)zero_extend(value, type_bits(built_type(builder, amount))));
    return type_lanes(built_type(builder, amount)) ? amount : build_resize(builder, EXTEND_ZERO, TYPE_I32, amount);
}

static Reg import_binary(Importer *importer, LLVMValueRef value, Opcode op) {
    Builder *builder = &importer->builder;
    Reg left = import_operand(importer, value, 0), right = import_operand(importer, value, 1);
    uint32_t flags = arithmetic_flags(value, op);
    if (opcode_shifts(op)) right = import_amount(importer, right);
    /* A disjoint `or` of a word is an addition, which addresses and recurrences can see through. */
    if (op == OP_OR && flags && type_element(built_type(builder, left)) == TYPE_I32) op = OP_ADD;
    Reg result = build_binary(builder, op, left, right);
    reg_def(importer->function, result)->flags = flags;
    return result;
}

typedef struct {
    Importer *importer;
    Reg address;
    uint16_t flags;
} AddressSum;

static void add_term(AddressSum *sum, Reg term) {
    sum->address = build_binary(&sum->importer->builder, OP_ADD, sum->address, term);
    reg_def(sum->importer->function, sum->address)->flags = sum->flags;
}

static void add_index(void *context, LLVMValueRef index, uint64_t scale) {
    AddressSum *sum = context;
    Builder *builder = &sum->importer->builder;
    Reg word = build_resize(builder, EXTEND_SIGN, TYPE_I32, import_scalar(sum->importer, index));
    add_term(sum, scale == 1 ? word : build_with(builder, OP_MUL, word, (int64_t)scale));
}

static Reg import_element_pointer(Importer *importer, LLVMValueRef pointer) {
    AddressSum sum = {importer, import_operand(importer, pointer, 0), LLVMIsInBounds(pointer) ? INSN_IN_BOUNDS : 0};
    int64_t offset = import_element_offset(importer, pointer, add_index, &sum);
    if (offset) add_term(&sum, reg_constant(importer->function, TYPE_I32, offset));
    return build_convert(&importer->builder, OP_SPLAT, import_type(importer, LLVMTypeOf(pointer)), sum.address);
}

Reg import_expression(Importer *importer, LLVMValueRef value, LLVMOpcode opcode) {
    Builder *builder = &importer->builder;
    if (opcode < COUNT_OF(binary_opcodes) && binary_opcodes[opcode])
        return import_binary(importer, value, binary_opcodes[opcode]);
    if (opcode < COUNT_OF(cast_opcodes) && cast_opcodes[opcode])
        return build_convert(builder, cast_opcodes[opcode], import_type(importer, LLVMTypeOf(value)),
                             import_operand(importer, value, 0));
    switch (opcode) {
    case LLVMPtrToInt:
    case LLVMPtrToAddr:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
        return build_resize(builder, EXTEND_ZERO, import_type(importer, LLVMTypeOf(value)),
                            import_operand(importer, value, 0));
    case LLVMFNeg: return build_unary(builder, OP_FNEG, import_operand(importer, value, 0));
    case LLVMGetElementPtr: return import_element_pointer(importer, value);
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector: return import_vector_operation(importer, value, opcode);
    case LLVMICmp:
    case LLVMFCmp: break;
    default: fail(importer->diagnostics, "unsupported instruction '%s'", llvm_opcode_name(value));
    }
    Reg left = import_operand(importer, value, 0), right = import_operand(importer, value, 1);
    if (opcode == LLVMFCmp) return import_float_comparison(builder, LLVMGetFCmpPredicate(value), left, right);
    return compare(builder, integer_comparisons[LLVMGetICmpPredicate(value)], left, right);
}
