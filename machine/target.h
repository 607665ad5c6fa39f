/* machine/target.h: the contract of an instruction set, which is all that a shared pass may know of one.
 *
 * A target is mostly tables: registers, instructions, selection rules and a calling convention. The hooks are for what
 * no table says well. What is fast on one core or another is not here, but in core.h. Nothing is mutable. A table or a
 * hook must be set unless its comment says otherwise; docs/extending.md has the steps to a new target. */
#ifndef LINDY_MACHINE_TARGET_H
#define LINDY_MACHINE_TARGET_H

#include "machine/assembly.h"
#include "machine/behaviour.h"
#include "machine/calls.h"
#include "machine/core.h"
#include "machine/encoding.h"
#include "machine/frames.h"
#include "machine/pass.h"
#include "machine/references.h"
#include "machine/registers.h"
#include "machine/selection.h"
#include "machine/vector_unit.h"

/* A bit of an instruction's flags that a target gives its own meaning. */
#define TARGET_FLAG(index) (INSN_FIRST_TARGET_FLAG << (index))

/* A target as one function sees it: with a CPU and its features. */
struct Machine {
    const Target *target;
    const McSubtarget *subtarget;
    const char *cpu;
    uint32_t features;
    bool has_float_registers;
    bool lacks_float_bank;           /* the CPU has none at all, so not even assembly can change them */
    bool passes_floats_in_registers; /* under the default convention */
    bool allows_unaligned;           /* integer loads and stores of up to a word */
    const Core *core;
    const Unwinder *unwinder;
    const VectorUnit *vectors; /* or NULL */
    /* Vector rules that need one of these features are rough: their floats round in another way, and have no NaN or infinity. */
    uint32_t rough_features;
    bool is_always_rough;     /* the user allows those rules even without fast-math */
    const char *float_advice; /* the flags that would give it floating vector instructions, or NULL */
    uint8_t loop_levels;      /* how many hardware loops may nest */
    bool emulates_loops;      /* the counter is an ordinary register, and a decrement and a branch end each trip */
    bool has_long_calls;      /* a callee may lie beyond the reach of a direct call */
    bool is_execute_only;     /* its code lies in sections that cannot be read */
    bool stops_speculation;   /* nothing runs ahead past a return or an indirect branch */
    bool aligns_handlers;     /* an interrupt always aligns the stack */
    Reg frame_pointer;        /* points at the frame record, in a function that has one */
    Reg reserved;             /* the program's own, which no function uses or restores; or 0 */
    Reg reserved_with;        /* that register, or the pair that the frame would save it in */
    Variadics variadics;
};

/* What the command line and the module say of the machine. */
typedef struct {
    const char *triple;
    const char *features; /* those that were asked for, each after a comma and a sign; MC implies more */
    bool hard_float_abi;
    bool soft_float; /* the function may not use a floating-point unit */
    bool has_static_base;
} MachineRequest;

typedef struct {
    const char *name; /* as MC spells it */
    uint32_t bit;
} Feature;

/* As the loop optimiser needs to know it before selection, and the frame and shared bases after it. */
typedef struct {
    int32_t least_offset, greatest_offset; /* from a base register, for most accesses */
    bool scales_offsets;                   /* for a scalar, those two count in units of its size */
    bool pairs_words;                      /* in inner loops, two aligned neighbours become one access */
    bool (*can_post_increment)(Type type, uint32_t bytes, int64_t step);
    Opcode add_immediate; /* takes any offset, and the stack pointer on either side */
    Opcode load_address;  /* puts a symbol's address in a register */
    /* For an access of a symbol: the one with a base and an offset in the symbol's place, or 0. May be NULL. */
    Opcode (*based_form)(Opcode op);
    int32_t base_reach; /* the greatest offset from a shared base */
    Reg (*build_reference)(Builder *builder, Reference reference, SymbolId symbol);
} Addressing;

