#include "import/constraints.h"

_Noreturn void refuse_constraint(const Statement *statement, const Constraint *constraint) {
    fail(statement->importer->diagnostics, "unsupported constraint '%s' in inline assembly", constraint->text);
}

/* The registers that `{name}` stands for; none if it is no register that Lindy uses. */
static RegisterRun braced_registers(const Statement *statement, const char *codes) {
    if (*codes != '{') return (RegisterRun){0};
    return target_registers_named(
        statement->target, arena_format(statement->function->scratch, "%.*s", (int)strcspn(codes + 1, "}"), codes + 1));
}

/* Where there is one mask register, every compare of vectors writes it, and C has no name to say so by. */
static void clobber_lone_mask(Statement *statement) {
    const VectorUnit *unit = statement->function->machine->vectors;
    const uint8_t *masks = unit ? statement->target->classes[unit->mask_class].registers : NULL;
    if (masks && !masks[1]) units_add(&statement->clobbered, statement->target, masks[0]);
}

/* A small aggregate can be held as its bits. */
static Type element_type(const Statement *statement, LLVMTypeRef element) {
    LLVMTypeKind kind = LLVMGetTypeKind(element);
    if (!LLVMTypeIsSized(element)) return TYPE_NONE;
    if (kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind) return import_type(statement->importer, element);
    uint64_t bytes = llvm_allocation_size(statement->importer->source, element);
    return bytes <= 4 * MOST_OPERAND_WORDS ? type_integer(8 * bytes) : TYPE_NONE;
}

static void find_types(Statement *statement, LLVMValueRef call) {
    FieldVector fields = import_fields(statement->importer, LLVMTypeOf(call));
    uint32_t results = 0;
    EACH_POINTER (constraint, statement->constraints) {
        if (constraint->is_indirect) constraint->type = element_type(statement, constraint->element);
        else if (constraint->argument)
            constraint->type = import_type(statement->importer, LLVMTypeOf(constraint->argument));
        else if (!constraint->is_label && results++ < fields.count) constraint->type = fields.items[results - 1].type;
    }
    if (results != fields.count) import_refuse_type(statement->importer, LLVMTypeOf(call));
}

void parse_constraints(Statement *statement, LLVMValueRef call, const char *list, unsigned next_argument) {
    for (const char *at = list; *at; at += *at == ',') {
        Constraint constraint = {.text = arena_format(statement->function->scratch, "%.*s", (int)strcspn(at, ","), at)};
        at += strlen(constraint.text);
        size_t prefix = strspn(constraint.text, "=~&*%");
        constraint.codes = constraint.text + prefix;
        for (const char *brace = constraint.codes; (brace = strchr(brace, '{')); brace++) {
            RegisterRun run = braced_registers(statement, brace);
            statement->names_clobbers |= *constraint.text == '~' && run.count && run.first != statement->target->flags;
            for (Reg reg = run.first; reg < run.first + run.count; reg++)
                units_add(*constraint.text == '~' ? &statement->clobbered : &statement->named, statement->target, reg);
        }
        if (*constraint.text == '~') continue;
        constraint.is_output = *constraint.text == '=';
        constraint.is_early = strchr(constraint.text, '&');
        constraint.is_indirect = memchr(constraint.text, '*', prefix);
        constraint.is_label = *constraint.text == '!';
        statement->label_count += constraint.is_label;
        if (!constraint.is_label && (!constraint.is_output || constraint.is_indirect))
            constraint.argument = LLVMGetOperand(call, next_argument++);
        if (constraint.is_indirect)
            constraint.element = LLVMGetTypeAttributeValue(
                import_attribute(statement->importer, call, next_argument, ATTRIBUTE_ELEMENTTYPE));
        PUSH(statement->function->scratch, statement->constraints, constraint);
    }
    if (statement->constraints.count > MAX_ASSEMBLY_OPERANDS)
        fail(statement->importer->diagnostics, "inline assembly has too many operands");
    find_types(statement, call);
    clobber_lone_mask(statement);
}

