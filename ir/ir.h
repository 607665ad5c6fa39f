/* ir/ir.h: the one IR, from import to emission.
 *
 * A function is blocks of instructions over registers. Opcodes are generic at first and the target's
 * after selection. Virtual registers are in SSA form until allocation replaces them. Every block
 * ends in terminators that name all its successors: at most one that may not jump, then one that does.
 * Only a packet of the final code may hold two that may not.
 * Blocks, instructions and registers have dense numbers, and a pass keeps its own facts in arrays beside them. */
#ifndef LINDY_IR_IR_H
#define LINDY_IR_IR_H

#include "ir/memory.h"
#include "ir/module.h"
#include "ir/opcode.h"
#include "ir/type.h"
#include "support/bits.h"
#include "support/intervals.h"

typedef struct Block Block;
typedef struct FunctionSource FunctionSource;
typedef struct Insn Insn;
typedef struct Loop Loop;
typedef struct Machine Machine;
typedef VECTOR(Block *) BlockVector;
typedef VECTOR(Insn *) InsnVector;

/* 0 is no register, then come the target's, then the virtual ones. */
typedef uint32_t Reg;
enum { FIRST_VIRTUAL = 256 };
static inline bool reg_is_virtual(Reg reg) { return reg >= FIRST_VIRTUAL; }

/* A register is a run of units, and two overlap if their units do. That covers pairs and tuples. */
enum { MAX_UNITS = 128 };
typedef struct {
    uint64_t words[MAX_UNITS / 64];
} UnitSet;

/* A row of the target's table of registers. */
typedef struct {
    const char *name; /* as MC spells it */
    uint8_t first_unit, unit_count;
    uint8_t register_class; /* 0 if it holds no virtual register */
    uint8_t halves[2];
    bool is_callee_saved;
    bool is_reserved; /* holds what outlasts a call and is no value of the program, such as the stack pointer */
} RegisterInfo;

typedef enum { OPERAND_REG, OPERAND_IMMEDIATE, OPERAND_BLOCK, OPERAND_SYMBOL, OPERAND_SLOT, OPERAND_TABLE } OperandKind;
/* All of a register, a half, or one of its four quarters. */
typedef enum { PART_WHOLE, PART_LOW, PART_HIGH, PART_FIRST_QUARTER } Part;
static inline Part part_at(unsigned index, unsigned count) { return count - 1 + index; }
static inline unsigned part_count(Part part) { return part >= PART_FIRST_QUARTER ? 4 : part ? 2 : 1; }
static inline unsigned part_index(Part part) { return part + 1 - part_count(part); }

enum {
    OPERAND_DEF = 1 << 0,
    OPERAND_GUARD = 1 << 1,  /* the instruction runs only if the condition holds; always the last operand */
    OPERAND_PASSED = 1 << 2, /* read by the callee or the caller, so after the rest of its packet has run */
    OPERAND_NEW = 1 << 3,    /* reads what another instruction of its packet writes */
    OPERAND_EARLY = 1 << 4,  /* a result that may be written before the inputs are read */
    OPERAND_MASK = 1 << 5,   /* only the lanes that are on in it take part; a load gives zero in the others */
};

/* The conditions of an i1. Targets have more, and bit 0 negates any of them. */
enum { IF_TRUE, IF_FALSE };

typedef struct {
    uint8_t kind, flags;
    uint8_t part : 3; /* a use may read a part of a register */
    uint8_t condition : 5;
    uint8_t tied; /* 1 + the index of the result that must share this input's register, or 0 */
    union {
        Reg reg;
        /* Of the symbol, slot or table. On a block, the value checker's note of the edge. On an offset into the frame,
         * how far the base lies above the stack pointer. */
        uint32_t index;
    };
    union {
        int64_t value; /* an immediate, the offset from a symbol, or the lane that a VECTOR takes */
        Block *block;
        Reg fixed;      /* on a generic call, return or entry: where the convention puts the value */
        uint32_t stamp; /* after allocation: the value checker's note of what the register holds */
    };
} Operand;
typedef VECTOR(Operand) OperandVector;

typedef enum { EXTEND_NONE, EXTEND_ZERO, EXTEND_SIGN } Extension;

