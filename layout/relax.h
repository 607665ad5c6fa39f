/* layout/relax.h: measures the final code, and has the target widen what does not reach. */
#ifndef LINDY_LAYOUT_RELAX_H
#define LINDY_LAYOUT_RELAX_H

#include "ir/insn_table.h"

/* Offsets in the function, whose differences are upper bounds. A block's literals follow its end, which allows for their
 * alignment. */
typedef struct {
    uint32_t start, end;
} BlockExtent;

typedef struct {
    BlockExtent *blocks; /* by id */
    InsnTable offsets;   /* of each instruction's packet */
} Extents;

/* Requires: inline assembly is measured. The result lives in the scratch arena. */
Extents measure_code(const Function *function);

/* Aligns a hot loop further, if it might else cross one more of the core's fetch lines than it must. */
void fit_loops_to_lines(Function *function);

/* For a target's finaliser. Calls `widen` on each instruction that names a block, with an upper
 * bound on the bytes from the start of its packet to there, until no call changes anything. */
typedef bool (*Widener)(Function *function, Insn *insn, int64_t distance);
void relax_branches(Function *function, Widener widen);

#endif
