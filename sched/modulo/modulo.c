#include "sched/modulo/modulo.h"

#include "sched/list/list.h"
#include "sched/resources.h"

/* An estimate can do with a smaller search. */
enum { EXCERPT_THRIFT = 16 };
enum { UNBOUNDED = 1 << 24, RETRIES = 12, SETTLING_ROUNDS = 16 };
enum { LONGEST_BODY = 1024, THOROUGH_FACTOR = 8 };

/* A dependence at the interval in hand. */
typedef struct {
    uint32_t node;
    int32_t gap;
} Gap;

/* Those of node n lie from first[n] up to first[n + 1]. */
typedef struct {
    Gap *gaps;
    uint32_t *first;
} GapTable;

typedef struct {
    ModuloProblem *problem;
    const DepGraph *graph;
    int32_t interval;
    uint32_t least_stages;
    int32_t *soonest;      /* going by dependences alone */
    int32_t *early, *late; /* the window that the placed nodes leave, along every path */
    bool *is_placed, *is_queued;
    GapTable before, after;
    Reservations table;
    uint32_t *ring, ring_size; /* a power of two */
} Attempt;

/* -O3 searches for longer. */
ModuloProblem modulo_prepare(const DepGraph *graph) {
    const Function *function = graph->function;
    int32_t steps = core_of(function)->modulo_steps / (function->is_excerpt ? EXCERPT_THRIFT : 1);
    return (ModuloProblem){graph, swing_order(graph), function->options.level > 2 ? THOROUGH_FACTOR * steps : steps};
}

/* Ordering the nodes takes steps that grow with their square. */
bool modulo_can_afford(uint32_t count) { return count <= LONGEST_BODY; }

/* Storing a new value takes other slots, so that is left for the final scheduler to find. */
static int32_t least_gap(const Attempt *attempt, Dep dep) {
    return MAX(dep.latency, dep.is_new_value) - MIN(dep.distance * attempt->interval, UNBOUNDED / 16);
}

static GapTable find_gaps(const Attempt *attempt, bool forwards) {
    const DepGraph *graph = attempt->graph;
    uint32_t count = 0, *first = NEW_ARRAY(graph->function->scratch, uint32_t, graph->count + 1);
    for (uint32_t at = 0; at < graph->count; at++)
        first[at + 1] = first[at] + (forwards ? graph->nodes[at].successors : graph->nodes[at].predecessors).count;
    Gap *gaps = arena_take(graph->function->scratch, first[graph->count] * sizeof *gaps);
    for (uint32_t at = 0; at < graph->count; at++) {
        DepVector deps = forwards ? graph->nodes[at].successors : graph->nodes[at].predecessors;
        EACH (dep, deps) gaps[count++] = (Gap){dep.node, least_gap(attempt, dep)};
    }
    return (GapTable){gaps, first};
}

/* False if some recurrence is longer than the interval. */
static bool find_soonest(Attempt *attempt) {
    for (unsigned round = 0; round < SETTLING_ROUNDS; round++) {
        bool changed = false;
        for (uint32_t at = 0; at < attempt->graph->count; at++)
            EACH (dep, attempt->graph->nodes[at].predecessors) {
                int32_t cycle = attempt->soonest[dep.node] + least_gap(attempt, dep);
                changed |= cycle > attempt->soonest[at];
                attempt->soonest[at] = MAX(attempt->soonest[at], cycle);
                attempt->problem->steps_left--;
            }
        if (!changed) return true;
    }
    return false;
}

/* Each node is on the ring of work at most once. */
static inline void narrow_windows(Attempt *attempt, uint32_t start, bool forwards) {
    int32_t *bound = forwards ? attempt->early : attempt->late, sign = forwards ? 1 : -1;
    GapTable table = forwards ? attempt->after : attempt->before;
    uint32_t *ring = attempt->ring, taken = 0, added = 1, wrap = attempt->ring_size - 1;
    bool *is_queued = attempt->is_queued;
    for (ring[0] = start; taken != added; taken++) {
        uint32_t node = ring[taken & wrap];
        const Gap *gap = table.gaps + table.first[node], *end = table.gaps + table.first[node + 1];
        attempt->problem->steps_left -= (int32_t)(end - gap);
        is_queued[node] = false;
        for (int32_t from = bound[node]; gap < end; gap++) {
            int32_t cycle = from + sign * gap->gap;
            if (sign * cycle <= sign * bound[gap->node]) continue;
            bound[gap->node] = cycle;
            if (!is_queued[gap->node]) ring[added++ & wrap] = gap->node;
            is_queued[gap->node] = true;
        }
    }
}