/* One scalar of an argument list. An aggregate is several in a row. */
typedef struct {
    Extension extension;
    /* On the first scalar of an array, or of a struct of like floats or vectors: how many it has. */
    uint32_t block_length;
    uint32_t stack_align; /* the least, if it goes on the stack; or 0 */
    uint32_t byval_size, byval_align;
    uint32_t vector_align; /* on the first pair of an unnamed vector that has to lie on the stack */
    bool is_on_stack;      /* the rest of such a vector */
    bool is_byval;
    bool starts_even;            /* in word registers */
    bool is_loose_among_floats;  /* `stack_align` does not hold if it has overflowed the floating registers */
    bool packs_halves;           /* on the stack the block's members take two bytes each */
    bool is_in_vector_registers; /* the block is made of vector registers, which are two doubles each */
} ArgumentFacts;

typedef enum { CONVENTION_DEFAULT, CONVENTION_INTEGER_REGISTERS, CONVENTION_FLOAT_REGISTERS } ConventionKind;

/* One scalar of a value, and where it lies when the value is in memory. */
typedef struct {
    Type type;
    uint64_t offset;
} Field;
typedef VECTOR(Field) FieldVector;

typedef struct {
    FieldVector fields;
    uint32_t size, align;
} ResultLayout;

typedef struct {
    ResultLayout result_layout; /* empty once it is known where the result goes */
    ArgumentFacts *arguments;
    uint32_t named_count; /* the scalars before the variable arguments */
    Extension result_extension;
    ConventionKind convention;
    bool is_variadic, may_tail_call, must_tail_call;
    bool is_cold, returns_twice;
    bool is_non_secure;  /* the callee runs outside the secure state, and must see nothing but its arguments */
    bool is_unmergeable; /* its return address tells which call it was */
    uint32_t landing;    /* of an invoke: 1 + the index among the function's landing pads */
    UnitSet spared;      /* of those that the convention lets it change, the callee is known to leave these alone */
    SymbolId callee;     /* the function that the input's call names, or 0 */
} Signature;

typedef struct {
    uint32_t index; /* among the instruction's operands */
    bool is_address;
    bool is_label; /* the index counts the instruction's blocks */
    Reg untouched; /* or a register that is read as it stands, and is no operand of the instruction */
} AssemblyOperand;

/* A register of the frame's that a statement uses, and that the stack holds meanwhile. */
typedef struct {
    Reg reg;
    uint32_t input, output; /* 1 + the index of an operand that the source binds to it, and that now stands in; or 0 */
} LentRegister;
enum { LENT_REGISTER_BYTES = 8 };

typedef struct {
    const char *text;
    const AssemblyOperand *operands; /* by the numbers that the text uses */
    uint32_t count;
    const uint32_t *barred; /* by the instruction's operands, as in OperandInfo; `barred_count` of them */
    uint32_t barred_count;
    UnitSet clobbers;
    bool has_labels, is_calm;
    VECTOR(LentRegister) lent;
    SymbolId label; /* if set, it has no text, and only marks the place that this symbol stands for */

    /* Once it is measured. */
    uint32_t bytes;    /* at most */
    bool has_literals; /* it asks the assembler for some, which those bytes allow for */
} Assembly;

enum {
    INSN_NO_SIGNED_WRAP = 1 << 0,
    INSN_NO_UNSIGNED_WRAP = 1 << 1,
    INSN_IN_BOUNDS = 1 << 2, /* address arithmetic that stays inside one object */
    INSN_CONTRACTS = 1 << 3, /* a floating operation that may fuse with its neighbour */
    INSN_JOINS = 1 << 4,     /* in the same packet as the instruction before */
    INSN_SPILLS = 1 << 5,    /* the allocator's store to, or load from, a spill slot */
    INSN_FAR = 1 << 6,       /* a branch that needs more than its shortest form; twice as far has the next bit */
    INSN_VERY_FAR = 1 << 7,
    INSN_COUNTS_TRIPS = 1 << 8,      /* the step of a counter that goes down by one, and never below zero */
    INSN_IGNORES_ZERO_SIGN = 1 << 9, /* a floating operation that may give either zero for the other */
    INSN_ANCHORED = 1 << 10,         /* see insn_is_anchored() */
    INSN_OUTLINED = 1 << 11,         /* it takes no code: the call beside it goes to a function that does its work */
    INSN_ON_EDGE =
        1
        << 12, /* it has come up over its block's first branch, under that one's guard; the other way keeps what it overwrites */
    /* These are imported only for the vectoriser, in loops. */
    INSN_REASSOCIATES = 1 << 13,   /* a floating operation that may be regrouped with its like */
    INSN_ORDERS_ALL = 1 << 14,     /* a floating comparison that meets no NaN, and may order the two zeros either way */
    INSN_MAY_TAKE_LANES = 1 << 15, /* a floating operation that may go to the vector unit, and be flushed there */
    INSN_APPROXIMATES = 1 << 16,   /* a floating operation that may be done by a rough rule; see Machine */
    INSN_FIRST_TARGET_FLAG = 1 << 17,
};

