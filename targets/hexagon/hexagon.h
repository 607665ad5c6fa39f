/* targets/hexagon/hexagon.h: what Hexagon's files, and the code generated from its tables, share. */
#ifndef LINDY_TARGETS_HEXAGON_HEXAGON_H
#define LINDY_TARGETS_HEXAGON_HEXAGON_H

#include "machine/target.h"
#include "targets/hexagon/opcodes.h"

enum {
    R0 = 1,
    R28 = R0 + 28,
    R29,
    R30,
    R31,
    D0,
    D15 = D0 + 15,
    P0,
    LC0 = P0 + 4,
    LC1,
    M0,
    M1,
    CS0,
    UGP,
    V0,
    W0 = V0 + 32,
    Q0 = W0 + 16,
    VTMP = Q0 + 4,
    HEXAGON_REGISTER_COUNT
};
enum { CLASS_WORD = 1, CLASS_PAIR, CLASS_PREDICATE, CLASS_VECTOR, CLASS_VECTOR_PAIR, CLASS_MASK, HEXAGON_CLASS_COUNT };
/* The core registers that some HVX operands cannot be, as OperandInfo bars them. The scratch register is among them. */
#define ABOVE_R7 (UINT32_MAX << (R0 + 8))
enum { LONG_VECTOR_BYTES = 128, SHORT_VECTOR_BYTES = 64 };
static inline int vector_bytes(const Function *function) { return (int)target_of(function)->vector_unit->bits / 8; }
static inline Type byte_vector(const Function *function) { return type_vector(TYPE_I8, vector_bytes(function)); }
enum { PIPE_VECTOR_LOAD = 1, PIPE_VECTOR_STORE = 2 };
/* The forms of a vector load whose packet reads what it loads. A temporary one leaves the register as it was. */
enum { VARIANT_CURRENT = 1, VARIANT_TEMPORARY = 2 };
enum {
    FEATURE_V60 = 1 << 0,
    FEATURE_V62 = 1 << 1,
    FEATURE_V65 = 1 << 2,
    FEATURE_V66 = 1 << 3,
    FEATURE_V67 = 1 << 4,
    FEATURE_V68 = 1 << 5,
    FEATURE_AUDIO = 1 << 6,
    FEATURE_TINY_CORE = 1 << 7,
    FEATURE_LONG_CALLS = 1 << 8,
    FEATURE_RESERVED_R19 = 1 << 9,
    FEATURE_HVX_SHORT = 1 << 10,
    FEATURE_HVX_LONG = 1 << 11,
    FEATURE_HVX_IEEE = 1 << 12,
    FEATURE_HVX_QFLOAT = 1 << 13,
    FEATURE_HVX_V60 = 1 << 14,
    FEATURE_HVX_V62 = 1 << 15,
    FEATURE_HVX_V65 = 1 << 16,
    FEATURE_HVX_V66 = 1 << 17,
    FEATURE_HVX_V68 = 1 << 18,
    FEATURE_HVX_V69 = 1 << 19,
    FEATURE_HVX_V73 = 1 << 20,
    FEATURE_HVX_V79 = 1 << 21,
    FEATURE_HVX_V81 = 1 << 22,
    FEATURE_PACKETS = 1 << 23,
    FEATURE_NEW_VALUE_STORES = 1 << 24,
    FEATURE_NEW_VALUE_JUMPS = 1 << 25,
    FEATURE_MEMORY_OPERATIONS = 1 << 26,
    FEATURE_IEEE_UNIT = 1 << 27, /* HVX has IEEE's instructions, and not just their intrinsics */
    FEATURES_OF_HVX_VERSIONS = 2 * FEATURE_HVX_V81 - FEATURE_HVX_V60,
};

/* What limits the company that an instruction may keep in a packet; describe.py says how. */
enum {
    TRAIT_STORE = 1 << 0,
    TRAIT_LONE_STORE = 1 << 1,
    TRAIT_JUMP = 1 << 2,        /* a direct jump; a packet may have two */
    TRAIT_LONE_BRANCH = 1 << 3, /* a call, a return or an indirect jump */
    TRAIT_SETS_UP_LOOP = 1 << 4,
    TRAIT_SATURATES = 1 << 5,      /* may set a bit of the status register, which a loop's set-up writes */
    TRAIT_LATE_PREDICATE = 1 << 6, /* its predicate comes too late to be read as new */
    TRAIT_ALONE = 1 << 7,          /* it has a packet to itself */
    TRAIT_ENDS_LOOP = 1 << 8,
    TRAIT_FLOATING = 1 << 9, /* its result comes too late for a new-value jump */
    TRAIT_VECTOR_ACCESS = 1 << 10,
    TRAIT_GATHERS = 1 << 11, /* the encoder adds the store of what it fetches */
};

