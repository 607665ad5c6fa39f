/* analysis/frame_start.h: where a function's frame can be built, so that the paths which need none go without (shrink-wrapping).
 *
 * The frame lasts from the start of one block to the function's end. A block that can be reached both with and without it
 * needs none itself, and is short enough to be copied. Requires: the CFG's analysis is fresh. */
#ifndef LINDY_ANALYSIS_FRAME_START_H
#define LINDY_ANALYSIS_FRAME_START_H

#include "ir/ir.h"

typedef struct {
    Block *block;       /* it dominates all that needs the frame, and may head a loop; NULL for the function's entry */
    BlockVector shared; /* reached from it, but not only through it */
} FrameStart;

/* Before allocation it takes any loop to need the frame, and afterwards it knows which registers each block uses. */
FrameStart find_frame_start(const Function *function);

/* Whether only a function with a frame may write the register. */
bool register_needs_frame(const Function *function, Reg reg);

#endif
