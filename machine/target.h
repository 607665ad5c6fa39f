/* machine/target.h: all that a shared pass may know of a target.
 *
 * A target is mostly tables: registers, instructions, selection rules and a calling convention.
 * The hooks are for what no table says well. Nothing here is mutable. A table or a hook must be set
 * unless its comment says otherwise; docs/extending.md has the steps to a new target. */
#ifndef LINDY_TARGETS_TARGET_H
#define LINDY_TARGETS_TARGET_H

#include "emit/mc/mc.h"
#include "ir/builder.h"
#include "ir/ir.h"
#include "machine/references.h"

typedef struct Selector Selector;
typedef struct Target Target;

/* A bit of an instruction's flags that a target gives its own meaning. */
#define TARGET_FLAG(index) (INSN_FIRST_TARGET_FLAG << (index))

/* ---- Registers ---- */

typedef struct {
    const char *name; /* as MC spells it */
    uint8_t first_unit, unit_count;
    uint8_t register_class; /* 0 if it holds no virtual register */
    uint8_t halves[2];
    bool is_callee_saved;
    bool is_reserved; /* holds what outlasts a call and is no value of the program, such as the stack pointer */
} RegisterInfo;

enum { MAX_BANKS = 4 };

/* For lists of registers. */
#define RUN4(first) (first), (first) + 1, (first) + 2, (first) + 3
#define RUN8(first) RUN4(first), RUN4((first) + 4)
#define RUN16(first) RUN8(first), RUN8((first) + 8)

typedef struct {
    const char *name;
    const uint8_t *registers; /* in order of preference, ended by 0 */
    uint8_t unit_count;
    uint8_t bank;    /* classes of one bank compete for the same units */
    uint8_t carrier; /* the class through which it reaches memory, or 0 if it has `load` and `store` */
    uint16_t spill_bytes;
    Opcode load, store; /* without these or a carrier, it is moved in halves */
} RegisterClass;

/* ---- Calls ---- */

typedef struct {
    const uint8_t *words;      /* registers for 32-bit arguments; a 64-bit one starts at an even index */
    const uint8_t *word_pairs; /* the same in pairs, or NULL if the halves travel apart */
    uint8_t word_count, result_word_count;
    /* The other bank, by ones, twos and fours: for vectors, and for floats if the convention puts them there. */
    const uint8_t *singles, *doubles, *vectors;
    uint8_t single_count, single_bytes;
    bool returns_one_vector; /* or one pair; more go through memory */
    bool keeps_filling;      /* a single may take a free register even after a double has gone on the stack */
    uint8_t byval_granule;   /* a copied struct's size and alignment are multiples of this */
    uint8_t least_byval_size;
    bool splits_aggregates;      /* an array or a copied struct may start in registers and go on in memory */
    bool aligns_unnamed_vectors; /* va_arg finds one that is longer than a pair on the stack, aligned to its size */
    bool has_bfloat_on_top;      /* a bfloat travels as the float of the same value */
    Reg link_register;           /* holds the return address on entry */
    Reg tail_call_register;      /* holds the callee of an indirect tail call */
} Convention;

/* A vector is passed as scalars of one type that hold the bits of a vector with as many lanes or more, and as wide. */
typedef struct {
    Type widened;
    Type part; /* TYPE_NONE if Lindy cannot pass it as llc does */
    uint32_t period;
    ArgumentFacts facts; /* of the first part, and of every `period`th after it */
    Type stored;         /* if set, a result goes through memory, sign-extended to this type */
    /* The parts are vector registers or pairs; or those take their place where floats go in theirs. */
    bool is_in_vectors;
} VectorPassing;

/* ---- Vectors ---- */

enum { MAX_VECTOR_BYTES = 128, ANY_BYTE = -1 };

/* For each byte of a register: which byte of the sources, laid end to end, it takes; or ANY_BYTE. */
typedef struct {
    int16_t from[MAX_VECTOR_BYTES];
} ByteMap;

