/* Says what limits a loop of one block, and what a change to the source would gain. Each gain is found by
 * scheduling the loop again without the dependences that the change would remove. */
#include "analysis/alias.h"
#include "sched/bounds.h"
#include "sched/modulo/choice.h"

enum { MOST_PAIRS_TRIED = 6 };

static const char *access_text(const Function *function, const Insn *insn) {
    const char *kind = insn_is(insn, WRITES_MEMORY) ? "store" : insn_is(insn, READS_MEMORY) ? "load" : NULL;
    bool is_named = kind && insn->memory->object_kind != OBJECT_UNKNOWN && insn->memory->object_kind != OBJECT_PRIVATE;
    return is_named ? arena_format(function->module->arena, " (%s of %s)", kind,
                                   function->object_names.items[insn->memory->object])
                    : "";
}

/* A link goes by its opcode until its instruction is emitted. */
static void describe_chain(const DepGraph *graph, DepVector chain, LoopRecord *record) {
    uint32_t from = chain.count ? LAST(chain).node : 0;
    EACH (dep, chain) {
        Insn *insn = graph->nodes[from].insn;
        const char *access = access_text(graph->function, insn);
        Arena *arena = graph->function->module->arena;
        PUSH(arena, record->chain,
             (ChainLink){arena_format(arena, "%s%s", insn->info->name, access),
                         insn->location ? *insn->location : (SourceLocation){0}, dep.latency, dep.distance,
                         dep.kind == DEP_MEMORY, access});
        insn->chain_link = record->chain.count;
        from = dep.node;
    }
}

static void describe_units(const DepGraph *graph, LoopRecord *record) {
    Arena *arena = graph->function->module->arena;
    record->limit = LIMIT_RECURRENCE;
    record->limit_text = arena_format(arena, "a recurrence of %u instruction%s", record->chain.count,
                                      record->chain.count == 1 ? "" : "s");
    for (const Unit *unit = core_of(graph->function)->units; unit->name; unit++) {
        UnitUse use = unit_use(graph, *unit, false);
        if (use.demand) PUSH(arena, record->units, use);
        if (record->limit == LIMIT_RESOURCE || record->recurrence_bound > record->resource_bound ||
            (use.demand + use.capacity - 1) / use.capacity < record->resource_bound)
            continue;
        record->limit = LIMIT_RESOURCE;
        record->limit_text = arena_format(arena, "the %s", unit->name);
    }
}

/* ---- Advice ---- */

typedef struct {
    const DepGraph *graph;
    LoopRecord *record;
    uint32_t interval, plain_length; /* as things are */
} Adviser;

static uint32_t interval_without(const Adviser *adviser, DepFilter keeps, const void *context) {
    DepGraph freer = graph_filter(adviser->graph, keeps, context);
    LoopHints hints = adviser->record->hints;
    hints.interval = 0;
    Choice choice = choose_schedule(&freer, adviser->plain_length, hints);
    return choice.graph ? choice.schedule.interval : adviser->plain_length;
}

static void advise(const Adviser *adviser, uint32_t interval, const char *cause, const char *change) {
    Arena *arena = adviser->graph->function->module->arena;
    if (interval < adviser->interval)
        PUSH(arena, adviser->record->advice,
             (Advice){arena_format(arena, "%s: with %s the interval would be %u", cause, change, interval), interval,
                      adviser->interval});
}

static uint32_t object_of(const DepGraph *graph, uint32_t node) { return graph->nodes[node].insn->memory->object; }

/* `restrict` parts different objects, and says nothing of two accesses through one pointer. */
static bool stays_with_restrict(const void *context, const DepGraph *graph, uint32_t from, Dep dep) {
    (void)context;
    return !dep.is_uncertain || object_of(graph, from) == object_of(graph, dep.node) || !object_of(graph, from) ||
           !object_of(graph, dep.node);
}

/* Lock step frees only the loads that come before every store. */
static bool stays_when_parallel(const void *context, const DepGraph *graph, uint32_t from, Dep dep) {
    (void)context, (void)from;
    for (uint32_t at = 0; at <= dep.node; at++)
        if (insn_is(graph->nodes[at].insn, WRITES_MEMORY)) return true;
    return !dep.is_uncertain || !dep.distance || graph->nodes[dep.node].insn->memory->object_kind == OBJECT_LOCAL;
}

/* Whether the loop is seen to read an array that it writes, at another element. That is how recurrences are written. */
static bool feeds_itself(const DepGraph *graph) {
    for (uint32_t at = 0; at < graph->count; at++)
        EACH (dep, graph->nodes[at].successors) {
            const Insn *store = graph->nodes[at].insn, *load = graph->nodes[dep.node].insn;
            if (dep.kind != DEP_MEMORY || !insn_is(store, WRITES_MEMORY) || !insn_is(load, READS_MEMORY)) continue;
            bool is_one_array = store->memory->pointer && store->memory->pointer == load->memory->pointer;
            if (dep.is_uncertain ? is_one_array : dep.distance && dep.distance < FARTHEST_DISTANCE) return true;
        }
    return false;
}

