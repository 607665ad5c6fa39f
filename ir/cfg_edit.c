#include "ir/builder.h"
#include "ir/cfg.h"

void block_retarget(Block *from, const Block *old_target, Block *new_target) {
    EACH_TERMINATOR (terminator, from)
        EACH_TARGET (target, terminator)
            if (target->block == old_target) target->block = new_target;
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

void cfg_copy_edge(Function *function, const Block *from, Block *new_from, Block *to) {
    EACH_PHI (phi, to)
        if (!phi_input(phi, new_from)) phi_add(function, phi, phi_input(phi, from)->reg, new_from);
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
            if (!loop_contains(loop, input[1].block)) phi_add(function, outer, input->reg, input[1].block);
        if (outer->count == 3) {
            merged = insn_input(outer, 0);
            insn_remove(outer);
        }
        phi_add(function, phi, merged, preheader);
    }
}

void cfg_add_preheaders(Function *function) {
    uint32_t before = function->block_count;
    EACH (loop, function->loops)
        if (!loop_preheader(loop)) add_preheader(function, loop);
    if (function->block_count != before) cfg_analyse(function);
}