struct Insn {
    Insn *previous, *next;
    Block *block;
    const OpcodeInfo *info;
    Operand *operands;
    uint32_t count, result_count;
    uint32_t flags;
    uint32_t id; /* for side tables; a copy has its own, and compact_code() gives all new ones */
    Opcode op;

    /* Notes for the checkers and the report. They outlast the pass that makes them, and copies keep them. */
    uint16_t kernel_cycle, stage; /* in a kernel: where the pipeliner put it, with cycles counted from 1 */
    uint16_t chain_link;          /* from 1: its place in the recurrence that its loop's record shows */
    uint32_t turn;                /* where the order checker last saw it, or 0 */
    uint32_t form;                /* see regalloc/form_record.h; or 0 */

    union {
        const MemoryFacts *memory;  /* on loads, stores and the memory intrinsics */
        const Signature *signature; /* on a call */
        const Assembly *assembly;
        const struct McInsn *verbatim; /* on an instruction that a target has encoded already */
    };
    const SourceLocation *location;
};

/* What the pipeliner made of a loop. It stays on the kernel's block. */
typedef struct {
    uint32_t interval, stages, unrolling;
} KernelRecord;

/* Of the branch that ends a block. */
typedef struct {
    float chance;   /* that the first of two terminators jumps; 0 if nothing says */
    int32_t source; /* its name in a profile, or 0; negative if its ways have changed places since */
} Odds;

struct Block {
    uint32_t id;
    Insn *first, *last;
    Odds odds, second_odds; /* the second, of a further conditional jump in its last packet */
    uint32_t align;
    uint32_t expected_trips; /* on the header of a hardware loop */
    bool has_exact_trips;
    bool is_copy,
        has_twin; /* it was made after allocation; it, or a copy of it, may run again with the same values' numbers */
    KernelRecord kernel;
    LoopRecord *record;     /* on a loop's header */
    OperandVector literals; /* words that follow its code */

    /* Set by cfg_analyse(). */
    BlockVector predecessors, successors; /* without repeats */
    uint32_t order;                       /* its index in the function's blocks */
    uint32_t phi_place;                   /* a guess at the index of its input in the phis of a successor */
    Block *dominator;
    uint32_t tree_entry, tree_exit;
    Loop *loop; /* the innermost around it, or NULL */
    float frequency;
    float way_weights; /* the sum of those of its successors */
    bool is_doomed;    /* every way on from it ends in an UNREACHABLE */
};

/* A natural loop. Its blocks are function->blocks from header->order up to `end`. */
struct Loop {
    Block *header;
    Loop *parent;
    uint32_t end, depth;
    bool is_innermost;
};

typedef struct {
    Type type;
    uint8_t register_class;
    uint8_t extension, extended_from; /* the convention says that the value is extended from this many bits */
    bool is_pointer;                  /* in the input, as far as the validator has asked */
    Insn *def;
} VirtualRegister;

typedef enum {
    SLOT_SPILL,
    SLOT_LOCAL,
    SLOT_GUARD,    /* the stack protector's */
    SLOT_INCOMING, /* the stack pointer on entry */
    SLOT_OUTGOING, /* the stack pointer */
} SlotKind;

/* How likely an object is to be overrun. The likelier lie nearer the stack protector's guard. */
typedef enum { HOLDS_NO_ARRAY, HOLDS_SMALL_ARRAY, HOLDS_LARGE_ARRAY } Exposure;

/* Where, among the input's positions, a local may be alive, and where it may come alive. Both are empty if it lasts as
 * long as the function. Two that only both may be alive, as after a join, never are on one path. */
