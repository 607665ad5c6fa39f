#include "sched/modulo/choice.h"

#include "analysis/cost.h"
#include "sched/bounds.h"
#include "sched/list/demand_order.h"
#include "sched/list/list.h"
#include "sched/list/polish.h"

enum {
    FORCED_SLACK = 8,
    CLOSE_INTERVALS = 4,
    LONG_BODY = 32,
    NEAR_BOUND = 10,
    MOST_UNROLLED_INSTRUCTIONS = 4096,
    UNROLLED_SPARE_REGISTERS = 1
};

typedef struct {
    Function *function;
    const Block *block;
    LoopHints hints;
    uint32_t wanted_unrolling, most_unrolling, least_stages;
    bool must_schedule; /* the plain loop is no candidate */
    uint64_t least_cost;
    Choice out;
} Chooser;

static bool fits_registers(const DepGraph *graph, const ModuloSchedule *schedule) {
    int capacity[MAX_BANKS], peaks[MAX_BANKS];
    target_bank_sizes(target_of(graph->function), capacity);
    modulo_peak_pressure(graph, schedule, peaks);
    for (unsigned bank = 0; bank < MAX_BANKS; bank++)
        if (peaks[bank] &&
            peaks[bank] + (schedule->unrolling > 1 && capacity[bank] > 1 ? UNROLLED_SPARE_REGISTERS : 0) >
                capacity[bank])
            return false;
    return true;
}

/* A tuple needs its registers side by side, which the count of those that are live does not show. */
static bool overlaps_tuples(const DepGraph *graph, const ModuloSchedule *schedule) {
    if (schedule->stages == 1 || core_of(graph->function)->pipelines_tuples) return false;
    for (uint32_t at = 0; at < graph->count; at++)
        if ((graph->nodes[at].insn->op == OP_JOIN || graph->nodes[at].insn->op == OP_SPLIT) &&
            graph->function->frame.has_vectors)
            return true;
    return false;
}

static bool list_fits_registers(const DepGraph *graph, ListSchedule plain) {
    return fits_registers(graph, &(ModuloSchedule){.interval = plain.length, .cycle = plain.cycle});
}

static uint32_t plain_loop_length(const DepGraph *graph) {
    static const uint32_t windows[] = {ANY_ORDER, 32, 16, 8, 4, 2, IN_ORDER};
    ListProblem problem = list_prepare(graph);
    ListSchedule plain = {0};
    for (size_t at = 0; at < COUNT_OF(windows); at++) {
        if (at && windows[at] >= graph->count) continue;
        plain = list_solve(&problem, windows[at]);
        if (list_fits_registers(graph, plain)) break;
    }
    if (!polish_applies(graph)) return plain.length;
    polish_order(graph, plain.order, true, NULL, NULL);
    return time_order(graph, plain.order, true);
}

/* Whether the store has a guarded form that takes its operands. */
static bool can_guard_store(const Function *function, const Insn *store) {
    const OpcodeInfo *info = store->info;
    if (!info->guarded || insn_guard(store)) return false;
    if (info->base != NO_OPERAND && store->operands[info->base].kind != OPERAND_REG) return false;
    const OpcodeInfo *guarded = opcode_info(function, info->guarded);
    for (uint32_t at = 0; at < guarded->operand_count; at++)
        if (guarded->operands[at].role == EXPECTS_IMMEDIATE &&
            (store->operands[at].kind != OPERAND_IMMEDIATE ||
             !range_holds(&guarded->operands[at].range, store->operands[at].value)))
            return false;
    return true;
}

/* While the stages fill, a late instruction works on junk. That is harmless if it is a store that can be switched
 * off, or computes something that no later iteration reads. */
static bool may_run_early(const DepGraph *graph, const ModuloSchedule *schedule, uint32_t index) {
    const Node *node = &graph->nodes[index];
    const Insn *insn = node->insn;
    const Function *function = graph->function;
    if (node->stepping_base && modulo_stage(schedule, graph_index(graph, reg_def(function, node->stepping_base))))
        return false;
    if (!modulo_stage(schedule, index)) return true;
    if (!insn_is(insn, WRITES_MEMORY)) {
        EACH_PHI (phi, insn->block)
            if (reg_def(function, phi_input(phi, insn->block)->reg) == insn) return false;
        return insn_may_speculate(function, insn);
    }
    if (!can_guard_store(function, insn) || modulo_stage(schedule, index) + 1 != schedule->stages ||
        node->stepping_base)
        return false;
    return !insn->result_count ||
           carried_value(function, insn->block, insn->operands[insn->info->base].reg) == insn_result(insn);
}

