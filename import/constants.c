/* Evaluates constants, and lays out those that initialise variables. */
#include "import/importer.h"

static unsigned bits_of(const Importer *importer, LLVMValueRef constant) {
    return llvm_size_in_bits(importer->source, LLVMTypeOf(constant));
}

uint64_t import_constant_bits(Importer *importer, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    unsigned bits = bits_of(importer, constant);
    if (bits > 64 || LLVMGetTypeKind(type) == LLVMVectorTypeKind) import_refuse_type(importer, type);
    /* Going through an integer keeps a signalling NaN as it is. */
    return LLVMConstIntGetZExtValue(LLVMConstBitCast(constant, LLVMIntTypeInContext(importer->context, bits)));
}

int64_t import_element_offset(Importer *importer, LLVMValueRef pointer, IndexVisitor visit, void *context) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    uint64_t offset = 0;
    for (int at = 1; at < LLVMGetNumOperands(pointer); at++) {
        LLVMValueRef index = LLVMGetOperand(pointer, at);
        if (at > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field =
                import_constant_bits(importer, LLVMIsAConstantInt(index) ? index : LLVMGetAggregateElement(index, 0));
            offset += llvm_field_offset(importer->source, type, field);
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        if (at > 1) type = LLVMGetElementType(type);
        if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind) import_refuse_type(importer, type);
        uint64_t scale = llvm_allocation_size(importer->source, type);
        if (!LLVMIsAConstantInt(index)) visit(context, index, scale);
        else offset += scale * llvm_constant_word(index, 0);
    }
    return sign_extend(offset, 32);
}

static void refuse_index(void *context, LLVMValueRef index, uint64_t scale) {
    (void)scale;
    if (!LLVMIsUndef(index)) fail(((Importer *)context)->diagnostics, "unsupported index in an initialiser");
}

static Relocatable combine(Importer *importer, Relocatable left, Relocatable right, bool subtract) {
    if (subtract) right = (Relocatable){right.minus, right.symbol, (int64_t)-(uint64_t)right.addend};
    if ((left.symbol && right.symbol) || (left.minus && right.minus))
        fail(importer->diagnostics, "an initialiser adds two addresses");
    return (Relocatable){left.symbol | right.symbol, left.minus | right.minus,
                         (int64_t)((uint64_t)left.addend + right.addend)};
}

/* Before it is cut to the width of its type. */
static Relocatable evaluate_expression(Importer *importer, LLVMValueRef constant) {
    Relocatable first = import_relocatable(importer, LLVMGetOperand(constant, 0));
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    switch (opcode) {
    case LLVMBitCast:
    case LLVMPtrToInt:
    case LLVMPtrToAddr:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
    case LLVMTrunc: return first;
    case LLVMGetElementPtr:
        return combine(importer, first,
                       (Relocatable){.addend = import_element_offset(importer, constant, refuse_index, importer)},
                       false);
    case LLVMAdd:
    case LLVMSub:
        if (bits_of(importer, constant) > 64) import_refuse_type(importer, LLVMTypeOf(constant));
        return combine(importer, first, import_relocatable(importer, LLVMGetOperand(constant, 1)), opcode == LLVMSub);
    default: fail(importer->diagnostics, "unsupported '%s' in an initialiser", llvm_opcode_name(constant));
    }
}

static _Noreturn void refuse_address(Importer *importer) {
    fail(importer->diagnostics, "no relocation fits an address in an initialiser");
}

/* The assembler works it out, so it may have any width. */
static bool is_label_distance(LLVMValueRef constant) {
    if (!LLVMIsAConstantExpr(constant)) return LLVMIsABlockAddress(constant);
    for (int at = 0; at < LLVMGetNumOperands(constant); at++)
        if (!LLVMIsAConstantInt(LLVMGetOperand(constant, at)) && !is_label_distance(LLVMGetOperand(constant, at)))
            return false;
    return true;
}

Relocatable import_relocatable(Importer *importer, LLVMValueRef constant) {
    constant = llvm_strip_wrapper(constant);
    if (LLVMIsAGlobalValue(constant)) return (Relocatable){.symbol = import_symbol(importer, constant)};
    if (LLVMIsUndef(constant) || LLVMIsNull(constant)) return (Relocatable){0};
    if (LLVMIsABlockAddress(constant))
        return (Relocatable){.symbol = import_label(importer, LLVMGetBlockAddressBasicBlock(constant))};
    if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant))
        return (Relocatable){.addend = (int64_t)import_constant_bits(importer, constant)};
    if (!LLVMIsAConstantExpr(constant)) fail(importer->diagnostics, "unsupported kind of constant in an initialiser");
    Relocatable value = evaluate_expression(importer, constant);
    unsigned bits = bits_of(importer, constant);
    bool is_number = !value.symbol && !value.minus;
    if (!is_number && bits < 32 && !is_label_distance(constant)) refuse_address(importer);
    value.addend = is_number ? (int64_t)zero_extend(value.addend, MIN(bits, 64)) : sign_extend(value.addend, 32);
    return value;
}

/* Arithmetic on more than a word could carry into bits that no relocation reaches. */
static bool is_widened_pointer(LLVMValueRef constant) {
    return LLVMIsAConstantExpr(constant) && LLVMGetConstOpcode(constant) == LLVMPtrToInt;
}

