/* driver/held.h: functions that are not written as soon as they are compiled.
 *
 * Small local functions are compiled ahead of the rest, so that their callers know which registers they change. Once a
 * function may have code outlined, it and all after it wait for the module's end. Either way they are written in the input's
 * order, and nothing depends on the number of threads. */
#ifndef LINDY_DRIVER_HELD_H
#define LINDY_DRIVER_HELD_H

#include "driver/compile.h"

void compile_helpers(Compilation *compilation);
/* Tells a function's calls what is known of their callees. */
void note_helper_calls(const Compilation *compilation, Function *function);
/* The workbench of a function that was compiled ahead, or NULL. */
Workbench *helper_of(const Compilation *compilation, LLVMValueRef source);

/* Takes each finished function in its turn. Returns whether it keeps the workbench, which may then be used for no other. */
bool deliver_function(Compilation *compilation, Workbench *workbench);
/* Writes those that have waited, and the code that is outlined from them. */
void deliver_waiting(Compilation *compilation);

#endif
