/* check/order.h: the order checker.
 *
 * Before a scheduler runs, each instruction is given its turn, and each access its address as a name plus a constant.
 * Afterwards every two instructions that have changed places, or come to share a packet, must be independent in
 * memory, and in the registers that the verifier and the value checker do not follow: physical ones before
 * allocation; after it the frame's, and all in a block that has a twin. It knows nothing of the dependence graph,
 * but trusts the same alias facts. */
#ifndef LINDY_CHECK_ORDER_H
#define LINDY_CHECK_ORDER_H

#include "ir/ir.h"

void note_order(Function *function);

/* A declared rewrite has given the work of this instruction, which touches no memory, to another. So it may go. */
void note_replaced(Function *function, const Insn *insn);

/* Requires: since note_order(), no block was copied, and instructions moved only to blocks that are laid out earlier.
 * Fails the compilation if an access or an effect is lost, repeated or out of order. */
void check_order(Function *function);

#endif
