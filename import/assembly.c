/* Imports inline assembly. Each operand becomes a register of some class, a fixed register,
 * an immediate, or a register that holds an address. */
#include "analysis/unit_liveness.h"
#include "import/constraints.h"

#include <ctype.h>
#include <strings.h>

static Reg converted_bits(Builder *builder, Type type, Reg value) {
    if (type_total_bits(type) == type_total_bits(built_type(builder, value)))
        return build_convert(builder, OP_BITCAST, type, value);
    Reg bits = build_convert(builder, OP_BITCAST, type_integer(type_total_bits(built_type(builder, value))), value);
    return build_convert(builder, OP_BITCAST, type,
                         build_resize(builder, EXTEND_ZERO, type_integer(type_total_bits(type)), bits));
}

static MemoryFacts plain_access(Type type) { return (MemoryFacts){.size = type_bytes(type), .align = 1}; }

static Reg value_of(const Statement *statement, const Constraint *input) {
    Reg given = import_scalar(statement->importer, input->argument);
    if (!input->is_indirect) return given;
    if (!input->type) refuse_constraint(statement, input);
    return build_load(&statement->importer->builder, OP_LOAD, input->type, given, plain_access(input->type));
}

/* A value that is not in memory yet gets a place in the frame. */
static Reg address_of(const Statement *statement, const Constraint *constraint) {
    Builder *builder = &statement->importer->builder;
    if (constraint->is_indirect) return import_scalar(statement->importer, constraint->argument);
    uint32_t bytes = type_bytes(constraint->type);
    Reg place = build_slot(builder, bytes, MIN(bytes & -bytes, greatest_slot_align(statement->function)));
    if (!constraint->is_output)
        build_store(builder, OP_STORE, value_of(statement, constraint), place, plain_access(constraint->type));
    return place;
}

/* An input that is tied to an output in memory is put there first. */
static void fill_tied_memory(const Statement *statement, const Constraint *input, const Constraint *output) {
    Builder *builder = &statement->importer->builder;
    if (input->is_indirect && input->argument == output->argument) return;
    if (input->type || !output->is_indirect) {
        Reg value = value_of(statement, input);
        if (output->type) value = converted_bits(builder, output->type, value);
        build_store(builder, OP_STORE, value, output->address, plain_access(built_type(builder, value)));
        return;
    }
    Reg arguments[] = {
        output->address, import_scalar(statement->importer, input->argument),
        build_word(builder, (int64_t)llvm_allocation_size(statement->importer->source, output->element))};
    build_library_call(builder, "memmove", TYPE_NONE, arguments, COUNT_OF(arguments), CONVENTION_DEFAULT);
}

static Operand tied_input(Statement *statement, const Constraint *constraint) {
    const Constraint *tie = tied_output(statement, constraint);
    uint32_t index = statement->numbered[tie - statement->constraints.items].index;
    const Operand *output = &statement->operands.items[index];
    statement->barred[statement->operands.count] = statement->barred[index];
    return (Operand){
        .kind = OPERAND_REG,
        .reg = converted_bits(&statement->importer->builder, tie->register_type, value_of(statement, constraint)),
        .fixed = output->fixed,
        .tied = output->fixed ? 0 : index + 1};
}

static Operand input_operand(Statement *statement, Constraint *constraint) {
    Operand operand;
    if (constraint->passing == PASSED_AS_TIED) return tied_input(statement, constraint);
    if (constraint->passing == PASSED_IN_MEMORY)
        return operand_use(constraint->address = address_of(statement, constraint));
    if (constraint->passing == PASSED_AS_IMMEDIATE && constraint_immediate(statement, constraint, &operand))
        return operand;
    Type type = constraint->type;
    operand = constraint_register(statement, constraint, &type);
    Reg value = value_of(statement, constraint);
    Builder *builder = &statement->importer->builder;
    operand.reg = built_type(builder, value) == TYPE_F16 ? converted_bits(builder, type, value)
                                                         : build_convert(builder, OP_BITCAST, type, value);
    return operand;
}

