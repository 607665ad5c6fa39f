/* Completes the loop records from the final code. A loop of one block is timed as an in-order core would run it,
 * pass after pass, until each is like the one before. */
#include "analysis/unit_liveness.h"
#include "ir/cfg.h"
#include "ir/measurements.h"
#include "sched/passes.h"
#include "sched/resources.h"

enum { WARM_PASSES = 3, TIMED_PASSES = 2, REMEMBERED = 4 };

typedef struct {
    const Insn *insn;
    const Operand *def;
    int32_t cycle;
} Write;

typedef struct {
    Function *function;
    bool credits_pairs;
    Reservations table;
    Write writes[MAX_UNITS];
    int32_t now;              /* when the last packet issued */
    const Insn *unpaired;     /* the last instruction, if the next may still pair with it */
    Write latest[REMEMBERED]; /* a ring of what has issued */
    uint32_t issued;
} Clock;

static bool takes_no_time(const Insn *insn) {
    if (insn->op == OP_JUMP) return !insn_guard(insn) && record_around(insn)->uncounted_form;
    return insn->op == OP_FALL || (insn->op == OP_LOOP_END && record_around(insn)->form);
}

static int32_t operands_ready(const Clock *clock, const Insn *first) {
    const Target *target = target_of(clock->function);
    int32_t ready = 0;
    EACH_IN_PACKET (insn, first)
        EACH_USE (use, insn)
            EACH_UNIT (unit, target, use->reg) {
                const Write *write = &clock->writes[unit];
                if (write->insn && !(use->flags & OPERAND_NEW) && !takes_no_time(insn))
                    ready = MAX(ready, write->cycle + (int32_t)target->issue.latency(clock->function, write->insn,
                                                                                     write->def, insn, use));
            }
    return ready;
}

static int32_t shadow_end(const Clock *clock, const Insn *insn) {
    uint32_t shadow = core_of(clock->function)->store_shadow;
    const Write *store = &clock->latest[(clock->issued - shadow) % REMEMBERED];
    return shadow && store->insn && falls_in_shadow(store->insn, insn) ? store->cycle + (int32_t)shadow + 1 : 0;
}

/* Returns when it issues. */
static int32_t issue(Clock *clock, const Insn *first) {
    const Target *target = target_of(clock->function);
    int32_t cycle = MAX(operands_ready(clock, first), clock->now + target->issue.has_packets);
    cycle = MAX(cycle, shadow_end(clock, first));
    const Insn *previous = clock->latest[(clock->issued - 1) % REMEMBERED].insn;
    if (core_of(clock->function)->chains_accesses && previous && ends_chain(clock->function, previous, first))
        cycle = MAX(cycle, clock->now + 2);
    bool is_paired = clock->credits_pairs && clock->unpaired && cycle == clock->now &&
                     target->issue.pairs(clock->function, clock->unpaired, first);
    while (!target->issue.has_packets && !is_paired &&
           !reserve(&clock->table, target->issue.usage(clock->function, first, false), cycle))
        cycle++;
    EACH_IN_PACKET (insn, first)
        EACH_DEF (def, insn)
            EACH_UNIT (unit, target, def->reg) clock->writes[unit] = (Write){insn, def, cycle};
    clock->unpaired = is_paired ? NULL : first;
    clock->latest[clock->issued++ % REMEMBERED] = (Write){.insn = first, .cycle = cycle};
    return clock->now = cycle;
}

/* Gives each instruction its cycle of the kernel. */
static void run_pass(Clock *clock, Block *block) {
    int32_t first = 0;
    const Target *target = target_of(clock->function);
    EACH_INSN (insn, block) {
        bool starts_packet = !(insn->flags & INSN_JOINS) &&
                             (!takes_no_time(insn) || (target->issue.has_packets && insn->op == OP_LOOP_END));
        int32_t cycle = starts_packet ? issue(clock, insn) : clock->now;
        if (insn == block->first) first = cycle;
        insn->kernel_cycle = MIN(cycle - first + 1, UINT16_MAX);
        if (!insn_is(insn, IS_TERMINATOR) || insn->operands[0].block != block) continue;
        if (!takes_no_time(insn) && !block->record->uncounted_form)
            clock->now += core_of(clock->function)->taken_branch_cycles + !target->issue.has_packets;
        clock->unpaired = NULL;
        return;
    }
}

static float cycles_per_pass(Function *function, Block *block, bool credits_pairs) {
    Clock *clock = NEW(function->scratch, Clock);
    *clock = (Clock){.function = function,
                     .credits_pairs = credits_pairs && target_of(function)->issue.pairs,
                     .table = {.function = function}};
    for (unsigned pass = 0; pass < WARM_PASSES; pass++) run_pass(clock, block);
    int32_t start = clock->now;
    for (unsigned pass = 0; pass < TIMED_PASSES; pass++) run_pass(clock, block);
    return (float)(clock->now - start) / TIMED_PASSES;
}

static bool names_class(const Function *function, const Block *block, const RegisterClass *class) {
    EACH_INSN (insn, block)
        EACH_REGISTER (operand, insn)
            if (&target_of(function)->classes[reg_class(function, operand->reg)] == class) return true;
    return false;
}

/* A bank is counted in vector registers if the loop has any, and otherwise in its smallest. */
static bool is_shown(const Function *function, const Block *block, const RegisterClass *class) {
    const VectorUnit *unit = function->machine->vectors;
    const RegisterClass *vectors = unit ? &target_of(function)->classes[unit->classes[0]] : NULL;
    if (vectors && vectors->bank == class->bank && names_class(function, block, vectors)) return class == vectors;
    return class->unit_count == 1;
}

