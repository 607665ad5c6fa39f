/* driver/cc/request.h: the command line of lindy-cc, parted into what clang reads and what it does not. */
#ifndef LINDY_DRIVER_CC_REQUEST_H
#define LINDY_DRIVER_CC_REQUEST_H

#include "driver/cc/words.h"

typedef struct {
    Words clang;       /* the program, defaults that the user's flags override, and those flags */
    Words lindy_flags; /* from -Xlindy */
    bool is_cxx, is_verbose, is_dry_run, wants_help;
    bool uses_picolibc;                         /* --specs=picolibc.specs */
    const char *picolibc_prefix, *crt0, *oslib; /* the flags of those specs, or NULL */
} Request;

Request request_parse(Arena *arena, int count, char **arguments);

/* Puts flags ahead of the user's. clang does not warn of those that it has no use for. */
void request_add_defaults(Arena *arena, Request *request, Words defaults);

#endif
