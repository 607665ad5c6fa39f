/* ir/import_constraints.h: reads the constraints of inline assembly, and settles the registers that they allow.
 *
 * Private to the importer. A constraint that the target lacks, or that does not suit its type, fails the compilation. */
#ifndef LINDY_IR_IMPORT_CONSTRAINTS_H
#define LINDY_IR_IMPORT_CONSTRAINTS_H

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

_Noreturn void refuse_constraint(const Statement *statement, const Constraint *constraint);
/* Fills in the constraints, the label count, and the registers that are named or clobbered. */
void parse_constraints(Statement *statement, LLVMValueRef call, const char *list, unsigned next_argument);
/* The target's code of this kind that the constraint allows, or NULL. */
const ConstraintCode *constraint_code(const Statement *statement, const Constraint *constraint, ConstraintKind kind);
bool is_two_registers(const Statement *statement, Type type);
/* An operand with no register yet. `type` becomes that of the register: a float may travel as its bits, or the reverse. */
Operand constraint_register(Statement *statement, const Constraint *constraint, Type *type);

#endif