static bool has_placed(const Attempt *attempt, DepVector deps) {
    EACH (dep, deps)
        if (dep.kind != DEP_REUSE && !dep.distance && attempt->is_placed[dep.node]) return true;
    return false;
}

static bool place_from(Attempt *attempt, uint32_t index, int32_t cycle, int32_t direction) {
    const Node *node = &attempt->graph->nodes[index];
    int32_t early = attempt->early[index], late = attempt->late[index];
    if (cycle < early || cycle > late) return false;
    uint32_t most_tries = (uint32_t)MIN(attempt->interval, 1 + (direction > 0 ? late - cycle : cycle - early)),
             passed = reserve_nearest(&attempt->table, node->usage, cycle, direction, most_tries);
    attempt->problem->steps_left -= (int32_t)MIN(passed + 1, most_tries);
    if (passed == most_tries) return false;
    attempt->is_placed[index] = true;
    attempt->early[index] = attempt->late[index] = cycle + direction * (int32_t)passed;
    narrow_windows(attempt, index, true);
    narrow_windows(attempt, index, false);
    return true;
}

/* A node goes as close to its placed neighbours as it can, which keeps lifetimes short. */
static bool place(Attempt *attempt, uint32_t index) {
    const Node *node = &attempt->graph->nodes[index];
    int32_t early = attempt->early[index], late = attempt->late[index];
    if (has_placed(attempt, node->predecessors)) return place_from(attempt, index, early, 1);
    if (has_placed(attempt, node->successors)) return place_from(attempt, index, late, -1);
    return place_from(attempt, index, MAX(early, MIN(attempt->soonest[index], late - attempt->interval + 1)), 1);
}

static void clear(Attempt *attempt) {
    attempt->table = (Reservations){.function = attempt->graph->function, .period = attempt->interval};
    for (uint32_t at = 0; at < attempt->graph->count; at++) {
        attempt->early[at] = -UNBOUNDED;
        attempt->late[at] = UNBOUNDED;
        attempt->is_placed[at] = false;
    }
}

/* A node that finds no room moves up the order, and all are placed afresh. */
static bool place_by_swinging(Attempt *attempt) {
    uint32_t count = attempt->graph->count, *order = arena_copy(attempt->graph->function->scratch,
                                                                attempt->problem->swing_order, count * sizeof *order);
    for (unsigned retry = 0; retry < RETRIES && attempt->problem->steps_left > 0; retry++) {
        uint32_t placed = 0;
        clear(attempt);
        while (placed < count && place(attempt, order[placed])) placed++;
        if (placed == count) return true;
        for (uint32_t at = placed; at > placed / 2; at--) SWAP(order[at], order[at - 1]);
    }
    return false;
}

/* Wraps the body round the interval, so that its tail fills the gaps in its head. No node passes more than `window`
 * others, which holds few more values at once than the plain loop does. */
static bool place_by_wrapping(Attempt *attempt, uint32_t window) {
    int32_t floor = 0;
    clear(attempt);
    for (uint32_t at = 0; at < attempt->graph->count; at++) {
        if (at >= window) floor = MAX(floor, attempt->early[at - window]);
        if (!place_from(attempt, at, MAX(attempt->early[at], MIN(floor, attempt->late[at])), 1)) return false;
    }
    return true;
}

static bool splits_physical(const DepGraph *graph, const ModuloSchedule *schedule) {
    for (uint32_t at = 0; at < graph->count; at++)
        EACH (dep, graph->nodes[at].successors)
            if (dep.is_physical && modulo_stage(schedule, at) != modulo_stage(schedule, dep.node) + dep.distance)
                return true;
    return false;
}

/* The kernel may start at any row. The earliest that will do gives the fewest stages. */
static bool cut_into_stages(const Attempt *attempt, ModuloSchedule *out) {
    int32_t first = UNBOUNDED, last = -UNBOUNDED;
    for (uint32_t at = 0; at < attempt->graph->count; at++) {
        first = MIN(first, attempt->early[at]);
        last = MAX(last, attempt->early[at]);
    }
    for (int32_t delay = 0; delay < attempt->interval; delay++) {
        for (uint32_t at = 0; at < attempt->graph->count; at++) out->cycle[at] = attempt->early[at] - first + delay;
        out->length = last - first + 1;
        out->stages = (last - first + delay) / attempt->interval + 1;
        if (out->stages >= attempt->least_stages && !splits_physical(attempt->graph, out)) return true;
    }
    return false;
}