/* The epilogue needs every stage but the last to have begun. */
static bool needs_no_prologue(const Chooser *chooser, const DepGraph *graph, const ModuloSchedule *schedule) {
    uint32_t least_trips = chooser->block->has_exact_trips ? chooser->block->expected_trips : 1;
    if (schedule->stages < 2 || schedule->stages > target_of(chooser->function)->loops.most_filled_stages ||
        schedule->unrolling > 1 || least_trips + 1 < schedule->stages)
        return false;
    for (uint32_t at = 0; at < graph->count; at++)
        if (!may_run_early(graph, schedule, at)) return false;
    return true;
}

/* The prologue and the epilogue are scheduled afresh, so together they cost about one plain trip for each trip that
 * they take from the kernel, less what overlaps. This is all but the first trip's interval. */
static uint64_t fixed_cost(const Chooser *chooser, const ModuloSchedule *schedule) {
    uint64_t filling = schedule->stages > 1 ? (chooser->out.plain_length + schedule->length) / 2 : schedule->interval;
    if (chooser->block->has_exact_trips || schedule->has_no_prologue) return filling;
    /* Rounds that an unrolled kernel leaves over each have a test, and end in a jump. */
    return filling + core_of(chooser->function)->exit_cycles *
                         (schedule->stages - 1 + (schedule->unrolling > 1 ? 2 + schedule->unrolling : 0));
}

/* A count that is not a constant is divided by shifting. */
static bool settle_unrolling(const Chooser *chooser, const DepGraph *graph, ModuloSchedule *schedule, bool renames) {
    const Block *block = chooser->block;
    uint32_t needed = renames ? modulo_least_unrolling(graph, schedule) : 1;
    if (block->has_exact_trips && block->expected_trips < schedule->stages) return false;
    uint32_t rounds = block->has_exact_trips ? block->expected_trips - schedule->stages + 1 : UINT32_MAX;
    schedule->unrolling = chooser->hints.unrolls_fully && chooser->wanted_unrolling ? rounds
                          : chooser->wanted_unrolling                               ? chooser->wanted_unrolling
                          : block->has_exact_trips                                  ? needed
                                                                                    : 1u << bit_length(needed - 1);
    return needed <= schedule->unrolling && schedule->unrolling <= MIN(rounds, chooser->most_unrolling);
}

/* Each early exit from the prologue, and each round that an unrolled kernel may leave over, has an epilogue. */
float schedule_bodies(const ModuloSchedule *schedule, const Block *block) {
    float stages = (float)schedule->stages, more = (float)schedule->unrolling - 1;
    if (schedule->has_no_prologue) return (stages + 1) / 2;
    return stages + more + (block->has_exact_trips ? more / 2 : more + (stages - 1) / 2);
}

static uint64_t priced_cost(const Chooser *chooser, const DepGraph *graph, const ModuloSchedule *schedule,
                            uint64_t cost) {
    float growth = cost_of_growth(chooser->function, (float)graph->count,
                                  schedule_bodies(schedule, chooser->block) * (float)graph->count);
    return chooser->must_schedule ? cost : (uint64_t)((double)cost * growth);
}