/* A target whose machines have no hardware loops leaves it all out. */
typedef struct {
    const uint8_t *counters;  /* the register of each level */
    uint32_t immediate_limit; /* the greatest trip count that needs no register */
    bool has_test;            /* a loop's start can skip it if the count is 0 */
    Reg filled_predicate; /* if set, a LOOP_START that defines it clears it until the kernel has filled its stages */
    uint8_t most_filled_stages; /* of a kernel that starts so */
} LoopRules;

/* How instructions issue. `usage` and `latency` read the core's tables, and also answer for the generic opcodes that
 * outlive selection. */
typedef struct {
    Usage (*usage)(const Function *function, const Insn *insn, bool takes_new_value);
    /* Cycles from a write to a read. 0 means that the reader may share the writer's packet. */
    unsigned (*latency)(const Function *function, const Insn *writer, const Operand *def, const Insn *reader,
                        const Operand *use);
    bool has_packets; /* the code says what issues together, and that reads before any of it writes */
    /* The likely size of a packet of these allocated instructions, in this order. May be NULL. */
    int (*packet_bytes)(const Insn *const *members, uint32_t count);
    /* Whether the core issues an instruction of the final code with the one before, beyond its tables. May be NULL. */
    bool (*pairs)(const Function *function, const Insn *first, const Insn *second);
    /* Whether the final code opens a run of masked instructions between these two. It, and `previous`, may be NULL. */
    bool (*needs_opener)(const Insn *previous, const Insn *insn);
} IssueRules;

/* Registers that make code shorter or quicker. All may be left out. */
typedef struct {
    uint32_t short_units; /* those of the registers that shorten code, if a class's order does not put them first */
    uint32_t registers;   /* a bit for each word register that allows better forms of instructions */
    float (*gain)(const Insn *insn); /* if there are any: roughly the cycles that one saves, for each operand */
} FavouredRegisters;

typedef struct {
    /* Adds to `out`. It also measures code, so it must take any allocated instruction but inline assembly. */
    void (*encode)(const Function *function, const Insn *insn, Encoding *out);
    /* Writes what the object file says of the whole module. May be NULL. */
    void (*begin_module)(McEmitter *emitter, const Machine *machine, const Module *module);
    uint8_t call_bytes, return_bytes;    /* of a direct call, or a jump in its place; and of a plain return */
    uint32_t code_align;                 /* all that a function needs, which is what it gets where size counts */
    uint32_t inline_table_limit;         /* the most entries of a jump table that follows its jump in the code */
    bool has_small_data;                 /* small variables may go in .sdata and .sbss */
    bool has_constants_with_code;        /* by custom, so that code which is placed in RAM reads nothing elsewhere */
    const char *secure_entry_prefix;     /* of the second symbol, by which a linker knows a secure entry function */
    const char *base_offset_specifier;   /* the relocation for a distance from the static base */
    const char *thread_offset_specifier; /* the relocation by which debuggers find a thread-local variable */
} OutputRules;

struct Target {
    const char *name;                 /* as LLVM calls the architecture, with no version */
    const char *const *architectures; /* the first fields of its triples, ended by NULL; one ending in * is a prefix */
    const char *default_triple, *data_layout;
    const McBackend *backend;
    const Feature *features; /* ended by a NULL name */
    /* Fills in the rest of a machine whose features and core are known. Returns why it cannot, or NULL. */
    const char *(*configure)(Machine *machine, const MachineRequest *request);
    const Core *cores;         /* generated; ended by NULL `cpus` */
    const OpcodeInfo *opcodes; /* generated */

    const RegisterInfo *registers;
    uint32_t register_count, unit_count;
    const RegisterClass *classes;
    uint32_t class_count;
    uint8_t predicate_class, word_class, double_word_class, single_class, double_class; /* 0 if it has none */
    Reg stack_pointer;
    Reg frame_base;  /* callee-saved; holds the stack pointer's first value when that moves */
    Reg static_base; /* points at the variables of a module that moves its data; or 0 if none can */
    Reg flags;       /* the condition flags, or 0 if conditions live in predicate registers */
    Reg float_flags; /* where a floating comparison leaves its result first; or 0 */
    uint32_t stack_align;
    FavouredRegisters favours;

