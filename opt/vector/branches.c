/* Finds the runs of blocks that become one. A branch stays only in a nest, and only if all lanes take it alike. */
#include "opt/vector/plan.h"

static Block *block_at(const Plan *plan, uint32_t order) { return plan->function->blocks.items[order]; }

/* The order of the furthest block that it jumps on to. */
static uint32_t furthest_from(const Plan *plan, const Block *block) {
    uint32_t furthest = 0;
    EACH (successor, block->successors)
        if (loop_contains(plan->loop, successor)) furthest = MAX(furthest, successor->order);
    return furthest;
}

static bool is_on_every_way_from_dominator(const Plan *plan, const Block *block) {
    for (uint32_t at = block->dominator->order; at < block->order; at++)
        if (furthest_from(plan, block_at(plan, at)) > block->order) return false;
    return true;
}

static bool keeps_branch(const Plan *plan, const Block *block) {
    const Operand *guard = insn_guard(block_terminator(block));
    return block == plan->nest.outer.latch || (!plan->loop->is_innermost && (!guard || is_uniform(plan, guard->reg)));
}

static bool has_only_plain_jumps(const Plan *plan, const Block *block) {
    EACH_TERMINATOR (jump, block) {
        if (jump->op != OP_JUMP) return false;
        const Block *target = jump->operands[0].block;
        bool goes_back = loop_contains(plan->loop, target) && target->order <= block->order;
        if (goes_back && (target != block->loop->header || block->order + 1 != block->loop->end)) return false;
    }
    return true;
}

static bool can_follow(const Block *leader, const Block *block) {
    EACH (predecessor, block->predecessors)
        if (predecessor->order < leader->order || predecessor->order >= block->order) return false;
    return block->loop == leader->loop;
}

const char *plan_ways(Plan *plan) {
    plan->ways = NEW_ARRAY(plan->function->scratch, Way, plan->loop->end - plan->loop->header->order);
    const Block *leader = NULL;
    uint32_t join = 0; /* the run goes on at least to the block of this order */
    EACH_LOOP_BLOCK (block, plan->function, plan->loop) {
        Way *way = way_of(plan, block);
        if (!has_only_plain_jumps(plan, block)) return "it holds a switch, or jumps that cross";
        if (block->order > join) leader = block;
        else if (!can_follow(leader, block)) return "a condition that varies decides whether a loop inside it runs";
        way->leader = leader;
        way->rejoins = block != leader && is_on_every_way_from_dominator(plan, block);
        way->is_masked = block != leader && (!way->rejoins || way_of(plan, block->dominator)->is_masked);
        if (block->order >= join && keeps_branch(plan, block)) continue;
        EACH (successor, block->successors)
            if (successor->order <= block->order || successor->loop != block->loop)
                if (!plan->loop->is_innermost) return "a loop inside it makes other trips each time";
        join = MAX(join, furthest_from(plan, block));
    }
    return NULL;
}