/* Returns whether the method found the best schedule so far. */
static bool consider(Chooser *chooser, ModuloProblem *problem, uint32_t interval, bool renames, unsigned method) {
    const DepGraph *graph = problem->graph;
    Choice *out = &chooser->out;
    ModuloSchedule schedule;
    if (!modulo_schedule(problem, interval, chooser->least_stages, method, &schedule) ||
        !settle_unrolling(chooser, graph, &schedule, renames) || (chooser->hints.no_pipelining && schedule.stages > 1))
        return false;
    schedule.has_no_prologue =
        needs_no_prologue(chooser, graph, &schedule) &&
        fits_registers(graph,
                       &(ModuloSchedule){.interval = interval, .has_no_prologue = true, .cycle = schedule.cycle});
    if (!chooser->must_schedule && (overlaps_tuples(graph, &schedule) || !fits_registers(graph, &schedule))) {
        if (!out->graph) out->hindrance = MIN(out->hindrance, LIMIT_REGISTERS);
        return false;
    }
    uint64_t trips = chooser->block->expected_trips,
             cost =
                 (trips - 1) * interval + trips * count_openers(graph, schedule.order) + fixed_cost(chooser, &schedule);
    if (!out->least_interval) {
        out->least_interval = interval;
        out->break_even =
            interval < out->plain_length
                ? MAX((fixed_cost(chooser, &schedule) - interval) / (out->plain_length - interval) + 1, schedule.stages)
                : 0;
    }
    uint64_t priced = priced_cost(chooser, graph, &schedule, cost);
    if (priced >= chooser->least_cost || (trips < schedule.stages && !chooser->must_schedule)) return false;
    chooser->least_cost = priced;
    out->cost = cost;
    out->graph = graph;
    out->schedule = schedule;
    return true;
}

/* Tries ever longer intervals while they could still win, in steps that grow with the distance from the bound. Each
 * is tried with one register for each value, and then with one for each iteration. */
static void search(Chooser *chooser, const DepGraph *graph, uint32_t first, uint32_t last) {
    const DepGraph *graphs[2] = {graph};
    uint32_t bounds[2], count = 1;
    if (chooser->most_unrolling > 1) {
        DepGraph renamed = graph_renamed(graph);
        graphs[count++] = arena_copy(chooser->function->scratch, &renamed, sizeof renamed);
    }
    ModuloProblem problems[2] = {0};
    for (uint32_t at = 0; at < count; at++) bounds[at] = interval_bound(graphs[at], true);
    for (uint32_t interval = MAX(first, bounds[count - 1]);
         interval <= last && (uint64_t)interval * chooser->block->expected_trips < chooser->least_cost;
         interval += 1 + (interval - bounds[count - 1]) / CLOSE_INTERVALS) {
        bool has_steps = false;
        for (uint32_t at = 0; at < count; at++) {
            if (interval >= bounds[at] && !problems[at].graph) problems[at] = modulo_prepare(graphs[at]);
            for (unsigned method = 0; method < MODULO_METHODS && problems[at].steps_left > 0; method++)
                if (consider(chooser, &problems[at], interval, at, method)) break;
            has_steps |= !problems[at].graph || problems[at].steps_left > 0;
        }
        if (!has_steps || (chooser->must_schedule && chooser->out.graph)) return;
    }
}

static void read_unrolling_hints(Chooser *chooser, const DepGraph *graph) {
    const Block *block = chooser->block;
    LoopHints hints = chooser->hints;
    bool is_barred =
        hints.no_unrolling || (hints.no_runtime_unrolling && !block->has_exact_trips) || hints.unroll_count == 1;
    uint32_t wanted = is_barred             ? 0
                      : hints.unroll_count  ? hints.unroll_count
                      : hints.unrolls_fully ? block->expected_trips
                                            : 0;
    chooser->hints.unrolls_fully &= !hints.unroll_count;
    if (block->has_exact_trips) wanted = MIN(wanted, block->expected_trips);
    if (wanted && !block->has_exact_trips && (!hints.unroll_count || !is_power_of_two(wanted)))
        chooser->out.unmet_unrolling = hints.unroll_count
                                           ? "the trip count is not a constant, and the factor is no power of two"
                                           : "the trip count is not a constant";
    else if ((uint64_t)wanted * graph->count > MOST_UNROLLED_INSTRUCTIONS)
        chooser->out.unmet_unrolling = "the kernel would be too long";
    else chooser->wanted_unrolling = wanted;
    bool is_unasked = hints.only_forced && !hints.may_unroll;
    chooser->most_unrolling = chooser->wanted_unrolling  ? chooser->wanted_unrolling
                              : is_barred || is_unasked  ? 1
                              : graph->count > LONG_BODY ? core_of(graph->function)->most_long_unrolling
                                                         : core_of(graph->function)->most_unrolling;
}

/* With no pipelining, or no schedule, the plain order can still be unrolled or rotated. */
static void fall_back(Chooser *chooser, const DepGraph *graph) {
    Choice *out = &chooser->out;
    if (modulo_keep_order(graph, chooser->least_stages, &out->schedule) &&
        settle_unrolling(chooser, graph, &out->schedule, false))
        out->graph = graph;
    else if (chooser->wanted_unrolling) out->unmet_unrolling = "no schedule was found for it";
}

