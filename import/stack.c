/* Imports what takes room on the stack, or reads from it: `alloca` and `va_arg`. */
#include "import/importer.h"
#include "ir/limits.h"
#include "machine/target.h"

static Reg round_down(Builder *builder, Reg address, uint32_t align) {
    return build_with(builder, OP_AND, address, -(int64_t)align);
}

static Reg round_up(Builder *builder, Reg address, uint32_t align) {
    return round_down(builder, build_with(builder, OP_ADD, address, align - 1), align);
}

static Reg allocate_dynamically(Importer *importer, LLVMValueRef count, uint64_t size, uint32_t align) {
    Builder *builder = &importer->builder;
    importer->function->frame.is_dynamic = true;
    Reg elements = build_resize(builder, EXTEND_ZERO, TYPE_I32, import_scalar(importer, count));
    Reg bytes = build_with(builder, OP_MUL, elements, (int64_t)size);
    Reg top = build_typed(builder, OP_STACK_SAVE, TYPE_I32, 0, 0, 0);
    Reg address = round_down(builder, build_binary(builder, OP_SUB, top, bytes), align);
    build_insn(builder, OP_STACK_RESTORE, OPERANDS(operand_use(address)));
    return address;
}

static Exposure array_exposure(const Importer *importer, uint64_t bytes) {
    return bytes >= importer->least_large_array ? HOLDS_LARGE_ARRAY : HOLDS_SMALL_ARRAY;
}

static Exposure exposure_of(const Importer *importer, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return array_exposure(importer, llvm_allocation_size(importer->source, type));
    Exposure worst = HOLDS_NO_ARRAY;
    for (unsigned at = 0; LLVMGetTypeKind(type) == LLVMStructTypeKind && at < LLVMCountStructElementTypes(type); at++)
        worst = MAX(worst, exposure_of(importer, LLVMStructGetTypeAtIndex(type, at)));
    return worst;
}

Reg import_alloca(Importer *importer, LLVMValueRef alloca) {
    Function *function = importer->function;
    LLVMTypeRef type = LLVMGetAllocatedType(alloca);
    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind) import_refuse_type(importer, type);
    LLVMValueRef count = LLVMGetOperand(alloca, 0);
    uint64_t size = llvm_allocation_size(importer->source, type);
    uint32_t align = MAX(LLVMGetAlignment(alloca), 1), stack_align = greatest_slot_align(function);
    bool is_in_entry = !LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(alloca));
    if (!LLVMIsAConstantInt(count) || !is_in_entry)
        return allocate_dynamically(importer, count, size, MAX(align, target_of(function)->stack_align));
    if (__builtin_mul_overflow(size, import_constant_bits(importer, count), &size) ||
        MAX(size, align) > MAX_STACK_BYTES)
        fail(importer->diagnostics, "a stack object is too large");
    /* An object that is more aligned than a slot can be is found inside a larger one. */
    uint32_t slack = align > stack_align ? align - stack_align : 0;
    uint32_t slot = slot_create(function, SLOT_LOCAL, MAX(size, 1) + slack, MIN(align, stack_align));
    bool is_array = size > llvm_allocation_size(importer->source, type);
    const Life *life = (const Life *)(uintptr_t)map_get(&importer->lives, key_of(alloca));
    function->frame.slots.items[slot].exposure =
        is_array ? array_exposure(importer, size) : exposure_of(importer, type);
    if (life) function->frame.slots.items[slot].life = *life;
    Reg address = reg_address(function, OPERAND_SLOT, slot);
    return slack ? round_up(&importer->builder, address, align) : address;
}

static Reg list_word(Builder *builder, Reg place) {
    return build_load(builder, OP_LOAD, TYPE_I32, place, (MemoryFacts){.size = 4, .align = 4});
}

/* Steps the list past the next argument, and gives its address. */
static Reg next_argument(Builder *builder, Reg list, uint32_t size) {
    MemoryFacts pointer = {.size = 4, .align = 4};
    Reg address = round_up(builder, list_word(builder, list), size), end = build_with(builder, OP_ADD, address, size);
    build_store(builder, OP_STORE, end, list, pointer);
    if (builder->function->machine->variadics != VARIADICS_TWO_AREAS) return address;
    Reg overflows = build_binary(builder, OP_UGT, end, list_word(builder, build_with(builder, OP_ADD, list, 4)));
    Reg place = build_with(builder, OP_ADD, list, 8), old = list_word(builder, place),
        stacked = round_up(builder, old, size);
    build_store(builder, OP_STORE, build_select(builder, overflows, build_with(builder, OP_ADD, stacked, size), old),
                place, pointer);
    return build_select(builder, overflows, stacked, address);
}

/* A wide integer comes in parts, as it was passed. */
Reg import_va_arg(Importer *importer, LLVMValueRef va_arg) {
    Builder *builder = &importer->builder;
    Type type = import_type(importer, LLVMTypeOf(va_arg)), bits = type_integer(type_bits(type));
    if (type_lanes(type) || type == TYPE_BF16 || type == TYPE_F128) import_refuse_type(importer, LLVMTypeOf(va_arg));
    Reg list = import_operand(importer, va_arg, 0), value = reg_constant(importer->function, bits, 0);
    for (unsigned done = 0; done < bits; done += 64) {
        uint32_t size = bits - done > 32 || (done && target_of(importer->function)->double_word_class) ? 8 : 4;
        Reg part = build_load(builder, OP_LOAD, type_integer(8 * size), next_argument(builder, list, size),
                              (MemoryFacts){.size = size, .align = size});
        value = build_binary(builder, OP_OR, value,
                             build_with(builder, OP_SHL, build_resize(builder, EXTEND_ZERO, bits, part), done));
    }
    return build_convert(builder, OP_BITCAST, type, value);
}
