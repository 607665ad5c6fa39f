/* A jump to a short block that only branches again, or returns, gives way to a copy of that block. */
#include "ir/cfg.h"
#include "layout/passes.h"

enum { LONGEST_COPIED_TAIL = 4 };

static bool is_short_tail(const Block *block) {
    uint32_t length = 0;
    EACH_INSN (insn, block) {
        bool is_plain = insn->op == OP_JUMP || insn->op == OP_RETURN || insn->op == OP_COPY || !insn_is_generic(insn);
        if (!is_plain || (length += insn->op != OP_JUMP) > LONGEST_COPIED_TAIL) return false;
    }
    return insn_is(block->last, LEAVES_FUNCTION) || block->successors.count == 2;
}

static bool gains_from_copy(const Block *from, const Block *tail) {
    bool is_repeated = tail->loop && tail->loop == from->loop && tail != from;
    return tail->predecessors.count > 1 && from->frequency >= RARE_BLOCK && (is_repeated || !tail->successors.count) &&
           is_short_tail(tail);
}

Block *copy_allocated_block(Function *function, Block *original, float frequency) {
    Block *copy = block_create(function);
    EACH_INSN (insn, original) insn_insert(copy, NULL, insn_clone(function, insn));
    copy->loop = original->loop;
    copy->branch_probability = original->branch_probability;
    copy->frequency = frequency;
    return copy;
}

void copy_tails(Function *function) {
    if (function->optimise_size) return;
    BlockVector originals = function->blocks, all = {0};
    EACH (block, originals) {
        PUSH(function->arena, all, block);
        if (!is_plain_jump(block_terminator(block))) continue;
        Block **tail = &block->last->operands[0].block;
        if ((*tail)->order == block->order + 1 || !gains_from_copy(block, *tail)) continue;
        Block *copy = copy_allocated_block(function, *tail, block->frequency);
        PUSH(function->arena, all, copy);
        (*tail)->predecessors.count--;
        *tail = copy;
    }
    function->blocks = all;
    cfg_link(function);
}
