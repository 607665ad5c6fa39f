/* targets/thumb/thumb.h: what Thumb's files, and the code generated from its tables, share. */
#ifndef LINDY_TARGETS_THUMB_THUMB_H
#define LINDY_TARGETS_THUMB_THUMB_H

#include "ir/cfg.h"
#include "machine/target.h"
#include "targets/thumb/opcodes.h"

enum {
    R0 = 1,
    R7 = R0 + 7,
    R9 = R0 + 9,
    R11 = R0 + 11,
    R12,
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
enum { PIPE_FLOAT = 1, PIPE_MULTIPLY = 2, PIPE_STORE = 4, PIPE_LOAD = 8, PIPE_INTEGER = 16, PIPE_SHIFT = 32 };
/* Traits of instructions. The last is a core's, so only a Usage has it. */
enum {
    SUMS_LANES = 1,        /* a lane that is zero in either input adds nothing */
    ADDS_BY_LANE = 2,      /* its tied input is added to lane by lane, though the others are read in pairs */
    FORWARDS_TO_STORE = 4, /* a vector store gets its result a cycle early */
};
/* Traits of cores. */
enum {
    PAIRS_SHORT_FORMS = 1, /* two 16-bit instructions issue together if one is simple */
    FOLDS_IT = 2,          /* an `it` issues with a 16-bit instruction before it */
};

enum {
    FEATURE_V8_1 = 1 << 0,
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
    FEATURE_MICROCONTROLLER = 1 << 15,
    FEATURE_THUMB_2 = 1 << 16,
    FEATURE_ACQUIRE = 1 << 17,
    FEATURE_SECURE_STATE = 1 << 18,
    FEATURE_LAZY_LOAD_FIX = 1 << 19, /* `vlldm` may be abandoned half done, and needs a floating context before it */
    FEATURE_AUTHENTICATION = 1 << 20,
    FEATURE_UNMARKED_SECOND_RETURNS = 1 << 21,
    FEATURE_HARDENED_JUMPS = 1 << 22,
    FEATURE_HARDENED_CALLS = 1 << 23,
    FEATURE_STANDARD_CHAIN = 1 << 24,
    FEATURE_NO_MOVT = 1 << 25,
};

/* The architecture's condition codes. */
enum { IF_EQ, IF_NE, IF_HS, IF_LO, IF_MI, IF_PL, IF_VS, IF_VC, IF_HI, IF_LS, IF_GE, IF_LT, IF_GT, IF_LE, IF_ALWAYS };

enum {
    INSN_FLAGS_DEAD = TARGET_FLAG(0),  /* it may set the flags, as most 16-bit forms do */
    INSN_FALLS_BACK = TARGET_FLAG(1),  /* part of a hardware loop, done with ordinary instructions */
    INSN_LOOPS_BACK = TARGET_FLAG(2),  /* a jump back that is an `le` with no count */
    INSN_ABSORBED = TARGET_FLAG(3),    /* a VPT block, or the access before it, does its work */
    INSN_ELSE = TARGET_FLAG(4),        /* in a VPT block, after an odd number of such `vpnot`s */
    INSN_TAIL_MASKED = TARGET_FLAG(5), /* the loop's own mask applies to it; or it starts or ends that loop */
    INSN_KEEPS_TAIL = TARGET_FLAG(6),  /* and the lanes that are off in its inputs matter */
    INSN_LEADS = TARGET_FLAG(7),       /* an access whose code also does the next instruction's work */
    INSN_POOLED = TARGET_FLAG(8),      /* a MOVE_WORD that loads a literal; a last operand gives its block and number */
    INSN_LISTS = TARGET_FLAG(9),       /* an `ldm` or `stm`: it does the work of the absorbed instructions after it */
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

/* The new instruction takes the source location of the one that it goes before. */
static inline void insert_before(Insn *place, Insn *insn) {
    insn->location = place->location;
    insn_insert(place->block, place, insn);
}

/* Each is several instructions, or a load of a literal. */
static inline bool builds_word(Opcode op) {
    return op == MOVE_WORD || op == ADDRESS_FROM_PC || op == ADDRESS_FROM_BASE;
}

static inline bool is_choice(const Insn *insn) {
    return insn->op == t2CSEL || insn->op == t2CSINC || insn->op == t2CSINV || insn->op == t2CSNEG;
}

static inline int64_t access_offset(const Insn *access) { return access->operands[access->info->offset].value; }
static inline bool is_low_register(Reg reg) { return reg >= R0 && reg <= R7; }

/* ---- The machine ---- */

extern const Target thumb_target;
extern const struct PackRules thumb_packing;

/* registers.c */
extern const RegisterInfo thumb_registers[THUMB_REGISTER_COUNT];
extern const RegisterClass thumb_classes[THUMB_CLASS_COUNT];

/* convention.c */
extern const Convention thumb_convention;
VectorPassing thumb_vector_passing(const Machine *machine, Type vector);

/* timing.c */
Usage thumb_usage(const Function *function, const Insn *insn, bool takes_new_value);
unsigned thumb_latency(const Function *function, const Insn *writer, const Operand *def, const Insn *reader,
                       const Operand *use);
bool thumb_pairs(const Function *function, const Insn *first, const Insn *second);
/* Whether an access of two words takes longer than two of one. */
bool thumb_doubles_are_slow(const Function *function);
/* Erratum 602117: a Cortex-M3 that is interrupted in an ldrd whose first result is its base may not restore that. */
static inline bool thumb_pair_may_lose_base(const Function *function, Reg first, Reg base) {
    return first == base && !(function->machine->features & (FEATURE_DSP | FEATURE_ACQUIRE));
}

extern const AssemblySyntax thumb_assembly; /* assembly.c */
extern const TargetPasses thumb_passes;     /* passes.c */

/* ---- On generic code ---- */

extern const LaneIntrinsic thumb_lane_intrinsics[];
extern const IntrinsicAlias thumb_aliases[];                                       /* aliases.c */
Reg thumb_build_reference(Builder *builder, Reference reference, SymbolId symbol); /* references.c */
void thumb_combine_complex(Function *function);                                    /* complex.c */
Reg thumb_permute(Builder *builder, const Reg *sources, const ByteMap *map);       /* permute.c */
Reg thumb_build_vector_constant(Builder *builder, const uint8_t *bytes);           /* vector_operands.c */

/* ---- For the rules ---- */

/* immediates.c */
bool is_modified_immediate(int64_t value);
/* One add or subtract takes it. */
bool is_addend(int64_t value);
/* All its bits are set but for one run. */
bool is_field_gap(int64_t value);

/* vector_operands.c */
/* `vidup` and its like can count by it. */
bool is_vector_step(int64_t step);
/* One instruction makes the mask, for this reader alone, and could run under another. */
bool fact_is_maskable_test(const Selector *selector, Reg mask);

/* ---- On selected code, in SSA ---- */

void thumb_mask_tails(Function *function); /* tail_masks.c */
/* tail_peeling.c: if it pays, takes the marker out and peels the last trip. That leaves the CFG's analysis stale. */
bool thumb_peel_tail(Function *function, Insn *marker, HardwareLoop loop, unsigned lanes);

void thumb_simplify_float_moves(Function *function); /* peephole.c */
void thumb_share_flags(Function *function);          /* flags.c */
void thumb_guard_choices(Function *function);        /* guard_choices.c */
void thumb_expand_choices(Function *function);
void thumb_count_in_registers(Function *function); /* plain_counters.c */
void thumb_pair_accesses(Function *function);      /* paired_accesses.c */

/* vector_peephole.c */
void thumb_simplify_vectors(Function *function);
/* Makes a `vpsel` an instruction under its mask, which keeps the other input in the lanes that are off. */
void thumb_merge_selection(Function *function, Insn *select, const uint32_t *uses);

/* ---- On allocated code. Those that settle something return whether the code has grown. ---- */

/* frame.c */
uint32_t thumb_build_frame(Function *function, const FramePlan *plan);
void thumb_step_frame(const Function *function, const Insn *insn, FrameState *state);

void thumb_reach_far_slots(Function *function); /* far_slots.c */
void thumb_renumber(Function *function);        /* renumber.c */
void thumb_fill_stalls(Function *function);     /* fill_stalls.c */
void thumb_join_accesses(Function *function);   /* joined_accesses.c */
bool thumb_settle_tables(Function *function);   /* table_branches.c */

/* listed_accesses.c */
void thumb_list_accesses(Function *function);
/* The registers, as bits, of the `ldm` or `stm` that does what these accesses do; or 0. */
uint32_t thumb_listed_registers(const Insn *first, const Insn *end);
bool thumb_list_is_narrow(const Insn *first, uint32_t list, bool steps);
/* After the accesses of a list comes the step of its base, if it has one. */
static inline const Insn *end_of_listed(const Insn *first) {
    const Insn *end = first->next;
    while (end && end->flags & INSN_ABSORBED && insn_accesses_memory(end)) end = end->next;
    return end;
}

/* far_slots.c. By number, as bits: the caller-saved registers, and the others that the frame has saved and has no use for. */
uint32_t thumb_free_registers(const Function *function);

/* finalise.c */
void thumb_end_uncounted_loops(Function *function);
void thumb_fold_zero_tests(Function *function);
void thumb_form_blocks(Function *function); /* IT and VPT */
void thumb_settle_loop_starts(Function *function);
void thumb_relax(Function *function);

/* literals.c */
void thumb_pool_literals(Function *function);
void thumb_move_literals(Function *function, Block *from, Block *to); /* `to` has none yet */
bool thumb_settle_literals(Function *function);

/* tail_loops.c: keeps a loop's own mask from what it must not touch. */
void thumb_shield_from_tails(Function *function);
bool thumb_settle_tail_starts(Function *function);
/* Whether a loop's own mask would apply to it. */
bool thumb_is_beatwise(const Function *function, const Insn *insn);

/* vpt_blocks.c */
void thumb_form_vpt_blocks(Function *function, Block *block);
bool thumb_needs_vpst(const Insn *previous, const Insn *insn);

/* safeguards.c */
void thumb_add_safeguards(Function *function);
/* The bytes that they keep above the frame, and the most that they take below it. */
uint32_t thumb_bytes_above_frame(const Function *function);
uint32_t thumb_bytes_below_frame(const Function *function);

void thumb_check_safeguards(const Function *function); /* check_safeguards.c */
void thumb_check(const Function *function);            /* check.c */
void thumb_check_vectors(const Function *function);    /* check_vectors.c */

/* ---- Output ---- */

/* One MC instruction on its way to being encoded. */
typedef struct {
    Opcode op;
    Operand operands[MAX_LISTED_OPERANDS];
    unsigned condition;
    bool flags_are_dead;
    unsigned masking; /* MC's: 0, or 1 for `then` and 2 for `else` */
    bool avoids_movt;
} Form;

/* encode.c */
void thumb_encode(const Function *function, const Insn *insn, Encoding *out);
/* The same, without what hardens a branch or marks the place that a call returns to. */
void thumb_encode_bare(const Function *function, const Insn *insn, Encoding *out);
/* A PUSH, a POP or their like, of these registers. */
void thumb_encode_list(Opcode op, const Reg *registers, uint32_t count, Encoding *out);
/* In its shortest form, or as several instructions if none holds its operands. */
void thumb_encode_form(Form form, Encoding *out);
/* By a layout with describe.py's letters and two more: F sets the flags outside an IT block, and n is the third operand
 * negated. Immediates are divided by 1 << shift. */
void thumb_encode_as(const Form *form, const char *opcode, const char *layout, unsigned shift, uint32_t bytes,
                     Encoding *out);

/* encode_control.c: returns false if the instruction is no branch, call, return or loop control. */
bool thumb_encode_control(const Function *function, const Insn *insn, Encoding *out);

/* Adds to the bare form of a branch or a call, or replaces it. */
void thumb_protect_branch(const Function *function, const Insn *insn, Encoding *out);

void thumb_decode(Function *copy); /* decode.c */

/* narrow.c: encodes a 16-bit form, if one fits. */
bool thumb_encode_narrow(const Form *form, Encoding *out);
float thumb_low_register_gain(const Insn *insn);

extern const Unwinder thumb_unwinder;                                                          /* unwind.c */
void thumb_write_attributes(McEmitter *emitter, const Machine *machine, const Module *module); /* attributes.c */

#endif