    const VectorUnit *vector_unit; /* of the CPUs that have one; or NULL */
    const AssemblySyntax *assembly;
    const struct PackRules *packing; /* see opt/pack/rules.h */
    CallRules calls;
    FrameRules frames;
    SelectionRules selection;
    Addressing addressing;
    LoopRules loops;
    IssueRules issue;
    OutputRules output;
    Behaviour behaviour;

    const TargetPasses *passes;
    /* The machine checker's rules of this target. Fails the compilation on a breach. */
    void (*check)(const Function *function);
};

static inline const Target *target_of(const Function *function) { return function->machine->target; }

static inline const Core *core_of(const Function *function) { return function->machine->core; }
static inline const OpcodeTiming *timing_of(const Function *function, Opcode op) {
    return &core_of(function)->timings[op];
}
static inline const Unwinder *unwinder_of(const Function *function) { return function->machine->unwinder; }

/* The core that names the CPU, or else the target's usual one. */
const Core *target_core(const Target *target, const char *cpu);

static inline bool target_supports(const Function *function, Opcode op, Type result, Type input) {
    return target_of(function)->selection.supports(function->machine->features & ~function->machine->rough_features, op,
                                                   result, input);
}
/* The same, for an instruction with these flags, which may allow a rough rule. */
bool target_may_do(const Function *function, Opcode op, uint32_t flags, Type result, Type input);
/* If some flag would have the vector unit do this floating arithmetic itself, the record names it. */
void advise_on_floats(const Function *function, const Insn *insn, LoopRecord *record);

static inline uint32_t greatest_slot_align(const Function *function) {
    return MAX(target_of(function)->stack_align,
               function->machine->vectors ? function->machine->vectors->slot_align : 0);
}
/* The section of a function's tables and pooled constants, or NULL for the usual one. */
static inline const char *section_for_constants(const Function *function) {
    bool follows = target_of(function)->output.has_constants_with_code && !function->machine->is_execute_only;
    return follows ? module_symbol(function->module, function->symbol)->section : NULL;
}

static inline unsigned core_bank(const Target *target) { return target->classes[target->word_class].bank; }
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
/* A new virtual register with the type and class of another. */
Reg reg_create_like(Function *function, Reg like);
Reg reg_create_in_class(Function *function, unsigned register_class);

RegisterRun target_registers_named(const Target *target, const char *name);
/* An immediate or a symbol in inline assembly, under the modifiers that all targets have; or NULL. */
const char *target_constant_text(const Function *function, const Operand *operand, const char *prefix, char modifier);

/* The intrinsic of this name, "llvm." included, or NULL. */
const TargetIntrinsic *target_intrinsic(const Target *target, const char *name);
/* Of an INTRINSIC or an INTRINSIC_EFFECT. */
const TargetIntrinsic *intrinsic_of(const Function *function, const Insn *insn);
/* The operands are its results and its inputs. */
Insn *build_target_intrinsic(Builder *builder, const TargetIntrinsic *intrinsic, OperandVector operands);

Insn *build_named_intrinsic(Builder *builder, const char *name, const Operand *operands, uint32_t count);
/* The library routine that does an opcode at these widths, or NULL. */
const RuntimeRoutine *target_routine(const Target *target, Opcode op, Type result, Type input);

/* Though it may be pure, it runs only where the input has it: never in vain, never as one with a twin, and on its own
 * side of all that may see a sticky flag. Such are the intrinsics that set a sticky flag, and what finds the stack protector's guard. */
bool insn_is_anchored(const Function *function, const Insn *insn);
/* It may run where the input does not run it. */
static inline bool insn_may_speculate(const Function *function, const Insn *insn) {
    return insn_is_pure(insn) && !insn_is(insn, IS_COSTLY) && !insn_is_anchored(function, insn);
}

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

#endif
