/* Decides which loops are pipelined, and at what interval. The plain loop is always a candidate. */
#include "ir/cfg.h"
#include "isel/passes.h"
#include "opt/passes.h"
#include "sched/list.h"
#include "sched/passes.h"
#include "sched/pipeline_check.h"

enum { CYCLES_PER_EXIT = 1, FORCED_SLACK = 8 };

static bool is_candidate(const Function *function, const Block *block) {
    uint32_t count = 0;
    for (const Insn *insn = block_body(block); !insn_is(insn, IS_TERMINATOR); insn = insn->next, count++)
        if (is_barrier(function, insn)) return false;
    EACH_PHI (phi, block) {
        const Insn *next = reg_def(function, phi_input(phi, block)->reg);
        if (next->block != block || next->op == OP_PHI) return false;
    }
    return count > 1 && count <= MAX_GRAPH_NODES && block->predecessors.count == 2 && block->expected_trips;
}

typedef int Pressure[MAX_BANKS];

static void add_lifetime(const Function *function, Pressure *rows, uint32_t interval, Reg reg, int32_t from,
                         int32_t to) {
    const RegisterClass *class = &target_of(function)->classes[reg_class(function, reg)];
    for (int32_t cycle = from; cycle < to; cycle++)
        rows[floor_modulo(cycle, interval)][class->bank] += class->unit_count;
}

/* The cycle of the last read of each value, counted from the iteration that makes it. An invariant lasts throughout. */
static void count_lifetimes(const DepGraph *graph, const ModuloSchedule *schedule, Pressure *rows) {
    const Function *function = graph->function;
    const Block *block = graph->nodes[0].insn->block;
    int32_t interval = (int32_t)schedule->interval;
    Map covered = {0};
    for (uint32_t at = 0; at < graph->count; at++)
        EACH_VIRTUAL_USE (use, graph->nodes[at].insn) {
            const Insn *def = reg_def(function, use->reg);
            bool is_carried = def->op == OP_PHI && def->block == block;
            Reg reg = is_carried ? phi_input(def, block)->reg : use->reg;
            bool is_steady = def->block != block || reg == graph->nodes[at].stepping_base;
            int32_t born = def->block == block ? schedule->cycle[reg_def(function, reg)->mark] : 0;
            int32_t length = is_steady ? interval : schedule->cycle[at] + is_carried * interval - born;
            uint64_t *known = map_at(function->scratch, &covered, reg);
            add_lifetime(function, rows, interval, reg, born + (int32_t)*known, born + length);
            *known = MAX((int32_t)*known, length);
        }
}

static bool fits_registers(const DepGraph *graph, const ModuloSchedule *schedule) {
    const Target *target = target_of(graph->function);
    Pressure capacity, *rows = NEW_ARRAY(graph->function->scratch, Pressure, schedule->interval);
    target_bank_sizes(target, capacity);
    count_lifetimes(graph, schedule, rows);
    if (target_allocates(target, target->loop_counters[0]))
        add_lifetime(graph->function, rows, schedule->interval, target->loop_counters[0], 0,
                     (int32_t)schedule->interval);
    for (uint32_t row = 0; row < schedule->interval; row++)
        for (unsigned bank = 0; bank < MAX_BANKS; bank++)
            if (rows[row][bank] > capacity[bank]) return false;
    return true;
}

/* The prologue and the epilogue are scheduled afresh, so together they cost about one plain trip
 * for each trip that they take from the kernel, less what overlaps. */
static bool beats_plain(const Block *block, const ModuloSchedule *schedule, uint32_t plain_length) {
    uint64_t trips = block->expected_trips, exits = block->has_exact_trips ? 0 : schedule->stages - 1;
    uint64_t filling = (plain_length + schedule->stages * schedule->interval) / 2;
    return trips >= schedule->stages &&
           (trips - 1) * schedule->interval + filling + exits * CYCLES_PER_EXIT < trips * plain_length;
}

static bool fills_stages(const Block *block, const ModuloSchedule *schedule) {
    return !block->has_exact_trips || block->expected_trips >= schedule->stages;
}

static bool choose_schedule(Function *function, Block *block, const DepGraph *graph, uint32_t plain_length,
                            ModuloSchedule *out) {
    bool is_forced = function->options.force_pipeliner;
    uint32_t interval = modulo_resource_bound(graph),
             longest = is_forced ? plain_length + FORCED_SLACK : plain_length - 1;
    if (interval > longest && !is_forced) return false;
    for (ModuloProblem problem = modulo_prepare(graph); interval <= longest && problem.steps_left > 0; interval++) {
        if (!modulo_schedule(&problem, interval, out) || !fills_stages(block, out)) continue;
        if (is_forced || (fits_registers(graph, out) && beats_plain(block, out, plain_length))) return true;
    }
    return is_forced && modulo_rotate(graph, out) && fills_stages(block, out);
}

static bool *find_outliving(const Function *function) {
    bool *outlives = NEW_ARRAY(function->scratch, bool, function->registers.count);
    EACH_FUNCTION_INSN (insn, function)
        EACH_VIRTUAL_USE (use, insn) outlives[use->reg] |= reg_def(function, use->reg)->block != insn->block;
    return outlives;
}

static void pipeline_loop(Function *function, HardwareLoop loop, const bool *outlives) {
    Block *block = loop.end->block;
    if (loop.end->operands[0].block != block || !is_candidate(function, block)) return;
    DepGraph plain = graph_build(function, block_body(block), loop.end, GRAPH_LOOP);
    DepGraph graph = graph_build(function, block_body(block), loop.end, GRAPH_PIPELINED);
    ModuloSchedule schedule;
    if (!choose_schedule(function, block, &graph, list_schedule(&plain, ANY_ORDER).length, &schedule)) return;
    Block *from = block->predecessors.items[block->predecessors.items[0] == block];
    Expansion expansion = expand_schedule(&graph, &schedule, from, loop.start, outlives);
    check_pipeline(function, &expansion);
    select_added(function, expansion.generic);
}

void pipeline_loops(Function *function) {
    if (!function->hardware_loop_count || !function->options.pipeliner) return;
    if (function->optimise_size && !function->options.force_pipeliner) return;
    cfg_add_preheaders(function);
    const HardwareLoop *loops = find_hardware_loops(function);
    const bool *outlives = find_outliving(function);
    for (uint32_t at = 0; at < function->hardware_loop_count; at++)
        if (loops[at].start && loops[at].end) pipeline_loop(function, loops[at], outlives);
    cfg_analyse(function);
    simplify_flow(function);
    remove_dead_code(function);
}
