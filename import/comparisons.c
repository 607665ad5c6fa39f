/* A call that asks only whether a few bytes are equal becomes loads. */
#include "import/importer.h"
#include "machine/target.h"

enum { MOST_PIECES = 4, MOST_PIECES_FOR_SIZE = 1 };

static bool is_only_tested(LLVMValueRef call) {
    for (LLVMUseRef use = LLVMGetFirstUse(call); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAICmpInst(user) ||
            (LLVMGetICmpPredicate(user) != LLVMIntEQ && LLVMGetICmpPredicate(user) != LLVMIntNE) ||
            !LLVMIsNull(LLVMGetOperand(user, 1)))
            return false;
    }
    return true;
}

static bool is_built_in(Importer *importer, LLVMValueRef call, LLVMValueRef callee, const char *name) {
    Arena *scratch = importer->function->scratch;
    LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
    return LLVMIsDeclaration(callee) &&
           !import_attribute(importer, call, LLVMAttributeFunctionIndex, ATTRIBUTE_NOBUILTIN) &&
           !import_attribute(importer, callee, LLVMAttributeFunctionIndex, ATTRIBUTE_NOBUILTIN) &&
           !import_string_attribute(scratch, caller, "no-builtins") &&
           !import_string_attribute(scratch, caller, arena_format(scratch, "no-builtin-%s", name));
}

static bool has_usual_type(LLVMValueRef call) {
    LLVMTypeRef result = LLVMTypeOf(call);
    return LLVMIsACallInst(call) && LLVMGetNumArgOperands(call) == 3 && LLVMIsAConstantInt(LLVMGetOperand(call, 2)) &&
           LLVMGetTypeKind(result) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(result) == 32 &&
           LLVMTypeOf(LLVMGetOperand(call, 2)) == result &&
           LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, 0))) == LLVMPointerTypeKind &&
           LLVMTypeOf(LLVMGetOperand(call, 1)) == LLVMTypeOf(LLVMGetOperand(call, 0));
}

static Reg build_piece(Importer *importer, LLVMValueRef call, unsigned side, const MemoryFacts *whole, uint32_t offset,
                       uint32_t bytes) {
    Builder *builder = &importer->builder;
    Reg address = build_with(builder, OP_ADD, import_operand(importer, call, side), offset);
    Reg loaded = build_load(builder, OP_LOAD, type_integer(8 * bytes), address, memory_piece(whole, offset, bytes));
    return build_convert(builder, OP_ZEXT, TYPE_I32, loaded);
}

Reg import_memory_comparison(Importer *importer, LLVMValueRef call, LLVMValueRef callee) {
    const Function *function = importer->function;
    const char *name = LLVMGetValueName2(callee, &(size_t){0});
    if (!function->options.level || (strcmp(name, "bcmp") != 0 && strcmp(name, "memcmp") != 0) ||
        !has_usual_type(call) || !is_only_tested(call) || !is_built_in(importer, call, callee, name))
        return 0;
    uint32_t size = import_constant_bits(importer, LLVMGetOperand(call, 2)), widest = 4;
    MemoryFacts sides[2];
    for (unsigned side = 0; side < 2; side++) {
        sides[side] = import_call_facts(importer, call, LLVMGetOperand(call, side), size,
                                        import_attribute_value(importer, call, side + 1, ATTRIBUTE_ALIGN));
        if (!function->machine->allows_unaligned) widest = MIN(widest, sides[side].align);
    }
    if (size / widest + (uint32_t)__builtin_popcount(size % widest) >
        (function->optimise_size ? MOST_PIECES_FOR_SIZE : MOST_PIECES))
        return 0;
    Builder *builder = &importer->builder;
    Reg difference = build_word(builder, 0);
    for (uint32_t offset = 0; offset < size; offset += widest) {
        while (widest > size - offset) widest /= 2;
        Reg first = build_piece(importer, call, 0, &sides[0], offset, widest),
            second = build_piece(importer, call, 1, &sides[1], offset, widest);
        difference = build_binary(builder, OP_OR, difference, build_binary(builder, OP_XOR, first, second));
    }
    return difference;
}
