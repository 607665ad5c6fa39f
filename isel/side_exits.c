/* Makes the call or the assembly after each SIDE_EXIT a terminator, so that the allocator puts nothing between
 * it and the places where it may go. Its results are received anew on the usual way out. */
#include "ir/builder.h"
#include "isel/passes.h"

static bool may_leave(const Insn *insn) {
    return (insn->op == OP_CALL && insn->signature->landing) || (insn->op == OP_ASSEMBLY && insn->assembly->has_labels);
}

static void attach(Function *function, Insn *exit) {
    Block *next = exit->next->operands[0].block;
    Insn *leaver;
    do {
        leaver = next->first;
        REQUIRE(function, !insn_is(leaver, IS_TERMINATOR), "a side exit has lost its call");
        insn_move(exit->block, exit, leaver);
    } while (!may_leave(leaver));
    Builder builder = builder_before(function, next->first);
    if (leaver->result_count) build_insn(&builder, OP_RECEIVE, leaver->operands, leaver->result_count);
    insn_set_opcode(function, leaver, leaver->op == OP_CALL ? OP_INVOKE : OP_ASSEMBLY_GOTO);
    EACH_TARGET (target, exit) insn_add_operand(function, leaver, *target);
    insn_remove(exit);
}

/* From here on, no pass need tell one kind of statement from the other. */
void attach_side_exits(Function *function) {
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == OP_CALM_ASSEMBLY) insn_set_opcode(function, insn, OP_ASSEMBLY);
    EACH (block, function->blocks)
        if (block_terminator(block)->op == OP_SIDE_EXIT) attach(function, block_terminator(block));
}
