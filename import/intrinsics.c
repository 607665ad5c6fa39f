/* Finds how an intrinsic is imported: by the target's rules or its assembly, or by a row of our own tables. */
#include "import/intrinsics.h"

#include "machine/target.h"

static const char common_prefix[] = "llvm.", strict_prefix[] = "experimental.constrained.";

Reg import_operation(Use *use) {
    return build_typed(use->builder, use->intrinsic->op, use->type, use->inputs[0], use->inputs[1], use->inputs[2]);
}

Reg build_pinned(Builder *builder, Reg value) {
    Type type = built_type(builder, value);
    MemoryFacts facts = {.size = type_bytes(type), .align = 8, .is_volatile = true};
    Reg slot = build_brief_slot(builder, facts.size, facts.align);
    build_store(builder, OP_STORE, value, slot, facts);
    return build_load(builder, OP_LOAD, type, slot, facts);
}

static const Intrinsic *find_row(const char *name) {
    static const Intrinsic *const tables[] = {system_intrinsics, integer_intrinsics, float_intrinsics,
                                              vector_intrinsics, strict_operations};
    for (size_t at = 0; at < COUNT_OF(tables); at++)
        for (const Intrinsic *row = tables[at]; row->name; row++)
            if (!strcmp(row->name, name)) return row;
    return NULL;
}

Reg import_by_lanes(Use *use) {
    Importer *importer = use->importer;
    RegVector values = {0}, flags = {0};
    for (uint32_t at = 0; at < type_lanes(use->type); at++) {
        Use lane = *use;
        lane.type = type_element(use->type);
        for (unsigned input = 0; input < use->intrinsic->input_count; input++)
            lane.inputs[input] = import_lane(importer, use->inputs[input], at);
        PUSH(importer->function->scratch, values, use->intrinsic->import(&lane));
        if (lane.flag) PUSH(importer->function->scratch, flags, lane.flag);
    }
    use->flag = flags.count ? import_vector_of(importer, built_type(use->builder, flags.items[0]), flags) : 0;
    return import_vector_of(importer, type_element(use->type), values);
}

/* A constrained operation is the plain one, kept from moving past a change of mode or a test of the flags. */
static RegVector import_row(Importer *importer, LLVMValueRef call, const Intrinsic *row, bool is_strict) {
    Use use = {.importer = importer, .builder = &importer->builder, .call = call, .intrinsic = row};
    for (unsigned at = 0; at < row->input_count; at++) {
        use.inputs[at] = import_operand(importer, call, at);
        if (is_strict) use.inputs[at] = build_pinned(use.builder, use.inputs[at]);
    }
    FieldVector fields = import_fields(importer, LLVMTypeOf(call));
    use.type = fields.count ? fields.items[0].type : TYPE_NONE;
    /* A vector unit may flush denormals and ignore the rounding mode. */
    Reg result = type_lanes(use.type) && (!row->spans_lanes || is_strict) ? import_by_lanes(&use) : row->import(&use);
    if (is_strict) result = build_pinned(use.builder, result);
    return import_list(importer, (Reg[]){result, use.flag}, !!result + !!use.flag);
}

/* One that moves vectors, and only at its first argument, accesses no more bytes than those have. */
static void import_vector_facts(Importer *importer, LLVMValueRef call, Insn *insn) {
    enum { ARGUMENT_MEMORY = 3 };
    LLVMAttributeRef memory = import_attribute(importer, call, LLVMAttributeFunctionIndex, ATTRIBUTE_MEMORY);
    uint32_t size = 0;
    EACH_REGISTER (operand, insn)
        if (type_lanes(reg_type(importer->function, operand->reg)))
            size += type_bytes(reg_type(importer->function, operand->reg));
    if (!size || insn->op == OP_INTRINSIC) return;
    MemoryFacts facts = {.size = size, .align = 1};
    LLVMValueRef pointer = LLVMGetOperand(call, 0);
    if (memory && LLVMGetEnumAttributeValue(memory) <= ARGUMENT_MEMORY &&
        LLVMGetTypeKind(LLVMTypeOf(pointer)) == LLVMPointerTypeKind)
        facts = import_call_facts(importer, call, pointer, size, 1);
    insn->memory = arena_copy(importer->function->arena, &facts, sizeof facts);
}

