/* The order in which swing modulo scheduling places the nodes of a loop. */
#include "sched/modulo/modulo.h"

typedef struct {
    const DepGraph *graph;
    int32_t *depth, *height;
    uint32_t *recurrence; /* 1 + the first node of the recurrence that a node is in, or 0 */
    bool *is_ordered;
    uint32_t *order, count;
} Swing;

static bool binds(Dep dep) { return dep.kind != DEP_REUSE && !dep.distance; }

static void measure_paths(Swing *swing) {
    const DepGraph *graph = swing->graph;
    for (uint32_t at = 0, back = graph->count - 1; at < graph->count; at++, back--) {
        EACH (dep, graph->nodes[at].predecessors)
            if (binds(dep)) swing->depth[at] = MAX(swing->depth[at], swing->depth[dep.node] + dep.latency);
        EACH (dep, graph->nodes[back].successors)
            if (binds(dep)) swing->height[back] = MAX(swing->height[back], swing->height[dep.node] + dep.latency);
    }
}

enum { LONGEST_RECURRENCE = 4 };

static bool row_has(const uint64_t *row, uint32_t node) { return row[node / 64] >> node % 64 & 1; }

static void find_recurrences(Swing *swing) {
    const DepGraph *graph = swing->graph;
    uint32_t words = (graph->count + 63) / 64;
    uint64_t **reaches = NEW_ARRAY(graph->function->scratch, uint64_t *, graph->count);
    for (uint32_t at = 0; at < graph->count; at++) reaches[at] = NEW_ARRAY(graph->function->scratch, uint64_t, words);
    for (uint32_t at = 0; at < graph->count; at++)
        EACH (dep, graph->nodes[at].successors)
            if (dep.kind != DEP_REUSE && dep.distance <= LONGEST_RECURRENCE)
                reaches[at][dep.node / 64] |= UINT64_C(1) << dep.node % 64;
    for (uint32_t via = 0; via < graph->count; via++)
        for (uint32_t from = 0; from < graph->count; from++)
            if (row_has(reaches[from], via))
                for (unsigned word = 0; word < words; word++) reaches[from][word] |= reaches[via][word];
    for (uint32_t at = 0; at < graph->count; at++)
        for (uint32_t first = 0; first <= at && !swing->recurrence[at]; first++)
            if (row_has(reaches[at], first) && row_has(reaches[first], at)) swing->recurrence[at] = first + 1;
}

/* The recurrence that spans the most cycles of those not yet ordered, or 0. One of a single node binds little. */
static uint32_t widest_recurrence(const Swing *swing) {
    uint32_t best = 0;
    int32_t longest = 0;
    for (uint32_t at = 0; at < swing->graph->count; at++) {
        int32_t span = swing->recurrence[at] ? swing->depth[at] - swing->depth[swing->recurrence[at] - 1] : 0;
        if (!swing->is_ordered[at] && span > longest) best = swing->recurrence[at], longest = span;
    }
    return best;
}

static bool is_candidate(const Swing *swing, uint32_t node, uint32_t recurrence) {
    return !swing->is_ordered[node] && (!recurrence || swing->recurrence[node] == recurrence);
}

static bool touches_order(const Swing *swing, uint32_t node, bool downwards) {
    const Node *entry = &swing->graph->nodes[node];
    const DepVector *deps = downwards ? &entry->predecessors : &entry->successors;
    EACH (dep, *deps)
        if (binds(dep) && swing->is_ordered[dep.node]) return true;
    return false;
}

/* Going down, the highest successor of the ordered nodes is next; going up, their deepest predecessor. */
static bool order_next(Swing *swing, uint32_t recurrence, bool downwards, bool must_touch) {
    const int32_t *major = downwards ? swing->height : swing->depth, *minor = downwards ? swing->depth : swing->height;
    uint32_t best = UINT32_MAX;
    for (uint32_t at = 0; at < swing->graph->count; at++) {
        if (!is_candidate(swing, at, recurrence)) continue;
        if (best != UINT32_MAX && key_of_pair(major[at], minor[at]) < key_of_pair(major[best], minor[best]) + downwards)
            continue;
        if (!must_touch || touches_order(swing, at, downwards)) best = at;
    }
    if (best == UINT32_MAX) return false;
    swing->is_ordered[best] = true;
    swing->order[swing->count++] = best;
    return true;
}

static void order_set(Swing *swing, uint32_t recurrence) {
    for (bool downwards = false;;) {
        if (order_next(swing, recurrence, downwards, true)) continue;
        downwards = !downwards;
        if (order_next(swing, recurrence, downwards, true)) continue;
        downwards = false;
        if (!order_next(swing, recurrence, downwards, false)) return;
    }
}

uint32_t *swing_order(const DepGraph *graph) {
    Arena *scratch = graph->function->scratch;
    uint32_t count = graph->count;
    Swing swing = {.graph = graph,
                   .depth = NEW_ARRAY(scratch, int32_t, count),
                   .height = NEW_ARRAY(scratch, int32_t, count),
                   .recurrence = NEW_ARRAY(scratch, uint32_t, count),
                   .is_ordered = NEW_ARRAY(scratch, bool, count),
                   .order = NEW_ARRAY(scratch, uint32_t, count)};
    measure_paths(&swing);
    find_recurrences(&swing);
    while (swing.count < count) order_set(&swing, widest_recurrence(&swing));
    return swing.order;
}
