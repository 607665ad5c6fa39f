/* inspect/profile/emulator.h: runs a program under QEMU with the meter, until it ends or is stopped. */
#ifndef LINDY_INSPECT_PROFILE_EMULATOR_H
#define LINDY_INSPECT_PROFILE_EMULATOR_H

#include "driver/cc/words.h"
#include "inspect/image.h"
#include "inspect/meter/log.h"

/* A text that was not given is NULL, and a number 0. */
typedef struct {
    const char *cpu, *emulator;
    Words flags, arguments;         /* QEMU's, and the program's */
    IndexVector chosen;             /* the functions to time, with their callees */
    const ImageFunction *from, *to; /* only what runs from a call of one to a call of the other is timed */
    uint64_t most_instructions, most_seconds;
    int output; /* the descriptor that the program's own goes to */
} Trial;

typedef struct {
    const MeterLog *log;
    const char *cpu;
    const char *ending; /* why the program did not end by itself with status 0; or NULL */
    bool has_failed;    /* and that is not a limit that the trial set */
} Outcome;

/* Fails if nothing could be run. */
Outcome run_metered(Image *image, const Trial *trial);

/* board.c: the core that the program is for, unless the trial names one; and the command that runs it with this value for -plugin. */
const char *choose_cpu(Image *image, const Trial *trial);
Words emulator_command(const Image *image, const Trial *trial, const char *cpu, const char *plugin);

#endif