/* An intrinsic that is imported as an opcode, or as another intrinsic. `arguments` has a letter for each:
 *   a  an input            f  the first input               u  no input: if it is not 0, `unsigned_op` is meant
 *   m  the mask operand    p  selects between the result and the `i` or `k` argument, as `m` does if there is one
 *   i  no input: the value where the mask is off             k  both that and an input
 * A c is an input that must be a constant, and a 0 adds that constant as an input. */
typedef struct {
    const char *name, *arguments;
    const char *plain; /* the other intrinsic, or NULL */
    Opcode op, unsigned_op, float_op;
} IntrinsicAlias;

/* A load or a store of a register's first `facts.size` bytes, or of those that are on in a mask. */
typedef struct {
    Reg value; /* 0 for a load, which gives zero where a mask is off, and anything past its size */
    Reg address, mask;
    Reg length; /* if set, the mask has just this many first bytes on */
    MemoryFacts facts;
} PartAccess;

/* What a vector unit can do follows from the selection rules, but for these. */
typedef struct {
    uint32_t bits;
    uint8_t classes[3], mask_class; /* for one, two and four registers */
    uint8_t slot_align; /* that its registers need in the frame; the target realigns a frame that has such slots */
    Reg scratch; /* if set, a function with vectors leaves it to the target, for far slots and for moving masks */
    uint8_t scalar_delay;          /* in instructions: how long the scalar core waits for a lane */
    bool tests_under_masks;        /* a comparison can take a mask, so `and` joins two more cheaply than `or` */
    const IntrinsicAlias *aliases; /* ended by a NULL name */
    /* The sources have any types that fill a register, and so has the result. */
    Reg (*permute)(Builder *builder, const Reg *sources, const ByteMap *map);
    /* A constant whose lanes differ; or 0, and it is loaded from memory. May be NULL. */
    Reg (*build_constant)(Builder *builder, const uint8_t *bytes);
    /* Finds the target's own idioms in vectors that are not yet lowered. May be NULL, and may leave dead code. */
    void (*combine)(Function *function);
    /* If set, rules cover only plain accesses of whole registers, and this builds the others. Such a unit is taken to have
     * no widening loads and no gathers. */
    Reg (*build_access)(Builder *builder, const PartAccess *access);
    /* The unit's own rewrites of loops, before they are counted. May be NULL. */
    void (*shape_loops)(Function *function);
    /* Takes each TAIL_MASK out of selected code, and has the hardware apply the mask where that is safe.
     * May be NULL if no rule covers LANE_MASK. */
    void (*mask_tails)(Function *function);
} VectorUnit;

/* The type of one register whose lanes are these elements. */
static inline Type native_type(const VectorUnit *unit, Type element) {
    return type_vector(type_element(element), unit->bits / type_bits(element));
}

/* A routine that does the work of a generic opcode, where it is not the C library's usual one. */
typedef struct {
    Opcode op;
    uint8_t result_bits, input_bits;
    const char *name;
    bool second_result; /* the routine returns two values, and this one is wanted */
} RuntimeRoutine;

/* ---- Inline assembly ---- */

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

/* What Lindy writes round a statement. Each is a format for a register's text, two of them, or a label. */
typedef struct {
    const char *push, *pop; /* these move the stack pointer by LENT_REGISTER_BYTES */
    const char *move, *jump;
    const char *pool; /* writes the literals that `=` has asked for; or NULL */
} AssemblySpelling;

/* ---- Frames ---- */

/* From the stack pointer up: outgoing arguments, slots, saved registers, saved arguments. */
typedef struct {
    UnitSet written; /* by the function's own instructions */
    bool has_calls;
    uint32_t body_size; /* outgoing arguments and slots; a multiple of 4 */
} FramePlan;

/* How far the frame is built at some instruction. */
typedef struct {
    Reg base;       /* the stack pointer, or the frame's anchor once that is set */
    uint32_t depth; /* of the stack pointer, below where it was on entry */
    uint64_t saved; /* a bit for each of the frame's saved registers that lies in its place */
} FrameState;

/* ---- Machines ---- */

/* A set of issue slots, a pipe, or a set of vector units. */
typedef struct {
    const char *name;
    uint16_t slots;
    uint8_t pipe;
} Unit;
/* Among a Unit's slots, the vector units follow the issue slots. */
enum { VECTOR_UNIT_SHIFT = 8 };

