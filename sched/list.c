#include "sched/list.h"

#include "sched/resources.h"

enum { WAITING = -1 };

typedef struct {
    const DepGraph *graph;
    ListSchedule out;
    Reservations table;
    uint32_t *priority, *blockers;
    int32_t *ready_at;
    IndexVector available; /* no predecessor is waiting; best first */
    uint32_t oldest, placed;
} Lister;

/* Of two nodes on equally long paths, the one with fewer slots to choose from goes first. */
static uint32_t *find_priorities(const DepGraph *graph) {
    uint32_t *height = NEW_ARRAY(graph->function->scratch, uint32_t, graph->count);
    for (uint32_t at = graph->count; at-- > 0;)
        EACH (dep, graph->nodes[at].successors)
            height[at] = MAX(height[at], dep.distance ? dep.latency - !!dep.latency : height[dep.node] + dep.latency);
    for (uint32_t at = 0; at < graph->count; at++)
        height[at] = 8 * height[at] + 7 - (uint32_t)__builtin_popcount(graph->nodes[at].usage.slots);
    return height;
}

static void make_available(Lister *lister, uint32_t node) {
    PUSH(lister->graph->function->scratch, lister->available, node);
    for (uint32_t *at = &LAST(lister->available); at > lister->available.items; at--) {
        if (key_of_pair(lister->priority[at[-1]], ~at[-1]) > key_of_pair(lister->priority[node], ~node)) break;
        SWAP(at[0], at[-1]);
    }
}

static Usage usage_at(const Lister *lister, uint32_t index, int32_t cycle) {
    const Function *function = lister->graph->function;
    const Node *node = &lister->graph->nodes[index];
    if (node->insn->info->stored != NO_OPERAND)
        EACH (dep, node->predecessors)
            if (dep.is_new_value && !dep.distance && lister->out.cycle[dep.node] == cycle)
                return target_of(function)->usage(function, node->insn, true);
    return node->usage;
}

static bool old_value_is_read(const Lister *lister, uint32_t index, int32_t cycle) {
    const Node *nodes = lister->graph->nodes;
    EACH (dep, nodes[index].predecessors)
        EACH_WHERE (use, nodes[dep.node].insn,
                    !dep.distance && lister->out.cycle[dep.node] == cycle && operand_is_use(use))
            if (registers_overlap(target_of(lister->graph->function), use->reg, insn_result(nodes[index].insn)))
                return true;
    return false;
}

static void place(Lister *lister, uint32_t node, int32_t cycle) {
    ListSchedule *out = &lister->out;
    out->cycle[node] = cycle;
    out->length = MAX(out->length, (uint32_t)cycle + lister->graph->nodes[node].usage.cycles);
    uint32_t at = lister->placed++;
    for (; at && out->cycle[out->order[at - 1]] == cycle && out->order[at - 1] > node; at--)
        out->order[at] = out->order[at - 1];
    out->order[at] = node;
    while (lister->oldest < lister->graph->count && out->cycle[lister->oldest] != WAITING) lister->oldest++;
    EACH (dep, lister->graph->nodes[node].successors) {
        if (dep.distance) continue;
        dep.latency += dep.hides_old_value && old_value_is_read(lister, node, cycle);
        lister->ready_at[dep.node] = MAX(lister->ready_at[dep.node], cycle + dep.latency);
        if (!--lister->blockers[dep.node]) make_available(lister, dep.node);
    }
}

static bool place_best(Lister *lister, int32_t cycle, uint32_t window) {
    EACH (node, lister->available) {
        if (node - lister->oldest >= window || lister->ready_at[node] > cycle ||
            !reserve(&lister->table, usage_at(lister, node, cycle), cycle))
            continue;
        memmove(&lister->available.items[node_at], &lister->available.items[node_at + 1],
                (--lister->available.count - node_at) * sizeof node);
        place(lister, node, cycle);
        return true;
    }
    return false;
}

ListSchedule list_schedule(const DepGraph *graph, uint32_t window) {
    Arena *scratch = graph->function->scratch;
    uint32_t count = graph->count;
    Lister lister = {.graph = graph,
                     .out = {NEW_ARRAY(scratch, int32_t, count), NEW_ARRAY(scratch, uint32_t, count), 0},
                     .table = {.function = graph->function},
                     .priority = find_priorities(graph),
                     .blockers = NEW_ARRAY(scratch, uint32_t, count),
                     .ready_at = NEW_ARRAY(scratch, int32_t, count)};
    for (uint32_t at = 0; at < count; at++) {
        lister.out.cycle[at] = WAITING;
        EACH (dep, graph->nodes[at].predecessors) lister.blockers[at] += !dep.distance;
        if (!lister.blockers[at]) make_available(&lister, at);
    }
    for (int32_t cycle = 0; lister.placed < count;) cycle += !place_best(&lister, cycle, window);
    for (uint32_t at = 0; at < count; at++)
        EACH (dep, graph->nodes[at].successors)
            if (dep.distance == 1)
                lister.out.length =
                    MAX((int32_t)lister.out.length, lister.out.cycle[at] + dep.latency - lister.out.cycle[dep.node]);
    return lister.out;
}

void list_apply(const DepGraph *graph, const ListSchedule *schedule) {
    Insn *last = graph->nodes[graph->count - 1].insn, *end = last->next;
    Block *block = last->block;
    for (uint32_t at = 0; at < graph->count; at++) insn_move(block, end, graph->nodes[schedule->order[at]].insn);
}
