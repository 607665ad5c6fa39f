/* driver/compile.h: one compilation, from bytes of IR to bytes of output, all in memory.
 *
 * The caller sets `diagnostics.escape`, and calls compilation_free() however it ends. */
#ifndef LINDY_DRIVER_COMPILE_H
#define LINDY_DRIVER_COMPILE_H

#include "driver/machines.h"
#include "driver/pipeline.h"
#include "driver/validation.h"
#include "emit/dwarf/dwarf.h"
#include "emit/measure_assembly.h"
#include "import/import.h"

/* The memory of one function at a time. Its arenas name the diagnostics that the function fails to. */
typedef struct Workbench {
    Arena lasting, function; /* the first is for layers and loop records */
    Arena scratch[SCRATCH_ARENAS], code[2];
    struct Workbench *older;
    Function *current; /* the one that it was last given */
    UnitSet spared;    /* by that one, if it is a helper */
} Workbench;

typedef struct {
    Diagnostics diagnostics;
    Arena module_arena;
    Workbench *workbenches;
    Options options;
    size_t input_size;
    Stopwatch stopwatch;
    Machines machines;
    LLVMContextRef context;
    LLVMModuleRef source;
    Module *module;
    Importer *importer;
    McEmitter *emitter;
    AssemblyMeter meter;
    DebugUnit *debug;
    ValidationSummary validation;
    VECTOR(const Module *) layers; /* those with variables */
    Map helpers;                   /* their workbenches, by symbol */
    VECTOR(Workbench *) waiting;
    Text stack_usage;
    struct Feedback *feedback; /* or NULL */
    Map printed_rules;         /* by the address of the title */
} Compilation;

typedef struct {
    const char *bytes;
    size_t size;
} Bytes;

void compilation_start(Compilation *compilation);
void compilation_free(Compilation *compilation);
/* Makes LLVM's fatal errors on this thread failures of the compilation, which may be NULL. */
void compilation_enter(Compilation *compilation);

/* A zero byte follows the input. The output lives as long as the compilation. */
Bytes compile(Compilation *compilation, const char *name, Bytes input);

/* After compile(), as the options ask: the loop report, the warnings and remarks for a terminal, and the remarks
 * as YAML. Each lives as long as the compilation. The second fails if a warning counts as an error. */
Bytes compilation_report(Compilation *compilation);
Bytes compilation_messages(Compilation *compilation);
Bytes compilation_remarks(Compilation *compilation);

/* The steps of compile(). Only one thread at a time may be in them, but any may run a function's passes meanwhile. */
void compilation_read(Compilation *compilation, const char *name, Bytes input);
Workbench *compilation_workbench(Compilation *compilation, Diagnostics *diagnostics);
/* NULL for the first function that has a body; and after the last. */
LLVMValueRef compilation_next(const Compilation *compilation, LLVMValueRef source);
/* The function lives until the workbench is given the next. */
Function *compilation_import(Compilation *compilation, Workbench *workbench, LLVMValueRef source);
void compilation_emit(Compilation *compilation, const Function *function);

#endif