typedef struct {
    Intervals alive, births;
} Life;
static inline bool lives_meet(const Life *first, const Life *second) {
    return intervals_meet(&first->births, &second->alive) || intervals_meet(&second->births, &first->alive);
}

typedef struct {
    SlotKind kind;
    uint32_t size, align;
    uint32_t offset; /* from the stack pointer, once the frame is laid out */
    Exposure exposure;
    Life life;
    bool is_placed; /* the frame has room for it, since the code names it */
} Slot;

/* Which frames get a stack protector. */
typedef enum { PROTECT_NEVER, PROTECT_BUFFERS, PROTECT_ANY_OBJECT, PROTECT_ALWAYS } Protection;

/* Which functions link a frame record for debuggers and profilers, in the order of llc's words for it. */
typedef enum {
    RECORDS_NOWHERE,
    RECORDS_RESERVED, /* nowhere, but the frame pointer holds nothing else */
    RECORDS_IN_CALLERS,
    RECORDS_ONLY_IN_CALLERS, /* and the others may use the frame pointer */
    RECORDS_EVERYWHERE,
} RecordPolicy;
#define RECORD_POLICIES "none|reserved|non-leaf|non-leaf-no-reserve|all"

typedef struct {
    Reg reg;
    uint32_t depth;      /* its place, in bytes below the stack pointer on entry */
    const char *content; /* MC's name for what it holds there, if that is not the caller's value; or NULL */
} SavedRegister;

/* How far the frame is built at some instruction. */
typedef struct {
    Reg base;       /* the stack pointer, or the frame's anchor once that is set */
    uint32_t depth; /* of the stack pointer, below where it was on entry */
    uint64_t saved; /* a bit for each of the frame's saved registers that lies in its place */
} FrameState;

typedef struct Frame {
    VECTOR(Slot) slots;
    Map brief_slots; /* 1 + a slot, by size and alignment */
    uint32_t outgoing_size;
    uint32_t outgoing_align;     /* of the most aligned struct that a call copies there */
    uint32_t argument_save_size; /* room just below the incoming arguments, for those that came in registers */
    bool is_dynamic;             /* the stack pointer moves after the prologue */
    bool is_reentered;           /* a call may return a second time, and must find the frame as it was */
    bool has_record;             /* the frame pointer points at the caller's, which the return address follows */
    bool spares_frame_pointer;   /* it is given no value, even if there is no record */
    bool has_vectors;            /* the function keeps values in vector registers */
    uint32_t align; /* of the stack pointer, if the prologue makes that more than the convention does; else 0 */
    bool is_built;
    bool is_signed; /* it holds a code that authenticates the return address */
    bool is_naked;  /* the function's own assembly does all that a prologue would */
    Protection protection;
    uint32_t warning_size;    /* the user wants to hear of a larger frame */
    uint32_t size;            /* once it is laid out: all that the prologue takes, but for any gap that realigns it */
    UnitSet unframed_units;   /* those that the code names where there is no frame */
    uint32_t lent_bytes;      /* taken below it, for as long as a statement of assembly runs */
    const struct Frame *twin; /* of the function with the same code that it just jumps to; or NULL */

    /* For unwinding. The target sets them with the prologue. */
    VECTOR(SavedRegister) saved; /* from the top of the frame down */
    Reg anchor;                  /* it lies `anchor_depth` below the stack pointer on entry */
    uint32_t anchor_depth;
    FrameState given; /* if it has a base, the function is the outlined end of others, and starts in their frame */
} Frame;

/* All the stack that a function may take, but for dynamic allocas. */
static inline uint32_t frame_most_bytes(const Frame *frame) { return frame->size + frame->align + frame->lent_bytes; }

/* What a landing pad takes: a type by its number, a filter by -1 - its start in `filters`, or 0 for a clean-up. */
typedef VECTOR(int32_t) Landing;

typedef struct {
    bool needs_table;  /* an exception may pass through the function */
    bool shares_entry; /* none may, and the table of the function just before it says so for both */
    SymbolId personality;
    IndexVector types;   /* symbols; 0 stands for any type */
    IndexVector filters; /* lists of the numbers of types, each ended by 0 */
    VECTOR(Landing) landings;
} Exceptions;

