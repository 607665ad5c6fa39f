/* layout/passes.h: from allocated code to its final order, with a frame round it. */
#ifndef LINDY_LAYOUT_PASSES_H
#define LINDY_LAYOUT_PASSES_H

#include "ir/ir.h"

/* Ensures: the prologue and epilogues are in place, and stack slots are offsets from a register. */
void lay_out_frame(Function *function);
/* Its first step, which gives the bytes that the slots and the outgoing arguments take. */
uint32_t place_slots(Function *function);

/* Where size counts, or they seldom run, blocks that end alike share their last instructions. Requires: the frame is laid out. */
void merge_tails(Function *function);

/* Leads each jump past the blocks that only jump again. */
void thread_jumps(Function *function);
/* Ensures: blocks lie in their final order. From here on the CFG is only linked, since analysis would sort them. */
void order_blocks(Function *function);
/* Where speed counts, copies the blocks along a likely way that would take a branch. */
void form_superblocks(Function *function);
/* Ensures: a jump to the next block is a FALL, or the two are one; and hot loops are aligned. */
void fall_through(Function *function);

/* A copy of a block, which comes last in the function. */
Block *copy_allocated_block(Function *function, Block *original, float frequency);
/* Makes a branch and the jump after it trade their targets. */
void invert_branch(Block *block);

#endif
