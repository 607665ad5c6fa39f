/* driver/workers.h: compiles a module's functions on several threads.
 *
 * Functions are imported and written one at a time and in order; only their passes run at once.
 * Ensures: the output, and the error if there is one, are those of a single thread. */
#ifndef LINDY_DRIVER_WORKERS_H
#define LINDY_DRIVER_WORKERS_H

#include "driver/compile.h"

/* Returns false, having done nothing, if the options call for one thread. */
bool compile_in_threads(Compilation *compilation);

#endif
