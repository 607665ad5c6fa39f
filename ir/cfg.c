#include "ir/cfg.h"

static void link_successors(Function *function, Block *block, uint32_t *seen_from) {
    block->successors.count = 0;
    EACH_TERMINATOR (terminator, block)
        EACH_TARGET (target, terminator) {
            if (seen_from[target->block->id] == block->id + 1) continue;
            seen_from[target->block->id] = block->id + 1;
            PUSH(function->arena, block->successors, target->block);
        }
}

static void link_predecessors(Function *function) {
    EACH (block, function->blocks) {
        block->order = block_at;
        block->predecessors.count = 0;
        if (block->first && block->first->op == OP_PHI)
            EACH_PHI_INPUT (input, block->first) input[1].block->phi_place = input - block->first->operands;
    }
    EACH (block, function->blocks)
        EACH (successor, block->successors) PUSH(function->arena, successor->predecessors, block);
}

void cfg_link(Function *function) {
    uint32_t *seen_from = NEW_ARRAY(function->scratch, uint32_t, function->block_count);
    EACH (block, function->blocks) link_successors(function, block, seen_from);
    link_predecessors(function);
}

/* Successors are entered last first, so that the order follows the input's where it can. */
static void sort_reachable(Function *function) {
    uint32_t *seen_from = NEW_ARRAY(function->scratch, uint32_t, function->block_count);
    uint32_t *entered = NEW_ARRAY(function->scratch, uint32_t, function->block_count);
    BlockVector stack = {0}, finished = {0};
    PUSH(function->scratch, stack, function->blocks.items[0]);
    while (stack.count) {
        Block *block = LAST(stack);
        if (!entered[block->id]++) link_successors(function, block, seen_from);
        if (entered[block->id] > block->successors.count) {
            PUSH(function->scratch, finished, POP(stack));
            continue;
        }
        Block *successor = block->successors.items[block->successors.count - entered[block->id]];
        if (!entered[successor->id]) PUSH(function->scratch, stack, successor);
    }
    function->blocks.count = 0;
    EACH_REVERSED (block, finished) PUSH(function->arena, function->blocks, block);
}

static void drop_stale_phi_inputs(Function *function) {
    uint32_t *precedes = NEW_ARRAY(function->scratch, uint32_t, function->block_count);
    EACH (block, function->blocks) {
        EACH (predecessor, block->predecessors) precedes[predecessor->id] = block->id + 1;
        EACH_PHI (phi, block) {
            uint32_t kept = 1;
            EACH_PHI_INPUT (input, phi) {
                if (precedes[input[1].block->id] != block->id + 1) continue;
                phi->operands[kept++] = input[0];
                phi->operands[kept++] = input[1];
            }
            phi->count = kept;
        }
    }
}

static Block *common_dominator(Block *first, Block *second) {
    while (first != second) {
        if (first->order < second->order) SWAP(first, second);
        first = first->dominator;
    }
    return first;
}

/* Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". */
static void find_dominators(Function *function) {
    Block *entry = function->blocks.items[0];
    EACH (block, function->blocks) block->dominator = NULL;
    for (bool changed = true; changed;) {
        changed = false;
        EACH (block, function->blocks) {
            Block *dominator = NULL;
            EACH_REVERSED (predecessor, block->predecessors)
                if (predecessor->dominator || predecessor == entry)
                    dominator = dominator ? common_dominator(dominator, predecessor) : predecessor;
            changed |= dominator != block->dominator;
            block->dominator = dominator;
        }
    }
}

/* Gives each block a range of numbers that holds the ranges of all it dominates. */
static void number_dominator_tree(Function *function) {
    uint32_t *size = NEW_ARRAY(function->scratch, uint32_t, function->blocks.count);
    EACH_REVERSED (block, function->blocks) {
        size[block->order]++;
        if (block->dominator) size[block->dominator->order] += size[block->order];
    }
    EACH (block, function->blocks) {
        block->tree_entry = block->dominator ? block->dominator->tree_exit : 0;
        block->tree_exit = block->tree_entry + 1;
        if (block->dominator) block->dominator->tree_exit += size[block->order];
    }
}

void cfg_analyse(Function *function) {
    sort_reachable(function);
    link_predecessors(function);
    drop_stale_phi_inputs(function);
    find_dominators(function);
    number_dominator_tree(function);
    cfg_find_loops(function);
    cfg_estimate_frequencies(function);
}
