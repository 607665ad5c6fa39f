#include "sched/modulo/estimate.h"

#include "ir/cfg.h"
#include "sched/list/list.h"
#include "sched/modulo/choice.h"

#define UNCOUNTED_TRIPS 8.0f

static float trips_of(const Loop *loop) {
    const Block *header = loop->header;
    if (header->record && header->record->likely_trips != 0) return header->record->likely_trips;
    return header->expected_trips ? (float)header->expected_trips : UNCOUNTED_TRIPS;
}

static float entries_of(const Loop *loop) {
    float entries = 1;
    for (; loop; loop = loop->parent) entries *= trips_of(loop);
    return entries;
}

static uint32_t length_of(const Block *block) {
    uint32_t length = 0;
    for (const Insn *insn = block_body(block); insn != block->last; insn = insn->next)
        length += insn->op != OP_COPY && insn->op != OP_ENTRY;
    return length;
}

/* How many more registers than there are it needs, in its own order. */
static float excess_of(const DepGraph *graph) {
    int capacity[MAX_BANKS], peaks[MAX_BANKS], excess = 0;
    ListSchedule plain = list_schedule(graph, IN_ORDER);
    target_bank_sizes(target_of(graph->function), capacity);
    modulo_peak_pressure(graph, &(ModuloSchedule){.interval = plain.length, .cycle = plain.cycle}, peaks);
    for (unsigned bank = 0; bank < MAX_BANKS; bank++) excess += MAX(peaks[bank] - capacity[bank], 0);
    return (float)excess;
}

/* Of the vectors that a block reads from outside, those that one instruction can make afresh. They need never be stored. */
static float constant_vectors(const Function *function, const Block *block) {
    const VectorUnit *unit = function->machine->vectors;
    Map seen = {0};
    EACH_INSN (insn, block)
        EACH_VIRTUAL_USE (use, insn) {
            const Insn *def = reg_def(function, use->reg);
            bool is_constant = unit && def->block != block && insn->op != OP_PHI && insn_is_pure(def) &&
                               reg_class(function, use->reg) == unit->classes[0];
            EACH_VIRTUAL_USE (input, def) is_constant = false;
            if (is_constant) *map_at(function->scratch, &seen, use->reg) = true;
        }
    return (float)seen.count;
}

static float spill_cycles_of(Function *function, Block *block) {
    DepGraph graph = graph_build(function, block_body(block), block_terminator(block), GRAPH_LOOP);
    float excess = excess_of(&graph), remade = excess == 0 ? 0 : MIN(excess, constant_vectors(function, block));
    return remade + (excess - remade) * (float)core_of(function)->spill_cycles;
}

/* For one run of the loop. */
static Estimate estimate_kernel(Function *function, const Loop *loop) {
    Block *block = loop->header;

    LoopHints hints = loop_record(function, loop)->hints;
    hints.no_pipelining |= function->masked_lanes || !function->options.pipeliner;
    Choice choice = choose_for_loop(function, block, hints);
    float interval = (float)(choice.graph ? choice.schedule.interval : choice.plain_length), trips = trips_of(loop),
          spills = choice.graph ? 0 : spill_cycles_of(function, block);
    float cycles = (float)choice.cost + (trips - (float)block->expected_trips) * interval + trips * spills;
    if (function->machine->emulates_loops)
        cycles +=
            trips * (float)core_of(function)->loop_end_cycles / (float)(choice.graph ? choice.schedule.unrolling : 1);
    float bodies = choice.graph ? schedule_bodies(&choice.schedule, block) : 1;
    return (Estimate){cycles + (float)core_of(function)->loop_entry_cycles, bodies * (float)length_of(block) + spills,
                      0};
}

static bool is_kernel(const Block *block) {
    return block->loop && loop_is_one_block(block->loop) && block_terminator(block)->op == OP_LOOP_END &&
           length_of(block) > 1 && modulo_can_afford(length_of(block));
}

