/* A constraint may list alternatives, parted by '|'. The statement takes the same one of each. */
#include "import/constraints.h"

#include <ctype.h>

/* A ranged immediate comes last, since the assembler may refuse it. */
enum { REGISTER_COST = 1, MEMORY_COST = 2, MANY_REGISTERS_COST = 3, RANGED_COST = 4, UNSUITABLE = 1 << 16 };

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

bool constraint_immediate(const Statement *statement, const Constraint *constraint, Operand *out) {
    return !constraint->is_output && !constraint->is_indirect && LLVMIsAConstant(constraint->argument) &&
           as_immediate(statement->function, import_bare(statement->importer, constraint->argument), out);
}

Constraint *tied_output(const Statement *statement, const Constraint *input) {
    unsigned long number = strtoul(input->codes, NULL, 10);
    if (number >= statement->constraints.count || !statement->constraints.items[number].is_output)
        refuse_constraint(statement, input);
    return &statement->constraints.items[number];
}

/* One that has fewer alternatives than the others repeats its last. */
static const char *alternative_of(Arena *arena, const Constraint *constraint, unsigned number) {
    const char *codes = constraint->text;
    for (; number && strchr(codes, '|'); number--) codes = strchr(codes, '|') + 1;
    codes += strspn(codes, "=&*%");
    return arena_format(arena, "%.*s", (int)strcspn(codes, "|"), codes);
}

static void offer(Constraint *constraint, unsigned *least, bool suits, Passing passing, unsigned cost) {
    if (suits && cost < *least) *least = cost, constraint->passing = passing;
}

static bool is_aggregate(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

/* What lies in memory already stays there, but for a scalar output, which an input is often tied to. */
static unsigned choose_passing(const Statement *statement, Constraint *constraint) {
    unsigned least = UNSUITABLE;
    bool stays = constraint->is_indirect && (!constraint->is_output || is_aggregate(constraint->element));
    bool is_many = type_total_bits(constraint->type) > 64 && constraint_code(statement, constraint, CONSTRAINT_INTEGER);
    bool is_exact = constraint_code(statement, constraint, CONSTRAINT_IMMEDIATE);
    bool is_immediate = (is_exact || constraint_code(statement, constraint, CONSTRAINT_RANGED)) &&
                        constraint_immediate(statement, constraint, &(Operand){0});
    constraint->passing = PASSED_NOHOW;
    offer(constraint, &least, !constraint->is_output && isdigit((unsigned char)*constraint->codes), PASSED_AS_TIED, 0);
    offer(constraint, &least, is_immediate, PASSED_AS_IMMEDIATE, is_exact ? 0 : RANGED_COST);
    offer(constraint, &least, suits_registers(statement, constraint), PASSED_IN_REGISTERS,
          is_many ? MANY_REGISTERS_COST : REGISTER_COST);
    offer(constraint, &least, constraint_code(statement, constraint, CONSTRAINT_MEMORY), PASSED_IN_MEMORY,
          stays ? 0 : MEMORY_COST);
    return least;
}

static unsigned take_alternative(Statement *statement, unsigned number) {
    unsigned cost = 0;
    EACH_POINTER (constraint, statement->constraints) {
        if (constraint->is_label) continue;
        constraint->codes = alternative_of(statement->function->scratch, constraint, number);
        cost += choose_passing(statement, constraint);
    }
    return cost;
}

static unsigned alternative_count(const Statement *statement) {
    unsigned most = 1;
    EACH (constraint, statement->constraints) {
        unsigned count = 1;
        for (const char *at = constraint.text; *at; at++) count += *at == '|';
        most = MAX(most, count);
    }
    return most;
}

void choose_alternative(Statement *statement) {
    unsigned best = 0, least = UINT32_MAX, count = alternative_count(statement);
    for (unsigned number = 0; count > 1 && number < count; number++) {
        unsigned cost = take_alternative(statement, number);
        if (cost < least) best = number, least = cost;
    }
    take_alternative(statement, best);
    EACH_POINTER (constraint, statement->constraints)
        if (!constraint->is_label && !constraint->passing) refuse_constraint(statement, constraint);
}
