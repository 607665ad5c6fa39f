/* Imports loads, stores and allocas, and works out which object an address lies in. */
#include "ir/importer.h"
#include "ir/limits.h"
#include "targets/target.h"

enum { OBJECT_SEARCH_STEPS = 48, ALIAS_TYPE_DEPTH = 32 };

ValueVector import_node_operands(Importer *importer, LLVMValueRef node) {
    ValueVector operands = {0};
    if (!node || !LLVMIsAMDNode(node)) return operands;
    RESERVE(importer->function->scratch, operands, LLVMGetMDNodeNumOperands(node));
    operands.count = LLVMGetMDNodeNumOperands(node);
    LLVMGetMDNodeOperands(node, operands.items);
    return operands;
}

LLVMValueRef import_metadata_node(Importer *importer, LLVMValueRef instruction, const char *kind) {
    if (!LLVMHasMetadata(instruction)) return NULL;
    return LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(importer->context, kind, strlen(kind)));
}

ValueVector import_metadata(Importer *importer, LLVMValueRef instruction, const char *kind) {
    return import_node_operands(importer, import_metadata_node(importer, instruction, kind));
}

/* A scalar type's node is its name and its parent. Any other shape gives NULL, which may alias anything. */
static const AliasType *import_alias_type(Importer *importer, LLVMValueRef node, unsigned depth) {
    const AliasType *known = (const AliasType *)(uintptr_t)map_get(&importer->alias_types, key_of(node));
    if (known) return known;
    ValueVector operands = import_node_operands(importer, node);
    if (!depth || !operands.count || operands.count > 3 || !operands.items[0] || !LLVMIsAMDString(operands.items[0]))
        return NULL;
    const AliasType *parent = operands.count > 1 ? import_alias_type(importer, operands.items[1], depth - 1) : NULL;
    if (operands.count > 1 && !parent) return NULL;
    AliasType *type = NEW(importer->module->arena, AliasType);
    type->parent = parent;
    *map_at(importer->module->arena, &importer->alias_types, key_of(node)) = (uintptr_t)type;
    return type;
}

