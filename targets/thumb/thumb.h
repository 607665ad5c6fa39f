/* targets/thumb/thumb.h: what Thumb's files, and the code generated from its tables, share. */
#ifndef LINDY_TARGETS_THUMB_H
#define LINDY_TARGETS_THUMB_H

#include "ir/cfg.h"
#include "isel/guards.h"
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
    Q0 = D0 + 16,
    TWO_FROM_Q0 = Q0 + 8,
    FOUR_FROM_Q0 = TWO_FROM_Q0 + 7,
    P0 = FOUR_FROM_Q0 + 5,
    FLAGS,
    FLOAT_FLAGS,
    ZR,
    THUMB_REGISTER_COUNT
};
enum {
    CLASS_WORD = 1,
    CLASS_SINGLE,
    CLASS_DOUBLE,
    CLASS_VECTOR,
    CLASS_TWO_VECTORS,
    CLASS_FOUR_VECTORS,
    CLASS_MASK,
    THUMB_CLASS_COUNT
};
/* Sets of core registers, as OperandInfo bars them. */
enum { EVEN_REGISTERS = 0x5555 << R0, ODD_REGISTERS = 0xaaaa << R0, HIGH_REGISTERS = 0xff00 << R0 };
enum { PIPE_FLOAT = 1, PIPE_MULTIPLY = 2, PIPE_STORE = 4, PIPE_LOAD = 8, PIPE_INTEGER = 16 };
/* Traits. */
enum {
    FORWARDS_TO_STORE = 1, /* a vector store gets its result a cycle early */
    SUMS_LANES = 2,        /* a lane that is zero in either input adds nothing */
    ADDS_BY_LANE = 4,      /* its tied input is added to lane by lane, though the others are read in pairs */
};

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
    FEATURE_RESERVED_R9 = 1 << 10,
    FEATURE_HALF = 1 << 11,
    FEATURE_LONG_CALLS = 1 << 12,
    FEATURE_MVE_FLOAT = 1 << 13,
    FEATURE_EXECUTE_ONLY = 1 << 14,
};

/* The architecture's condition codes. */
enum { IF_EQ, IF_NE, IF_HS, IF_LO, IF_MI, IF_PL, IF_VS, IF_VC, IF_HI, IF_LS, IF_GE, IF_LT, IF_GT, IF_LE, IF_ALWAYS };

enum {
    INSN_FLAGS_DEAD = INSN_FIRST_TARGET_FLAG,      /* it may set the flags, as most 16-bit forms do */
    INSN_FALLS_BACK = INSN_FIRST_TARGET_FLAG << 1, /* part of a hardware loop, done with ordinary instructions */
    INSN_LOOPS_BACK = INSN_FIRST_TARGET_FLAG << 2, /* a jump back that is an `le` with no count */
    INSN_ABSORBED = INSN_FIRST_TARGET_FLAG << 3,   /* a VPT block, or the access before it, does its work */
    INSN_ELSE = INSN_FIRST_TARGET_FLAG << 4,       /* in a VPT block, after an odd number of such `vpnot`s */
    INSN_TAIL_MASKED = INSN_FIRST_TARGET_FLAG
                       << 5, /* the loop's own mask applies to it; or it starts or ends that loop */
    INSN_KEEPS_TAIL = INSN_FIRST_TARGET_FLAG << 6, /* and the lanes that are off in its inputs matter */
    INSN_LEADS = INSN_FIRST_TARGET_FLAG << 7,      /* an access whose code also does the next instruction's work */
    INSN_POOLED =
        INSN_FIRST_TARGET_FLAG << 8, /* a MOVE_WORD that loads a literal; a last operand gives its block and number */
};

/* A shifted register operand, as MC packs it. */
enum { SHIFT_ASR = 1, SHIFT_LSL, SHIFT_LSR, SHIFT_ROR };
static inline int64_t shifted(unsigned kind, int64_t amount) { return kind | amount << 3; }

/* `vpsel` reads its mask without a VPT block. */
static inline bool has_vpt_mask(const Insn *insn) {
    return insn->info->lane_span && insn->op != MVE_VPSEL && insn_mask(insn);
}

