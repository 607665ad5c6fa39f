/* import/importer.h: what the files of this folder share. Private to them. */
#ifndef LINDY_IMPORT_IMPORTER_H
#define LINDY_IMPORT_IMPORTER_H

#include "import/annotations.h"
#include "import/import.h"
#include "import/llvm_bridge.h"
#include "ir/builder.h"

/* The scalars of one LLVM value. */
typedef VECTOR(Reg) RegVector;

/* An instruction whose metadata or meaning waits for the function's loops to be known. */
typedef struct {
    LLVMValueRef source;
    Block *block;
    union {
        AccessPromises *promises; /* of a load or a store */
        Insn *counter;            /* a hardware-loop intrinsic's start or step */
    };
} Pending;
typedef VECTOR(Pending) PendingVector;

struct Importer {
    Module *module;
    Diagnostics *diagnostics;
    LLVMContextRef context;
    LLVMModuleRef source;
    KindNumbers kinds;
    Map symbols, alias_types, intrinsics; /* keyed by LLVM's value */
    Map files;                            /* the module's copy of each name */
    uint32_t stack_align;                 /* that the module asks of every frame, or 0 */

    /* Of the function being imported. */
    Function *function;
    Builder builder;
    bool keeps_symbols_bare;
    bool forbids_tail_calls;
    uint32_t point; /* of the latest instruction, as in import/debug.h */
    PendingVector accesses, scope_declarations, counter_starts, counter_steps;
    Map values, objects, pointers, edges, landings, goto_results;
    Map lives;       /* by alloca: its Life */
    Map living_from; /* by block and by lifetime marker: `living` from there on, as in MemoryFacts */
    uint64_t living;
    uint32_t least_large_array; /* in bytes, for the stack protector */
    Map blocks, last_blocks;    /* the first and the last of our blocks for each of LLVM's */
};

static inline uint64_t key_of(const void *llvm_object) { return (uintptr_t)llvm_object; }

