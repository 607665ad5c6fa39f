/* Lindy with only a few registers of each class, as a back end for the campaigns of random programs.
 *
 * How many a function gets follows from its name and length. Besides the checkers and the campaign's own comparison,
 * every modulo schedule that is found, used or not, and every allocation must keep the promises of its header. */
#include "driver/pipeline_loops.h"
#include "regalloc/allocator.h"
#include "regalloc/passes.h"
#include "sched/modulo/modulo.h"
#include "sched/passes.h"
#include "test/unit/Inputs/intercept.h"

INTERCEPT(pipeline_loops);
INTERCEPT(modulo_schedule);
INTERCEPT(allocate_registers);
INTERCEPT(rewrite_function);

/* One instruction may name five words, or three vectors and a result that overlaps none. */
enum { LEAST_WORDS = 5, LEAST_PREDICATES = 3, LEAST_OTHERS = 4, MOST_EXTRA = 3 };

static uint32_t least_registers(const Target *target, unsigned register_class) {
    return register_class == target->word_class        ? LEAST_WORDS
           : register_class == target->predicate_class ? LEAST_PREDICATES
                                                       : LEAST_OTHERS;
}

/* The first few, and the last two, which no argument takes. */
static const uint8_t *keep_some(Arena *arena, const uint8_t *registers, size_t kept) {
    const char *all = (const char *)registers;
    if (strlen(all) <= kept) return registers;
    return (const uint8_t *)arena_format(arena, "%.*s%s", (int)kept - 2, all, all + strlen(all) - 2);
}

static const Machine *starved_machine(const Function *function) {
    Target *target = arena_copy(function->arena, target_of(function), sizeof *target);
    RegisterClass *classes = arena_copy(function->arena, target->classes, target->class_count * sizeof *classes);
    uint64_t dice = hash_string(module_symbol(function->module, function->symbol)->name);
    for (unsigned at = 1; at < target->class_count; at++) {
        dice = hash_mix(dice, function->registers.count);
        classes[at].registers =
            keep_some(function->arena, classes[at].registers, least_registers(target, at) + dice % (MOST_EXTRA + 1));
    }
    target->classes = classes;
    Machine *machine = arena_copy(function->arena, function->machine, sizeof *machine);
    machine->target = target;
    return machine;
}

static void run_starved(Function *function, void (*pass)(Function *)) {
    const Machine *whole = function->machine;
    function->machine = starved_machine(function);
    pass(function);
    function->machine = whole;
}

void intercepted_pipeline_loops(Function *function) { run_starved(function, real_pipeline_loops); }
void intercepted_allocate_registers(Function *function) { run_starved(function, real_allocate_registers); }

/* ---- The pipeliner's promises ---- */

static void check_dependences(const DepGraph *graph, const ModuloSchedule *schedule) {
    for (uint32_t from = 0; from < graph->count; from++)
        EACH (dep, graph->nodes[from].successors)
            REQUIRE(graph->function,
                    schedule->cycle[dep.node] - schedule->cycle[from] >=
                        dep.latency - (int64_t)dep.distance * schedule->interval,
                    "node %u comes too soon after node %u", dep.node, from);
}

static void check_kernel_order(const DepGraph *graph, const ModuloSchedule *schedule) {
    bool *is_listed = NEW_ARRAY(graph->function->scratch, bool, graph->count);
    for (uint32_t at = 0, row = 0; at < graph->count; at++) {
        uint32_t node = schedule->order[at];
        REQUIRE(graph->function, !is_listed[node] && schedule->cycle[node] % schedule->interval >= row,
                "node %u is out of its place in the kernel", node);
        REQUIRE(graph->function, schedule->cycle[node] >= 0 && modulo_stage(schedule, node) < schedule->stages,
                "node %u lies outside the stages", node);
        is_listed[node] = true;
        row = schedule->cycle[node] % schedule->interval;
    }
}

static unsigned count_slots(unsigned slots) { return slots ? 1 + count_slots(slots & (slots - 1)) : 0; }

/* By Hall's theorem, a row fits if no set of slots is all that more instructions can take than it has members. */
static void check_slots(const DepGraph *graph, const ModuloSchedule *schedule, uint32_t row) {
    for (unsigned slots = 1; slots < 1u << core_of(graph->function)->issue_slots; slots++) {
        unsigned confined = 0;
        for (uint32_t at = 0; at < graph->count; at++)
            confined += schedule->cycle[at] % schedule->interval == row && graph->nodes[at].usage.slots &&
                        !(graph->nodes[at].usage.slots & ~slots);
        REQUIRE(graph->function, confined <= count_slots(slots), "cycle %u of the kernel is overbooked", row);
    }
}

bool intercepted_modulo_schedule(ModuloProblem *problem, uint32_t interval, uint32_t least_stages, unsigned method,
                                 ModuloSchedule *out) {
    if (!real_modulo_schedule(problem, interval, least_stages, method, out)) return false;
    REQUIRE(problem->graph->function, out->interval == interval && out->stages >= least_stages,
            "the schedule is not of the shape that was asked for");
    check_dependences(problem->graph, out);
    check_kernel_order(problem->graph, out);
    for (uint32_t row = 0; row < interval; row++) check_slots(problem->graph, out, row);
    return true;
}

/* ---- The allocator's ---- */

static void check_bundle(const Allocator *allocator, const Bundle *bundle) {
    const Function *function = allocator->function;
    const char *allowed = (const char *)allocator->target->classes[bundle->register_class].registers;
    REQUIRE(function, bundle->assigned || !bundle->uses.count, "a value is used while it has no register");
    REQUIRE(function, !bundle->assigned || strchr(allowed, (int)bundle->assigned), "%s was not to be handed out",
            allocator->target->registers[bundle->assigned].name);
}

static void claim_units(const Allocator *allocator, const Bundle *bundle, UnitSet *taken) {
    EACH (range, bundle->ranges)
        for (uint32_t position = range.from; position < range.to; position++) {
            REQUIRE(allocator->function, !units_touch(&taken[position], allocator->target, bundle->assigned),
                    "two values have %s at once", allocator->target->registers[bundle->assigned].name);
            units_add(&taken[position], allocator->target, bundle->assigned);
        }
}

void intercepted_rewrite_function(Allocator *allocator) {
    const Function *function = allocator->function;
    UnitSet *taken = NEW_ARRAY(function->scratch, UnitSet, allocator->block_start[function->blocks.count] + 1);
    EACH (bundle, allocator->bundles) {
        if (bundle->ranges.count) check_bundle(allocator, bundle);
        if (bundle->assigned) claim_units(allocator, bundle, taken);
    }
    real_rewrite_function(allocator);
}
