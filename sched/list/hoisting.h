/* sched/list/hoisting.h: scheduling along superblocks. Idle time before a branch is filled from the blocks that only it leads
 * to, the likelier first. The code has its registers and its order, so the idle time is known exactly, and no path gets longer.
 *
 * What moves up either does no harm on the other way, or takes the branch's guard. A target says where there is room. */
#ifndef LINDY_SCHED_LIST_HOISTING_H
#define LINDY_SCHED_LIST_HOISTING_H

#include "machine/target.h"

typedef struct {
    Function *function;
    UnitSet *live_in; /* by block */
    Insn *branch;
    Block *source, *other;
    uint32_t edge; /* the note of the one into the source */
} Hoist;

/* Moves an instruction of the source into the branch's block, and returns it or what stands for it there; or NULL. It calls
 * move_above_edge() before it adds a guard. */
typedef Insn *(*Hoister)(const Hoist *hoist, Insn *insn);

/* The CFG stays as it is. `live_in` is kept true. */
void hoist_over_branch(Function *function, UnitSet *live_in, Block *block, Hoister hoister);

/* Whether an edge is the only way into a later block. */
bool is_private_edge(const Block *from, const Operand *edge);

/* Whether `insn` may issue together with one that came before it, whose inputs it may overwrite; and whether before that. */
bool may_issue_with(const Function *function, const Insn *earlier, const Insn *insn);
bool may_issue_before(const Function *function, const Insn *earlier, const Insn *insn);
/* Whether it may go to the top of the source, and past the branch if it takes that one's guard. */
bool may_reach_branch(const Hoist *hoist, const Insn *insn);
/* Whether it needs no guard for that. */
bool is_harmless_above(const Hoist *hoist, const Insn *insn);

#endif
