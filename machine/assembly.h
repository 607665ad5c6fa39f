/* machine/assembly.h: what a target's inline assembly looks like: constraints, names of registers and operands. */
#ifndef LINDY_MACHINE_ASSEMBLY_H
#define LINDY_MACHINE_ASSEMBLY_H

#include "ir/ir.h"

typedef enum {
    CONSTRAINT_INTEGER,
    CONSTRAINT_FLOAT,
    CONSTRAINT_VECTOR,
    CONSTRAINT_MASK,
    CONSTRAINT_IMMEDIATE,
    CONSTRAINT_RANGED, /* an immediate that the assembler may refuse, so it is used only if no register is allowed */
    CONSTRAINT_MEMORY,
} ConstraintKind;

typedef struct {
    const char *letters; /* any of these codes of one letter; or, after a ^, one code of two */
    ConstraintKind kind;
    const uint8_t *registers; /* the only ones that will do, ended by 0; or NULL */
} ConstraintCode;

typedef struct {
    Reg first;
    uint32_t count;
} RegisterRun;

/* An intrinsic that is just a statement of inline assembly, whose inputs are its arguments. */
typedef struct {
    const char *name; /* without "llvm." */
    const char *text, *constraints;
    uint32_t features;
    bool returns_twice;
} AssemblyIntrinsic;

typedef struct {
    const ConstraintCode *constraint_codes; /* ended by NULL letters */
    const AssemblyIntrinsic *intrinsics;    /* ended by a NULL name */
    const uint8_t *register_pairs; /* the first of each two core registers that may hold a wider value, ended by 0 */
    RegisterRun (*register_alias)(const char *name); /* for a name that is not MC's */
    /* A statement that reads a register, of any kind, into $0, or writes it from there. */
    const char *(*register_access)(Arena *arena, const char *name, bool writes);
    /* NULL if the modifier, a letter or 0, does not suit the operand. */
    const char *(*operand_text)(const Function *function, const Operand *operand, bool is_address, char modifier);

    /* Each list is ended by NULL. */
    const char *const *favour_words; /* a line with one of these may need the favoured registers; may be NULL */
    const char *const *loop_words;   /* a word that starts so may change a hardware loop's counter */

    /* What Lindy writes round a statement. Each is a format for a register's text, two of them, or a label. */
    const char *push, *pop; /* these move the stack pointer by LENT_REGISTER_BYTES */
    const char *move, *jump;
    const char *pool; /* writes the literals that `=` has asked for; or NULL */
} AssemblySyntax;

#endif
