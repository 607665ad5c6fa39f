/* A phi's constants are made at the end of the blocks that they come from, or on the edge if that is the rarer way. */
#include "ir/cfg.h"
#include "isel/selector.h"

#define RARE_EDGE 0.2f
#define LESSER_EDGE 0.51f
enum { MOST_COMPARED_EDGES = 64 };

static bool passes_constant(const Function *function, const Block *from, const Block *to) {
    EACH_PHI (phi, to)
        if (!reg_def(function, phi_input(phi, from)->reg)->block) return true;
    return false;
}

static bool pass_the_same(const Block *one, const Block *other, const Block *to) {
    EACH_PHI (phi, to)
        if (phi_input(phi, one)->reg != phi_input(phi, other)->reg) return false;
    return true;
}

static bool may_share_edge(const Function *function, const Block *from, const Block *to) {
    return from->successors.count == 2 && block_terminator(from)->op == OP_JUMP && from->order < to->order &&
           (function->optimise_size || edge_frequency(from, to) < LESSER_EDGE * from->frequency) &&
           passes_constant(function, from, to);
}

/* Branches that bring the same constants, as those for an error do, meet in one block that makes them. */
static void share_edges(Function *function, Block *to) {
    BlockVector sources = {0};
    EACH (from, to->predecessors)
        if (may_share_edge(function, from, to)) PUSH(function->scratch, sources, from);
    while (sources.count) {
        Block *leader = POP(sources), *middle = NULL;
        for (uint32_t at = sources.count; at-- > 0;) {
            Block *other = sources.items[at];
            if (other->loop != leader->loop || !pass_the_same(middle ? middle : leader, other, to)) continue;
            if (!middle) middle = cfg_split_edge(function, leader, to);
            block_retarget(other, to, middle);
            sources.items[at] = LAST(sources), sources.count--;
        }
    }
}

static void split_edges(Function *function) {
    uint32_t blocks = function->block_count;
    EACH (block, function->blocks)
        if (function->options.level && block->first->op == OP_PHI && block->predecessors.count <= MOST_COMPARED_EDGES)
            share_edges(function, block);
    if (function->block_count != blocks) cfg_analyse(function);
    blocks = function->block_count;
    EACH (block, function->blocks)
        EACH (successor, block->successors)
            if (edge_frequency(block, successor) < RARE_EDGE * block->frequency &&
                passes_constant(function, block, successor))
                cfg_split_edge(function, block, successor);
    if (function->block_count != blocks) cfg_analyse(function);
}

void place_phi_constants(Function *function) {
    split_edges(function);
    EACH (block, function->blocks)
        EACH_PHI (phi, block)
            EACH_PHI_INPUT (input, phi) {
                if (reg_def(function, input->reg)->block) continue;
                Builder builder = builder_at_end(function, input[1].block);
                input->reg = build_unary(&builder, OP_COPY, input->reg);
            }
}
