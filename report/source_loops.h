/* report/source_loops.h: the loops of the source, each with the loops of the final code that were made of it.
 *
 * Loops belong together if they start at one place in the source, in whatever function. Without lines, they do if they come from one
 * loop of the input. Texts live in the arena, and are not yet escaped. */
#ifndef LINDY_REPORT_SOURCE_LOOPS_H
#define LINDY_REPORT_SOURCE_LOOPS_H

#include "ir/loop_record.h"

typedef struct {
    const LoopRecord *loop;
    const char *role;           /* such as "remainder" */
    uint32_t source_iterations; /* that one of its own does */
    uint32_t index;             /* among the loops that were given */
} SourceVersion;

typedef struct {
    VECTOR(SourceVersion) versions;
    const char *text;    /* or NULL */
    SourceVersion main;  /* the one that most is to be gained from, or else the heaviest */
    double weight, gain; /* the second is the part of the first that bounds and advice say might go */
    uint32_t number;     /* from 1 */
} SourceLoop;

typedef VECTOR(SourceLoop *) SourceLoops;

/* In the order of their first versions. */
SourceLoops find_source_loops(Arena *arena, LoopRecordVector loops);
/* A copy, with the greatest gain first, and then the greatest weight. */
SourceLoops ranked_source_loops(Arena *arena, SourceLoops loops);

/* Its place in the source, or else its function. */
const char *source_loop_title(Arena *arena, const SourceLoop *loop);

/* Those that are not removed, and whose function's name matches the POSIX expression, if there is one. */
LoopRecordVector loops_of_functions(Arena *arena, LoopRecordVector loops, const char *expression);
/* Reads the files that the loops' locations name. */
void add_source_texts(Arena *arena, LoopRecordVector loops);

#endif