static bool depends_on(const Node *node, uint32_t other) {
    EACH (dep, node->predecessors)
        if (dep.node == other && !dep.latency) return true;
    return false;
}

/* Within a row older iterations come first, as in the plain loop. */
static void sort_into_rows(const DepGraph *graph, ModuloSchedule *out) {
    uint32_t cells = out->interval * out->stages, *starts = NEW_ARRAY(graph->function->scratch, uint32_t, cells + 1),
             *cell_of = NEW_ARRAY(graph->function->scratch, uint32_t, graph->count);
    for (uint32_t at = 0; at < graph->count; at++) {
        cell_of[at] = ((uint32_t)out->cycle[at] % out->interval + 1) * out->stages - 1 - modulo_stage(out, at);
        starts[cell_of[at] + 1]++;
    }
    for (uint32_t cell = 0; cell < cells; cell++) starts[cell + 1] += starts[cell];
    for (uint32_t at = 0; at < graph->count; at++) out->order[starts[cell_of[at]]++] = at;
}

/* A step sinks past the accesses of its row that may read its base at any time, since in one cycle they see the old value. */
static void order_kernel(const DepGraph *graph, ModuloSchedule *out) {
    sort_into_rows(graph, out);
    uint32_t *order = out->order;
    for (uint32_t step = graph->count; step--;) {
        if (!insn_is(graph->nodes[order[step]].insn, ADDS_IMMEDIATE | POST_INCREMENTS)) continue;
        for (uint32_t at = step; at + 1 < graph->count &&
                                 (out->cycle[order[at + 1]] - out->cycle[order[at]]) % (int32_t)out->interval == 0 &&
                                 !depends_on(&graph->nodes[order[at + 1]], order[at]);
             at++)
            SWAP(order[at], order[at + 1]);
    }
}

static ModuloSchedule empty_schedule(const DepGraph *graph, uint32_t interval) {
    Arena *scratch = graph->function->scratch;
    return (ModuloSchedule){.interval = interval,
                            .unrolling = 1,
                            .cycle = NEW_ARRAY(scratch, int32_t, graph->count),
                            .order = NEW_ARRAY(scratch, uint32_t, graph->count)};
}

static bool finish(const Attempt *attempt, ModuloSchedule *out) {
    if (!cut_into_stages(attempt, out)) return false;
    order_kernel(attempt->graph, out);
    return true;
}

bool modulo_schedule(ModuloProblem *problem, uint32_t interval, uint32_t least_stages, unsigned method,
                     ModuloSchedule *out) {
    static const uint32_t windows[MODULO_METHODS] = {0, 32, 12, 4};
    const DepGraph *graph = problem->graph;
    Arena *scratch = graph->function->scratch;
    uint32_t count = graph->count;
    Attempt attempt = {.problem = problem,
                       .graph = graph,
                       .interval = (int32_t)interval,
                       .least_stages = least_stages,
                       .soonest = NEW_ARRAY(scratch, int32_t, count),
                       .early = NEW_ARRAY(scratch, int32_t, count),
                       .late = NEW_ARRAY(scratch, int32_t, count),
                       .is_placed = NEW_ARRAY(scratch, bool, count),
                       .is_queued = NEW_ARRAY(scratch, bool, count),
                       .ring = NEW_ARRAY(scratch, uint32_t, 1u << bit_length(count)),
                       .ring_size = 1u << bit_length(count)};
    *out = empty_schedule(graph, interval);
    if (!find_soonest(&attempt)) return false;
    attempt.before = find_gaps(&attempt, false), attempt.after = find_gaps(&attempt, true);
    return (method ? place_by_wrapping(&attempt, windows[method]) : place_by_swinging(&attempt)) &&
           finish(&attempt, out);
}

bool modulo_keep_order(const DepGraph *graph, uint32_t least_stages, ModuloSchedule *out) {
    ListSchedule plain = list_schedule(graph, IN_ORDER);
    *out = empty_schedule(graph, plain.length);
    return finish(
        &(Attempt){
            .graph = graph, .interval = (int32_t)plain.length, .least_stages = least_stages, .early = plain.cycle},
        out);
}
