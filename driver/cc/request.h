/* driver/cc/request.h: the command line of lindy-cc, parted into what clang reads and what it does not. */
#ifndef LINDY_DRIVER_CC_REQUEST_H
#define LINDY_DRIVER_CC_REQUEST_H

#include "driver/cc/words.h"

/* GCC's specs files, of those that lindy-cc can stand in for. */
enum { SPECS_PICOLIBC = 1, SPECS_NANO = 2, SPECS_NOSYS = 4, SPECS_RDIMON = 8 };

typedef struct {
    Words clang;       /* the program, defaults that the user's flags override, and those flags */
    Words lindy_flags; /* from -Xlindy */
    bool is_cxx, is_verbose, is_dry_run, wants_help;
    bool is_named_gcc; /* it was called as arm-none-eabi-gcc or -g++, and takes their defaults */
    unsigned specs;
    const char *specs_path;                     /* of one that was named with its folder, or NULL */
    const char *picolibc_prefix, *crt0, *oslib; /* the flags of picolibc's specs, or NULL */
} Request;

/* Response files are read. */
Request request_parse(Arena *arena, int count, char **arguments);

/* Puts flags ahead of the user's. clang does not warn of those that it has no use for. */
void request_add_defaults(Arena *arena, Request *request, Words defaults);

/* Whether the flags are for Arm, which is known without asking clang. */
bool request_is_for_arm(const Request *request);

/* With the words of each @FILE in its place. */
Words expand_response_files(Arena *arena, Words words);

#endif
