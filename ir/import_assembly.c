/* Imports inline assembly. Each constraint is settled here: a register of some class, a fixed register,
 * an immediate, or a register that holds an address. Every statement counts as volatile. */
#include "ir/importer.h"
#include "targets/target.h"

enum { MAX_ASSEMBLY_OPERANDS = 30 };

typedef struct {
    const char *text, *codes;
    bool is_output, is_early, is_indirect, is_label;
    Type type;             /* of an output's register */
    LLVMValueRef argument; /* NULL for a result */
    LLVMTypeRef element;   /* what an indirect one points to */
    bool is_in_register;   /* an output that the instruction has as a result */
} Constraint;

typedef struct {
    Importer *importer;
    Function *function;
    const Target *target;
    VECTOR(Constraint) constraints;
    OperandVector operands;
    UnitSet named, clobbered;
    AssemblyOperand *numbered;
    uint32_t label_count;
    uint32_t barred[2 * MAX_ASSEMBLY_OPERANDS]; /* by operand */
} Statement;

static _Noreturn void refuse(const Statement *statement, const Constraint *constraint) {
    fail(statement->importer->diagnostics, "unsupported constraint '%s' in inline assembly", constraint->text);
}

/* The registers that `{name}` stands for; none if it is no register that Lindy uses. */
static RegisterRun braced_registers(const Statement *statement, const char *codes) {
    if (*codes != '{') return (RegisterRun){0};
    return target_registers_named(
        statement->target, arena_format(statement->function->scratch, "%.*s", (int)strcspn(codes + 1, "}"), codes + 1));
}

static void parse_constraints(Statement *statement, LLVMValueRef call, const char *list, unsigned next_argument) {
    for (const char *at = list; *at; at += *at == ',') {
        Constraint constraint = {.text = arena_format(statement->function->scratch, "%.*s", (int)strcspn(at, ","), at)};
        at += strlen(constraint.text);
        size_t prefix = strspn(constraint.text, "=~&*%");
        constraint.codes = constraint.text + prefix;
        RegisterRun run = braced_registers(statement, constraint.codes);
        for (Reg reg = run.first; reg < run.first + run.count; reg++)
            units_add(*constraint.text == '~' ? &statement->clobbered : &statement->named, statement->target, reg);
        if (*constraint.text == '~') continue;
        constraint.is_output = *constraint.text == '=';
        constraint.is_early = memchr(constraint.text, '&', prefix);
        constraint.is_indirect = memchr(constraint.text, '*', prefix);
        constraint.is_label = *constraint.text == '!';
        statement->label_count += constraint.is_label;
        if (!constraint.is_label && (!constraint.is_output || constraint.is_indirect))
            constraint.argument = LLVMGetOperand(call, next_argument++);
        if (constraint.is_indirect)
            constraint.element = LLVMGetTypeAttributeValue(import_attribute(call, next_argument, "elementtype"));
        PUSH(statement->function->scratch, statement->constraints, constraint);
    }
    if (statement->constraints.count > MAX_ASSEMBLY_OPERANDS)
        fail(statement->importer->diagnostics, "inline assembly has too many operands");
}

static bool has_code(const char *codes, const char *letters) {
    for (const char *at = codes; *at; at += *at == '^' ? strnlen(at, 3) : 1)
        if (*at == '^' ? !strncmp(at, letters, strlen(letters)) : *letters != '^' && strchr(letters, *at)) return true;
    return false;
}

static const ConstraintCode *find_code(const Statement *statement, const Constraint *constraint, ConstraintKind kind) {
    if (*constraint->codes == '{') return NULL;
    for (const ConstraintCode *code = statement->target->constraint_codes; code->letters; code++)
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
                       !registers_overlap(target, reg, target->frame_pointer);
        if (!is_free) continue;
        for (Reg reg = *choices; reg < *choices + count; reg++) units_add(&statement->named, target, reg);
        return *choices;
    }
    fail(statement->importer->diagnostics, "no register is left for constraint '%s' in inline assembly",
         constraint->text);
}

static bool is_two_registers(const Statement *statement, Type type) {
    return !type_lanes(type) && type_bits(type) > 32 &&
           !target_class_of(statement->target, type_is_float(type) ? type : TYPE_I64);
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
    if (is_two_registers(statement, type)) return take_registers(statement, constraint, target->register_pairs, 2);
    if (code->registers && target->registers[*code->registers].unit_count != target->classes[class].unit_count)
        refuse(statement, constraint);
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
    return unit->scratch && type_lanes(type) >= unit->bits / 32;
}

