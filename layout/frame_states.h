/* layout/frame_states.h: how far the frame is built at each instruction. It is read off the final code, so the prologue and
 * the epilogues may be scheduled like any other instructions. */
#ifndef LINDY_LAYOUT_FRAME_STATES_H
#define LINDY_LAYOUT_FRAME_STATES_H

#include "ir/ir.h"

/* At the start of each block, by its id. One that is never reached has no base. */
FrameState *find_frame_states(const Function *function);
void frame_step(const Function *function, const Insn *insn, FrameState *state);

/* A bit for each of the frame's saved registers that overlaps this one. */
uint64_t saved_among(const Function *function, Reg reg);

#endif