/* The core that code is scheduled for. */
typedef struct {
    uint8_t issue_slots;
    uint8_t model;     /* which of an opcode's timings is this core's */
    const Unit *units; /* ended by a NULL name */
} Core;

typedef enum {
    VARIADICS_ON_STACK,   /* they never use registers, and a va_list is a pointer */
    VARIADICS_CONTIGUOUS, /* those in registers are saved next to those on the stack, and a va_list is a pointer */
    VARIADICS_TWO_AREAS,  /* a va_list points to the next saved register, to the end of those, and into the stack */
} Variadics;

/* A target as one function sees it: with a CPU and its features. */
struct Machine {
    const Target *target;
    const McSubtarget *subtarget;
    uint32_t features;
    bool has_float_registers;
    bool lacks_float_bank;           /* the CPU has none at all, so not even assembly can change them */
    bool passes_floats_in_registers; /* under the default convention */
    bool allows_unaligned;           /* integer loads and stores of up to a word */
    const Core *core;
    const VectorUnit *vectors;  /* or NULL */
    const char *vector_refusal; /* if set, why a function may have no vector of `refused_bytes` or more */
    uint32_t refused_bytes;
    uint8_t loop_levels;  /* how many hardware loops may nest */
    bool has_long_calls;  /* a callee may lie beyond the reach of a direct call */
    bool is_execute_only; /* its code lies in sections that cannot be read */
    Reg reserved;         /* the program's own, which no function uses or restores; or 0 */
    Reg reserved_with;    /* that register, or the pair that the frame would save it in */
    Variadics variadics;
};

/* What the command line and the module say of the machine. */
typedef struct {
    const char *triple, *cpu;
    bool hard_float_abi;
    bool soft_float; /* the function may not use a floating-point unit */
} MachineRequest;

typedef struct {
    const char *name; /* as MC spells it */
    uint32_t bit;
} Feature;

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

/* An intrinsic that is just a statement of inline assembly, whose inputs are its arguments. */
typedef struct {
    const char *name; /* without "llvm." */
    const char *text, *constraints;
    uint32_t features;
    bool returns_twice;
} AssemblyIntrinsic;

/* An intrinsic that does an opcode on the lanes of a word or a pair. The type is the result's, or a comparison's input's. */
typedef struct {
    Opcode op;
    Type type;
    const char *intrinsic;
} PackedOperation;

/* A format of unwind tables. The functions write what stands at a function's start and at its end. */
typedef struct {
    void (*begin)(McEmitter *emitter, const Function *function, McSymbol *handler_data);
    /* If the function has landing pads, it leaves the section for their table open, and `finish` follows that table. */
    void (*end)(McEmitter *emitter, const Function *function);
    void (*finish)(McEmitter *emitter, const Function *function);
    const char *type_specifier; /* if set, types are referred to by this relocation, in filters too */
    const char *end_of_cleanup; /* what C++ calls in place of _Unwind_Resume, or NULL */
} Unwinder;
extern const Unwinder dwarf_unwinder; /* any target may use it */

enum { MAX_ENCODED = 8 };

/* The MC instructions that one of ours stands for. */
typedef struct {
    McInsn insns[MAX_ENCODED];
    uint32_t count;
    uint32_t bytes; /* at most */
    uint32_t packet_flags;
} Encoding;

struct Target {
    const char *name;                 /* as LLVM calls the architecture, with no version */
    const char *const *architectures; /* the first fields of its triples, ended by NULL; one ending in * is a prefix */
    const char *default_triple, *data_layout;
    const McBackend *backend;
    const Feature *features; /* ended by a NULL name */
    /* Fills in the rest of a machine whose features are known. Returns why it cannot, or NULL. */
    const char *(*configure)(Machine *machine, const MachineRequest *request);

