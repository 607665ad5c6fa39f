/* driver/input.h: takes input as people save it, and knows the files that they give by mistake. */
#ifndef LINDY_DRIVER_INPUT_H
#define LINDY_DRIVER_INPUT_H

#include "driver/compile.h"

/* A copy in the arena, followed by a zero: bitcode as it is, and text as UTF-8 with no byte-order mark and with LF
 * for CRLF. Fails on objects and archives, saying what to run instead. */
Bytes input_as_ir(Arena *arena, Bytes input);

/* For input that does not parse: a line that says what its suffix suggests running instead, or "". */
const char *input_advice(Arena *arena, const char *name);

bool is_bitcode(Bytes input);

#endif
