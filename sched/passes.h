/* sched/passes.h: the scheduling passes, in their order. All work on selected code. */
#ifndef LINDY_SCHED_PASSES_H
#define LINDY_SCHED_PASSES_H

#include "ir/ir.h"

/* Ensures: in a loop of one block, each phi has a next value of its own that an instruction of the
 * body defines, is not read after that instruction, and is not read outside the loop. The copies
 * that this takes are ones that allocation would add anyway, and now they can be scheduled. */
void isolate_loop_phis(Function *function);

/* Orders each block for speed, as far as the registers allow. */
void schedule_before_allocation(Function *function);
/* Moves the update of a variable after the last reader of its old value, which spares a copy. */
void delay_updates(Function *function);

/* Orders each block of allocated code, and forms packets on a target that has them. */
void schedule_after_allocation(Function *function);
/* Takes the packets of a block apart, and forms them afresh. */
void schedule_block_again(Function *function, Block *block);

/* Requires: final code. Completes the loop records, and times the loops of one block if they are to be explained. */
void finish_loop_records(Function *function);

#endif