/* Vector instructions take longer, and wait longer for each other, than their number would say. */
static bool is_worth_scheduling(const Function *function, const Block *block) {
    const VectorUnit *unit = function->machine->vectors;
    bool has_vectors = false;
    uint32_t count = 0;
    for (const Insn *insn = block_body(block); unit && !insn_is(insn, IS_TERMINATOR); insn = insn->next) {
        if (insn_is(insn, IS_CALL) || insn_is_assembly(insn) || ++count == MAX_GRAPH_NODES) return false;
        EACH_VIRTUAL_DEF (def, insn)
            has_vectors |= insn->op != OP_ENTRY && reg_class(function, def->reg) == unit->classes[0];
    }
    return has_vectors;
}

static uint32_t scheduled_length(Function *function, Block *block) {
    Insn *first = block->first->op == OP_ENTRY ? block->first->next : block_body(block);
    DepGraph graph = graph_build(function, first, block_terminator(block), GRAPH_STRAIGHT);
    return list_schedule(&graph, ANY_ORDER).length;
}

/* The registers of one class, which hold the live values that were named last. */
typedef struct {
    VECTOR(Reg) values;
    uint32_t capacity;
} Held;

/* Returns whether the value was there. */
static bool hold(const Function *function, Held *held, Reg reg, bool is_needed_later) {
    uint32_t kept = 0, count = held->values.count;
    EACH (value, held->values)
        if (value != reg) held->values.items[kept++] = value;
    held->values.count = kept;
    if (kept == held->capacity) memmove(held->values.items, held->values.items + 1, --held->values.count * sizeof reg);
    if (is_needed_later) PUSH(function->scratch, held->values, reg);
    return kept < count;
}

/* How often a value of the class has to be fetched back, if the block keeps its order. */
static float reloads_of(const Function *function, const Block *block, unsigned class) {
    const Target *target = target_of(function);
    int capacity[MAX_BANKS], reloads = 0;
    target_bank_sizes(target, capacity);
    Map last_reader = {0};
    Held held = {.capacity = (uint32_t)capacity[target->classes[class].bank] / target->classes[class].unit_count};
    EACH_INSN (insn, block)
        EACH_VIRTUAL_USE (use, insn) *map_at(function->scratch, &last_reader, use->reg) = (uintptr_t)insn;
    EACH_INSN (insn, block)
        for (uint32_t at = insn->count; insn->op != OP_PHI && at--;) {
            const Operand *operand = &insn->operands[at];
            if (!operand_is_virtual(operand) || reg_class(function, operand->reg) != class) continue;
            bool was_held = hold(function, &held, operand->reg, map_get(&last_reader, operand->reg) != (uintptr_t)insn),
                 is_own =
                     reg_def(function, operand->reg)->block == block && reg_def(function, operand->reg)->op != OP_PHI;
            reloads += !was_held && is_own && !operand_is_def(operand);
        }
    return (float)reloads;
}

/* Outside kernels, instructions are taken to fill half of the slots that are beyond the first. */
static Estimate estimate_straight(Function *function, Block *block) {
    const Core *core = core_of(function);
    float length = (float)length_of(block), cycles = 2 * length / (float)(core->issue_slots + 1);
    if (is_worth_scheduling(function, block)) cycles = (float)scheduled_length(function, block);
    const VectorUnit *unit = function->machine->vectors;
    float reloads = unit && function->names_vectors
                        ? reloads_of(function, block, unit->mask_class) + reloads_of(function, block, unit->classes[0])
                        : 0;
    cycles += reloads * (float)core->spill_cycles, length += 2 * reloads;
    bool jumps_back = block->loop && block == loop_latch(block->loop) &&
                      (block_terminator(block)->op != OP_LOOP_END || function->machine->emulates_loops);
    return (Estimate){cycles + (jumps_back ? (float)core->taken_branch_cycles : 0), length, 0};
}

static bool is_in_main_vectors(const Block *block) {
    for (const Loop *loop = block->loop; loop; loop = loop->parent)
        if (loop->header->record && loop->header->record->lanes) return !loop->header->record->is_remainder;
    return false;
}

Estimate estimate_function(Function *function) {
    Estimate total = {1, 0, 0};
    EACH (block, function->blocks) {
        Estimate own = is_kernel(block) ? estimate_kernel(function, block->loop) : estimate_straight(function, block);
        float cycles = own.cycles * entries_of(is_kernel(block) ? block->loop->parent : block->loop);
        total.cycles += cycles, total.main_cycles += is_in_main_vectors(block) ? cycles : 0;
        total.size += own.size;
    }
    return total;
}
