/* Imports inline assembly. Each constraint is settled here: a register of some class, a fixed register,
 * an immediate, or a register that holds an address. Every statement counts as volatile. */
#include "ir/importer.h"
#include "targets/target.h"

enum { MAX_ASSEMBLY_OPERANDS = 30 };

typedef struct {
    const char *text, *codes;
    bool is_output, is_early, is_indirect;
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

static void parse_constraints(Statement *statement, LLVMValueRef call, const char *list) {
    unsigned next_argument = 0;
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
        if (!constraint.is_output || constraint.is_indirect)
            constraint.argument = LLVMGetOperand(call, next_argument++);
        if (constraint.is_indirect)
            constraint.element = LLVMGetTypeAttributeValue(import_attribute(call, next_argument, "elementtype"));
        PUSH(statement->function->scratch, statement->constraints, constraint);
    }
    if (statement->constraints.count > MAX_ASSEMBLY_OPERANDS)
        fail(statement->importer->diagnostics, "inline assembly has too many operands");
}

static const ConstraintCode *find_code(const Statement *statement, const Constraint *constraint, ConstraintKind kind) {
    if (*constraint->codes == '{') return NULL;
    for (const ConstraintCode *code = statement->target->constraint_codes; code->letters; code++)
        if (code->kind == kind && strpbrk(constraint->codes, code->letters)) return code;
    return NULL;
}

/* A code that allows only some registers of a class gets one of them that the statement does not name. */
static Reg fixed_register(Statement *statement, const Constraint *constraint, const ConstraintCode *code) {
    if (!code) {
        RegisterRun run = braced_registers(statement, constraint->codes);
        if (run.count != 1 || !target_allocates(statement->target, run.first)) refuse(statement, constraint);
        return run.first;
    }
    for (const uint8_t *reg = code->registers; reg && *reg; reg++) {
        if (units_touch(&statement->named, statement->target, *reg) ||
            units_touch(&statement->clobbered, statement->target, *reg))
            continue;
        units_add(&statement->named, statement->target, *reg);
        return *reg;
    }
    if (code->registers) refuse(statement, constraint);
    return 0;
}

/* An operand with no register yet. `type` becomes that of the register: a float may travel as its bits, or the reverse. */
static Operand register_operand(Statement *statement, const Constraint *constraint, Type *type) {
    const Target *target = statement->target;
    if (type_lanes(*type)) refuse(statement, constraint);
    const ConstraintCode *code = find_code(statement, constraint, CONSTRAINT_INTEGER);
    const ConstraintCode *floating = find_code(statement, constraint, CONSTRAINT_FLOAT);
    if (floating && (!code || type_is_float(*type))) code = floating;
    Operand operand = {.kind = OPERAND_REG, .fixed = fixed_register(statement, constraint, code)};
    unsigned class = target->registers[operand.fixed].register_class, bits = type_bits(*type);
    bool is_float = code ? code == floating : class == target->single_class || class == target->double_class;
    *type = is_float ? TYPE_FLOATING | bits : type_as_integer(*type);
    unsigned wanted = target_class_of(target, is_float || bits > 32 ? *type : TYPE_I32);
    if (!wanted || (class && class != wanted) || (is_float && !statement->function->machine->has_float_registers))
        refuse(statement, constraint);
    return operand;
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

static Operand tied_input(const Statement *statement, const Constraint *constraint, Reg value) {
    Builder *builder = &statement->importer->builder;
    uint32_t index = statement->numbered[strtoul(constraint->codes, NULL, 10)].index;
    const Operand *output = &statement->operands.items[index];
    if (!operand_is_def(output) || type_lanes(built_type(builder, value))) refuse(statement, constraint);
    Type type = reg_type(statement->function, output->reg);
    Reg bits = build_resize(builder, EXTEND_ZERO, type_as_integer(type), build_bits(builder, value));
    return (Operand){.kind = OPERAND_REG,
                     .reg = build_convert(builder, OP_BITCAST, type, bits),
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
        as_immediate(statement->function, value, &operand))
        return operand;
    operand = register_operand(statement, constraint, &type);
    operand.reg = build_convert(&statement->importer->builder, OP_BITCAST, type, value);
    return operand;
}

static void add_operand(Statement *statement, uint32_t number, Operand operand) {
    statement->numbered[number] = (AssemblyOperand){
        statement->operands.count, statement->constraints.items[number].is_indirect && !operand_is_def(&operand)};
    PUSH(statement->function->scratch, statement->operands, operand);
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
        operand.reg = reg_create(statement->function, type);
        operand.flags = OPERAND_DEF | (constraint.is_early ? OPERAND_EARLY : 0);
        add_operand(statement, constraint_at, operand);
    }
}

static RegVector take_results(const Statement *statement, FieldVector fields) {
    Importer *importer = statement->importer;
    RegVector values = {0};
    EACH (constraint, statement->constraints) {
        if (!constraint.is_in_register) continue;
        Reg value = statement->operands.items[statement->numbered[constraint_at].index].reg;
        MemoryFacts facts = {.size = type_bytes(reg_type(statement->function, value)), .align = 1};
        if (constraint.is_indirect)
            build_store(&importer->builder, OP_STORE, value, import_scalar(importer, constraint.argument), facts);
        else
            PUSH(statement->function->scratch, values,
                 build_convert(&importer->builder, OP_BITCAST, fields.items[values.count].type, value));
    }
    return values;
}

static const char *string_of(Arena *arena, LLVMValueRef assembly, const char *(*get)(LLVMValueRef, size_t *)) {
    size_t length;
    const char *text = get(assembly, &length);
    return arena_format(arena, "%.*s", (int)length, length ? text : "");
}

RegVector import_assembly(Importer *importer, LLVMValueRef call) {
    Function *function = importer->function;
    LLVMValueRef source = LLVMGetCalledValue(call);
    Statement statement = {.importer = importer, .function = function, .target = target_of(function)};
    parse_constraints(&statement, call, string_of(function->scratch, source, LLVMGetInlineAsmConstraintString));
    statement.numbered = NEW_ARRAY(function->arena, AssemblyOperand, statement.constraints.count);
    FieldVector fields = import_fields(importer, LLVMTypeOf(call));
    uint32_t results = 0;
    EACH (constraint, statement.constraints) results += !constraint.argument;
    if (results != fields.count) import_refuse_type(importer, LLVMTypeOf(call));
    add_results(&statement, fields);
    EACH (constraint, statement.constraints)
        if (!constraint.is_in_register) add_operand(&statement, constraint_at, input_operand(&statement, &constraint));
    Assembly assembly = {string_of(function->arena, source, LLVMGetInlineAsmAsmString), statement.numbered,
                         statement.constraints.count, statement.clobbered};
    build_insn(&importer->builder, OP_ASSEMBLY, statement.operands.items, statement.operands.count)->assembly =
        arena_copy(function->arena, &assembly, sizeof assembly);
    return take_results(&statement, fields);
}
