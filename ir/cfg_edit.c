/* Edits the edges of the CFG. */
#include "ir/builder.h"
#include "ir/cfg.h"

void block_retarget(Block *from, const Block *old_target, Block *new_target) {
    EACH_TERMINATOR (terminator, from)
        EACH_TARGET (target, terminator)
            if (target->block == old_target) target->block = new_target;
}

void block_bypass(Operand *target, Block *next) {
    if (!next->record) next->record = target->block->record;
    target->block = next;
}

void block_rename_predecessor(Block *block, const Block *old_from, Block *new_from) {
    EACH_PHI (phi, block) {
        Operand *input = phi_input(phi, old_from);
        if (input) input[1].block = new_from;
    }
}

static Block *create_jump_block(Function *function, Block *to) {
    Builder builder = builder_at_end(function, block_create(function));
    build_jump(&builder, to);
    return builder.block;
}

Block *cfg_split_edge(Function *function, Block *from, Block *to) {
    Block *middle = create_jump_block(function, to);
    block_retarget(from, to, middle);
    block_rename_predecessor(to, from, middle);
    return middle;
}

void cfg_split_edges_to_phis(Function *function, Block *from) {
    Map middles = {0};
    EACH (to, from->successors) {
        if (to->first->op != OP_PHI) continue;
        Block *middle = create_jump_block(function, to);
        *map_at(function->scratch, &middles, to->id) = (uintptr_t)middle;
        block_rename_predecessor(to, from, middle);
    }
    EACH_TERMINATOR (terminator, from)
        EACH_TARGET (target, terminator) {
            Block *middle = (Block *)(uintptr_t)map_get(&middles, target->block->id);
            if (middle) target->block = middle;
        }
}

Block *cfg_insert_block(Function *function, Insn *position) {
    Block *first = position->block, *middle = block_create(function), *second = block_create(function);
    EACH_INSN_FROM(insn, position, next) insn_move(second, NULL, insn);
    EACH_TERMINATOR (terminator, second)
        EACH_TARGET (target, terminator) block_rename_predecessor(target->block, first, second);
    SWAP(first->odds, second->odds);
    Builder builder = {.function = function, .block = first, .location = position->location};
    build_jump(&builder, middle);
    return middle;
}

void cfg_copy_edge(Function *function, const Block *from, Block *new_from, Block *to) {
    EACH_PHI (phi, to)
        if (!phi_input(phi, new_from)) phi_add_operand(function, phi, *phi_input(phi, from), new_from);
}

static void add_preheader(Function *function, const Loop *loop) {
    Block *header = loop->header, *preheader = create_jump_block(function, header);
    EACH (predecessor, header->predecessors)
        if (!loop_contains(loop, predecessor)) block_retarget(predecessor, header, preheader);
    EACH_PHI (phi, header) {
        Reg merged = reg_create(function, TYPE_NONE);
        *reg_info(function, merged) = *reg_info(function, insn_result(phi));
        Insn *outer = phi_create(function, preheader, merged);
        EACH_PHI_INPUT (input, phi)
            if (!loop_contains(loop, input[1].block)) phi_add_operand(function, outer, *input, input[1].block);
        if (outer->count == 3) insn_remove(outer);
        phi_add_operand(function, phi, outer->operands[outer->count == 3], preheader);
    }
}

void cfg_add_preheaders(Function *function) {
    uint32_t before = function->block_count;
    EACH (loop, function->loops)
        if (!loop_preheader(loop)) add_preheader(function, loop);
    if (function->block_count != before) cfg_analyse(function);
}
