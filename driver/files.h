/* driver/files.h: reads the input and writes the output. The path "-" is the standard stream. */
#ifndef LINDY_DRIVER_FILES_H
#define LINDY_DRIVER_FILES_H

#include "driver/compile.h"

/* The bytes live in the arena, and a zero follows them. */
Bytes read_file(Arena *arena, const char *path);

/* A regular file is replaced in one step, so a failure leaves it as it was. */
void write_file(Arena *arena, const char *path, Bytes contents);

#endif
