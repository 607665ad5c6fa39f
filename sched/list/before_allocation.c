/* Tries ever more cautious list schedules of each run of instructions, and keeps the one whose cycles
 * and likely spills cost the least. */
#include "analysis/liveness.h"
#include "ir/cfg.h"
#include "sched/list/demand_order.h"
#include "sched/list/list.h"
#include "sched/list/polish.h"
#include "sched/passes.h"

#include <math.h>

enum { MANY_SPILLS = 8 };

typedef struct {
    Function *function;
    int sizes[MAX_BANKS], capacity[MAX_BANKS]; /* the second in the block in hand */
    int spill_units[MAX_BANKS];                /* how many one spill frees */
    LiveSet live;                              /* after the run in hand */
    int pressure[MAX_BANKS];                   /* of those */
    int peak, paid_for;       /* core registers: that the latest order needs, and that cost no further save */
    uint32_t *flipped, trial; /* a register's liveness is the opposite of `live` if this holds the trial's number */
} Scheduler;

static void add_pressure(const Function *function, int *pressure, Reg reg, int sign) {
    const RegisterClass *class = &target_of(function)->classes[reg_class(function, reg)];
    pressure[class->bank] += sign * class->unit_count;
}

static void set_trial_liveness(Scheduler *scheduler, int *pressure, Reg reg, bool is_live) {
    bool at_end = live_has(&scheduler->live, reg);
    if ((at_end != (scheduler->flipped[reg] == scheduler->trial)) == is_live) return;
    scheduler->flipped[reg] = is_live == at_end ? 0 : scheduler->trial;
    add_pressure(scheduler->function, pressure, reg, is_live ? 1 : -1);
}

/* Each rise beyond the registers at hand stands for a spill. */
static uint32_t likely_spills(Scheduler *scheduler, const DepGraph *graph, const uint32_t *order) {
    int pressure[MAX_BANKS], spilled[MAX_BANKS] = {0};
    uint32_t spills = 0;
    scheduler->peak = 0;
    memcpy(pressure, scheduler->pressure, sizeof pressure);
    scheduler->trial++;
    for (uint32_t at = graph->count; at-- > 0;) {
        const Insn *insn = graph->nodes[order[at]].insn;
        EACH_VIRTUAL_DEF (def, insn) set_trial_liveness(scheduler, pressure, def->reg, false);
        EACH_VIRTUAL_USE (use, insn) set_trial_liveness(scheduler, pressure, use->reg, true);
        scheduler->peak = MAX(scheduler->peak, pressure[core_bank(target_of(scheduler->function))]);
        for (unsigned bank = 0; bank < MAX_BANKS; bank++) {
            int excess = pressure[bank] - scheduler->capacity[bank], width = scheduler->spill_units[bank];
            excess = excess > 0 ? (excess + width - 1) / width : 0;
            spills += MAX(excess - spilled[bank], 0);
            spilled[bank] = MIN(MAX(spilled[bank], excess), excess + 2);
        }
    }
    return spills;
}

static uint32_t cost_of_spills(void *scheduler, const DepGraph *graph, const uint32_t *order) {
    return core_of(graph->function)->spill_cycles * likely_spills(scheduler, graph, order);
}

/* An order that takes more registers has to repay their saving and restoring, which is done once for all its runs. */
static float cost_of_saves(const Scheduler *scheduler, const Block *block) {
    int taken = MIN(scheduler->peak, scheduler->sizes[core_bank(target_of(scheduler->function))]);
    return (float)MAX(taken - scheduler->paid_for, 0) / MAX(block->frequency, 0.5f);
}

static void schedule_run(Scheduler *scheduler, Insn *first, const Insn *end, GraphKind kind) {
    static const uint32_t wide_windows[] = {ANY_ORDER, 32, 16, 8, 4, IN_ORDER},
                          narrow_windows[] = {IN_ORDER, 2, 4, 8, 16, ANY_ORDER};
    const uint32_t *windows = core_of(scheduler->function)->issue_slots > 1 ? wide_windows : narrow_windows;
    Arena before = *scheduler->function->scratch;
    DepGraph graph = graph_build(scheduler->function, first, end, kind);
    bool is_polished = polish_applies(&graph);
    ListProblem problem = list_prepare(&graph);
    ListSchedule best = {0};
    float least_cost = INFINITY;
    int peak = 0;
    for (size_t at = 0; at < COUNT_OF(wide_windows); at++) {
        if (at && MIN(windows[at - 1], windows[at]) >= graph.count) continue;
        ListSchedule trial = list_solve(&problem, windows[at]);
        if (is_polished) trial.length = time_order(&graph, trial.order, kind == GRAPH_LOOP);
        uint32_t spills = likely_spills(scheduler, &graph, trial.order);
        float saves = cost_of_saves(scheduler, first->block),
              cost = (float)(trial.length + core_of(scheduler->function)->spill_cycles * spills) + saves;
        if (cost < least_cost) best = trial, least_cost = cost, peak = scheduler->peak;
        if (!spills && saves == 0 &&
            (windows[at] >= graph.count || (!is_polished && trial.length <= problem.least_length) ||
             trial.length <= graph.count / core_of(scheduler->function)->issue_slots))
            break;
    }
    scheduler->paid_for = MAX(scheduler->paid_for, peak);
    if (is_polished) polish_order(&graph, best.order, kind == GRAPH_LOOP, cost_of_spills, scheduler);
    list_apply(&graph, &best);
    arena_rewind(scheduler->function->scratch, before);
}