/* The blocks whose address the input takes, by their symbols. */
typedef struct {
    IndexVector all;
    IndexVector jumped_to; /* one for each block of the JUMP_TABLE that has no table */
    bool are_stubs;        /* they lie in a row after the code, and a jump to one is a switch on its place there */
} Labels;
enum { LABEL_STUB_BYTES = 4 };

typedef enum { SIGN_NEVER, SIGN_IF_SAVED, SIGN_ALWAYS } Signing;

/* Of the registers that a call may change. */
enum { ZERO_ON_RETURN = 1, ZERO_ONLY_USED = 2, ZERO_ONLY_WORDS = 4, ZERO_ONLY_ARGUMENTS = 8 };

/* What a function's attributes ask for round its own code. Each is 0 if they ask for nothing. */
typedef struct {
    uint32_t is_secure_entry; /* code outside the secure state may call it, and must see nothing but its result */
    uint32_t marks_targets;   /* every place that an indirect branch may reach says so */
    uint32_t signing;         /* a Signing, of the return address */
    uint32_t zeroing;
    uint32_t saves_floats;            /* a handler that keeps the interrupted code's floating state itself */
    uint32_t counts_calls;            /* it tells the profiler of each call, before it has a frame */
    uint32_t nops_before, nops_after; /* round its symbol, for a patch */
} Safeguards;

typedef enum { CONTRACT_WHERE_MARKED, CONTRACT_ALL, CONTRACT_NO_FMULADD } Contraction;

typedef enum { OUTLINE_FOR_MINSIZE, OUTLINE_NEVER, OUTLINE_ALWAYS } Outlining;

typedef enum { VALIDATE_NOTHING, VALIDATE_QUIETLY, VALIDATE_VERBOSELY } Validation;

typedef struct {
    unsigned level;         /* of optimisation, 0 to 3 */
    unsigned records;       /* a RecordPolicy; the function's own replaces the command line's */
    unsigned contraction;   /* a Contraction */
    uint32_t loop_align;    /* in place of the target's, or 0 */
    uint32_t forced_copies; /* of every loop that can have them, or 0 */
    bool hardware_loops, pipeliner, loop_versions, loop_reshaping, loop_rerolling, force_pipeliner, force_loop_fallback;
    bool explains_loops, prints_rules, learns_clobbers;
    bool vectorises, rerolls_marked_loops;
    uint32_t forced_shape; /* from 1: every loop that can be vectorised takes this one of its shapes, counting round */
    unsigned outlining;    /* an Outlining */
    unsigned validation;   /* a Validation */
} CodeOptions;

enum { SCRATCH_ARENAS = 4 };

typedef struct {
    Arena *arena;           /* lives as long as the function */
    Arena *scratch;         /* lives as long as a pass; the arenas after it are for excerpts, and theirs */
    Arena *code, *old_code; /* for instructions and their operands; compact_code() moves them from one to the other */
    Diagnostics *diagnostics;
    Module *module;
    const Machine *machine;
    const OpcodeInfo *target_opcodes;
    const RegisterInfo *target_registers;
    uint32_t target_register_count;
    CodeOptions options;
    const struct Measurements *measurements; /* from a profile, or NULL */
    float heat; /* how many times the usual bytes a gain in cycles is worth here; 0 counts as 1 */
    SymbolId symbol;
    Signature signature;
    SourceLocation location;           /* of its name */
    bool optimise_size, minimise_size; /* the second accepts much slower code, and implies the first */
    bool forbids_jump_tables, forbids_outlining, forbids_implicit_vectors;
    bool has_lowered_vectors, has_placed_calls, is_selected, is_allocated, is_final;
    bool is_excerpt;    /* it is compiled only to see what it costs */
    bool names_vectors; /* before they are lowered, on a machine with a vector unit */

    BlockVector blocks;   /* the entry first */
    uint32_t block_count; /* ids handed out, so the size of a side array */
    uint32_t insn_count;  /* the same; they start at 1, since all that lie in no block for good share 0 */
    uint32_t table_count, hardware_loop_count;
    uint8_t *masked_lanes; /* by loop number, or NULL: if not 0, its counter counts elements, this many a trip */
    VECTOR(VirtualRegister) registers; /* indexed by Reg */
    VECTOR(Loop *) loops;              /* inner before outer; set by cfg_analyse() */
    Frame frame;
    Exceptions exceptions;
    Labels labels;
    Safeguards safeguards;
    bool has_type_hash; /* UBSan finds `type_hash` just before the function */
    uint32_t type_signature, type_hash;
    const char *local_name; /* a second label for its start, which no linker can rebind; or NULL */
    Map constants;
    VECTOR(const char *) object_names;   /* by the number in memory facts, if loops are explained */
    VECTOR(const char *) fired_rules;    /* their titles, if they are to be printed */
    FunctionSource *source;              /* for debuggers, or NULL */
    struct AssemblyMeter *meter;         /* the module's */
    struct ValueRecord *values;          /* what the value checker noted before allocation */
    struct OrderRecord *order;           /* what the order checker noted before the latest scheduler */
    struct ValidationRecord *validation; /* or NULL */
} Function;