static Operand vector_operand(Statement *statement, const Constraint *constraint, Type *type) {
    const ConstraintCode *code =
        find_code(statement, constraint, type_is_mask(*type) ? CONSTRAINT_MASK : CONSTRAINT_VECTOR);
    RegisterRun named = braced_registers(statement, constraint->codes);
    if (type_lanes(*type) < 2 || (type_bits(*type) < 8 && !type_is_mask(*type)) || *type & TYPE_BRAIN)
        *type = type_vector(TYPE_I32, type_total_bits(*type) / 32);
    unsigned class = target_class_of(statement->target, *type);
    if (!code && statement->target->registers[named.first].register_class != class) refuse(statement, constraint);
    return (Operand){.kind = OPERAND_REG,
                     .fixed = code ? choose_register(statement, constraint, code, TYPE_I32, class) : named.first};
}

/* An operand with no register yet. `type` becomes that of the register: a float may travel as its bits, or the reverse. */
static Operand register_operand(Statement *statement, const Constraint *constraint, Type *type) {
    const Target *target = statement->target;
    if (is_vector_register(statement, *type)) return vector_operand(statement, constraint, type);
    const ConstraintCode *code = find_code(statement, constraint, CONSTRAINT_INTEGER);
    const ConstraintCode *floating = find_code(statement, constraint, CONSTRAINT_FLOAT);
    if (floating && (!code || type_is_float(*type))) code = floating;
    RegisterRun named = braced_registers(statement, constraint->codes);
    unsigned class = target->registers[named.first].register_class, bits = type_total_bits(*type);
    bool is_float = code ? code == floating : class && (class == target->single_class || class == target->double_class);
    bool suits_floats = statement->function->machine->has_float_registers && bits >= 16 && is_power_of_two(bits);
    if ((!code && named.count != 1) || bits > 64 || (is_float && !suits_floats)) refuse(statement, constraint);
    *type = is_float ? (bits == 16 ? TYPE_F32 : TYPE_FLOATING | bits) : type_integer(bits);
    unsigned wanted = is_two_registers(statement, *type) ? target->word_class
                                                         : target_class_of(target, is_float    ? *type
                                                                                   : bits > 32 ? TYPE_I64
                                                                                               : TYPE_I32);
    if (!wanted || (!code && class != wanted)) refuse(statement, constraint);
    return (Operand){.kind = OPERAND_REG,
                     .fixed = code ? choose_register(statement, constraint, code, *type, wanted) : named.first};
}

static bool as_immediate(const Function *function, Reg value, Operand *out) {
    const Insn *def = reg_def(function, value);
    int64_t offset;
    if (def && def->op == OP_ADD && reg_is_constant(function, insn_input(def, 1), &offset) &&
        as_immediate(function, insn_input(def, 0), out)) {
        out->value += offset;
        return true;
    }
    if (!def || (def->op != OP_CONSTANT && def->op != OP_ADDRESS)) return false;
    *out = def->operands[1];
    if (reg_type(function, value) == TYPE_I1) out->value &= 1;
    return out->kind != OPERAND_SLOT;
}

static Reg converted_bits(Builder *builder, Type type, Reg value) {
    if (type_total_bits(type) == type_total_bits(built_type(builder, value)))
        return build_convert(builder, OP_BITCAST, type, value);
    Reg bits = build_convert(builder, OP_BITCAST, type_integer(type_total_bits(built_type(builder, value))), value);
    return build_convert(builder, OP_BITCAST, type,
                         build_resize(builder, EXTEND_ZERO, type_integer(type_total_bits(type)), bits));
}

static Operand tied_input(Statement *statement, const Constraint *constraint, Reg value) {
    Builder *builder = &statement->importer->builder;
    uint32_t number = strtoul(constraint->codes, NULL, 10), index = statement->numbered[number].index;
    const Operand *output = &statement->operands.items[index];
    if (!operand_is_def(output)) refuse(statement, constraint);
    statement->barred[statement->operands.count] = statement->barred[index];
    return (Operand){.kind = OPERAND_REG,
                     .reg = converted_bits(builder, statement->constraints.items[number].type, value),
                     .fixed = output->fixed,
                     .tied = output->fixed ? 0 : index + 1};
}

static Operand input_operand(Statement *statement, const Constraint *constraint) {
    Reg value = import_scalar(statement->importer, constraint->argument);
    Type type = reg_type(statement->function, value);
    Operand operand = operand_use(value);
    if (constraint->is_indirect) {
        if (!find_code(statement, constraint, CONSTRAINT_MEMORY)) refuse(statement, constraint);
        return operand;
    }
    if (*constraint->codes >= '0' && *constraint->codes <= '9') return tied_input(statement, constraint, value);
    bool is_ranged =
        find_code(statement, constraint, CONSTRAINT_RANGED) && !find_code(statement, constraint, CONSTRAINT_INTEGER);
    if ((is_ranged || find_code(statement, constraint, CONSTRAINT_IMMEDIATE)) &&
        LLVMIsAConstant(constraint->argument) &&
        as_immediate(statement->function, import_bare(statement->importer, constraint->argument), &operand))
        return operand;
    operand = register_operand(statement, constraint, &type);
    operand.reg = build_convert(&statement->importer->builder, OP_BITCAST, type, value);
    return operand;
}