/* The size of a pointer's element type, where the call gives one, follows that pointer as an input. */
static RegVector import_target_intrinsic(Importer *importer, LLVMValueRef call, const TargetIntrinsic *intrinsic) {
    Function *function = importer->function;
    RegVector results = import_new_registers(importer, LLVMTypeOf(call));
    OperandVector operands = {0};
    EACH (reg, results) PUSH(function->scratch, operands, operand_def(reg));
    for (unsigned at = 0; at < LLVMGetNumArgOperands(call); at++) {
        LLVMAttributeRef element = import_attribute(importer, call, at + 1, ATTRIBUTE_ELEMENTTYPE);
        PUSH(function->scratch, operands, operand_use(import_operand(importer, call, at)));
        int64_t size =
            element ? (int64_t)llvm_allocation_size(importer->source, LLVMGetTypeAttributeValue(element)) : 0;
        if (element) PUSH(function->scratch, operands, operand_use(reg_constant(function, TYPE_I32, size)));
    }
    import_vector_facts(importer, call, build_target_intrinsic(&importer->builder, intrinsic, operands));
    return results;
}

static const IntrinsicAlias *find_alias(const VectorUnit *unit, const char *name) {
    if (!unit) return NULL;
    for (const IntrinsicAlias *alias = unit->aliases; alias->name; alias++)
        if (!strcmp(alias->name, name)) return alias;
    return NULL;
}

static const AssemblyIntrinsic *find_assembly(const Machine *machine, const char *name) {
    for (const AssemblyIntrinsic *row = machine->target->assembly->intrinsics; row->name; row++)
        if (!strcmp(row->name, name) && !(row->features & ~machine->features)) return row;
    return NULL;
}

/* The C API gives a name without type suffixes only for an intrinsic that has none. */
static const char *name_without_suffixes(Arena *arena, LLVMValueRef callee) {
    size_t length;
    unsigned id = LLVMGetIntrinsicID(callee);
    const char *full_name = LLVMGetValueName2(callee, &length);
    if (!id) return common_prefix;
    char *name = import_string(arena, full_name, length);
    for (char *dot; (dot = strrchr(name, '.')) && LLVMLookupIntrinsicID(name, dot - name) == id;) *dot = '\0';
    return name;
}

/* The ways to import a declared intrinsic, of which the first that is not NULL counts. */
typedef struct {
    const IntrinsicAlias *alias;
    const TargetIntrinsic *own;
    const AssemblyIntrinsic *written;
    const Intrinsic *row;
    bool is_strict;
    const Machine *machine; /* for which they were found */
} Ways;

static Ways find_ways(Importer *importer, LLVMValueRef callee) {
    const Machine *machine = importer->function->machine;
    const char *name = name_without_suffixes(importer->function->scratch, callee), *stem = name + strlen(common_prefix);
    const SelectionRules *rules = &machine->target->selection;
    bool is_strict = !strncmp(stem, strict_prefix, strlen(strict_prefix));
    return (Ways){find_alias(machine->target->vector_unit, name),
                  target_intrinsic(
                      machine->target,
                      rules->intrinsic_key ? rules->intrinsic_key(importer->function->scratch, machine, name) : name),
                  find_assembly(machine, stem),
                  find_row(stem + (is_strict ? strlen(strict_prefix) : 0)),
                  is_strict,
                  machine};
}

static const Ways *ways_of(Importer *importer, LLVMValueRef callee) {
    uint64_t *known = map_at(importer->module->arena, &importer->intrinsics, key_of(callee));
    if (!*known) *known = (uintptr_t)NEW(importer->module->arena, Ways);
    Ways *ways = (Ways *)(uintptr_t)*known;
    if (ways->machine != importer->function->machine) *ways = find_ways(importer, callee);
    return ways;
}

RegVector import_intrinsic(Importer *importer, LLVMValueRef call, LLVMValueRef callee) {
    Function *function = importer->function;
    const Ways *ways = ways_of(importer, callee);
    if (ways->alias) return import_aliased_intrinsic(importer, call, ways->alias);
    if (ways->own) return import_target_intrinsic(importer, call, ways->own);
    if (ways->written && !(ways->row && import_trap_handler(importer, call) && strstr(ways->row->name, "trap"))) {
        function->frame.is_reentered |= ways->written->returns_twice;
        return import_statement(importer, call, ways->written->text, ways->written->constraints, 0);
    }
    if (ways->row) return import_row(importer, call, ways->row, ways->is_strict);
    fail(importer->diagnostics, "unsupported intrinsic '%s'", LLVMGetValueName2(callee, &(size_t){0}));
}
