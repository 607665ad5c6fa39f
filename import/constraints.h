/* import/constraints.h: reads the constraints of inline assembly, and settles the registers that they allow.
 *
 * Private to the importer. A constraint that the target lacks, or that does not suit its type, fails the compilation. */
#ifndef LINDY_IMPORT_CONSTRAINTS_H
#define LINDY_IMPORT_CONSTRAINTS_H

#include "import/importer.h"
#include "machine/target.h"

enum { MAX_ASSEMBLY_OPERANDS = 30, MOST_OPERAND_WORDS = 4 };

typedef enum { PASSED_NOHOW, PASSED_AS_IMMEDIATE, PASSED_IN_REGISTERS, PASSED_IN_MEMORY, PASSED_AS_TIED } Passing;

typedef struct {
    const char *text;
    const char *codes; /* of the chosen alternative */
    bool is_output, is_early, is_indirect, is_label;
    Passing passing;
    Type type;             /* of its value; none for an aggregate that no registers could hold */
    Type register_type;    /* of an output that is passed in registers */
    Reg address;           /* of one that is passed in memory */
    LLVMValueRef argument; /* NULL for a result */
    LLVMTypeRef element;   /* what an indirect one points to */
} Constraint;

typedef struct {
    Importer *importer;
    Function *function;
    const Target *target;
    VECTOR(Constraint) constraints;
    OperandVector operands;
    UnitSet named, clobbered;
    bool names_clobbers; /* other than the flags */
    AssemblyOperand *numbered;
    uint32_t label_count;
    uint32_t barred[MOST_OPERAND_WORDS * MAX_ASSEMBLY_OPERANDS]; /* by operand */
} Statement;

_Noreturn void refuse_constraint(const Statement *statement, const Constraint *constraint);
/* Fills in the constraints, the label count, and the registers that are named or clobbered. */
void parse_constraints(Statement *statement, LLVMValueRef call, const char *list, unsigned next_argument);
/* The target's code of this kind that the constraint allows, or NULL. */
const ConstraintCode *constraint_code(const Statement *statement, const Constraint *constraint, ConstraintKind kind);
/* How many core registers hold a value that no one register can: 2 or 4; or else 0. */
unsigned words_for(const Statement *statement, Type type);
bool suits_registers(const Statement *statement, const Constraint *constraint);
/* An operand with no register yet. `type` becomes that of the register: a float may travel as its bits, or the reverse. */
Operand constraint_register(Statement *statement, const Constraint *constraint, Type *type);

/* alternatives.c: settles each constraint's codes and passing, by the cheapest alternative that suits them all. */
void choose_alternative(Statement *statement);
/* Whether the input is a number or a symbol that the text can hold. */
bool constraint_immediate(const Statement *statement, const Constraint *constraint, Operand *out);
/* The output that an input's digit names. */
Constraint *tied_output(const Statement *statement, const Constraint *input);

#endif
