/* machine/selection.h: what the generator makes of a target's rules, and the target's own intrinsics. */
#ifndef LINDY_MACHINE_SELECTION_H
#define LINDY_MACHINE_SELECTION_H

#include "ir/ir.h"

typedef struct Selector Selector;

typedef struct {
    const char *name;
    bool has_effects, is_sticky;
    /* False if the CPU lacks it, or an argument that must be a constant in some range is not. */
    bool (*select)(Selector *selector, const Insn *root, Operand *result);
} TargetIntrinsic;

typedef struct {
    uint32_t count;
    const TargetIntrinsic *rows; /* sorted by name */
} IntrinsicTable;

/* An intrinsic that does an opcode on the lanes of a word or a pair. The type is the result's, or a comparison's input's. */
typedef struct {
    Opcode op;
    Type type;
    const char *intrinsic;
} PackedOperation;

typedef struct {
    /* Whether a rule covers the opcode whatever its inputs are. `input` is the type of the first. */
    bool (*supports)(uint32_t features, Opcode op, Type result, Type input);
    /* Each emits the best matching rule and gives its result, or returns false if none matches. */
    bool (*value)(Selector *selector, const Insn *root, Operand *result);
    bool (*condition)(Selector *selector, const Insn *root, Operand *result);
    const IntrinsicTable *intrinsics;
    /* What the table calls one of LLVM's intrinsics on this machine. May be NULL. */
    const char *(*intrinsic_key)(Arena *arena, const struct Machine *machine, const char *name);
    const PackedOperation *packed_operations; /* ended by a NULL intrinsic; NULL if there are none */
} SelectionRules;

#endif
