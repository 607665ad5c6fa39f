/* ir/measurements.h: what a profile says of one function, and the names by which it knows branches and loops.
 *
 * A branch is named when it is made, by what it tests in the input, and its copies keep that name. So the counts of the final code's
 * branches, taken from a compilation without a profile, can be given to the passes of another. They only ever change estimates. */
#ifndef LINDY_IR_MEASUREMENTS_H
#define LINDY_IR_MEASUREMENTS_H

#include "ir/ir.h"

typedef struct Measurements {
    Map taken, passed; /* by a branch's name */
    Map trips, runs;   /* by a loop's origin; the trips are the input's */
    float share;       /* of the whole profile's cycles */
} Measurements;

/* The first pass: names the input's branches and loops, and gives them what was measured. */
void weigh_input(Function *function);

/* Names a branch that is made of the one named `whole`. `part` tells it from the others that are. It gets its measured chance, if any. */
void weigh_part(const Function *function, Block *block, int32_t whole, uint64_t part);

/* A conditional jump within the function. */
typedef struct {
    const Insn *jump;
    bool goes_back;
} FinalBranch;

typedef VECTOR(FinalBranch) FinalBranches;

/* In the order of the final code. */
FinalBranches find_final_branches(Arena *arena, const Function *function);

/* Adds the counts of one of those. */
void count_final_branch(Arena *arena, Measurements *measurements, const Insn *jump, uint64_t taken, uint64_t passed);

#endif
