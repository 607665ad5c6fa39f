/* driver/compile.h: one compilation, from bytes of IR to bytes of output, all in memory.
 *
 * The caller sets `diagnostics.escape`, and calls compilation_free() however it ends. */
#ifndef LINDY_DRIVER_COMPILE_H
#define LINDY_DRIVER_COMPILE_H

#include "driver/machines.h"
#include "driver/pipeline.h"
#include "ir/import.h"

typedef struct {
    Diagnostics diagnostics;
    Arena module_arena, function_arena, scratch;
    Options options;
    Stopwatch stopwatch;
    Machines machines;
    LLVMContextRef context;
    LLVMModuleRef source;
    Module *module;
    Importer *importer;
    McEmitter *emitter;
} Compilation;

typedef struct {
    const char *bytes;
    size_t size;
} Bytes;

void compilation_start(Compilation *compilation);
void compilation_free(Compilation *compilation);

/* A zero byte follows the input. The output lives as long as the compilation. */
Bytes compile(Compilation *compilation, const char *name, Bytes input);

/* After compile(), as the options ask: the loop report, the warnings and remarks for a terminal, and the remarks
 * as YAML. Each lives as long as the compilation. */
Bytes compilation_report(Compilation *compilation);
Bytes compilation_messages(Compilation *compilation);
Bytes compilation_remarks(Compilation *compilation);

/* The first steps of compile(), for unit tests. A function lives until the next is imported. */
void compilation_read(Compilation *compilation, const char *name, Bytes input);
Function *compilation_import(Compilation *compilation, LLVMValueRef source);

#endif