    const RegisterInfo *registers;
    uint32_t register_count, unit_count;
    const RegisterClass *classes;
    uint32_t class_count;
    uint8_t predicate_class, word_class, double_word_class, single_class, double_class; /* 0 if it has none */
    const VectorUnit *vector_unit; /* of the CPUs that have one; or NULL */
    uint32_t short_units; /* those of the registers that shorten code, if a class's order does not put them first */
    uint32_t favoured_registers;          /* a bit for each word register that allows better forms of instructions */
    float (*favour_of)(const Insn *insn); /* if there are any: roughly the cycles that one saves, for each operand */
    Reg stack_pointer;
    Reg frame_base;       /* callee-saved; holds the stack pointer's first value when that moves */
    Reg frame_pointer;    /* points at the frame record, in a function that has one */
    Reg flags;            /* the condition flags, or 0 if conditions live in predicate registers */
    Opcode add_immediate; /* takes any offset, and the stack pointer on either side */
    uint32_t stack_align, function_align, loop_align;
    uint32_t code_align;          /* all that a function needs, which is what it gets where size counts */
    bool has_plain_interrupts;    /* the hardware saves what a callee may change, and aligns the stack */
    bool has_small_data;          /* small variables may go in .sdata and .sbss */
    bool has_constants_with_code; /* by custom, so that code which is placed in RAM reads nothing elsewhere */

    /* Calls, and what stands in for them or for branches. */
    const Convention *convention;
    VectorPassing (*vector_passing)(const Machine *machine, Type vector);
    const RuntimeRoutine *routines; /* ended by a NULL name */
    ConventionKind routine_convention;
    uint8_t inline_copy_limit;      /* the most loads or stores that replace a call of memcpy or memset */
    uint32_t inline_table_limit;    /* the most entries of a jump table that follows its jump in the code */
    uint8_t speculation_limit;      /* the most instructions worth running in vain to save a branch */
    uint8_t loop_speculation_limit; /* the same in an innermost loop */

    /* Generated from the instruction table and the rules. */
    const OpcodeInfo *opcodes;
    /* Whether a rule covers the opcode whatever its inputs are. `input` is the type of the first. */
    bool (*supports)(uint32_t features, Opcode op, Type result, Type input);
    /* Each emits the best matching rule and gives its result, or returns false if none matches. */
    bool (*select_value)(Selector *selector, const Insn *root, Operand *result);
    bool (*select_condition)(Selector *selector, const Insn *root, Operand *result);
    const IntrinsicTable *intrinsics;
    const AssemblyIntrinsic *assembly_intrinsics; /* ended by a NULL name */
    const PackedOperation *packed_operations;     /* ended by a NULL intrinsic; NULL if there are none */

    /* Symbols and exceptions. */
    Reg (*build_reference)(Builder *builder, Reference reference, SymbolId symbol);
    const Unwinder *unwinder;
    /* Follows the target's own instructions that build or take down a frame. */
    void (*step_frame)(const Function *function, const Insn *insn, FrameState *state);
    const char *thread_offset_specifier; /* the relocation by which debuggers find a thread-local variable */

    /* Inline assembly. */
    const ConstraintCode *constraint_codes;          /* ended by NULL letters */
    RegisterRun (*register_alias)(const char *name); /* for a name that is not MC's */
    /* A statement that reads a register, of any kind, into $0, or writes it from there. */
    const char *(*register_access)(Arena *arena, const char *name, bool writes);
    const uint8_t *register_pairs; /* the first of each two core registers that may hold a wider value, ended by 0 */
    const AssemblySpelling *spelling;
    const char *const *favour_words; /* a line with one of these may need the favoured registers; ended by NULL */
                                     /* NULL if the modifier, a letter or 0, does not suit the operand. */
    const char *(*assembly_operand)(const Function *function, const Operand *operand, bool is_address, char modifier);

    /* Addressing, as the loop optimiser needs to know it before selection. */
    int32_t least_offset, greatest_offset; /* from a base register, for most accesses */
    bool pairs_words;                      /* in inner loops, two aligned neighbours become one access */
    bool (*can_post_increment)(Type type, uint32_t bytes, int64_t step);

    /* Shared bases. */
    Opcode load_address; /* puts a symbol's address in a register */
    /* For an access of a symbol: the one with a base and an offset in the symbol's place, or 0. May be NULL. */
    Opcode (*based_form)(Opcode op);
    int32_t base_reach;         /* the greatest offset from one */
    uint8_t least_base_sharers; /* that repay the register, where speed counts */

