#include "sched/bounds.h"

/* An instruction that overwrites an input needs a copy of an invariant in every iteration, however it is scheduled.
 * A better choice of registers could do without any other copy. */
static bool is_avoidable_copy(const DepGraph *graph, const Node *node) {
    const Insn *insn = node->insn;
    if (insn->op != OP_COPY || insn_names_physical(insn) ||
        reg_def(graph->function, insn_input(insn, 0))->block == insn->block)
        return insn->op == OP_COPY || insn->op == OP_PAIR;
    EACH (dep, node->successors)
        EACH_USE (use, graph->nodes[dep.node].insn)
            if (use->tied && use->reg == insn_result(insn)) return false;
    return true;
}

/* How many of these vector units it takes at the least. */
static uint32_t vector_demand(Usage usage, unsigned units) {
    int least = usage.unit_sets ? __builtin_popcount(units) : 0;
    for (unsigned sets = usage.unit_sets; sets; sets &= sets - 1)
        least = MIN(least, __builtin_popcount(trailing_zeros(sets) & units));
    return least;
}

UnitUse unit_use(const DepGraph *graph, Unit unit, bool with_copies) {
    UnitUse use = {unit.name, 0, unit.pipe ? 1 : (uint32_t)__builtin_popcount(unit.slots)};
    bool is_all = unit.slots == all_slots(core_of(graph->function));
    for (const Node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
        Usage usage = node->usage;
        if (!with_copies && is_avoidable_copy(graph, node)) continue;
        if (unit.pipe) use.demand += usage.pipe == unit.pipe ? usage.pipe_cycles : 0;
        else if (unit.slots >> VECTOR_UNIT_SHIFT) use.demand += vector_demand(usage, unit.slots >> VECTOR_UNIT_SHIFT);
        else
            use.demand += usage.cycles * ((usage.slots && !(usage.slots & ~unit.slots)) +
                                          (usage.other_slots && !(usage.other_slots & ~unit.slots)) +
                                          (is_all ? usage.extra_slots : 0));
    }
    return use;
}

uint32_t resource_bound(const DepGraph *graph, bool with_copies) {
    uint32_t bound = 1;
    for (const Unit *unit = core_of(graph->function)->units; unit->name; unit++) {
        UnitUse use = unit_use(graph, *unit, with_copies);
        bound = MAX(bound, (use.demand + use.capacity - 1) / use.capacity);
    }
    return bound;
}

typedef struct {
    const DepGraph *graph;
    bool with_copies;
    int64_t *start;
    Dep *cause; /* the dependence that last delayed each node; it names its source */
    uint32_t *walk;
} Search;

/* A node on a cycle of causes, or the count. */
static uint32_t node_on_cycle(const Search *search) {
    uint32_t count = search->graph->count;
    memset(search->walk, 0, count * sizeof *search->walk);
    for (uint32_t first = 0; first < count; first++) {
        uint32_t at = first;
        for (; search->start[at] && !search->walk[at]; at = search->cause[at].node) search->walk[at] = first + 1;
        if (search->walk[at] == first + 1) return at;
    }
    return count;
}

/* Bellman and Ford's longest paths. The causes close a cycle just if one is longer than the interval allows. */
static DepVector overlong_cycle(const Search *search, uint32_t interval) {
    const DepGraph *graph = search->graph;
    uint32_t found = graph->count;
    memset(search->start, 0, graph->count * sizeof *search->start);
    for (bool changed = true; changed && found == graph->count; found = node_on_cycle(search)) {
        changed = false;
        for (uint32_t at = 0; at < graph->count; at++)
            EACH (dep, graph->nodes[at].predecessors) {
                if (!search->with_copies && is_avoidable_copy(graph, &graph->nodes[dep.node]))
                    dep.latency = dep.forwarded_latency;
                int64_t start = search->start[dep.node] + dep.latency - (int64_t)dep.distance * interval;
                if (dep.kind == DEP_REUSE || start <= search->start[at]) continue;
                search->start[at] = start;
                search->cause[at] = dep;
                changed = true;
            }
    }
    DepVector backwards = {0}, chain = {0};
    for (uint32_t at = found; at < graph->count && (at != found || !backwards.count); at = search->cause[at].node) {
        PUSH(graph->function->scratch, backwards, search->cause[at]);
        LAST(backwards).node = at;
    }
    EACH_REVERSED (dep, backwards) PUSH(graph->function->scratch, chain, dep);
    return chain;
}

/* Each cycle that is found raises the bound to its own ratio, until none is left. */
Recurrence longest_recurrence(const DepGraph *graph, bool with_copies) {
    Arena *scratch = graph->function->scratch;
    Search search = {graph, with_copies, NEW_ARRAY(scratch, int64_t, graph->count),
                     NEW_ARRAY(scratch, Dep, graph->count), NEW_ARRAY(scratch, uint32_t, graph->count)};
    Recurrence longest = {0};
    for (DepVector chain; (chain = overlong_cycle(&search, longest.bound)).count;) {
        uint32_t latency = 0, distance = 0;
        EACH (dep, chain) latency += dep.latency, distance += dep.distance;
        REQUIRE(graph->function, distance, "an instruction depends on itself");
        longest = (Recurrence){(latency + distance - 1) / distance, chain};
    }
    return longest;
}

uint32_t interval_bound(const DepGraph *graph, bool with_copies) {
    uint32_t resources = resource_bound(graph, with_copies), recurrence = longest_recurrence(graph, with_copies).bound;
    return MAX(resources, recurrence);
}
