/* How long the values of a modulo schedule live, and how many at once. */
#include "sched/modulo/modulo.h"

/* Cycles from a value's birth until its register is free. A tied result and a forwarded copy stay in that register. */
static int32_t register_span(const DepGraph *graph, const ModuloSchedule *schedule, uint32_t node, Reg reg,
                             uint32_t depth) {
    int32_t span = 0;
    EACH (dep, graph->nodes[node].successors) {
        const Node *reader = &graph->nodes[dep.node];
        if (dep.kind != DEP_DATA) continue;
        EACH_VIRTUAL_USE (use, reader->insn) {
            if (carried_value(graph->function, reader->insn->block, use->reg) != reg ||
                (use->reg != reg) != dep.distance)
                continue;
            int32_t length =
                schedule->cycle[dep.node] + dep.distance * (int32_t)schedule->interval - schedule->cycle[node];
            if ((use->tied || reader->is_forwarded) && depth)
                length += register_span(graph, schedule, dep.node,
                                        reader->insn->operands[use->tied ? use->tied - 1 : 0].reg, depth - 1);
            span = MAX(span, length);
        }
    }
    return span;
}

uint32_t modulo_least_unrolling(const DepGraph *graph, const ModuloSchedule *schedule) {
    int32_t longest = 1;
    for (uint32_t at = 0; at < graph->count; at++) {
        const Insn *insn = graph->nodes[at].insn;
        EACH_VIRTUAL_DEF (def, insn) {
            int32_t span = tied_input(insn, def->reg) ? 0 : register_span(graph, schedule, at, def->reg, graph->count);
            longest = MAX(longest, span);
        }
    }
    return (longest + schedule->interval - 1) / schedule->interval;
}

typedef int Pressure[MAX_BANKS];

static void add_lifetime(const Function *function, Pressure *rows, uint32_t interval, Reg reg, int32_t from,
                         int32_t to) {
    const RegisterClass *class = &target_of(function)->classes[reg_class(function, reg)];
    for (uint32_t row = floor_modulo(from, interval); from < to; from++, row = row + 1 < interval ? row + 1 : 0)
        rows[row][class->bank] += class->unit_count;
}

/* Each value lasts until its last read, counted from the iteration that makes it. An invariant lasts throughout. */
static void count_lifetimes(const DepGraph *graph, const ModuloSchedule *schedule, Pressure *rows) {
    const Function *function = graph->function;
    const Block *block = graph->nodes[0].insn->block;
    int32_t interval = (int32_t)schedule->interval;
    Map covered = {0};
    map_reserve(function->scratch, &covered, graph->count);
    for (uint32_t at = 0; at < graph->count; at++)
        EACH_VIRTUAL_USE (use, graph->nodes[at].insn) {
            Reg reg = carried_value(function, block, use->reg);
            const Insn *def = reg_def(function, reg);
            bool is_steady = def->block != block || def->op == OP_PHI || reg == graph->nodes[at].stepping_base;
            int32_t born = def->block == block && def->op != OP_PHI ? schedule->cycle[graph_index(graph, def)] : 0;
            int32_t length = is_steady ? interval : schedule->cycle[at] + (reg != use->reg) * interval - born;
            if (!is_steady && !use->tied && insn_is(graph->nodes[at].insn, WRITES_EARLY)) length++;
            uint64_t *known = map_at(function->scratch, &covered, reg);
            add_lifetime(function, rows, interval, reg, born + (int32_t)*known, born + length);
            *known = MAX((int32_t)*known, length);
        }
}

void modulo_peak_pressure(const DepGraph *graph, const ModuloSchedule *schedule, int peaks[MAX_BANKS]) {
    const Function *function = graph->function;
    const Target *target = target_of(function);
    Pressure *rows = NEW_ARRAY(function->scratch, Pressure, schedule->interval);
    count_lifetimes(graph, schedule, rows);
    const Reg held[] = {graph->nodes[0].insn->block->expected_trips ? target->loops.counters[0] : 0,
                        schedule->has_no_prologue ? target->loops.filled_predicate : 0};
    for (size_t at = 0; at < COUNT_OF(held); at++)
        if (target_allocates(target, held[at]))
            add_lifetime(function, rows, schedule->interval, held[at], 0, (int32_t)schedule->interval);
    memset(peaks, 0, MAX_BANKS * sizeof *peaks);
    for (uint32_t row = 0; row < schedule->interval; row++)
        for (unsigned bank = 0; bank < MAX_BANKS; bank++) peaks[bank] = MAX(peaks[bank], rows[row][bank]);
}
