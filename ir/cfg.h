/* ir/cfg.h: the control-flow graph: order, dominators, loops, frequencies, and edits to it.
 *
 * The terminators are the truth; all else is derived by cfg_analyse(). A pass may count on the
 * analysis being fresh when it starts, and calls cfg_analyse() again if it changes an edge. */
#ifndef LINDY_IR_CFG_H
#define LINDY_IR_CFG_H

#include "ir/ir.h"

/* Drops unreachable blocks and the phi inputs of edges that are gone, then sorts the blocks so that
 * each follows its dominator, only retreating edges go backwards and every loop is contiguous. */
void cfg_analyse(Function *function);

/* Only renews predecessors, successors and `order`, and keeps the blocks as they lie. */
void cfg_link(Function *function);

/* The steps of cfg_analyse() that have files of their own. Blocks are in reverse post-order. */
void cfg_find_loops(Function *function);
void cfg_estimate_frequencies(Function *function);

/* How often control goes from one block to another, in runs of the function. */
float edge_frequency(const Block *from, const Block *to);

static inline bool block_dominates(const Block *first, const Block *second) {
    return first->tree_entry <= second->tree_entry && second->tree_exit <= first->tree_exit;
}

static inline bool loop_contains(const Loop *loop, const Block *block) {
    return block && block->order >= loop->header->order && block->order < loop->end;
}

static inline bool loop_defines(const Function *function, const Loop *loop, Reg reg) {
    return loop_contains(loop, reg_def(function, reg)->block);
}

static inline uint32_t block_depth(const Block *block) { return block->loop ? block->loop->depth : 0; }

/* The one block outside the loop that enters it, if that goes nowhere else; or NULL. */
Block *loop_preheader(const Loop *loop);
/* The one block that jumps back to the header, or NULL. */
Block *loop_latch(const Loop *loop);
/* NULL unless the block has just two successors. */
static inline Block *other_successor(const Block *block, const Block *one) {
    return block->successors.count == 2 ? block->successors.items[block->successors.items[0] == one] : NULL;
}
/* Where a latch with two successors goes when it does not jump back. */
static inline Block *exit_after(const Loop *loop) {
    const BlockVector *successors = &loop_latch(loop)->successors;
    return successors->items[successors->items[0] == loop->header];
}

/* The loop's record, which is added to the module's if it has none yet. */
LoopRecord *loop_record(Function *function, const Loop *loop);

/* The record of the innermost loop around an instruction, or NULL. */
static inline LoopRecord *record_around(const Insn *insn) {
    return insn->block->loop ? insn->block->loop->header->record : NULL;
}

bool loop_has_call(const Function *function, const Loop *loop);
/* Whether every cycle within it is a Loop. Only then does a block run at most once in a trip of its innermost loop. */
bool loop_is_reducible(const Function *function, const Loop *loop);
static inline bool loop_is_one_block(const Loop *loop) { return loop->end == loop->header->order + 1; }

typedef struct {
    Insn *start, *end; /* a LOOP_START or LOOP_TEST, and a LOOP_END; NULL once removed */
} HardwareLoop;

/* Indexed by loop number, in the scratch arena. */
HardwareLoop *find_hardware_loops(const Function *function);
/* Whether any loop around the block is one. */
bool lies_in_hardware_loop(const Block *block);

#define EACH_LOOP_BLOCK(name, function, loop)                                                                          \
    for (uint32_t name##_at = (loop)->header->order, name##_next = 1; name##_next && name##_at < (loop)->end;          \
         name##_at++)                                                                                                  \
        for (Block *name = (name##_next = 0, (function)->blocks.items[name##_at]); !name##_next; name##_next = 1)

/* ---- Edits. They keep phis right, and leave the analysis stale. ---- */

/* Makes the terminators of `from` that go to `old_target` go to `new_target`. Phis are the caller's. */
void block_retarget(Block *from, const Block *old_target, Block *new_target);
/* Says in the phis of `block` that what came from one predecessor now comes from another. */
void block_rename_predecessor(Block *block, const Block *old_from, Block *new_from);
/* A block that runs less often than this, for each call, is compiled for size. */
#define RARE_BLOCK 0.2f

/* Makes a jump go past a block that only jumps on. If that heads a loop, its successor will. */
void block_bypass(Operand *target, Block *next);
/* Puts a new block, which only jumps, on an edge. */
Block *cfg_split_edge(Function *function, Block *from, Block *to);
/* The same for each of a block's edges that leads to phis, in time that grows only with their number. */
void cfg_split_edges_to_phis(Function *function, Block *from);
/* Cuts a block before an instruction, which goes with the rest to a new block. Returns another new
 * one, empty, that the first part jumps to; the caller makes it lead on to the second. */
Block *cfg_insert_block(Function *function, Insn *position);
/* Gives the phis of `to` the same inputs from `new_from` as they have from `from`. */
void cfg_copy_edge(Function *function, const Block *from, Block *new_from, Block *to);
/* Gives every loop a preheader, and refreshes the analysis. */
void cfg_add_preheaders(Function *function);

#endif
