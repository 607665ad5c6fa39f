/* Makes the most of the final order of blocks: drops jumps to the next one, and aligns hot loops. */
#include "ir/cfg.h"
#include "layout/passes.h"
#include "machine/target.h"
#include "regalloc/value_record.h"

void invert_branch(Block *block) {
    Insn *branch = block_terminator(block);
    SWAP(branch->operands[0], block->last->operands[0]);
    insn_guard(branch)->condition ^= 1;
    block->odds = (Odds){block->odds.chance != 0 ? 1 - block->odds.chance : 0, -block->odds.source};
}

static void fall_into(const Function *function, Block *block, const Block *next) {
    Insn *branch = block_terminator(block), *jump = block->last;
    if (jump->op != OP_JUMP) return;
    if (branch != jump && branch->op == OP_JUMP) {
        /* Of two jumps, the first should take the likelier way. */
        const Block *first = branch->operands[0].block, *second = jump->operands[0].block;
        if (first == next || (second != next && edge_frequency(block, second) > edge_frequency(block, first)))
            invert_branch(block);
    }
    if (jump->operands[0].block == next) insn_set_opcode(function, jump, OP_FALL);
}

/* The padding runs on each entry, which the few trips of an inner loop do not repay. */
static bool is_entered_often(const Function *function, const Block *block) {
    uint32_t least_trips = core_of(function)->least_trips_to_pad;
    return least_trips && !function->options.loop_align && block_depth(block) > 1 &&
           !(block->has_exact_trips && block->expected_trips >= least_trips);
}

static bool is_hot_loop(const Function *function, const Block *block) {
    if (is_entered_often(function, block)) return false;
    const Insn *branch = block_terminator(block);
    return !function->optimise_size && block->expected_trips && (branch->op == OP_LOOP_END || branch->op == OP_JUMP) &&
           branch->operands[0].block == block;
}

/* A block that only its neighbour above enters is scheduled with it. A debugger finds variables by the values of phis, so
 * an edge that renames values stays unless it leads into a copy. */
static void join_straight_runs(Function *function) {
    uint32_t kept = 0;
    EACH (block, function->blocks) {
        Block *above = kept ? function->blocks.items[kept - 1] : NULL;
        if (!above || block_terminator(above)->op != OP_FALL || (above->last->operands[0].index && !block->is_copy) ||
            block->predecessors.count != 1) {
            function->blocks.items[kept++] = block;
            continue;
        }
        uint32_t edge = above->last->operands[0].index;
        insn_remove(above->last);
        EACH_INSN (insn, block) move_above_edge(function, insn, edge), insn_move(above, NULL, insn);
        above->has_twin |= block->has_twin;
        above->odds = block->odds;
    }
    function->blocks.count = kept;
}

void fall_through(Function *function) {
    EACH (block, function->blocks) {
        fall_into(function, block, block_at + 1 < function->blocks.count ? function->blocks.items[block_at + 1] : NULL);
        if (is_hot_loop(function, block))
            block->align = function->options.loop_align ? function->options.loop_align : core_of(function)->loop_align;
    }
    join_straight_runs(function);
    cfg_link(function);
}
