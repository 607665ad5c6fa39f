/* report/profile.h: what lindy-profile measured, and its JSON, which docs/profiling.md describes. Cycles are modelled.
 *
 * The JSON gets stored: a field may be added, but any other change needs a new version. */
#ifndef LINDY_REPORT_PROFILE_H
#define LINDY_REPORT_PROFILE_H

#include "report/stalls.h"
#include "support/vector.h"

#include <stdbool.h>

typedef struct {
    uint64_t cycles, instructions, stalls[STALL_KINDS]; /* the stalls are among the cycles */
} Cost;

/* A conditional jump within its function. */
typedef struct {
    bool goes_back;
    uint64_t taken, passed;
    uint32_t loop; /* from 1: the innermost around it, or 0 */
} ProfileBranch;

typedef struct {
    const char *name, *title; /* the second is demangled */
    const char *unit;         /* the source file that a local symbol is from, or NULL */
    uint32_t address;
    Cost cost;
    uint64_t total_cycles, calls;   /* the first with its callees */
    VECTOR(ProfileBranch) branches; /* all that it has, by address */
} ProfileFunction;

typedef struct {
    uint32_t function, depth, address;
    const char *file; /* or NULL */
    uint32_t line;
    Cost cost; /* without inner loops and callees */
    uint64_t runs, trips;
} ProfileLoop;

typedef struct {
    const char *file;
    uint32_t line;
    Cost cost;
} ProfileLine;

/* A function, as it is reached by one path of calls. The first is no function, and is the root. */
typedef struct {
    uint32_t parent, function;
    uint64_t calls, total_cycles;
} ProfileCall;

/* Functions, loops and lines come hottest first, and a call after its parent. */
typedef struct {
    const char *program, *cpu;
    const char *ending; /* a sentence, if the run was cut short or failed */
    Cost cost;
    VECTOR(ProfileFunction) functions;
    VECTOR(ProfileLoop) loops;
    VECTOR(ProfileLine) lines;
    VECTOR(ProfileCall) calls;
} Profile;

Text profile_as_json(Arena *arena, const Profile *profile);
/* The text ends with a zero. Fails unless it is a profile whose names are there and whose indices hold. */
Profile profile_from_json(Arena *arena, const char *path, const char *text);

#endif