static LLVMOpcode opcode_of(LLVMValueRef value) {
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

static void visit_source(Importer *importer, ValueVector *seen, LLVMValueRef source) {
    EACH (value, *seen)
        if (value == source) return;
    PUSH(importer->function->scratch, *seen, source);
}

/* The one value that a pointer is derived from on every path, or NULL. */
static LLVMValueRef underlying_object(Importer *importer, LLVMValueRef pointer) {
    ValueVector seen = {0};
    LLVMValueRef object = NULL;
    visit_source(importer, &seen, pointer);
    EACH (value, seen) {
        LLVMOpcode opcode = opcode_of(value);
        if (opcode == LLVMGetElementPtr) {
            visit_source(importer, &seen, LLVMGetOperand(value, 0));
        } else if (opcode == LLVMPHI || opcode == LLVMSelect) {
            for (int at = opcode == LLVMSelect; at < LLVMGetNumOperands(value) && seen.count <= OBJECT_SEARCH_STEPS;
                 at++)
                visit_source(importer, &seen, LLVMGetOperand(value, at));
        } else if (!LLVMIsUndef(value)) {
            if (object) return NULL;
            object = value;
        }
        if (seen.count > OBJECT_SEARCH_STEPS) return NULL;
    }
    return object;
}

/* From 1. */
static unsigned argument_number(LLVMValueRef argument) {
    unsigned number = 0;
    while (LLVMGetParam(LLVMGetParamParent(argument), number++) != argument) continue;
    return number;
}

static ObjectKind object_kind(LLVMValueRef object) {
    if (LLVMIsAAllocaInst(object)) return OBJECT_LOCAL;
    if (LLVMIsAGlobalVariable(object)) return OBJECT_GLOBAL;
    if (!LLVMIsAArgument(object)) return OBJECT_UNKNOWN;
    LLVMValueRef function = LLVMGetParamParent(object);
    unsigned index = argument_number(object);
    bool restricted = import_attribute(function, index, "noalias") || import_attribute(function, index, "byval");
    return restricted ? OBJECT_RESTRICTED : OBJECT_ARGUMENT;
}

static void note_variable_index(void *context, LLVMValueRef index, uint64_t scale) {
    (void)index, (void)scale;
    ((MemoryFacts *)context)->has_offset = false;
}

static void name_object(Importer *importer, LLVMValueRef object, uint32_t number) {
    Function *function = importer->function;
    if (!function->options.explains_loops) return;
    size_t length;
    const char *name = llvm_source_name(object, &length);
    RESERVE(function->arena, function->object_names, number + 1);
    function->object_names.items[number] = length ? arena_format(function->arena, "`%.*s`", (int)length, name)
                                           : LLVMIsAArgument(object)
                                               ? arena_format(function->arena, "argument %u", argument_number(object))
                                               : "an unnamed object";
}

static void locate(Importer *importer, LLVMValueRef pointer, MemoryFacts *facts) {
    LLVMValueRef object = underlying_object(importer, pointer);
    facts->object_kind = object ? object_kind(object) : OBJECT_UNKNOWN;
    if (facts->object_kind == OBJECT_UNKNOWN) return;
    uint64_t *number = map_at(importer->function->scratch, &importer->objects, key_of(object));
    if (!*number) name_object(importer, object, *number = importer->objects.count);
    facts->object = *number;
    facts->is_invariant |= facts->object_kind == OBJECT_GLOBAL && LLVMIsGlobalConstant(object);
    facts->has_offset = true;
    for (; opcode_of(pointer) == LLVMGetElementPtr; pointer = LLVMGetOperand(pointer, 0))
        facts->offset += import_element_offset(importer, pointer, note_variable_index, facts);
    facts->has_offset &= pointer == object;
}

MemoryFacts import_memory_facts(Importer *importer, LLVMValueRef access, LLVMValueRef pointer, uint32_t size,
                                uint32_t align) {
    MemoryFacts facts = {.size = size, .align = MAX(align, 1)};
    if (!importer->function->options.level) return facts;
    facts.is_invariant = import_metadata_node(importer, access, "invariant.load");
    locate(importer, pointer, &facts);
    ValueVector tag = import_metadata(importer, access, "tbaa");
    if (tag.count >= 3) facts.alias_type = import_alias_type(importer, tag.items[1], ALIAS_TYPE_DEPTH);
    return facts;
}

static MemoryFacts with_promises(Importer *importer, LLVMValueRef access, MemoryFacts facts) {
    if (import_metadata_node(importer, access, "alias.scope") || import_metadata_node(importer, access, "noalias") ||
        import_metadata_node(importer, access, "llvm.access.group")) {
        Pending pending = {.source = access,
                           .block = importer->builder.block,
                           .promises = NEW(importer->function->arena, AccessPromises)};
        PUSH(importer->function->scratch, importer->accesses, pending);
        facts.promises = pending.promises;
    }
    return facts;
}

static MemoryFacts access_facts(Importer *importer, LLVMValueRef access, LLVMValueRef pointer) {
    MemoryFacts facts = import_memory_facts(importer, access, pointer, 0, LLVMGetAlignment(access));
    facts.is_volatile = LLVMGetVolatile(access);
    facts.is_invariant &= LLVMIsALoadInst(access) && !facts.is_volatile;
    return with_promises(importer, access, facts);
}

MemoryFacts import_call_facts(Importer *importer, LLVMValueRef call, LLVMValueRef pointer, uint32_t size,
                              uint32_t align) {
    MemoryFacts facts = import_memory_facts(importer, call, pointer, size, align);
    facts.has_offset &= LLVMGetTypeKind(LLVMTypeOf(pointer)) != LLVMVectorTypeKind;
    facts.is_invariant &= LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind;
    return with_promises(importer, call, facts);
}

RegVector import_load(Importer *importer, LLVMValueRef load) {
    Builder *builder = &importer->builder;
    FieldVector fields = import_fields(importer, LLVMTypeOf(load));
    MemoryFacts facts = access_facts(importer, load, LLVMGetOperand(load, 0));
    Reg base = import_operand(importer, load, 0);
    RegVector scalars = {0};
    EACH (field, fields) {
        Reg address = build_with(builder, OP_ADD, base, (int64_t)field.offset);
        PUSH(importer->function->scratch, scalars,
             build_load(builder, OP_LOAD, field.type, address,
                        memory_piece(&facts, field.offset, type_bytes(field.type))));
    }
    return scalars;
}

void import_store(Importer *importer, LLVMValueRef store) {
    Builder *builder = &importer->builder;
    FieldVector fields = import_fields(importer, LLVMTypeOf(LLVMGetOperand(store, 0)));
    MemoryFacts facts = access_facts(importer, store, LLVMGetOperand(store, 1));
    RegVector scalars = import_value(importer, LLVMGetOperand(store, 0));
    Reg base = import_operand(importer, store, 1);
    EACH (field, fields) {
        Reg address = build_with(builder, OP_ADD, base, (int64_t)field.offset);
        build_store(builder, OP_STORE, scalars.items[field_at], address,
                    memory_piece(&facts, field.offset, type_bytes(field.type)));
    }
}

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

static bool holds_array(LLVMTypeRef type) {
    for (unsigned at = 0; LLVMGetTypeKind(type) == LLVMStructTypeKind && at < LLVMCountStructElementTypes(type); at++)
        if (holds_array(LLVMStructGetTypeAtIndex(type, at))) return true;
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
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
    function->frame.slots.items[slot].is_buffer =
        size > llvm_allocation_size(importer->source, type) || holds_array(type);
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
