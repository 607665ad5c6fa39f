/* Imports loads and stores, and works out which object an address lies in. */
#include "import/importer.h"

enum { OBJECT_SEARCH_STEPS = 48, ALIAS_TYPE_DEPTH = 32, FARTHEST_OFFSET = 1 << 30 };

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

static ObjectKind object_kind(const Importer *importer, LLVMValueRef object) {
    if (LLVMIsAAllocaInst(object)) return OBJECT_LOCAL;
    if (LLVMIsAGlobalVariable(object)) return OBJECT_GLOBAL;
    if (!LLVMIsAArgument(object)) return OBJECT_UNKNOWN;
    LLVMValueRef function = LLVMGetParamParent(object);
    unsigned index = argument_number(object);
    bool restricted = import_attribute(importer, function, index, ATTRIBUTE_NOALIAS) ||
                      import_attribute(importer, function, index, ATTRIBUTE_BYVAL);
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
    facts->object_kind = object ? object_kind(importer, object) : OBJECT_UNKNOWN;
    if (facts->object_kind == OBJECT_UNKNOWN || map_get(&importer->lives, key_of(object)))
        facts->living = importer->living;
    if (object) {
        uint64_t *known = map_at(importer->function->scratch, &importer->pointers, key_of(object));
        facts->pointer = *known = *known ? *known : importer->pointers.count;
    }
    if (facts->object_kind == OBJECT_UNKNOWN) return;
    uint64_t *number = map_at(importer->function->scratch, &importer->objects, key_of(object));
    if (!*number) name_object(importer, object, *number = importer->objects.count);
    facts->object = *number;
    facts->is_invariant &= facts->object_kind != OBJECT_LOCAL;
    facts->is_invariant |= facts->object_kind == OBJECT_GLOBAL && LLVMIsGlobalConstant(object);
    if (facts->object_kind == OBJECT_GLOBAL && LLVMGetLinkage(object) != LLVMExternalWeakLinkage &&
        LLVMTypeIsSized(LLVMGlobalGetValueType(object)))
        facts->object_size = (uint32_t)llvm_allocation_size(importer->source, LLVMGlobalGetValueType(object));
    facts->has_offset = true;
    for (; opcode_of(pointer) == LLVMGetElementPtr; pointer = LLVMGetOperand(pointer, 0))
        facts->offset += import_element_offset(importer, pointer, note_variable_index, facts);
    /* Addresses wrap round at 2^32, so only offsets that stay well short of that can be compared as numbers. */
    facts->has_offset &= pointer == object && magnitude(facts->offset) < FARTHEST_OFFSET;
}

MemoryFacts import_memory_facts(Importer *importer, LLVMValueRef access, LLVMValueRef pointer, uint32_t size,
                                uint32_t align) {
    MemoryFacts facts = {.size = size, .align = MAX(align, 1)};
    facts.is_streaming = import_metadata_node(importer, access, METADATA_NONTEMPORAL);
    if (!importer->function->options.level) return facts;
    facts.is_invariant = import_metadata_node(importer, access, METADATA_INVARIANT_LOAD);
    locate(importer, pointer, &facts);
    ValueVector tag = import_metadata(importer, access, METADATA_TBAA);
    if (tag.count >= 3) facts.alias_type = import_alias_type(importer, tag.items[1], ALIAS_TYPE_DEPTH);
    return facts;
}

static MemoryFacts with_promises(Importer *importer, LLVMValueRef access, MemoryFacts facts) {
    if (import_metadata_node(importer, access, METADATA_ALIAS_SCOPE) ||
        import_metadata_node(importer, access, METADATA_NOALIAS) ||
        import_metadata_node(importer, access, METADATA_ACCESS_GROUP)) {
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

/* A short vector would go lane by lane, which a volatile one must not. */
static Type accessed_type(Type type, const MemoryFacts *facts) {
    bool is_short = type_lanes(type) && type_bits(type) % 8 == 0 && type_total_bits(type) <= 64;
    return facts->is_volatile && is_short ? type_integer(type_total_bits(type)) : type;
}

RegVector import_load(Importer *importer, LLVMValueRef load) {
    Builder *builder = &importer->builder;
    FieldVector fields = import_fields(importer, LLVMTypeOf(load));
    MemoryFacts facts = access_facts(importer, load, LLVMGetOperand(load, 0));
    Reg base = import_operand(importer, load, 0);
    RegVector scalars = {0};
    EACH (field, fields) {
        Reg address = build_with(builder, OP_ADD, base, (int64_t)field.offset);
        Reg value = build_load(builder, OP_LOAD, accessed_type(field.type, &facts), address,
                               memory_piece(&facts, field.offset, type_bytes(field.type)));
        PUSH(importer->function->scratch, scalars, build_convert(builder, OP_BITCAST, field.type, value));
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
        Reg value = build_convert(builder, OP_BITCAST, accessed_type(field.type, &facts), scalars.items[field_at]);
        build_store(builder, OP_STORE, value, address, memory_piece(&facts, field.offset, type_bytes(field.type)));
    }
}
