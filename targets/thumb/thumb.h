/* targets/thumb/thumb.h: what Thumb's files, and the code generated from its tables, share. */
#ifndef LINDY_TARGETS_THUMB_H
#define LINDY_TARGETS_THUMB_H

#include "targets/target.h"
#include "targets/thumb/opcodes.h"

enum {
    R0 = 1,
    R7 = R0 + 7,
    R12 = R0 + 12,
    SP,
    LR,
    PC,
    S0,
    D0 = S0 + 32,
    FLAGS = D0 + 16,
    FLOAT_FLAGS,
    ZR,
    THUMB_REGISTER_COUNT
};
enum { CLASS_WORD = 1, CLASS_SINGLE, CLASS_DOUBLE, THUMB_CLASS_COUNT };
enum { PIPE_FLOAT = 1, PIPE_MULTIPLY = 2, PIPE_STORE = 4 };

enum {
    FEATURE_MAINLINE = 1 << 0,
    FEATURE_DSP = 1 << 1,
    FEATURE_LOOPS = 1 << 2,
    FEATURE_FLOAT_REGISTERS = 1 << 3,
    FEATURE_SINGLE = 1 << 4,
    FEATURE_DOUBLE = 1 << 5,
    FEATURE_FLOAT_V8 = 1 << 6,
    FEATURE_SOFT_FLOAT = 1 << 7,
    FEATURE_STRICT_ALIGN = 1 << 8,
    FEATURE_MVE = 1 << 9,
    FEATURE_UNSUPPORTED = 1 << 10,
    FEATURE_HALF = 1 << 11,
    FEATURE_LONG_CALLS = 1 << 12,
};

/* The architecture's condition codes. */
enum { IF_EQ, IF_NE, IF_HS, IF_LO, IF_MI, IF_PL, IF_VS, IF_VC, IF_HI, IF_LS, IF_GE, IF_LT, IF_GT, IF_LE, IF_ALWAYS };

enum {
    INSN_FLAGS_DEAD = INSN_FIRST_TARGET_FLAG,      /* it may set the flags, as most 16-bit forms do */
    INSN_FALLS_BACK = INSN_FIRST_TARGET_FLAG << 1, /* part of a hardware loop, done with ordinary instructions */
    INSN_LOOPS_BACK = INSN_FIRST_TARGET_FLAG << 2, /* a jump back that is an `le` with no count */
};

/* A shifted register operand, as MC packs it. */
enum { SHIFT_ASR = 1, SHIFT_LSL, SHIFT_LSR, SHIFT_ROR };
static inline int64_t shifted(unsigned kind, int64_t amount) { return kind | amount << 3; }

static inline bool is_low_register(Reg reg) { return reg >= R0 && reg <= R7; }

extern const Target thumb_target;

/* registers.c */
extern const RegisterInfo thumb_registers[THUMB_REGISTER_COUNT];
extern const RegisterClass thumb_classes[THUMB_CLASS_COUNT];
extern const Convention thumb_convention;

/* immediates.c */
bool is_modified_immediate(int64_t value);
/* One add or subtract takes it. */
bool is_addend(int64_t value);
/* The 8-bit form of a float with these bits, or -1. */
int64_t float_immediate(int64_t bits, unsigned width);

/* assembly.c */
extern const ConstraintCode thumb_constraint_codes[];
RegisterRun thumb_register_alias(const char *name);
const char *thumb_assembly_operand(const Function *function, const Operand *operand, bool is_address, char modifier);

const char *thumb_register_access(Arena *arena, const char *name, bool writes);
extern const AssemblyIntrinsic thumb_assembly_intrinsics[];

Reg thumb_build_reference(Builder *builder, Reference reference, SymbolId symbol); /* references.c */
extern const Unwinder thumb_unwinder;                                              /* unwind.c */

/* timing.c */
const Core *thumb_core(const char *cpu);
Usage thumb_usage(const Function *function, const Insn *insn, bool takes_new_value);
unsigned thumb_latency(const Function *function, const Insn *writer, const Operand *def, const Insn *reader,
                       const Operand *use);
bool thumb_pairs(const Function *function, const Insn *first, const Insn *second);

/* Generated from rules.txt and intrinsics.txt. */
extern const IntrinsicTable thumb_intrinsics;
bool thumb_supports(uint32_t features, Opcode op, Type result, Type input);
bool thumb_select_value(Selector *selector, const Insn *root, Operand *result);
bool thumb_select_condition(Selector *selector, const Insn *root, Operand *result);

void thumb_after_selection(Function *function);                               /* peephole.c */
uint32_t thumb_build_frame(Function *function, const FramePlan *plan);        /* frame.c */
void thumb_finalise(Function *function);                                      /* finalise.c */
void thumb_check(const Function *function);                                   /* check.c */
void thumb_encode(const Function *function, const Insn *insn, Encoding *out); /* encode.c */

/* One MC instruction on its way to being encoded. */
typedef struct {
    Opcode op;
    Operand operands[MAX_LISTED_OPERANDS];
    unsigned condition;
    bool flags_are_dead;
} Form;

/* narrow.c: encodes a 16-bit form, if one fits. */
bool thumb_encode_narrow(const Form *form, Encoding *out);
/* encode.c: by a layout as in OpcodeInfo. F is a flags result, set outside an IT block; immediates are divided by 1 << shift. */
void thumb_encode_as(const Form *form, const char *opcode, const char *layout, unsigned shift, uint32_t bytes,
                     Encoding *out);
/* encode_control.c: returns false if the instruction is no branch, call, return or loop control. */
bool thumb_encode_control(const Insn *insn, Encoding *out);
void thumb_encode_form(Form form, Encoding *out);

#endif