/* Moving a copy to or from a fixed register would tie that register up for longer. */
static bool ends_run(const Function *function, const Insn *insn) {
    if (!insn || insn->op == OP_PHI || insn->op == OP_ENTRY || insn_is(insn, IS_TERMINATOR) ||
        is_barrier(function, insn))
        return true;
    EACH_REGISTER (operand, insn)
        if (!reg_is_virtual(operand->reg) && target_allocates(target_of(function), operand->reg)) return true;
    return false;
}

static void step_back(Scheduler *scheduler, const Insn *insn) {
    EACH_VIRTUAL_DEF (def, insn)
        if (live_remove(&scheduler->live, def->reg))
            add_pressure(scheduler->function, scheduler->pressure, def->reg, -1);
    EACH_VIRTUAL_USE (use, insn)
        if (live_add(&scheduler->live, use->reg)) add_pressure(scheduler->function, scheduler->pressure, use->reg, 1);
}

/* What only passes through a loop of one block can wait in memory at little cost. */
static void start_block(Scheduler *scheduler, const Liveness *liveness, const Block *block, bool is_loop) {
    const Function *function = scheduler->function;
    const Target *target = target_of(function);
    memcpy(scheduler->capacity, scheduler->sizes, sizeof scheduler->capacity);
    if (function->hardware_loop_count && block->loop && block->loop->header->expected_trips &&
        target_allocates(target, target->loops.counters[0]))
        add_pressure(function, scheduler->capacity, target->loops.counters[0], -1);
    memset(scheduler->pressure, 0, sizeof scheduler->pressure);
    live_reset(&scheduler->live, liveness->out[block->id]);
    scheduler->trial++;
    for (const Insn *insn = block_body(block); insn; insn = insn->next)
        EACH_REGISTER (operand, insn) scheduler->flipped[operand->reg] = scheduler->trial;
    EACH (reg, scheduler->live.members)
        if (!is_loop || scheduler->flipped[reg] == scheduler->trial)
            add_pressure(function, scheduler->pressure, reg, 1);
}

/* Scalarised vectors do each step for all their lanes in turn, which no window on that order can mend. */
static void relieve_pressure(Scheduler *scheduler, Block *block) {
    uint32_t length = 0;
    for (const Insn *insn = block_body(block); insn && length < MANY_SPILLS; insn = insn->next) length++;
    if (length < MANY_SPILLS) return;
    DepGraph graph = graph_of_nodes(scheduler->function, block_body(block), NULL);
    uint32_t *given = NEW_ARRAY(graph.function->scratch, uint32_t, graph.count);
    for (uint32_t at = 0; at < graph.count; at++) given[at] = at;
    uint32_t spills = likely_spills(scheduler, &graph, given);
    if (spills < MANY_SPILLS) return;
    ListSchedule demanded = {.order = order_by_demand(&graph)};
    if (2 * likely_spills(scheduler, &graph, demanded.order) < spills) list_apply(&graph, &demanded);
}

static void schedule_block(Scheduler *scheduler, const Liveness *liveness, Block *block) {
    bool is_loop = block->loop && loop_is_one_block(block->loop);
    start_block(scheduler, liveness, block, is_loop);
    relieve_pressure(scheduler, block);
    for (Insn *last = block->last; last && last->op != OP_PHI;) {
        Insn *first = last, *end = last->next;
        uint32_t count = 1;
        if (!ends_run(scheduler->function, last))
            for (; count < MAX_GRAPH_NODES && !ends_run(scheduler->function, first->previous); count++)
                first = first->previous;
        bool is_whole = is_loop && first == block_body(block) && end == block_terminator(block);
        last = first->previous;
        if (count > 2 && !scheduler->function->minimise_size)
            schedule_run(scheduler, first, end, is_whole ? GRAPH_LOOP : GRAPH_STRAIGHT);
        for (const Insn *insn = end ? end->previous : block->last; insn != last; insn = insn->previous)
            step_back(scheduler, insn);
    }
}

static void measure_banks(Scheduler *scheduler) {
    const Function *function = scheduler->function;
    const Target *target = target_of(function);
    target_bank_sizes(target, scheduler->sizes);

    scheduler->paid_for = count_unsaved_registers(target);
    for (unsigned bank = 0; bank < MAX_BANKS; bank++) scheduler->spill_units[bank] = 1;
    if (!function->frame.has_vectors) return;
    const RegisterClass *vectors = &target->classes[target->vector_unit->classes[0]];
    scheduler->spill_units[vectors->bank] = vectors->unit_count;
}

void schedule_before_allocation(Function *function) {
    Liveness liveness = liveness_analyse(function);
    Scheduler scheduler = {.function = function,
                           .live = live_create(function),
                           .flipped = NEW_ARRAY(function->scratch, uint32_t, function->registers.count)};
    measure_banks(&scheduler);
    EACH (block, function->blocks)
        if (block->loop && !block->kernel.stages) schedule_block(&scheduler, &liveness, block);
    EACH (block, function->blocks)
        if (!block->loop && !block->kernel.stages) schedule_block(&scheduler, &liveness, block);
}