/* A copy of one of LLVM's strings, ended by a zero. */
static inline char *import_string(Arena *arena, const char *text, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

/* safeguards.c */
void import_safeguards(Importer *importer, LLVMValueRef source);
void import_entry_call(Importer *importer, LLVMValueRef source);
bool import_is_non_secure(LLVMValueRef call);
/* Of a function or a call at the edge of the secure state. Nothing that comes in is trusted to be extended. */
void secure_signature(Importer *importer, LLVMValueRef holder, Signature *signature, bool is_entry);
/* The same value, in a type that leaves no bit of its register undefined. */
Reg import_for_non_secure(Importer *importer, Reg value);

/* symbols.c */
/* Whether it is a thread-local variable that the run-time library provides. */
bool import_is_emulated(const Importer *importer, LLVMValueRef global);

/* constants.c */
/* symbol - minus + addend. Either symbol may be 0. With a symbol, it is only the low word of a wider constant. */
typedef struct {
    SymbolId symbol, minus;
    int64_t addend;
} Relocatable;
Relocatable import_relocatable(Importer *importer, LLVMValueRef constant);
/* Gives a new variable the pieces that hold a constant. Zeros need none. */
void import_data(Importer *importer, Variable *variable, LLVMValueRef constant);
/* The bits of an integer or floating constant of at most 64 bits. */
uint64_t import_constant_bits(Importer *importer, LLVMValueRef constant);
/* Walks the indices of a getelementptr: gives the constant part, and calls back for each variable one. */
typedef void (*IndexVisitor)(void *context, LLVMValueRef index, uint64_t scale);
int64_t import_element_offset(Importer *importer, LLVMValueRef pointer, IndexVisitor visit, void *context);

/* attributes.c */
void import_function_attributes(Importer *importer, LLVMValueRef source);
void import_module_flags(Importer *importer);
/* The value of a module flag, or 0. */
uint32_t import_module_number(Importer *importer, const char *flag);

/* debug.c */
/* 0 if the module has no debug information. */
unsigned import_dwarf_version(Importer *importer);
/* Requires: the function's instructions are imported, into blocks whose first ids follow the input's order. */
void import_function_source(Importer *importer, LLVMValueRef source);

/* values.c */
_Noreturn void import_refuse_type(Importer *importer, LLVMTypeRef type);
Type import_type(Importer *importer, LLVMTypeRef type);
FieldVector import_fields(Importer *importer, LLVMTypeRef type);
RegVector import_value(Importer *importer, LLVMValueRef value);
Reg import_scalar(Importer *importer, LLVMValueRef value);
Reg import_operand(Importer *importer, LLVMValueRef user, unsigned index);
void import_define(Importer *importer, LLVMValueRef value, RegVector scalars);
/* As import_scalar(), but a symbol stays bare, for a call or an assembler to refer to in its own way. */
Reg import_bare(Importer *importer, LLVMValueRef value);
RegVector import_new_registers(Importer *importer, LLVMTypeRef type);
RegVector import_list(Importer *importer, const Reg *scalars, uint32_t count);

/* arithmetic.c: an instruction or constant expression with one scalar result and no effects. */
Reg import_expression(Importer *importer, LLVMValueRef value, LLVMOpcode opcode);

/* A shift's amount or a lane's index: an i32, or a vector if it differs from lane to lane. */
Reg import_amount(Importer *importer, Reg amount);
Reg import_float_comparison(Builder *builder, LLVMRealPredicate predicate, Reg left, Reg right);

/* memory.c. An alignment of 0 stands for 1. */
MemoryFacts import_memory_facts(Importer *importer, LLVMValueRef access, LLVMValueRef pointer, uint32_t size,
                                uint32_t align);
RegVector import_load(Importer *importer, LLVMValueRef load);
/* Of a call that accesses `size` bytes, or fewer, at a pointer; or, if that is a vector, at each of its lanes. */
MemoryFacts import_call_facts(Importer *importer, LLVMValueRef call, LLVMValueRef pointer, uint32_t size,
                              uint32_t align);
void import_store(Importer *importer, LLVMValueRef store);

/* comparisons.c: 0 unless the call is a short `memcmp` or `bcmp`, whose result is only tested for 0. */
Reg import_memory_comparison(Importer *importer, LLVMValueRef call, LLVMValueRef callee);

/* stack.c */
Reg import_alloca(Importer *importer, LLVMValueRef alloca);
Reg import_va_arg(Importer *importer, LLVMValueRef va_arg);

/* lifetimes.c: fills in `lives` and `living_from`, before any instruction is imported. */
void import_lifetimes(Importer *importer, LLVMValueRef source);

/* labels.c */
/* 0 if the block's function is not compiled here. */
SymbolId import_label(Importer *importer, LLVMBasicBlockRef block);
/* Makes the symbols of a function's labels, with the module's others. */
void declare_labels(Importer *importer, LLVMValueRef source);
/* Fills in the function's labels, and puts a marker at the start of each block that needs one. */
void import_labels(Importer *importer, LLVMValueRef source);
void import_indirect_branch(Importer *importer, LLVMValueRef branch);

/* atomics.c. These may leave the builder in a new block. */
void import_fence(Importer *importer);
Reg import_atomic_load(Importer *importer, LLVMValueRef access);
void import_atomic_store(Importer *importer, LLVMValueRef access);
Reg import_atomic_update(Importer *importer, LLVMValueRef access);
RegVector import_compare_exchange(Importer *importer, LLVMValueRef access);

/* calls.c */
void import_parameters(Importer *importer, LLVMValueRef source);
RegVector import_call(Importer *importer, LLVMValueRef call);
bool import_returns_twice(const Importer *importer, LLVMValueRef call);

/* vectors.c */
/* A scalar is its own every lane. */
Reg import_lane(Importer *importer, Reg value, uint32_t lane);
/* A lane that is 0 is undefined. */
Reg import_vector_of(Importer *importer, Type element, RegVector lanes);
/* The scalar that is in every lane, if that is plain to see; else the value itself. */
Reg import_uniform(Importer *importer, Reg value);
Reg import_vector_operation(Importer *importer, LLVMValueRef value, LLVMOpcode opcode);

/* assembly.c. A statement's inputs are the call's arguments from `first_argument` on. */
RegVector import_assembly(Importer *importer, LLVMValueRef call);
/* Whether a mere word of later assembly may stand for any amount of code. */
bool import_may_define_macros(const char *assembly);
RegVector import_statement(Importer *importer, LLVMValueRef call, const char *text, const char *constraints,
                           unsigned first_argument);
/* Reads the results of an `asm goto`, which each of its ways out leaves in a stack slot. */
RegVector import_goto_results(Importer *importer, LLVMValueRef call);

/* function.c */
/* A block that only goes on to a successor of a terminator, and that the successor's phis know as that edge. */
Block *import_edge(Importer *importer, LLVMValueRef terminator, unsigned successor);
/* Ends the builder's block with a SIDE_EXIT to these blocks, and goes on in a new one. */
void import_side_exit(Importer *importer, Block *const *exits, uint32_t count);

SourceLocation import_location(Importer *importer, LLVMMetadataRef location);
Block *import_block_of(Importer *importer, LLVMBasicBlockRef block);

/* loops.c: once the CFG is analysed, gives each loop its record and settles all that is pending. */
void import_loops(Importer *importer, LLVMValueRef source);

/* exceptions.c */
void import_invoke(Importer *importer, LLVMValueRef invoke);
void import_resume(Importer *importer, LLVMValueRef resume);
/* The number, from 1, by which the function's tables know a type of exception. */
uint32_t import_exception_type(Importer *importer, LLVMValueRef type);
/* The number, from 1, of an invoke's landing pad. */
uint32_t import_landing(Importer *importer, LLVMValueRef invoke);

/* intrinsics_system.c: the function that a call of a trap names to take its place, or NULL. */
const char *import_trap_handler(Importer *importer, LLVMValueRef call);

/* intrinsics.c */
RegVector import_intrinsic(Importer *importer, LLVMValueRef call, LLVMValueRef callee);

#endif