/* The text names only the first of two registers; its modifiers reach the second. */
static void add_operand(Statement *statement, uint32_t number, Operand operand) {
    Function *function = statement->function;
    statement->numbered[number] =
        (AssemblyOperand){.index = statement->operands.count,
                          .is_address = statement->constraints.items[number].is_indirect && !operand_is_def(&operand)};
    if (operand.kind != OPERAND_REG || !is_two_registers(statement, reg_type(function, operand.reg))) {
        PUSH(function->scratch, statement->operands, operand);
        return;
    }
    Builder *builder = &statement->importer->builder;
    Reg whole =
        build_convert(builder, OP_ZEXT, TYPE_I64, operand_is_def(&operand) ? build_word(builder, 0) : operand.reg);
    for (unsigned at = 0; at < 2; at++, operand.fixed++) {
        operand.reg = operand_is_def(&operand) ? reg_create(function, TYPE_I32)
                                               : build_half(builder, at ? OP_HIGH : OP_LOW, whole);
        PUSH(function->scratch, statement->operands, operand);
    }
}

static bool is_scalar(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) != LLVMStructTypeKind && LLVMGetTypeKind(type) != LLVMArrayTypeKind;
}

/* An output through a pointer takes a register if it may, since an input can be tied only to that. */
static void add_results(Statement *statement, FieldVector fields) {
    uint32_t next_field = 0;
    EACH (constraint, statement->constraints) {
        bool allows_register = find_code(statement, &constraint, CONSTRAINT_INTEGER) ||
                               !find_code(statement, &constraint, CONSTRAINT_MEMORY);
        if (!constraint.is_output || (constraint.is_indirect && !(allows_register && is_scalar(constraint.element))))
            continue;
        statement->constraints.items[constraint_at].is_in_register = true;
        Type type = constraint.is_indirect ? import_type(statement->importer, constraint.element)
                                           : fields.items[next_field++].type;
        Operand operand = register_operand(statement, &constraint, &type);
        operand.reg = reg_create(statement->function, statement->constraints.items[constraint_at].type = type);
        operand.flags = OPERAND_DEF | (constraint.is_early ? OPERAND_EARLY : 0);
        add_operand(statement, constraint_at, operand);
    }
}

/* `results` are the statement's own, or those of a RECEIVE. */
static RegVector take_results(const Statement *statement, const Operand *results, FieldVector fields) {
    Importer *importer = statement->importer;
    Builder *builder = &importer->builder;
    RegVector values = {0};
    EACH (constraint, statement->constraints) {
        if (!constraint.is_in_register) continue;
        const Operand *result = &results[statement->numbered[constraint_at].index];
        Reg value = result->reg;
        if (is_two_registers(statement, constraint.type))
            value = build_convert(builder, OP_TRUNC, constraint.type, build_pair(builder, value, result[1].reg));
        Type type =
            constraint.is_indirect ? import_type(importer, constraint.element) : fields.items[values.count].type;
        value = build_convert(builder, OP_BITCAST, type, value);
        if (constraint.is_indirect)
            build_store(builder, OP_STORE, value, import_scalar(importer, constraint.argument),
                        (MemoryFacts){.size = type_bytes(type), .align = 1});
        else PUSH(statement->function->scratch, values, value);
    }
    return values;
}

static Reg goto_result_place(Importer *importer, LLVMValueRef call, uint32_t index) {
    uint64_t *slot = map_at(importer->function->scratch, &importer->goto_results, key_of(call));
    uint32_t size = 8;
    FieldVector fields = import_fields(importer, LLVMTypeOf(call));
    EACH (field, fields) size = MAX(size, align_up(type_bytes(field.type), 8));
    if (!*slot) *slot = build_slot(&importer->builder, size * fields.count, 8);
    return build_with(&importer->builder, OP_ADD, *slot, size * index);
}

RegVector import_goto_results(Importer *importer, LLVMValueRef call) {
    RegVector values = {0};
    FieldVector fields = import_fields(importer, LLVMTypeOf(call));
    EACH (field, fields)
        PUSH(importer->function->scratch, values,
             build_load(&importer->builder, OP_LOAD, field.type, goto_result_place(importer, call, field_at),
                        (MemoryFacts){.size = type_bytes(field.type), .align = 8}));
    return values;
}