static inline bool has_safeguards(const Function *function) {
    return memcmp(&function->safeguards, &(Safeguards){0}, sizeof(Safeguards)) != 0;
}

/* ---- Registers ---- */

Reg reg_create(Function *function, Type type);
static inline VirtualRegister *reg_info(const Function *function, Reg reg) { return &function->registers.items[reg]; }
static inline Type reg_type(const Function *function, Reg reg) { return reg_info(function, reg)->type; }
static inline Insn *reg_def(const Function *function, Reg reg) { return reg_info(function, reg)->def; }

/* The instruction that defines the register if it has this opcode, or NULL. */
static inline Insn *reg_def_if(const Function *function, Reg reg, Opcode op) {
    Insn *def = reg_def(function, reg);
    return def && def->op == op ? def : NULL;
}

/* The one register of a CONSTANT or an ADDRESS with this operand. */
Reg reg_floating(Function *function, Opcode op, Type type, Operand operand);
Reg reg_constant(Function *function, Type type, int64_t value);
Reg reg_address(Function *function, OperandKind kind, uint32_t index);
bool reg_is_constant(const Function *function, Reg reg, int64_t *value);
bool reg_equals(const Function *function, Reg reg, int64_t value);

uint32_t count_insns(const Function *function);
/* How many times each register is read, in the scratch arena. */
uint32_t *count_uses(const Function *function);

/* ---- Operands ---- */

static inline Operand operand_use(Reg reg) { return (Operand){.kind = OPERAND_REG, .reg = reg}; }
static inline Operand operand_def(Reg reg) { return (Operand){.kind = OPERAND_REG, .flags = OPERAND_DEF, .reg = reg}; }
static inline Operand operand_immediate(int64_t value) { return (Operand){.kind = OPERAND_IMMEDIATE, .value = value}; }
static inline Operand operand_block(Block *block) { return (Operand){.kind = OPERAND_BLOCK, .block = block}; }
static inline Operand operand_indexed(OperandKind kind, uint32_t index) {
    return (Operand){.kind = kind, .index = index};
}
static inline Operand operand_guard(Reg reg, unsigned condition) {
    return (Operand){.kind = OPERAND_REG, .flags = OPERAND_GUARD, .reg = reg, .condition = condition};
}
static inline Operand operand_mask(Reg reg) {
    return (Operand){.kind = OPERAND_REG, .flags = OPERAND_MASK, .reg = reg};
}
static inline bool operand_is_def(const Operand *operand) { return operand->flags & OPERAND_DEF; }
static inline bool operand_is_use(const Operand *operand) {
    return operand->kind == OPERAND_REG && !operand_is_def(operand);
}
static inline bool operand_is_virtual(const Operand *operand) {
    return operand->kind == OPERAND_REG && reg_is_virtual(operand->reg);
}
bool operands_equal(const Operand *first, const Operand *second);

/* ---- Instructions ---- */

static inline const OpcodeInfo *opcode_info(const Function *function, Opcode op) {
    return op < OP_FIRST_TARGET ? &generic_opcodes[op] : &function->target_opcodes[op - OP_FIRST_TARGET];
}

/* A new instruction in no block. It becomes the definition of its virtual results, which come first. */
Insn *insn_create(Function *function, Opcode op, const Operand *operands, uint32_t count);
#define OPERANDS(...) (Operand[]){__VA_ARGS__}, sizeof((Operand[]){__VA_ARGS__}) / sizeof(Operand)