enum { PACKET_WORDS = 4 }; /* on the widest core */
static inline unsigned packet_words(const Function *function) { return core_of(function)->issue_slots; }

/* The conditions of a new-value jump. Bit 0 negates each. */
enum { IF_NEW_EQUAL = 2, IF_NEW_GREATER = 4, IF_NEW_ABOVE = 6, IF_NEW_LESS = 8, IF_NEW_BELOW = 10 };

/* On a jump: nothing else reads its predicate. */
enum { INSN_OWNS_PREDICATE = TARGET_FLAG(0) };
/* On a vector load: the variant that it is. */
enum { INSN_CURRENT = TARGET_FLAG(1), INSN_TEMPORARY = TARGET_FLAG(2) };

static inline bool is_hvx(const Insn *insn) { return insn->info->features & FEATURES_OF_HVX_VERSIONS; }
static inline bool is_gather(const Insn *insn) { return insn->info->traits & TRAIT_GATHERS; }

/* Whether its packet may read what it loads. */
static inline bool may_be_current(const Insn *insn) { return is_hvx(insn) && insn->info->variants[VARIANT_CURRENT]; }

static inline bool hexagon_jumps_on_new_value(const Insn *insn) {
    return insn->op == OP_JUMP && insn_guard(insn) && insn_guard(insn)->condition >= IF_NEW_EQUAL;
}

/* 0 for loop0, 1 for loop1, and N + 1 for spNloop0, which defines P3 too. */
static inline unsigned hexagon_loop_kind(const Insn *start) {
    EACH_DEF (def, start)
        if (def->reg == P0 + 3) return start->operands[3].value;
    return start->operands[1].value;
}

static inline bool hexagon_stores_new_value(const Insn *insn) {
    return insn->info->stored != NO_OPERAND && insn->operands[insn->info->stored].flags & OPERAND_NEW;
}

static inline Insn *packet_start(Insn *insn) {
    while (insn->flags & INSN_JOINS) insn = insn->previous;
    return insn;
}

extern const Target hexagon_target;
extern const struct PackRules hexagon_packing;

static inline bool hexagon_reads(const Insn *insn, Reg reg) { return insn_reads_part_of(&hexagon_target, insn, reg); }
static inline bool hexagon_writes(const Insn *insn, Reg reg) { return insn_writes_part_of(&hexagon_target, insn, reg); }

#define EACH_PACKET_MEMBER(name, last)                                                                                 \
    for (const Insn *name = (last); name; name = name->flags & INSN_JOINS ? name->previous : NULL)

/* The latest member, up to `last`, that writes what the operand reads. */
static inline const Insn *writer_in_packet(const Insn *last, const Operand *use) {
    if (use->kind == OPERAND_REG)
        EACH_PACKET_MEMBER (member, last)
            if (hexagon_writes(member, use->reg)) return member;
    return NULL;
}

/* ---- The machine ---- */

/* registers.c */
extern const RegisterInfo hexagon_registers[HEXAGON_REGISTER_COUNT];
extern const RegisterClass hexagon_classes[HEXAGON_CLASS_COUNT];

/* convention.c */
extern const Convention hexagon_convention;
VectorPassing hexagon_vector_passing(const Machine *machine, Type vector);

/* timing.c */
Usage hexagon_usage(const Function *function, const Insn *insn, bool takes_new_value);
unsigned hexagon_latency(const Function *function, const Insn *writer, const Operand *def, const Insn *reader,
                         const Operand *use);
/* The opcode whose slots, timing and usually encoding an instruction has; 0 if it takes no slot. */
Opcode hexagon_stand_in(const Function *function, const Insn *insn);

/* packet_size.c. Duplexes and compounds can name only R0 to R7 and R16 to R23. */
enum { SHORT_UNITS = 0x00ff00ff };
int hexagon_packet_bytes(const Insn *const *members, uint32_t count);