    /* Hardware loops. A target whose machines have none may leave all these out. */
    const uint8_t *loop_counters;  /* the register of each level */
    uint32_t loop_immediate_limit; /* the greatest trip count that needs no register */
    bool has_loop_test;            /* a loop's start can skip it if the count is 0 */
    const char *const *loop_words; /* inline assembly with a word that starts so may change a counter; ended by NULL */
    Reg filled_predicate; /* if set, a LOOP_START that defines it clears it until the kernel has filled its stages */
    uint8_t most_filled_stages; /* of a kernel that starts so */

    /* Timing. `usage` and `latency` also answer for the generic opcodes that outlive selection. */
    uint8_t taken_branch_cycles;
    /* Whether the core may issue an instruction of the final code with the one before it, beyond what the tables say. May be NULL. */
    bool (*pairs)(const Function *function, const Insn *first, const Insn *second);
    /* Whether the final code opens a run of masked instructions between these two. It, and `previous`, may be NULL. */
    bool (*needs_opener)(const Insn *previous, const Insn *insn);
    bool has_packets; /* what issues together reads before any of it writes */
    /* The likely size of a packet of these allocated instructions, in this order. May be NULL. */
    int (*packet_bytes)(const Insn *const *members, uint32_t count);
    Usage (*usage)(const Function *function, const Insn *insn, bool takes_new_value);
    /* Cycles from a write to a read. 0 means that the reader may share the writer's packet. */
    unsigned (*latency)(const Function *function, const Insn *writer, const Operand *def, const Insn *reader,
                        const Operand *use);

    /* The target's own passes, in the order that they run. The first two and `before_packets` may be NULL. */
    void (*combine_scalars)(Function *function); /* on legal generic code whose loops are counted */
    void (*after_selection)(Function *function); /* on selected code, in SSA */
    /* Adds the prologue and epilogues. Returns the frame's size, without the saved arguments. */
    uint32_t (*build_frame)(Function *function, const FramePlan *plan);
    void (*before_packets)(Function *function); /* on allocated code, before it is scheduled again */
    /* Settles every form that depends on distance or on the neighbours. */
    void (*finalise)(Function *function);
    /* The machine checker's rules of this target. Fails the compilation on a breach. */
    void (*check)(const Function *function);
    /* Adds to `out`. It also measures code, so it must take any allocated instruction but inline assembly. */
    void (*encode)(const Function *function, const Insn *insn, Encoding *out);
    /* Writes what the object file says of the whole module. May be NULL. */
    void (*begin_module)(McEmitter *emitter, const Machine *machine, const Module *module);
};

/* The target of this triple or architecture name, or NULL. */
const Target *target_find(const char *triple);
/* The targets of this build, ended by NULL. */
extern const Target *const all_targets[];

static inline const Target *target_of(const Function *function) { return function->machine->target; }

static inline const Unwinder *unwinder_of(const Function *function) {
    return function->module->options.exception_model == EXCEPTIONS_DWARF ? &dwarf_unwinder
                                                                         : target_of(function)->unwinder;
}

static inline bool target_supports(const Function *function, Opcode op, Type result, Type input) {
    return target_of(function)->supports(function->machine->features, op, result, input);
}

static inline uint32_t greatest_slot_align(const Function *function) {
    return MAX(target_of(function)->stack_align,
               function->machine->vectors ? function->machine->vectors->slot_align : 0);
}
/* The section of a function's tables and pooled constants, or NULL for the usual one. */
static inline const char *section_for_constants(const Function *function) {
    bool follows = target_of(function)->has_constants_with_code && !function->machine->is_execute_only;
    return follows ? module_symbol(function->module, function->symbol)->section : NULL;
}
/* The intrinsic of this name, "llvm." included, or NULL. */
const TargetIntrinsic *target_intrinsic(const Target *target, const char *name);
/* Of an INTRINSIC or an INTRINSIC_EFFECT. */
const TargetIntrinsic *intrinsic_of(const Function *function, const Insn *insn);
/* The operands are its results and its inputs. */
Insn *build_target_intrinsic(Builder *builder, const TargetIntrinsic *intrinsic, OperandVector operands);