/* Gives an instruction another opcode and other operands, in place. Its flags are cleared. */
void insn_rewrite(Function *function, Insn *insn, Opcode op, const Operand *operands, uint32_t count);
/* Turns an instruction with one result into a copy of `value`. */
void insn_replace(Function *function, Insn *insn, Reg value);
void insn_set_opcode(const Function *function, Insn *insn, Opcode op);
void insn_set_result(Function *function, Insn *insn, uint32_t index, Reg reg);
/* Adds an operand at the end, but before any guard. */
void insn_add_operand(Function *function, Insn *insn, Operand operand);
/* A copy in no block. Its results are the original's until the caller sets them. */
Insn *insn_clone(Function *function, const Insn *insn);

/* Puts `insn` before `position`, or at the end of the block if that is NULL. */
void insn_insert(Block *block, Insn *position, Insn *insn);
void insn_remove(Insn *insn);
void insn_move(Block *block, Insn *position, Insn *insn);

static inline bool insn_is(const Insn *insn, uint32_t flags) { return insn->info->flags & flags; }
static inline bool insn_is_generic(const Insn *insn) { return insn->op < OP_FIRST_TARGET; }
static inline bool insn_is_assembly(const Insn *insn) {
    return insn->op == OP_ASSEMBLY || insn->op == OP_CALM_ASSEMBLY || insn->op == OP_ASSEMBLY_GOTO;
}
static inline bool insn_has_side_exit(const Insn *insn) {
    return insn->op >= OP_SIDE_EXIT && insn->op <= OP_ASSEMBLY_GOTO;
}
static inline bool has_inline_table(const Insn *insn) {
    return insn->op == OP_JUMP_TABLE && insn->operands[1].kind == OPERAND_IMMEDIATE;
}
static inline bool has_data_table(const Insn *insn) {
    return insn->op == OP_JUMP_TABLE && insn->operands[1].kind == OPERAND_TABLE;
}
static inline bool insn_accesses_memory(const Insn *insn) { return insn_is(insn, READS_MEMORY | WRITES_MEMORY); }
static inline Reg insn_result(const Insn *insn) { return insn->operands[0].reg; }
static inline Reg insn_input(const Insn *insn, uint32_t index) {
    return insn->operands[insn->result_count + index].reg;
}

/* Whether the register is `op input, constant`. If not, `input` is kept, but `constant` may be cleared. */
static inline bool reg_matches(const Function *function, Reg reg, Opcode op, Reg *input, int64_t *constant) {
    const Insn *def = reg_def_if(function, reg, op);
    if (!def || !reg_is_constant(function, insn_input(def, 1), constant)) return false;
    *input = insn_input(def, 0);
    return true;
}

static inline Operand *insn_guard(const Insn *insn) {
    return insn->count && insn->operands[insn->count - 1].flags & OPERAND_GUARD ? &insn->operands[insn->count - 1]
                                                                                : NULL;
}
static inline bool is_plain_jump(const Insn *insn) { return insn->op == OP_JUMP && !insn_guard(insn); }
/* The registers that an operand cannot be, as in OperandInfo. */
static inline uint32_t operand_barred(const Insn *insn, const Operand *operand) {
    uint32_t index = operand - insn->operands;
    if (index < insn->info->operand_count) return insn->info->operands[index].barred;
    return insn_is_assembly(insn) && index < insn->assembly->barred_count ? insn->assembly->barred[index] : 0;
}
Operand *insn_mask(const Insn *insn);
/* Or neither has one. */
static inline bool insns_share_mask(const Insn *first, const Insn *second) {
    const Operand *one = insn_mask(first), *other = insn_mask(second);
    return one && other ? one->reg == other->reg : one == other;
}
void insn_remove_operand(Insn *insn, Operand *operand);
bool insn_names_vector(const Function *function, const Insn *insn);
bool insn_names_physical(const Insn *insn);
/* Its virtual results depend on its operands alone, so it may be moved or merged with a twin. */
bool insn_is_pure(const Insn *insn);
/* It matters even if no virtual result is read. */
bool insn_must_stay(const Insn *insn);
static inline bool insn_may_see_sticky(const Insn *insn) {
    return insn_is(insn, SEES_STICKY | IS_CALL) || insn_is_assembly(insn);
}
/* It is pure and reads no register, so it can be run again anywhere. */
bool insn_is_constant(const Insn *insn);

