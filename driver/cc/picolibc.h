/* driver/cc/picolibc.h: what GCC's picolibc.specs do, for clang, which reads no specs.
 *
 * picolibc, libgcc and libstdc++ are looked for where Debian's arm-none-eabi packages put them, under /usr or the
 * prefix that was given. `probe` is a -cc1 command with the user's flags, which choose among the multilibs. */
#ifndef LINDY_DRIVER_CC_PICOLIBC_H
#define LINDY_DRIVER_CC_PICOLIBC_H

#include "driver/cc/process.h"
#include "driver/cc/request.h"

/* Flags for clang. `probe` is needed for C++ only. */
Words picolibc_defaults(Arena *arena, const Request *request, Words probe);

/* The link job, with picolibc's start-up code, libraries and linker script. */
Words picolibc_link(const Workspace *workspace, const Request *request, Words probe, Words job);

#endif