/* The most registers of each bank that are live at once. What only passes through the loop is not seen. */
static void count_registers(Function *function, const Block *block, LoopRecord *record) {
    const Target *target = target_of(function);
    int sizes[MAX_BANKS];
    target_bank_sizes(target, sizes);
    for (const RegisterClass *class = target->classes + 1; class < target->classes + target->class_count; class++) {
        if (!is_shown(function, block, class)) continue;
        UnitSet live = {0};
        RegisterUse use = {class->name, 0, sizes[class->bank] / class->unit_count};
        for (unsigned pass = 0; pass < 2; pass++)
            EACH_INSN_REVERSED (insn, block) {
                EACH_DEF (def, insn) units_remove(&live, target, def->reg);
                EACH_USE (read, insn) units_add(&live, target, read->reg);
                uint32_t count = 0;
                for (const uint8_t *reg = class->registers; *reg; reg++) count += units_touch(&live, target, *reg);
                use.peak = MAX(use.peak, count);
            }
        if (use.peak) PUSH(function->module->arena, record->registers, use);
    }
}

static void name_limit(const Function *function, LoopRecord *record) {
    Arena *arena = function->module->arena;
    if (record->interval <= (float)MAX(record->resource_bound, record->recurrence_bound)) return;
    record->limit = record->spills ? LIMIT_REGISTERS : record->hindrance;
    if (record->spills)
        record->limit_text = arena_format(arena, "too few registers, which costs %u access%s to spills", record->spills,
                                          record->spills == 1 ? "" : "es");
    else if (record->is_held_by_hint)
        record->limit_text = "the hint that forbids unrolling, which leaves each value one register";
    else if (record->limit == LIMIT_REGISTERS) record->limit_text = "too few registers for a shorter interval";
    else if (record->limit == LIMIT_TRIPS) record->limit_text = "too few trips to repay a shorter interval";
    else if (!record->form) record->limit_text = "its own branch, and iterations that cannot overlap";
    else if (record->scheduled_interval && record->interval > (float)record->scheduled_interval)
        record->limit_text = "the choice of registers, which lengthened its schedule";
    else
        record->limit_text = record->why_not_pipelined && record->hints.no_pipelining
                                 ? "the hint that forbids pipelining"
                                 : "the best schedule that was found";
}

static void time_loop(Function *function, Block *block, LoopRecord *record) {
    record->cycles = cycles_per_pass(function, block, true) / (float)record->unrolling;
    float pass = cycles_per_pass(function, block, false);
    record->interval = pass / (float)record->unrolling;
    record->kernel_cycles = (uint32_t)(pass + 0.5f);
    EACH_INSN (insn, block) {
        record->spills += !!(insn->flags & INSN_SPILLS);
        if (insn_is(insn, IS_TERMINATOR) && insn->operands[0].block == block) break;
    }
    count_registers(function, block, record);
    name_limit(function, record);
}

/* The final code may be quicker than its schedule was, and then a change has less to gain. */
static void finish_advice(const Function *function, LoopRecord *record) {
    uint32_t kept = 0;
    EACH (advice, record->advice) {
        float present = (float)advice.present_interval;
        if (record->interval > 0) present = MIN(present, record->interval);
        advice.text = arena_format(function->module->arena, "%s, not %.4g", advice.text, present);
        if ((float)advice.interval < present) record->advice.items[kept++] = advice;
    }
    record->advice.count = kept;
}

/* Loops are numbered by where their last backward branch stands. */
static void number_loops(Function *function) {
    VECTOR(LoopRecord *) found = {0};
    for (uint32_t at = function->blocks.count; at--;) {
        const Block *block = function->blocks.items[at];
        EACH (successor, block->successors) {
            const Loop *loop = block->loop;
            while (loop && loop != successor->loop) loop = loop->parent;
            LoopRecord *record = loop && successor->order <= block->order ? loop->header->record : NULL;
            if (!record || record->position) continue;
            record->is_removed = false;
            PUSH(function->scratch, found, record);
            record->position = found.count;
        }
    }
    EACH (record, found) record->position = found.count - record_at;
}

static void weigh_loops(Function *function) {
    FinalBranches branches = find_final_branches(function->scratch, function);
    EACH (branch, branches) {
        LoopRecord *record = record_around(branch.jump);
        if (record) record->branch = branch_at + 1, record->branch_count = branches.count;
    }
    const VectorUnit *unit = function->machine->vectors;
    EACH_FUNCTION_INSN (insn, function) {
        LoopRecord *record = record_around(insn);
        if (!record) continue;
        EACH_REGISTER (operand, insn)
            record->has_vectors |= unit && reg_class(function, operand->reg) == unit->classes[0];
        if (record->cycles > 0)
            record->weight = insn->block->loop->header->frequency * record->cycles * (float)record->unrolling;
        else if (!(insn->flags & INSN_JOINS) && insn->op != OP_FALL) record->weight += insn->block->frequency;
    }
}

void finish_loop_records(Function *function) {
    number_loops(function);
    EACH (loop, function->loops) {
        Block *header = loop->header;
        LoopRecord *record = header->record;
        if (!record || !record->resource_bound) continue;
        bool repeats = false;
        EACH (successor, header->successors) repeats |= successor == header;
        if (repeats) time_loop(function, header, record);
        else record->limit = LIMIT_SCHEDULE, record->limit_text = "copies between registers on its way back";
    }
    EACH (record, function->module->loops) finish_advice(function, record);
    if (function->options.explains_loops) weigh_loops(function);
}