/* Whether a test at run time leads here, at least when it finds that arrays overlap. */
static bool runs_on_overlap(const DepGraph *graph, const LoopRecord *record) {
    bool has_vectors = false;
    for (uint32_t at = 0; at < graph->count; at++)
        has_vectors |= insn_names_vector(graph->function, graph->nodes[at].insn);
    return record->version == VERSION_OVERLAPPING || (record->hints.has_met_vectoriser && !has_vectors);
}

static bool stays_without_volatile(const void *context, const DepGraph *graph, uint32_t from, Dep dep) {
    (void)context;
    const Insn *first = graph->nodes[from].insn, *second = graph->nodes[dep.node].insn;
    return dep.kind != DEP_MEMORY || !insn_accesses_memory(first) || !insn_accesses_memory(second) ||
           !first->memory->is_volatile || !second->memory->is_volatile ||
           ((insn_is(first, WRITES_MEMORY) || insn_is(second, WRITES_MEMORY)) &&
            facts_may_alias(first->memory, second->memory));
}

/* Names the pairs of objects that only `restrict` would part, the one that is written first; or NULL. */
static const char *overlaps_text(const DepGraph *graph) {
    const Function *function = graph->function;
    const char *text = NULL;
    Map named = {0};
    for (uint32_t at = 0; at < graph->count; at++)
        EACH (dep, graph->nodes[at].successors) {
            if (!insn_is(graph->nodes[at].insn, WRITES_MEMORY) || stays_with_restrict(NULL, graph, at, dep)) continue;
            uint32_t written = object_of(graph, at), other = object_of(graph, dep.node);
            if ((*map_at(function->scratch, &named, key_of_pair(MIN(written, other), MAX(written, other))))++ ||
                named.count > MOST_PAIRS_TRIED)
                continue;
            text = arena_format(function->scratch, "%s%s%s may overlap %s", text ? text : "", text ? ", " : "",
                                function->object_names.items[written], function->object_names.items[other]);
        }
    return text && named.count > MOST_PAIRS_TRIED ? arena_format(function->scratch, "%s, and so on", text) : text;
}

/* Without copies of the kernel, each value must die before the next iteration makes it again. */
static void weigh_unrolling(const Adviser *adviser, const Choice *choice) {
    LoopHints hints = adviser->record->hints;
    if (!hints.no_unrolling && !hints.no_runtime_unrolling && hints.unroll_count != 1) return;
    hints.no_unrolling = hints.no_runtime_unrolling = hints.unroll_count = 0;
    uint32_t least = choose_schedule(adviser->graph, adviser->plain_length, hints).least_interval;
    if (!least || least >= (choice->least_interval ? choice->least_interval : adviser->interval)) return;
    adviser->record->is_held_by_hint = true;
    advise(adviser, least, "a hint forbids unrolling, as clang's does on the loops that it has unrolled",
           "an unrolled kernel");
}

/* A promise that is false changes results, so each says what it means, and none is offered against what is known. */
static void weigh_promises(const Adviser *adviser) {
    const DepGraph *graph = adviser->graph;
    if (runs_on_overlap(graph, adviser->record)) return;
    const char *overlaps = overlaps_text(graph);
    uint32_t restricted = overlaps ? interval_without(adviser, stays_with_restrict, NULL) : adviser->interval;
    advise(adviser, restricted, overlaps, "`restrict`, which promises that they never overlap,");
    uint32_t parallel = feeds_itself(graph) ? restricted : interval_without(adviser, stays_when_parallel, NULL);
    if (parallel < restricted)
        advise(adviser, parallel, "an iteration may read what an earlier one stored",
               "`#pragma clang loop vectorize(assume_safety)`, which promises that none does,");
}

static void give_advice(const DepGraph *graph, const Choice *choice, LoopRecord *record) {
    Adviser adviser = {graph, record, choice->graph ? choice->schedule.interval : choice->plain_length,
                       choice->plain_length};
    if (adviser.interval <= record->resource_bound) return;
    weigh_unrolling(&adviser, choice);
    weigh_promises(&adviser);
    advise(&adviser, interval_without(&adviser, stays_without_volatile, NULL), "volatile accesses keep their order",
           "plain accesses, which promise that no device or handler sees them,");
    if (choice->hindrance == LIMIT_TRIPS && !choice->graph)
        advise(&adviser, choice->least_interval,
               arena_format(graph->function->scratch, "about %u trips are expected", record->trips),
               arena_format(graph->function->scratch, "a constant count of %u or more",
                            MAX(choice->break_even, record->trips + 1)));
}

void explain_loop(const DepGraph *graph, const Choice *choice, LoopRecord *record) {
    Recurrence recurrence = longest_recurrence(graph, false);
    record->resource_bound = resource_bound(graph, false);
    record->recurrence_bound = recurrence.bound;
    describe_chain(graph, recurrence.chain, record);
    describe_units(graph, record);
    record->hindrance = choice ? choice->hindrance : LIMIT_SCHEDULE;
    if (choice) give_advice(graph, choice, record);
}
