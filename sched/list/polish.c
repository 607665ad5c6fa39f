#include "sched/list/polish.h"

#include "sched/bounds.h"
#include "sched/resources.h"

enum { LONG_AGO = -1000, LOOP_PASSES = 3, FARTHEST_MOVE = 6, STEP_BUDGET = 1 << 16, PIPE_COUNT = 8 };
/* An estimate can do with a smaller search. */
enum { EXCERPT_THRIFT = 4 };

typedef struct {
    int32_t now;
    unsigned taken_slots; /* in the cycle `now` */
    int32_t pipe_free[PIPE_COUNT];
    int32_t issued[MAX_GRAPH_NODES]; /* the last time */
} Timer;

/* The graph, cut down to what a pass of the timer reads. */
typedef struct {
    const DepGraph *graph;
    bool is_loop, has_chains;
    uint32_t shadow, length; /* the second leaves out the end of a hardware loop */
    bool may_open[MAX_GRAPH_NODES];
    uint32_t first_input[MAX_GRAPH_NODES + 1];
    DepVector inputs;
} Timetable;

static bool opens_run(const DepGraph *graph, const uint32_t *order, uint32_t at) {
    const Target *target = target_of(graph->function);
    return target->issue.needs_opener &&
           target->issue.needs_opener(at ? graph->nodes[order[at - 1]].insn : NULL, graph->nodes[order[at]].insn);
}

uint32_t count_openers(const DepGraph *graph, const uint32_t *order) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < graph->count; at++) count += opens_run(graph, order, at);
    return count;
}

bool polish_applies(const DepGraph *graph) {
    if (target_of(graph->function)->issue.has_packets || graph->count > MAX_GRAPH_NODES) return false;
    if (core_of(graph->function)->polishes_scalars && graph->nodes[0].insn->block->loop) return true;
    for (uint32_t at = 0; at < graph->count; at++)
        if (graph->nodes[at].usage.pipe_cycles > 1) return true;
    return false;
}

static void fill_timetable(Timetable *table, const DepGraph *graph, bool is_loop) {
    table->graph = graph, table->is_loop = is_loop, table->inputs = (DepVector){0};
    table->shadow = core_of(graph->function)->store_shadow;
    table->has_chains = core_of(graph->function)->chains_accesses;
    table->length = graph->count - (graph->nodes[graph->count - 1].insn->op == OP_LOOP_END);
    table->first_input[0] = 0;
    for (uint32_t at = 0; at < graph->count; at++) {
        table->may_open[at] = opens_run(graph, &at, 0);
        EACH (dep, graph->nodes[at].predecessors)
            if (dep.kind == DEP_DATA) PUSH(graph->function->scratch, table->inputs, dep);
        table->first_input[at + 1] = table->inputs.count;
    }
}

static void wait_until(Timer *timer, int32_t cycle) {
    if (cycle > timer->now) timer->now = cycle, timer->taken_slots = 0;
}

/* The highest free slot is taken, since vector instructions need the lowest. */
static inline int32_t issue(Timer *timer, Usage usage) {
    int32_t *pipe = usage.pipe ? &timer->pipe_free[trailing_zeros(usage.pipe)] : NULL;
    if (!usage.slots) return timer->now + !!timer->taken_slots;
    if (pipe) wait_until(timer, *pipe);
    if (!(usage.slots & ~timer->taken_slots)) wait_until(timer, timer->now + 1);
    int32_t cycle = timer->now;
    if (pipe) *pipe = cycle + usage.pipe_cycles;
    wait_until(timer, cycle + usage.cycles - 1);
    timer->taken_slots |= 1u << (bit_length(usage.slots & ~timer->taken_slots) - 1);
    return cycle;
}

static void leave_shadow(Timer *timer, const Timetable *table, const uint32_t *order, uint32_t at) {
    if (at + table->length < table->shadow) return;
    uint32_t store = order[(at + table->length - table->shadow) % table->length];
    if (falls_in_shadow(table->graph->nodes[store].insn, table->graph->nodes[order[at]].insn))
        wait_until(timer, timer->issued[store] + (int32_t)table->shadow + 1);
}

/* A predecessor that has yet to issue in this pass is one of the pass before. */
static void run_pass(Timer *timer, const Timetable *table, const uint32_t *order) {
    const DepGraph *graph = table->graph;
    for (uint32_t at = 0; at < graph->count; at++) {
        const Node *node = &graph->nodes[order[at]];
        if (node->insn->op == OP_LOOP_END) continue;
        if (table->may_open[order[at]] && opens_run(graph, order, at)) issue(timer, (Usage){.slots = 1, .cycles = 1});
        int32_t ready = 0;
        if (table->has_chains && at && ends_chain(graph->function, graph->nodes[order[at - 1]].insn, node->insn))
            ready = timer->now + 2;
        for (uint32_t input = table->first_input[order[at]]; input < table->first_input[order[at] + 1]; input++)
            ready = MAX(ready, timer->issued[table->inputs.items[input].node] + table->inputs.items[input].latency);
        wait_until(timer, ready);
        if (table->shadow && node->usage.pipe_cycles > 1) leave_shadow(timer, table, order, at);
        timer->issued[order[at]] = issue(timer, node->usage);
    }
}