/* Of FLAGS or FLOAT_FLAGS. Calls and assembly may change either without naming it. */
static inline bool may_set_flags(const Insn *insn, Reg flags) {
    EACH_DEF (def, insn)
        if (def->reg == flags) return true;
    return insn_is(insn, IS_CALL) || insn_is_assembly(insn);
}

static inline int64_t access_offset(const Insn *access) { return access->operands[access->info->offset].value; }
static inline bool is_low_register(Reg reg) { return reg >= R0 && reg <= R7; }

extern const Target thumb_target;

/* literals.c and table_branches.c. Those that settle return whether the code has grown. */
void thumb_pool_literals(Function *function);
bool thumb_settle_literals(Function *function);
bool thumb_settle_tables(Function *function);

void thumb_step_frame(const Function *function, const Insn *insn, FrameState *state);          /* frame.c */
void thumb_write_attributes(McEmitter *emitter, const Machine *machine, const Module *module); /* attributes.c */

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

/* vector_operands.c: the guards and immediates of MVE's rules. Encodings are MC's, or -1 if there is none. */
static inline unsigned lane_bits(const Function *function, Reg reg) { return type_bits(reg_type(function, reg)); }
int64_t vector_immediate(const Function *function, const Insn *constant, unsigned bits, bool is_inverted);
int64_t byte_in_lane(int64_t value, unsigned bits);
/* Of a float that is a power of two; else 0. */
int64_t exact_exponent(int64_t bits);
bool is_vector_step(int64_t step);
unsigned access_unit(const Function *function, const Insn *access);
bool is_maskable_test(const Selector *selector, Reg mask);

extern const IntrinsicAlias thumb_aliases[];                                 /* aliases.c */
Reg thumb_permute(Builder *builder, const Reg *sources, const ByteMap *map); /* permute.c */
Reg thumb_build_vector_constant(Builder *builder, const uint8_t *bytes);

/* vector_peephole.c */
void thumb_simplify_vectors(Function *function);
/* Makes a `vpsel` an instruction under its mask, which keeps the other input in the lanes that are off. */
void thumb_merge_selection(Function *function, Insn *select, const uint32_t *uses);

void thumb_combine_complex(Function *function); /* complex.c */
void thumb_mask_tails(Function *function);      /* tail_masks.c */

/* tail_peeling.c: if it pays, takes the marker out and peels the last trip. That leaves the CFG's analysis stale. */
bool thumb_peel_tail(Function *function, Insn *marker, HardwareLoop loop, unsigned lanes);

/* tail_loops.c: after allocation, keeps a loop's own mask from what it must not touch. */
void thumb_shield_from_tails(Function *function);
bool thumb_settle_tail_starts(Function *function);
/* Whether a loop's own mask would apply to it. */
bool is_beatwise(const Function *function, const Insn *insn);

void thumb_form_vpt_blocks(Function *function, Block *block); /* vpt_blocks.c */
bool thumb_needs_vpst(const Insn *previous, const Insn *insn);
void thumb_check_vectors(const Function *function); /* check_vectors.c */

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

void thumb_combine_sums(Function *function);                                  /* sums.c */
void thumb_pair_accesses(Function *function);                                 /* paired_accesses.c */
void thumb_after_selection(Function *function);                               /* peephole.c */
void thumb_share_flags(Function *function, Block *block);                     /* flags.c */
void thumb_renumber(Function *function);                                      /* renumber.c */
void thumb_join_accesses(Block *block);                                       /* joined_accesses.c */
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
    unsigned masking; /* MC's: 0, or 1 for `then` and 2 for `else` */
} Form;

/* narrow.c: encodes a 16-bit form, if one fits. */
bool thumb_encode_narrow(const Form *form, Encoding *out);
float thumb_low_register_gain(const Insn *insn);
/* encode.c: by a layout as in OpcodeInfo. F is a flags result, set outside an IT block; immediates are divided by 1 << shift. */
void thumb_encode_as(const Form *form, const char *opcode, const char *layout, unsigned shift, uint32_t bytes,
                     Encoding *out);
/* encode_control.c: returns false if the instruction is no branch, call, return or loop control. */
bool thumb_encode_control(const Function *function, const Insn *insn, Encoding *out);
void thumb_encode_form(Form form, Encoding *out);

#endif