static bool has_code(const char *codes, const char *letters) {
    for (const char *at = codes; *at; at += *at == '^' ? strnlen(at, 3) : 1)
        if (*at == '^' ? !strncmp(at, letters, strlen(letters)) : *letters != '^' && strchr(letters, *at)) return true;
    return false;
}

const ConstraintCode *constraint_code(const Statement *statement, const Constraint *constraint, ConstraintKind kind) {
    if (*constraint->codes == '{') return NULL;
    for (const ConstraintCode *code = statement->target->assembly->constraint_codes; code->letters; code++)
        if (code->kind == kind && has_code(constraint->codes, code->letters)) return code;
    return NULL;
}

/* The first of `count` registers in a row that neither the statement nor a frame has a use for. */
static Reg take_registers(Statement *statement, const Constraint *constraint, const uint8_t *choices, unsigned count) {
    const Target *target = statement->target;
    for (; *choices; choices++) {
        bool is_free = true;
        for (Reg reg = *choices; reg < *choices + count; reg++)
            is_free &= !units_touch(&statement->named, target, reg) &&
                       !units_touch(&statement->clobbered, target, reg) &&
                       !registers_overlap(target, reg, target->frame_base) &&
                       !registers_overlap(target, reg, statement->function->machine->reserved_with) &&
                       !registers_overlap(target, reg, statement->function->machine->frame_pointer);
        if (!is_free) continue;
        for (Reg reg = *choices; reg < *choices + count; reg++) units_add(&statement->named, target, reg);
        return *choices;
    }
    fail(statement->importer->diagnostics, "no register is left for constraint '%s' in inline assembly",
         constraint->text);
}

unsigned words_for(const Statement *statement, Type type) {
    if (type_lanes(type) || type_bits(type) <= 32) return 0;
    if (type_bits(type) > 64) return MOST_OPERAND_WORDS;
    return target_class_of(statement->target, type_is_float(type) ? type : TYPE_I64) ? 0 : 2;
}

static bool allows(const ConstraintCode *code, Reg reg) {
    return !code->registers || strchr((const char *)code->registers, (int)reg);
}

/* The first of each run of this many core registers that the code allows. */
static const uint8_t *runs_for(const Statement *statement, const ConstraintCode *code, unsigned count) {
    const uint8_t *all = statement->target->assembly->register_pairs;
    uint8_t *runs = NEW_ARRAY(statement->function->scratch, uint8_t, strlen((const char *)all) + 1), *next = runs;
    for (const uint8_t *first = all; *first; first++) {
        bool fits = count == 2 || strchr((const char *)all, *first + 2);
        for (unsigned at = 0; at < count; at++) fits &= allows(code, *first + at);
        if (fits) *next++ = *first;
    }
    return runs;
}

/* Keeps the allocator to these registers for the next operand, if it can. */
static bool restrict_to(Statement *statement, const uint8_t *registers, unsigned class) {
    uint32_t barred = UINT32_MAX;
    for (const uint8_t *reg = statement->target->classes[class].registers; *reg; reg++)
        if (*reg >= 32) return false;
    for (; *registers; registers++) {
        if (*registers >= 32) return false;
        barred &= ~(1u << *registers);
    }
    statement->barred[statement->operands.count] = barred;
    return true;
}

/* The allocator chooses, and this gives 0, unless it cannot tell the registers that will do. The results of a statement
 * that may jump are fixed too, so that each way out can find them. */
static Reg choose_register(Statement *statement, const Constraint *constraint, const ConstraintCode *code, Type type,
                           unsigned class) {
    const Target *target = statement->target;
    unsigned words = words_for(statement, type);
    if (words) return take_registers(statement, constraint, runs_for(statement, code, words), words);
    if (code->registers && target->registers[*code->registers].unit_count != target->classes[class].unit_count)
        refuse_constraint(statement, constraint);
    bool is_fixed = statement->label_count && constraint->is_output;
    if (!is_fixed && (!code->registers || restrict_to(statement, code->registers, class))) return 0;
    return take_registers(statement, constraint, code->registers ? code->registers : target->classes[class].registers,
                          1);
}