static Reg word_of(Builder *builder, Reg value, unsigned index, unsigned count) {
    value = build_convert(builder, OP_ZEXT, type_integer(32 * count), value);
    if (count > 2)
        value = build_convert(builder, OP_TRUNC, TYPE_I64,
                              build_binary(builder, OP_LSHR, value, build_word(builder, 64 * (index / 2))));
    return build_half(builder, index % 2 ? OP_HIGH : OP_LOW, value);
}

static Reg joined_words(Builder *builder, const Operand *words, unsigned count) {
    Reg low = build_pair(builder, words[0].reg, words[1].reg);
    if (count == 2) return low;
    Reg high = build_convert(builder, OP_ZEXT, type_integer(128), joined_words(builder, words + 2, 2));
    return build_binary(builder, OP_OR, build_convert(builder, OP_ZEXT, type_integer(128), low),
                        build_binary(builder, OP_SHL, high, build_word(builder, 64)));
}

/* The text names only the first of several registers; its modifiers reach the second. */
static void add_operand(Statement *statement, uint32_t number, Operand operand) {
    Function *function = statement->function;
    statement->numbered[number] =
        (AssemblyOperand){.index = statement->operands.count,
                          .is_address = statement->constraints.items[number].passing == PASSED_IN_MEMORY};
    Reg whole = operand.reg;
    unsigned words = operand.kind == OPERAND_REG ? words_for(statement, reg_type(function, whole)) : 0;
    if (!words) PUSH(function->scratch, statement->operands, operand);
    for (unsigned at = 0; at < words; at++, operand.fixed++) {
        operand.reg = operand_is_def(&operand) ? reg_create(function, TYPE_I32)
                                               : word_of(&statement->importer->builder, whole, at, words);
        PUSH(function->scratch, statement->operands, operand);
    }
}

static bool is_result(const Constraint *constraint) {
    return constraint->is_output && constraint->passing == PASSED_IN_REGISTERS;
}

static void add_results(Statement *statement) {
    EACH_POINTER (constraint, statement->constraints) {
        if (!is_result(constraint)) continue;
        constraint->register_type = constraint->type;
        Operand operand = constraint_register(statement, constraint, &constraint->register_type);
        operand.reg = reg_create(statement->function, constraint->register_type);
        operand.flags = OPERAND_DEF | (constraint->is_early ? OPERAND_EARLY : 0);
        add_operand(statement, constraint - statement->constraints.items, operand);
    }
}

static Reg result_value(const Statement *statement, const Constraint *output, const Operand *result) {
    Builder *builder = &statement->importer->builder;
    unsigned words = words_for(statement, output->register_type);
    Reg value = words ? build_convert(builder, OP_TRUNC, output->register_type, joined_words(builder, result, words))
                      : result->reg;
    return build_convert(builder, OP_BITCAST, output->type, value);
}