/* In half cycles, since two trips of a loop may differ. */
static uint32_t time_finely(const Timetable *table, const uint32_t *order) {
    Timer timer;
    timer.now = timer.taken_slots = 0;
    memset(timer.pipe_free, 0, sizeof timer.pipe_free);
    for (uint32_t at = 0; at < table->graph->count; at++) timer.issued[at] = LONG_AGO;
    run_pass(&timer, table, order);
    if (!table->is_loop) return 2 * (timer.now + 1);
    int32_t start = timer.now;
    for (unsigned pass = 1; pass < LOOP_PASSES; pass++) run_pass(&timer, table, order);
    return timer.now - start;
}

uint32_t time_order(const DepGraph *graph, const uint32_t *order, bool is_loop) {
    Timetable table;
    fill_timetable(&table, graph, is_loop);
    return MAX((time_finely(&table, order) + 1) / 2, 1);
}

typedef struct {
    const DepGraph *graph;
    uint32_t *order;
    const Timetable *table;
    OrderPenalty penalty;
    void *context;
    uint32_t cost, least_cost;
    int32_t steps_left;
} Polisher;

static bool must_precede(const DepGraph *graph, uint32_t first, uint32_t second) {
    EACH (dep, graph->nodes[second].predecessors)
        if (dep.node == first && !dep.distance) return true;
    return false;
}

static uint32_t penalty_of(const Polisher *polisher) {
    return polisher->penalty ? 2 * polisher->penalty(polisher->context, polisher->graph, polisher->order) : 0;
}

static bool is_better(Polisher *polisher, bool accepts_tie) {
    polisher->steps_left -= (int32_t)polisher->graph->count;
    uint32_t cost = time_finely(polisher->table, polisher->order);
    if (cost >= polisher->cost + accepts_tie || (cost += penalty_of(polisher)) >= polisher->cost + accepts_tie)
        return false;
    polisher->cost = cost;
    return true;
}

/* Slides one instruction along, and leaves it at the first place that is better. */
static bool slide(Polisher *polisher, uint32_t from, int direction, bool accepts_tie) {
    uint32_t *order = polisher->order, at = from;
    for (unsigned moves = 0; moves < FARTHEST_MOVE && at + direction < polisher->graph->count; moves++) {
        uint32_t lower = MIN(at, at + direction);
        if (must_precede(polisher->graph, order[lower], order[lower + 1])) break;
        SWAP(order[lower], order[lower + 1]);
        at += direction;
        if (is_better(polisher, accepts_tie)) return true;
    }
    for (; at != from; at -= direction) SWAP(order[at], order[at - direction]);
    return false;
}

static bool can_gain(const Polisher *polisher) {
    return polisher->steps_left > 0 && polisher->cost > polisher->least_cost;
}

static bool sweep(Polisher *polisher, bool accepts_tie) {
    uint32_t before = polisher->cost;
    for (uint32_t at = 0; at < polisher->graph->count && can_gain(polisher); at++)
        if (!slide(polisher, at, -1, accepts_tie) && !accepts_tie) slide(polisher, at, 1, false);
    return polisher->cost < before;
}

static int32_t budget_for(const DepGraph *graph, bool is_loop) {
    const Loop *around = graph->nodes[0].insn->block->loop;
    int32_t steps = is_loop ? STEP_BUDGET / 2 : around ? STEP_BUDGET / 8 : STEP_BUDGET / 32;
    if (graph->function->is_excerpt) steps /= EXCERPT_THRIFT;
    return graph->function->options.level > 2 ? 8 * steps : steps;
}

/* Where no one move gains, moves that lose nothing may open the way to one. They are undone if they do not. */
void polish_order(const DepGraph *graph, uint32_t *order, bool is_loop, OrderPenalty penalty, void *context) {
    Timetable table;
    fill_timetable(&table, graph, is_loop);
    Polisher polisher = {graph, order, &table, penalty, context, .steps_left = budget_for(graph, is_loop)};
    polisher.cost = time_finely(&table, order) + penalty_of(&polisher);
    polisher.least_cost = 2 * (resource_bound(graph, true) - (graph->nodes[graph->count - 1].insn->op == OP_LOOP_END));
    uint32_t kept[MAX_GRAPH_NODES], kept_cost;
    do {
        while (sweep(&polisher, false)) continue;
        memcpy(kept, order, graph->count * sizeof *order);
        kept_cost = polisher.cost;
        if (!is_loop) return;
        sweep(&polisher, true);
        sweep(&polisher, false);
    } while (polisher.cost < kept_cost);
    memcpy(order, kept, graph->count * sizeof *order);
}