/* Tries the interval that a hint asks for. Returns whether that settles the choice, even with no schedule. */
static bool follow_interval_hint(Chooser *chooser, const DepGraph *graph, bool is_forced) {
    uint32_t interval = chooser->hints.interval;
    chooser->must_schedule = true;
    search(chooser, graph, interval, MIN(interval, MOST_UNROLLED_INSTRUCTIONS));
    if (chooser->out.graph) return true;
    uint32_t bound = interval_bound(graph, false);
    chooser->out.unmet_interval =
        interval < bound
            ? arena_format(chooser->function->module->arena, "its units and recurrences allow no less than %u", bound)
            : "no schedule was found for it";
    chooser->hints.no_pipelining = chooser->hints.only_forced && !is_forced;
    return chooser->hints.no_pipelining && !chooser->wanted_unrolling;
}

static void choose_any_interval(Chooser *chooser, const DepGraph *graph, bool is_forced) {
    Choice *out = &chooser->out;
    chooser->must_schedule = is_forced || chooser->wanted_unrolling;
    if (!chooser->must_schedule) chooser->least_cost = (uint64_t)chooser->block->expected_trips * out->plain_length;
    /* Overlap only adds to the pressure. */
    if (!chooser->must_schedule && !list_fits_registers(graph, list_schedule(graph, IN_ORDER))) {
        out->hindrance = LIMIT_REGISTERS;
        return;
    }
    search(chooser, graph, 1, is_forced ? out->plain_length + FORCED_SLACK : out->plain_length - 1);
    if (chooser->must_schedule && !out->graph) fall_back(chooser, graph);
    uint32_t chosen = out->graph ? out->schedule.interval : out->plain_length;
    if (out->least_interval && out->least_interval < chosen && out->hindrance != LIMIT_REGISTERS)
        out->hindrance = LIMIT_TRIPS;
}

Choice choose_schedule(const DepGraph *graph, uint32_t plain_length, LoopHints hints) {
    bool is_forced = graph->function->options.force_pipeliner && !hints.no_pipelining;
    Chooser chooser = {.function = graph->function,
                       .block = graph->nodes[0].insn->block,
                       .hints = hints,
                       .least_stages = is_forced ? 2 : 1,
                       .least_cost = UINT64_MAX,
                       .out = {.body = graph,
                               .plain_length = plain_length,
                               .cost = (uint64_t)plain_length * graph->nodes[0].insn->block->expected_trips,
                               .hindrance = LIMIT_SCHEDULE}};
    read_unrolling_hints(&chooser, graph);
    if (!hints.interval || !follow_interval_hint(&chooser, graph, is_forced))
        choose_any_interval(&chooser, graph, is_forced);
    return chooser.out;
}

static Choice choose_in_order(Function *function, Block *block, LoopHints hints) {
    DepGraph plain = graph_build(function, block_body(block), block_terminator(block), GRAPH_LOOP),
             graph = graph_build(function, block_body(block), block_terminator(block), GRAPH_PIPELINED);
    return choose_schedule(arena_copy(function->scratch, &graph, sizeof graph), plain_loop_length(&plain), hints);
}

/* A body that does each step for all its vectors in turn may need far fewer registers in another order. That order strings
 * out long chains, so it is kept only for a schedule that all but reaches the bound. */
Choice choose_for_loop(Function *function, Block *block, LoopHints hints) {
    Choice choice = choose_in_order(function, block, hints);
    if (choice.graph || choice.hindrance != LIMIT_REGISTERS || !function->frame.has_vectors) return choice;
    DepGraph nodes = graph_of_nodes(function, block_body(block), NULL);
    list_apply(&nodes, &(ListSchedule){.order = order_by_demand(&nodes)});
    Choice other = choose_in_order(function, block, hints);
    uint32_t bound = interval_bound(other.body, true);
    if (other.graph && other.schedule.interval <= bound + bound / NEAR_BOUND) return other;
    for (uint32_t at = 0; at < nodes.count; at++) insn_move(block, NULL, nodes.nodes[at].insn);
    return choice;
}