extern const AssemblySyntax hexagon_assembly; /* assembly.c */
extern const TargetPasses hexagon_passes;     /* passes.c */

/* ---- On generic code ---- */

Reg hexagon_build_reference(Builder *builder, Reference reference, SymbolId symbol); /* references.c */
Reg hexagon_permute(Builder *builder, const Reg *sources, const ByteMap *map);       /* permute.c */
Reg hexagon_build_vector_access(Builder *builder, const PartAccess *access);         /* vector_accesses.c */
void hexagon_align_streams(Function *function);                                      /* vector_streams.c */

/* networks.c: any bytes of one register. With no builder it gives only the cost. */
Reg hexagon_route(Builder *builder, Reg source, const ByteMap *map, unsigned *cost);
/* Adds to `found`, which may be 0, the bytes whose indices lie in one segment of a table. */
enum { TABLE_SEGMENT = 32 };
Reg hexagon_look_up_segment(Builder *builder, Reg found, Reg indices, Reg source, unsigned segment);

/* vector_unit.c */
extern const VectorUnit hexagon_vector_unit;
const char *hexagon_intrinsic_key(Arena *arena, const Machine *machine, const char *name);
/* An intrinsic, named without "llvm.hexagon.V6.", whose result has this type. Unused inputs are 0. */
Reg hexagon_build_hvx(Builder *builder, const char *name, Type type, Reg first, Reg second, Reg third);
/* The same, for one that gives a register of bytes. */
static inline Reg hexagon_build_bytes(Builder *builder, const char *name, Reg first, Reg second, Reg third) {
    return hexagon_build_hvx(builder, name, byte_vector(builder->function), first, second, third);
}

/* short_vectors.c: the target as it is in 64-byte mode. */
const Target *hexagon_short_target(void);

/* ---- On selected code, in SSA ---- */

/* peephole.c */
void hexagon_skip_predicate_transfers(Function *function);
void hexagon_free_predicates(Function *function);
void hexagon_spare_sums(Function *function);
void hexagon_shorten_chains(Function *function);

void hexagon_sink_steps(Function *function);             /* sink_steps.c */
void hexagon_pair_vector_sums(Function *function);       /* vector_peephole.c */
void hexagon_chain_qfloats(Function *function);          /* qfloat_chains.c */
void hexagon_form_memory_operations(Function *function); /* memory_operations.c */
void hexagon_predicate_muxes(Function *function);        /* predicate.c */
void hexagon_note_own_predicates(Function *function);    /* compare_jump.c */

/* ---- On allocated code ---- */

/* frame.c */
uint32_t hexagon_build_frame(Function *function, const FramePlan *plan);
void hexagon_step_frame(const Function *function, const Insn *insn, FrameState *state);

void hexagon_commute_adds(Function *function); /* peephole.c */
void hexagon_pair_copies(Function *function);  /* pair_copies.c */

/* predicate.c: a mux that keeps one of its inputs in place becomes a guarded move. */
void hexagon_guard_moves(Function *function);
bool hexagon_has_guarded_form(const Function *function, const Insn *insn);

/* vector_finalise.c: gives far slots, moves of masks and conversions to qfloat the scratch register. */
void hexagon_use_scratch(Function *function);
/* That register, or 0. If assembly or an indirect tail call needs the usual one, it is the link register, which the frame
 * then keeps. */
Reg hexagon_vector_scratch(const Function *function);

/* ---- On packets ---- */

void hexagon_address_loops(Function *function);                                 /* finalise.c */
void hexagon_relax(Function *function);                                         /* finalise.c */
void hexagon_fill_packets(Function *function);                                  /* fill_packets.c */
void hexagon_settle_vector_loads(Function *function);                           /* vector_finalise.c */
void hexagon_check(const Function *function);                                   /* check.c */
void hexagon_encode(const Function *function, const Insn *insn, Encoding *out); /* encode.c */
void hexagon_decode(Function *copy);                                            /* decode.c */

/* compare_jump.c */
void hexagon_form_compare_jump(Function *function, Block *block);
/* 0 if the instruction is no comparison that a jump can take in. */
unsigned hexagon_new_value_condition(const Insn *compare);
/* Whether the packet has room for one more instruction. */
bool hexagon_packet_takes(const Function *function, const Insn *packet, Usage usage);

#endif
