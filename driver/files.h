/* driver/files.h: reads the input and writes the outputs. The path "-" is the standard stream. */
#ifndef LINDY_DRIVER_FILES_H
#define LINDY_DRIVER_FILES_H

#include "driver/compile.h"

#include <lindy/lindy.h>

/* The bytes live in the arena, and a zero follows them. */
Bytes read_file(Arena *arena, const char *path);

/* The path of a file in Lindy's own folder of libraries, installed or in the build tree. Fails if it is missing. */
const char *installed_file(Arena *arena, const char *name);

typedef struct {
    const char *path; /* NULL for standard error */
    Bytes contents;
} Output;

typedef VECTOR(Output) OutputVector;

/* Each regular file is replaced in one step, once all the outputs are written, so a failure to write one leaves
 * them all as they were. Two outputs may share a stream, but not a regular file. */
void write_files(Arena *arena, OutputVector outputs);

/* Compiles `options->input` through the library. `options` are the parsed `flags`, and `name` is the input's in messages. */
LindyResult *compile_file(Arena *arena, const char *name, const Options *options, const char *const *flags);

/* Frees the result, once it is where the flags say: diagnostics on standard error, and the code in `options->output`.
 * Returns false, having written no file, if it is a failure. */
bool deliver_result(Arena *arena, const char *name, const Options *options, LindyResult *result);

#endif
