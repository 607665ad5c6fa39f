/* Imports inline assembly. Each operand becomes a register of some class, a fixed register,
 * an immediate, or a register that holds an address. Every statement counts as volatile. */
#include "ir/import_constraints.h"

#include <strings.h>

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
    if (!operand_is_def(output)) refuse_constraint(statement, constraint);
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
        if (!constraint_code(statement, constraint, CONSTRAINT_MEMORY)) refuse_constraint(statement, constraint);
        return operand;
    }
    if (*constraint->codes >= '0' && *constraint->codes <= '9') return tied_input(statement, constraint, value);
    bool is_ranged = constraint_code(statement, constraint, CONSTRAINT_RANGED) &&
                     !constraint_code(statement, constraint, CONSTRAINT_INTEGER);
    if ((is_ranged || constraint_code(statement, constraint, CONSTRAINT_IMMEDIATE)) &&
        LLVMIsAConstant(constraint->argument) &&
        as_immediate(statement->function, import_bare(statement->importer, constraint->argument), &operand))
        return operand;
    operand = constraint_register(statement, constraint, &type);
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
        bool allows_register = constraint_code(statement, &constraint, CONSTRAINT_INTEGER) ||
                               !constraint_code(statement, &constraint, CONSTRAINT_MEMORY);
        if (!constraint.is_output || (constraint.is_indirect && !(allows_register && is_scalar(constraint.element))))
            continue;
        statement->constraints.items[constraint_at].is_in_register = true;
        Type type = constraint.is_indirect ? import_type(statement->importer, constraint.element)
                                           : fields.items[next_field++].type;
        Operand operand = constraint_register(statement, &constraint, &type);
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
    return import_string(arena, text, length);
}

/* A register variable that was never set stands for what its register holds, which may be the stack pointer. */
static void add_input(Statement *statement, uint32_t number, const Constraint *constraint) {
    Operand operand = input_operand(statement, constraint);
    if (!operand.fixed || !LLVMIsUndef(constraint->argument)) {
        add_operand(statement, number, operand);
        return;
    }
    statement->numbered[number] = (AssemblyOperand){.untouched = operand.fixed};
    statement->barred[statement->operands.count] = 0;
    /* No other input may take the place of one that is tied. */
    bool is_pair = is_two_registers(statement, reg_type(statement->function, operand.reg));
    EACH_POINTER (output, statement->operands)
        if (operand_is_def(output) && output->fixed >= operand.fixed && output->fixed <= operand.fixed + is_pair)
            output->flags |= OPERAND_EARLY;
}

static void add_inputs_and_labels(Statement *statement) {
    uint32_t labels = 0;
    EACH (constraint, statement->constraints) {
        if (constraint.is_label)
            statement->numbered[constraint_at] = (AssemblyOperand){.index = labels++, .is_label = true};
        else if (!constraint.is_in_register) add_input(statement, constraint_at, &constraint);
    }
}

static const Assembly *describe_statement(const Statement *statement, const char *text) {
    Arena *arena = statement->function->arena;
    Assembly *assembly = NEW(arena, Assembly);
    *assembly =
        (Assembly){arena_format(arena, "%s", text), statement->numbered,
                   statement->constraints.count,    arena_copy(arena, statement->barred, sizeof statement->barred),
                   statement->operands.count,       statement->clobbered,
                   statement->label_count};
    return assembly;
}

bool import_may_define_macros(const char *assembly) {
    for (const char *dot = assembly; (dot = strchr(dot, '.')); dot++)
        if (!strncasecmp(dot, ".macro", strlen(".macro")) || !strncasecmp(dot, ".include", strlen(".include")))
            return true;
    return false;
}

RegVector import_statement(Importer *importer, LLVMValueRef call, const char *text, const char *constraints,
                           unsigned first_argument) {
    Function *function = importer->function;
    Statement statement = {.importer = importer, .function = function, .target = target_of(function)};
    parse_constraints(&statement, call, constraints, first_argument);
    statement.numbered = NEW_ARRAY(function->arena, AssemblyOperand, statement.constraints.count);
    FieldVector fields = import_fields(importer, LLVMTypeOf(call));
    uint32_t results = 0;
    EACH (constraint, statement.constraints) results += !constraint.argument && !constraint.is_label;
    if (results != fields.count) import_refuse_type(importer, LLVMTypeOf(call));
    add_results(&statement, fields);
    add_inputs_and_labels(&statement);
    const Assembly *assembly = describe_statement(&statement, text);
    function->module->has_assembly_macros |= import_may_define_macros(text);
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