static void leave_goto(const Statement *statement, LLVMValueRef call, const Insn *source, unsigned successor) {
    Importer *importer = statement->importer;
    RegVector values = take_results(statement, source->operands, import_fields(importer, LLVMTypeOf(call)));
    EACH (value, values)
        build_store(&importer->builder, OP_STORE, value, goto_result_place(importer, call, value_at),
                    (MemoryFacts){.size = type_bytes(reg_type(statement->function, value)), .align = 8});
    build_jump(&importer->builder, import_edge(importer, call, successor));
}

static void build_goto(const Statement *statement, LLVMValueRef call, const Assembly *assembly) {
    Importer *importer = statement->importer;
    Function *function = statement->function;
    Block **exits = NEW_ARRAY(function->scratch, Block *, statement->label_count);
    for (uint32_t at = 0; at < statement->label_count; at++) exits[at] = block_create(function);
    if (statement->label_count) import_side_exit(importer, exits, statement->label_count);
    Insn *insn = build_insn(&importer->builder, OP_ASSEMBLY, statement->operands.items, statement->operands.count);
    insn->assembly = assembly;
    leave_goto(statement, call, insn, 0);
    for (uint32_t at = 0; at < statement->label_count; at++) {
        importer->builder.block = exits[at];
        Operand *results = arena_copy(function->scratch, insn->operands, insn->result_count * sizeof *results);
        for (uint32_t result = 0; result < insn->result_count; result++)
            results[result].reg = reg_create_like(function, results[result].reg);
        leave_goto(statement, call, build_insn(&importer->builder, OP_RECEIVE, results, insn->result_count), at + 1);
    }
}

static const char *string_of(Arena *arena, LLVMValueRef assembly, const char *(*get)(LLVMValueRef, size_t *)) {
    size_t length;
    const char *text = get(assembly, &length);
    return arena_format(arena, "%.*s", (int)length, length ? text : "");
}

/* Where there is one mask register, every compare of vectors writes it, and C has no name to say so by. */
static void clobber_lone_mask(Statement *statement) {
    const VectorUnit *unit = statement->function->machine->vectors;
    const uint8_t *masks = unit ? statement->target->classes[unit->mask_class].registers : NULL;
    if (masks && !masks[1]) units_add(&statement->clobbered, statement->target, masks[0]);
}

RegVector import_statement(Importer *importer, LLVMValueRef call, const char *text, const char *constraints,
                           unsigned first_argument) {
    Function *function = importer->function;
    Statement statement = {.importer = importer, .function = function, .target = target_of(function)};
    parse_constraints(&statement, call, constraints, first_argument);
    clobber_lone_mask(&statement);
    statement.numbered = NEW_ARRAY(function->arena, AssemblyOperand, statement.constraints.count);
    FieldVector fields = import_fields(importer, LLVMTypeOf(call));
    uint32_t results = 0;
    EACH (constraint, statement.constraints) results += !constraint.argument && !constraint.is_label;
    if (results != fields.count) import_refuse_type(importer, LLVMTypeOf(call));
    add_results(&statement, fields);
    uint32_t labels = 0;
    EACH (constraint, statement.constraints) {
        if (constraint.is_label)
            statement.numbered[constraint_at] = (AssemblyOperand){.index = labels++, .is_label = true};
        else if (!constraint.is_in_register)
            add_operand(&statement, constraint_at, input_operand(&statement, &constraint));
    }
    Assembly *assembly = NEW(function->arena, Assembly);
    *assembly = (Assembly){arena_format(function->arena, "%s", text),
                           statement.numbered,
                           statement.constraints.count,
                           arena_copy(function->arena, statement.barred, sizeof statement.barred),
                           statement.operands.count,
                           statement.clobbered,
                           labels};
    function->module->has_assembly_macros |= strstr(text, ".macro") != NULL;
    if (LLVMIsACallBrInst(call)) {
        build_goto(&statement, call, assembly);
        return (RegVector){0};
    }
    build_insn(&importer->builder, OP_ASSEMBLY, statement.operands.items, statement.operands.count)->assembly =
        assembly;
    return take_results(&statement, statement.operands.items, fields);
}

RegVector import_assembly(Importer *importer, LLVMValueRef call) {
    Arena *scratch = importer->function->scratch;
    LLVMValueRef source = LLVMGetCalledValue(call);
    if (!LLVMIsAInlineAsm(source)) fail(importer->diagnostics, "unsupported 'callbr' of a function");
    return import_statement(importer, call, string_of(scratch, source, LLVMGetInlineAsmAsmString),
                            string_of(scratch, source, LLVMGetInlineAsmConstraintString), 0);
}
