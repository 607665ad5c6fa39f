/* regalloc/merged_values.h: keeps the value checker's notes true when several runs of code become one.
 *
 * Where the runs differ in a value, the merged code gets a new one, which each edge into it renames as a phi would. So
 * every read is still checked on every path. */
#ifndef LINDY_REGALLOC_MERGED_VALUES_H
#define LINDY_REGALLOC_MERGED_VALUES_H

#include "ir/ir.h"

typedef struct {
    Insn *first;   /* the run goes from here to the end of its block */
    uint32_t edge; /* afterwards: the note of the edge into the merged run */
} Run;

/* Requires: the runs have the same instructions and registers. The first one is kept, and is given new stamps and a new
 * note on each of its jumps. Returns false, and changes nothing, if a value is undefined in only some of the runs. */
bool merge_run_values(Function *function, Run *runs, uint32_t count);

#endif