static bool is_vector_register(const Statement *statement, Type type) {
    const VectorUnit *unit = statement->function->machine->vectors;
    if (!unit || !type_is_mask(type))
        return unit &&
               (type_total_bits(type) == unit->bits || (type_total_bits(type) == 2 * unit->bits && type_lanes(type)));
    return type_lanes(type) >= unit->bits / 32;
}

static bool goes_in_vectors(const Statement *statement, const Constraint *constraint, Type type) {
    if (!is_vector_register(statement, type)) return false;
    RegisterRun named = braced_registers(statement, constraint->codes);
    if (named.count) return statement->target->registers[named.first].register_class != statement->target->word_class;
    return constraint_code(statement, constraint, type_is_mask(type) ? CONSTRAINT_MASK : CONSTRAINT_VECTOR);
}

static bool suits_floats(const Statement *statement, unsigned bits) {
    return statement->function->machine->has_float_registers && bits >= 16 && bits <= 64 && is_power_of_two(bits);
}

bool suits_registers(const Statement *statement, const Constraint *constraint) {
    unsigned bits = type_total_bits(constraint->type);
    if (!bits) return false;
    return *constraint->codes == '{' || goes_in_vectors(statement, constraint, constraint->type) ||
           (constraint_code(statement, constraint, CONSTRAINT_INTEGER) && bits <= 32 * MOST_OPERAND_WORDS) ||
           (constraint_code(statement, constraint, CONSTRAINT_FLOAT) && suits_floats(statement, bits));
}

static Operand vector_operand(Statement *statement, const Constraint *constraint, Type *type) {
    const ConstraintCode *code =
        constraint_code(statement, constraint, type_is_mask(*type) ? CONSTRAINT_MASK : CONSTRAINT_VECTOR);
    RegisterRun named = braced_registers(statement, constraint->codes);
    if (type_lanes(*type) < 2 || (type_bits(*type) < 8 && !type_is_mask(*type)) || *type & TYPE_BRAIN)
        *type = type_vector(TYPE_I32, type_total_bits(*type) / 32);
    unsigned class = target_class_of(statement->target, *type);
    if (!code && statement->target->registers[named.first].register_class != class)
        refuse_constraint(statement, constraint);
    return (Operand){.kind = OPERAND_REG,
                     .fixed = code ? choose_register(statement, constraint, code, TYPE_I32, class) : named.first};
}

/* A named register of a run must leave room for the rest. */
static bool starts_run(const Statement *statement, Reg first, unsigned words) {
    for (Reg reg = first; reg < first + words; reg++)
        if (statement->target->registers[reg].register_class != statement->target->word_class) return false;
    return true;
}

Operand constraint_register(Statement *statement, const Constraint *constraint, Type *type) {
    const Target *target = statement->target;
    if (goes_in_vectors(statement, constraint, *type)) return vector_operand(statement, constraint, type);
    RegisterRun named = braced_registers(statement, constraint->codes);
    unsigned class = target->registers[named.first].register_class, bits = type_total_bits(*type);
    const ConstraintCode *code = constraint_code(statement, constraint, CONSTRAINT_INTEGER);
    const ConstraintCode *floating = constraint_code(statement, constraint, CONSTRAINT_FLOAT);
    if (floating && suits_floats(statement, bits) && (!code || type_is_float(*type))) code = floating;
    bool is_float = code ? code == floating : class && (class == target->single_class || class == target->double_class);
    if ((!code && named.count != 1) || bits > 32 * MOST_OPERAND_WORDS || (is_float && !suits_floats(statement, bits)))
        refuse_constraint(statement, constraint);
    *type = is_float ? (bits == 16 ? TYPE_F32 : TYPE_FLOATING | bits) : type_integer(bits);
    unsigned words = words_for(statement, *type), wanted = words ? target->word_class
                                                                 : target_class_of(target, is_float    ? *type
                                                                                           : bits > 32 ? TYPE_I64
                                                                                                       : TYPE_I32);
    if (!wanted || (!code && (class != wanted || !starts_run(statement, named.first, words))))
        refuse_constraint(statement, constraint);
    return (Operand){.kind = OPERAND_REG,
                     .fixed = code ? choose_register(statement, constraint, code, *type, wanted) : named.first};
}