#define EACH_OPERAND(name, insn)                                                                                       \
    for (Operand *name = (insn)->operands; name != (insn)->operands + (insn)->count; name++)
#define EACH_WHERE(name, insn, test)                                                                                   \
    EACH_OPERAND (name, insn)                                                                                          \
        if (test)
#define EACH_USE(name, insn) EACH_WHERE (name, insn, operand_is_use(name))
#define EACH_DEF(name, insn) EACH_WHERE (name, insn, operand_is_def(name))
#define EACH_REGISTER(name, insn) EACH_WHERE (name, insn, name->kind == OPERAND_REG)
#define EACH_VIRTUAL_USE(name, insn) EACH_WHERE (name, insn, operand_is_use(name) && reg_is_virtual(name->reg))
#define EACH_VIRTUAL_DEF(name, insn) EACH_WHERE (name, insn, operand_is_def(name) && reg_is_virtual(name->reg))
#define EACH_TARGET(name, insn) EACH_WHERE (name, insn, name->kind == OPERAND_BLOCK)

/* How many of its inputs are this very register. One that only overlaps it does not count. */
static inline uint32_t insn_count_reads(const Insn *insn, Reg reg) {
    uint32_t reads = 0;
    EACH_USE (use, insn) reads += use->reg == reg;
    return reads;
}
static inline bool insn_reads(const Insn *insn, Reg reg) { return insn_count_reads(insn, reg) != 0; }

/* The body may remove or move the current instruction. What it inserts next to it is not visited. */
#define EACH_INSN_FROM(name, start, link)                                                                              \
    for (Insn *name = (start), *name##_then = name ? name->link : NULL; name;                                          \
         name = name##_then, name##_then = name ? name->link : NULL)
#define EACH_INSN(name, block) EACH_INSN_FROM(name, (block)->first, next)
#define EACH_INSN_REVERSED(name, block) EACH_INSN_FROM(name, (block)->last, previous)
/* The packet that starts at `first`. */
#define EACH_IN_PACKET(name, first)                                                                                    \
    for (const Insn *name = (first); name && (name == (first) || name->flags & INSN_JOINS); name = name->next)
#define EACH_TERMINATOR(name, block) EACH_INSN_FROM(name, block_terminator(block), next)
#define EACH_PHI(name, block)                                                                                          \
    for (Insn *name = (block)->first, *name##_then; name && name->op == OP_PHI && (name##_then = name->next, true);    \
         name = name##_then)
#define EACH_FUNCTION_INSN(name, function)                                                                             \
    EACH (name##_block, (function)->blocks)                                                                            \
        EACH_INSN (name, name##_block)

/* ---- Phis ---- */

Insn *phi_create(Function *function, Block *block, Reg result);
void phi_add(Function *function, Insn *phi, Reg value, Block *from);
/* The same, for an input that may be half a register. */
void phi_add_operand(Function *function, Insn *phi, Operand value, Block *from);
/* The value that comes from a predecessor, or NULL. The block is the operand after it. */
Operand *phi_input(const Insn *phi, const Block *from);
#define EACH_PHI_INPUT(name, phi)                                                                                      \
    for (Operand *name = (phi)->operands + 1; name < (phi)->operands + (phi)->count; name += 2)

/* ---- Blocks and frames ---- */

Function *function_create(Arena *arena, Arena *scratch, Arena code[2], Module *module);
Block *block_create(Function *function);
/* The first terminator, or NULL while the block is being built. */
static inline Insn *block_terminator(const Block *block) {
    Insn *first = NULL;
    for (Insn *insn = block->last; insn && insn_is(insn, IS_TERMINATOR); insn = insn->previous) first = insn;
    return first;
}
/* The first instruction after the phis. */
static inline Insn *block_body(const Block *block) {
    Insn *insn = block->first;
    while (insn && insn->op == OP_PHI) insn = insn->next;
    return insn;
}
uint32_t slot_create(Function *function, SlotKind kind, uint32_t size, uint32_t align);

/* Stops the compilation unless one of Lindy's own invariants holds. */
#define REQUIRE(function, condition, ...)                                                                              \
    ((condition) ? (void)0 : fail_internally((function)->diagnostics, __VA_ARGS__))

#endif
