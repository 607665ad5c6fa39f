#include "sched/list/list.h"

#include "sched/resources.h"

enum { WAITING = -1 };

typedef struct {
    const DepGraph *graph;
    ListSchedule out;
    Reservations table;
    const uint32_t *priority;
    uint32_t *blockers;
    int32_t *ready_at;
    IndexVector available; /* in the window, and no predecessor is waiting; best first */
    uint32_t oldest, window_end, placed;
} Lister;

/* Of two nodes on equally long paths, the one with fewer slots to choose from goes first. */
ListProblem list_prepare(const DepGraph *graph) {
    Arena *scratch = graph->function->scratch;
    ListProblem problem = {graph, NEW_ARRAY(scratch, uint32_t, graph->count),
                           NEW_ARRAY(scratch, uint32_t, graph->count), 0};
    uint32_t *height = problem.priority, *finish = NEW_ARRAY(scratch, uint32_t, graph->count), slots = 0;
    for (uint32_t at = graph->count; at-- > 0;) {
        const Node *node = &graph->nodes[at];
        finish[at] = node->usage.cycles;
        EACH (dep, node->successors) {
            height[at] = MAX(height[at], dep.distance ? dep.latency - !!dep.latency : height[dep.node] + dep.latency);
            if (!dep.distance)
                problem.blockers[dep.node]++, finish[at] = MAX(finish[at], finish[dep.node] + dep.latency);
        }
        problem.least_length = MAX(problem.least_length, finish[at]);
        slots += node->usage.slots ? node->usage.cycles : 0;
    }
    for (uint32_t at = 0; at < graph->count; at++)
        height[at] = 8 * height[at] + 7 - (uint32_t)__builtin_popcount(graph->nodes[at].usage.slots);
    uint32_t width = core_of(graph->function)->issue_slots;
    problem.least_length = MAX(problem.least_length, (slots + width - 1) / width);
    return problem;
}

static void make_available(Lister *lister, uint32_t node) {
    lister->available.items[lister->available.count++] = node;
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
                return target_of(function)->issue.usage(function, node->insn, true);
    return node->usage;
}

/* Until allocation, a result has no old value. */
static bool old_value_is_read(const Lister *lister, uint32_t index, int32_t cycle) {
    const Node *nodes = lister->graph->nodes;
    if (!lister->graph->function->is_allocated) return false;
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
    EACH (dep, lister->graph->nodes[node].successors) {
        if (dep.distance) continue;
        dep.latency += dep.hides_old_value && old_value_is_read(lister, node, cycle);
        lister->ready_at[dep.node] = MAX(lister->ready_at[dep.node], cycle + dep.latency);
        if (!--lister->blockers[dep.node] && dep.node < lister->window_end) make_available(lister, dep.node);
    }
}

static void move_window(Lister *lister, uint32_t window) {
    uint32_t count = lister->graph->count;
    while (lister->oldest < count && lister->out.cycle[lister->oldest] != WAITING) lister->oldest++;
    for (; lister->window_end < MIN(lister->oldest + window, count); lister->window_end++)
        if (!lister->blockers[lister->window_end]) make_available(lister, lister->window_end);
}

static bool place_best(Lister *lister, int32_t cycle, uint32_t window) {
    bool is_full = has_no_slot(&lister->table, cycle);
    EACH (node, lister->available) {
        Usage usage = lister->graph->nodes[node].usage;
        if (lister->ready_at[node] > cycle || (is_full && usage.slots && usage.cycles) ||
            !reserve(&lister->table, usage_at(lister, node, cycle), cycle))
            continue;
        memmove(&lister->available.items[node_at], &lister->available.items[node_at + 1],
                (--lister->available.count - node_at) * sizeof node);
        place(lister, node, cycle);
        move_window(lister, window);
        return true;
    }
    return false;
}

ListSchedule list_solve(const ListProblem *problem, uint32_t window) {
    const DepGraph *graph = problem->graph;
    Arena *scratch = graph->function->scratch;
    uint32_t count = graph->count;
    Lister lister = {.graph = graph,
                     .out = {NEW_ARRAY(scratch, int32_t, count), NEW_ARRAY(scratch, uint32_t, count), 0},
                     .table = {.function = graph->function},
                     .priority = problem->priority,
                     .blockers = arena_copy(scratch, problem->blockers, count * sizeof(uint32_t)),
                     .ready_at = NEW_ARRAY(scratch, int32_t, count),
                     .available = {NEW_ARRAY(scratch, uint32_t, count), 0, count}};
    RESERVE(scratch, lister.table.cycles, problem->least_length + count);
    for (uint32_t at = 0; at < count; at++) lister.out.cycle[at] = WAITING;
    move_window(&lister, window);
    for (int32_t cycle = 0; lister.placed < count;) cycle += !place_best(&lister, cycle, window);
    for (uint32_t at = 0; graph->is_loop && at < count; at++)
        EACH (dep, graph->nodes[at].successors)
            if (dep.distance == 1)
                lister.out.length =
                    MAX((int32_t)lister.out.length, lister.out.cycle[at] + dep.latency - lister.out.cycle[dep.node]);
    return lister.out;
}

ListSchedule list_schedule(const DepGraph *graph, uint32_t window) {
    ListProblem problem = list_prepare(graph);
    return list_solve(&problem, window);
}

void list_apply(const DepGraph *graph, const ListSchedule *schedule) {
    Insn *last = graph->nodes[graph->count - 1].insn, *end = last->next;
    Block *block = last->block;
    for (uint32_t at = 0; at < graph->count; at++) insn_move(block, end, graph->nodes[schedule->order[at]].insn);
}