/* `results` are the statement's own, or those of a RECEIVE. */
static RegVector take_results(const Statement *statement, const Operand *results) {
    Builder *builder = &statement->importer->builder;
    RegVector values = {0};
    EACH (output, statement->constraints) {
        if (!output.is_output || (output.is_indirect && !is_result(&output))) continue;
        Reg value = is_result(&output)
                        ? result_value(statement, &output, &results[statement->numbered[output_at].index])
                        : build_load(builder, OP_LOAD, output.type, output.address, plain_access(output.type));
        if (output.is_indirect)
            build_store(builder, OP_STORE, value, import_scalar(statement->importer, output.argument),
                        plain_access(output.type));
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
    RegVector values = take_results(statement, source->operands);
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
static void add_input(Statement *statement, uint32_t number, Constraint *constraint) {
    const Constraint *tie = constraint->passing == PASSED_AS_TIED ? tied_output(statement, constraint) : NULL;
    if (tie && !is_result(tie)) {
        fill_tied_memory(statement, constraint, tie);
        statement->numbered[number] = statement->numbered[tie - statement->constraints.items];
        return;
    }
    Operand operand = input_operand(statement, constraint);
    if (!operand.fixed || !LLVMIsUndef(constraint->argument)) {
        add_operand(statement, number, operand);
        return;
    }
    statement->numbered[number] = (AssemblyOperand){.untouched = operand.fixed};
    statement->barred[statement->operands.count] = 0;
    /* No other input may take the place of one that is tied. */
    unsigned words = MAX(words_for(statement, reg_type(statement->function, operand.reg)), 1);
    EACH_POINTER (output, statement->operands)
        if (operand_is_def(output) && output->fixed >= operand.fixed && output->fixed < operand.fixed + words)
            output->flags |= OPERAND_EARLY;
}

static void add_inputs_and_labels(Statement *statement) {
    uint32_t labels = 0;
    EACH (constraint, statement->constraints) {
        if (constraint.is_label)
            statement->numbered[constraint_at] = (AssemblyOperand){.index = labels++, .is_label = true};
        else if (!is_result(&constraint))
            add_input(statement, constraint_at, &statement->constraints.items[constraint_at]);
    }
}

/* Given a pointer, a statement may well touch memory without saying so. */
static bool passes_plain_number(const Constraint *constraint) {
    unsigned bits = type_bits(constraint->type);
    if (constraint->passing == PASSED_AS_IMMEDIATE) return true;
    return constraint->passing != PASSED_IN_MEMORY && !constraint->is_indirect && !type_lanes(constraint->type) &&
           is_power_of_two(bits) && bits >= (type_is_float(constraint->type) ? 32 : 8) && bits <= 64 &&
           (!constraint->argument || LLVMGetTypeKind(LLVMTypeOf(constraint->argument)) != LLVMPointerTypeKind);
}

/* A second copy of the text would define it again. */
static bool may_define_label(const char *text) {
    for (const char *colon = text; (colon = strchr(colon, ':')); colon++)
        if (!colon[1] || isspace((unsigned char)colon[1])) return true;
    return false;
}

/* Whether it only computes its results from its inputs, in any registers, so that it can be scheduled and copied. */
static bool is_calm(const Statement *statement, LLVMValueRef call, const char *text, const char *constraints) {
    LLVMValueRef source = LLVMIsACallInst(call) ? LLVMIsAInlineAsm(LLVMGetCalledValue(call)) : NULL;
    if (!source || !statement->function->options.level || LLVMGetInlineAsmHasSideEffects(source) ||
        strstr(constraints, "~{memory}") || may_define_label(text) ||
        statement->function->module->has_assembly_macros || statement->names_clobbers)
        return false;
    bool has_input = false, has_result = false;
    EACH (operand, statement->operands) {
        if (operand.fixed) return false;
        has_result |= operand_is_def(&operand), has_input |= operand_is_use(&operand);
    }
    EACH_POINTER (constraint, statement->constraints)
        if (!passes_plain_number(constraint) ||
            statement->numbered[constraint - statement->constraints.items].untouched)
            return false;
    return has_input && has_result;
}

static Assembly *describe_statement(const Statement *statement, const char *text) {
    Arena *arena = statement->function->arena;
    Assembly *assembly = NEW(arena, Assembly);
    *assembly = (Assembly){.text = arena_format(arena, "%s", text),
                           .operands = statement->numbered,
                           .count = statement->constraints.count,
                           .barred = arena_copy(arena, statement->barred, sizeof statement->barred),
                           .barred_count = statement->operands.count,
                           .clobbers = statement->clobbered,
                           .has_labels = statement->label_count};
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
    choose_alternative(&statement);
    add_results(&statement);
    add_inputs_and_labels(&statement);
    Assembly *assembly = describe_statement(&statement, text);
    function->module->has_assembly_macros |= import_may_define_macros(text);
    if (LLVMIsACallBrInst(call)) {
        build_goto(&statement, call, assembly);
        return (RegVector){0};
    }
    assembly->is_calm = is_calm(&statement, call, text, constraints);
    build_insn(&importer->builder, assembly->is_calm ? OP_CALM_ASSEMBLY : OP_ASSEMBLY, statement.operands.items,
               statement.operands.count)
        ->assembly = assembly;
    return take_results(&statement, statement.operands.items);
}

RegVector import_assembly(Importer *importer, LLVMValueRef call) {
    Arena *scratch = importer->function->scratch;
    LLVMValueRef source = LLVMGetCalledValue(call);
    if (!LLVMIsAInlineAsm(source)) fail(importer->diagnostics, "unsupported 'callbr' of a function");
    return import_statement(importer, call, string_of(scratch, source, LLVMGetInlineAsmAsmString),
                            string_of(scratch, source, LLVMGetInlineAsmConstraintString), 0);
}