Insn *build_named_intrinsic(Builder *builder, const char *name, const Operand *operands, uint32_t count);
/* The library routine that does an opcode at these widths, or NULL. */
const RuntimeRoutine *target_routine(const Target *target, Opcode op, Type result, Type input);

/* The register class that holds a legal type, or 0 if the type travels as two halves. */
unsigned target_class_of(const Target *target, Type type);
/* The class of a physical or virtual register. */
static inline unsigned reg_class(const Function *function, Reg reg) {
    if (!reg_is_virtual(reg)) return target_of(function)->registers[reg].register_class;
    const VirtualRegister *info = reg_info(function, reg);
    return info->register_class     ? info->register_class
           : info->type == TYPE_I32 ? target_of(function)->word_class
                                    : target_class_of(target_of(function), info->type);
}
/* The class of what an operand reads or writes, which for half a register is the half's. */
unsigned operand_class(const Function *function, const Operand *operand);
/* The register of a virtual one's class, if the class has just one; or 0. */
static inline Reg sole_register(const Function *function, Reg reg) {
    const uint8_t *registers = target_of(function)->classes[reg_class(function, reg)].registers;
    return registers && !registers[1] ? registers[0] : 0;
}
Reg register_part(const Target *target, Reg reg, Part part);
/* A new virtual register with the type and class of another. */
Reg reg_create_like(Function *function, Reg like);
Reg reg_create_in_class(Function *function, unsigned register_class);

/* A target instruction in no block, with the table's ties and implicit registers added. */
Insn *target_insn(Function *function, Opcode op, const Operand *operands, uint32_t count);
/* A load or store of a whole register at an offset into a stack slot that no pointer reaches. */
Insn *target_slot_access(Function *function, bool is_store, Reg reg, uint32_t slot, uint32_t offset);
/* Puts an instruction that is in no block in an access's place, with its mask, flags, memory facts and location. */
void replace_access(Function *function, Insn *access, Insn *replacement);
/* Whether an operand cannot be encoded without an extension. */
bool operand_needs_extension(const OperandInfo *info, const Operand *operand);
/* The same, of any operand. */
bool insn_needs_extension(const Insn *insn);
/* Cycles between two pipeline stages, as OperandInfo counts them. At least 1. */
static inline unsigned stage_latency(int ready, int needed) { return MAX((ready - needed + 1) / 2, 1); }

#define EACH_UNIT(name, target, reg)                                                                                   \
    for (unsigned name = (target)->registers[reg].first_unit, name##_end = name + (target)->registers[reg].unit_count; \
         name < name##_end; name++)

static inline bool units_have(const UnitSet *set, unsigned unit) { return set->words[unit / 64] >> unit % 64 & 1; }
static inline void units_put(UnitSet *set, unsigned unit) { set->words[unit / 64] |= UINT64_C(1) << unit % 64; }
void units_add(UnitSet *set, const Target *target, Reg reg);
bool units_touch(const UnitSet *set, const Target *target, Reg reg);
bool registers_overlap(const Target *target, Reg first, Reg second);
/* In allocated code: whether an input, or a result, overlaps the register. */
bool insn_reads_part_of(const Target *target, const Insn *insn, Reg reg);
bool insn_writes_part_of(const Target *target, const Insn *insn, Reg reg);
RegisterRun target_registers_named(const Target *target, const char *name);
/* An immediate or a symbol in inline assembly, under the modifiers that all targets have; or NULL. */
const char *target_constant_text(const Function *function, const Operand *operand, const char *prefix, char modifier);
/* How many units of each bank the allocator may hand out. */
void target_bank_sizes(const Target *target, int sizes[MAX_BANKS]);
static inline unsigned core_bank(const Target *target) { return target->classes[target->word_class].bank; }
/* How many core registers a function may use without saving them. */
int count_unsaved_registers(const Target *target);
bool target_allocates(const Target *target, Reg reg);
/* Whether a class has a register that is not among these, which are given as in OperandInfo. */
bool class_has_other_than(const Target *target, unsigned register_class, uint32_t barred);
/* The units that a call may change. */
UnitSet target_call_clobbers(const Target *target);

#endif
