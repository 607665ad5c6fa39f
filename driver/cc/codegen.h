/* driver/cc/codegen.h: turns a job of clang's that makes code into one that makes IR, and a call of Lindy. */
#ifndef LINDY_DRIVER_CC_CODEGEN_H
#define LINDY_DRIVER_CC_CODEGEN_H

#include "driver/cc/process.h"
#include "driver/options.h"

typedef struct {
    Arena *arena;
    Words front_end;            /* the job, writing IR */
    Words front_end_with_lines; /* the same, slower, for IR whose messages can name lines; or empty */
    Words flags;                /* Lindy's, with the input and the output */
    Options options;            /* the same, parsed */
    const char *source;
    const char *record; /* clang's file of remarks, which Lindy's are added to, or "" */
} Codegen;

/* Fails if the job asks the back end for something that Lindy would not do. `extra_flags` come last. */
Codegen codegen_prepare(const Workspace *workspace, Words job, Words extra_flags);

/* The same for a module that the linker has optimised, which has no front end. `probe` is a job with the link's flags. */
Codegen codegen_of_module(const Workspace *workspace, Words probe, const char *module, const char *output,
                          Words extra_flags);
/* A job that writes bitcode for the linker, as it should run. */
Words codegen_for_linker(Arena *arena, Words job);

/* Takes a Codegen whose front end has run, and returns an exit status. If there is something to say and there is a
 * `front_end_with_lines`, it says and writes nothing, and asks for that to be run. */
enum { CODEGEN_WANTS_LINES = 75 };
int codegen_run(void *codegen);

#endif
