/* Static estimates of how often blocks run. */
#include "ir/cfg.h"

/* Balancing a loop walks all those within it, so the depth is limited. */
enum { DEEPEST_BALANCED = 16 };
#define TRIPS_PER_LOOP 8.0f
#define RARE 0.001f
#define GREATEST_FREQUENCY 1e18f
#define LEAST_FREQUENCY 1e-9f

static float edge_weight(const Block *from, const Block *to) {
    if (to->is_doomed && !from->is_doomed) return RARE;
    return !from->loop || loop_contains(from->loop, to) ? 1 : 1 / (TRIPS_PER_LOOP - 1);
}

static float edge_probability(const Block *from, const Block *to) {
    if (from->successors.count == 1) return 1;
    if (from->successors.count == 2 && from->odds.chance != 0)
        return to == from->successors.items[0] ? from->odds.chance : 1 - from->odds.chance;
    return from->way_weights != 0 ? edge_weight(from, to) / from->way_weights : 1 / (float)from->successors.count;
}

static void weigh_ways(const Function *function) {
    EACH_REVERSED (block, function->blocks) {
        block->is_doomed = block->successors.count || block->last->op == OP_UNREACHABLE;
        EACH (to, block->successors) block->is_doomed &= to->order > block->order && to->is_doomed;
    }
    EACH (block, function->blocks) {
        block->way_weights = 0;
        EACH (to, block->successors) block->way_weights += edge_weight(block, to);
    }
}

float edge_frequency(const Block *from, const Block *to) { return from->frequency * edge_probability(from, to); }

/* Scales the blocks of a loop so that it is left as often as it is entered. */
static void balance_loop(const Function *function, const Loop *loop) {
    float leaving = 0;
    EACH_LOOP_BLOCK (block, function, loop)
        EACH (successor, block->successors)
            if (!loop_contains(loop, successor)) leaving += edge_frequency(block, successor);
    float trips = leaving > 0 ? loop->header->frequency / leaving : TRIPS_PER_LOOP;
    trips = MIN(MAX(trips, 2), 8 * TRIPS_PER_LOOP);
    EACH_LOOP_BLOCK (block, function, loop) block->frequency = MIN(block->frequency * trips, GREATEST_FREQUENCY);
}

void cfg_estimate_frequencies(Function *function) {
    weigh_ways(function);
    EACH (block, function->blocks) {
        block->frequency = block_at ? LEAST_FREQUENCY : 1;
        EACH (predecessor, block->predecessors)
            if (predecessor->order < block->order) block->frequency += edge_frequency(predecessor, block);
        for (Loop *loop = block->loop; loop && loop->end == block_at + 1; loop = loop->parent)
            if (loop->depth <= DEEPEST_BALANCED) balance_loop(function, loop);
    }
}