static void add_scalar(Importer *importer, Variable *variable, LLVMValueRef constant, uint64_t offset) {
    Arena *arena = importer->module->arena;
    Relocatable value = import_relocatable(importer, constant);
    DataPiece piece = {.offset = offset,
                       .size = (bits_of(importer, constant) + 7) / 8,
                       .symbol = value.symbol,
                       .minus = value.minus,
                       .addend = value.addend};
    if (value.symbol || value.minus) {
        bool has_any_width = value.symbol && value.minus && is_label_distance(constant) &&
                             is_power_of_two(piece.size) && piece.size <= 4;
        if (!value.symbol || (!has_any_width && piece.size != 4 && (piece.size < 4 || !is_widened_pointer(constant))))
            refuse_address(importer);
        if (!has_any_width) piece.size = 4;
    } else {
        uint8_t *bytes = NEW_ARRAY(arena, uint8_t, piece.size);
        for (uint64_t at = 0; at < MIN(piece.size, 8); at++) bytes[at] = (uint64_t)value.addend >> 8 * at;
        piece.bytes = bytes;
    }
    PUSH(arena, variable->pieces, piece);
}

static void add_number(Importer *importer, Variable *variable, LLVMValueRef constant, uint64_t offset) {
    unsigned bits = bits_of(importer, constant);
    LLVMValueRef integer = LLVMConstBitCast(constant, LLVMIntTypeInContext(importer->context, bits));
    if (!LLVMIsAConstantInt(integer)) import_refuse_type(importer, LLVMTypeOf(constant));
    uint8_t *bytes = NEW_ARRAY(importer->module->arena, uint8_t, (bits + 7) / 8);
    for (unsigned bit = 0; bit < bits; bit += 8)
        bytes[bit / 8] = llvm_constant_word(integer, bit / 64) >> bit % 64 & low_mask(bits - bit);
    PUSH(importer->module->arena, variable->pieces,
         (DataPiece){.offset = offset, .size = (bits + 7) / 8, .bytes = bytes});
}

static void add_packed_lanes(Importer *importer, Variable *variable, LLVMValueRef vector, uint64_t offset) {
    LLVMTypeRef type = LLVMTypeOf(vector);
    uint64_t total = llvm_size_in_bits(importer->source, type), width = total / LLVMGetVectorSize(type);
    uint8_t *bytes = NEW_ARRAY(importer->module->arena, uint8_t, (total + 7) / 8);
    for (uint64_t bit = 0; bit < total; bit++) {
        LLVMValueRef lane = LLVMGetAggregateElement(vector, bit / width);
        if (LLVMIsUndef(lane)) continue;
        if (!LLVMIsAConstantInt(lane)) import_refuse_type(importer, type);
        bytes[bit / 8] |= (llvm_constant_word(lane, bit % width / 64) >> bit % width % 64 & 1) << bit % 8;
    }
    PUSH(importer->module->arena, variable->pieces,
         (DataPiece){.offset = offset, .size = (total + 7) / 8, .bytes = bytes});
}

static bool has_members(LLVMValueRef constant) {
    return LLVMIsAConstantStruct(constant) || LLVMIsAConstantArray(constant);
}

static void add_data(Importer *importer, Variable *variable, LLVMValueRef constant, uint64_t offset) {
    if (LLVMIsUndef(constant) || LLVMIsNull(constant)) return;
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsAConstantDataSequential(constant)) {
        size_t size;
        const char *bytes = LLVMGetRawDataValues(constant, &size);
        PUSH(importer->module->arena, variable->pieces,
             (DataPiece){.offset = offset, .size = size, .bytes = (const uint8_t *)bytes});
    } else if (has_members(constant)) {
        for (int at = 0; at < LLVMGetNumOperands(constant); at++) {
            uint64_t within = LLVMIsAConstantStruct(constant)
                                  ? llvm_field_offset(importer->source, type, at)
                                  : at * llvm_allocation_size(importer->source, LLVMGetElementType(type));
            add_data(importer, variable, LLVMGetOperand(constant, at), offset + within);
        }
    } else if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        uint64_t bits = llvm_size_in_bits(importer->source, LLVMGetElementType(type));
        if (LLVMIsAConstantExpr(constant)) import_refuse_type(importer, type);
        if (bits % 8) add_packed_lanes(importer, variable, constant, offset);
        for (unsigned at = 0; bits % 8 == 0 && at < LLVMGetVectorSize(type); at++)
            add_data(importer, variable, LLVMGetAggregateElement(constant, at), offset + at * bits / 8);
    } else if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
        add_number(importer, variable, constant, offset);
    } else {
        add_scalar(importer, variable, constant, offset);
    }
}

/* A list that grew step by step would leave its earlier copies behind, which in a large table is most of the memory. */
static uint32_t likely_pieces(LLVMValueRef constant) {
    uint32_t count = 0;
    if (!has_members(constant)) return 1;
    for (int at = 0; at < LLVMGetNumOperands(constant); at++) count += likely_pieces(LLVMGetOperand(constant, at));
    return count;
}

void import_data(Importer *importer, Variable *variable, LLVMValueRef constant) {
    RESERVE_EXACTLY(importer->module->arena, variable->pieces, likely_pieces(constant));
    add_data(importer, variable, constant, 0);
}
