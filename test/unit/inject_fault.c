/* Lindy with one fault in its pipeliner, a scheduler or its allocator. test/campaigns/faults drives it.
 *
 *   inject_fault FAULT SITE OFF FLAGS...   compiles, with the fault at the SITE-th place where it could be, from 0
 *   inject_fault count 0 none FLAGS...     compiles rightly, and prints how many places each fault has
 *
 * OFF names the checkers to switch off, among pipeline, order, values and machine. */
#include "check/machine.h"
#include "check/order.h"
#include "check/pipeline.h"
#include "check/values.h"
#include "machine/target.h"
#include "regalloc/allocator.h"
#include "regalloc/passes.h"
#include "sched/passes.h"
#include "test/unit/Inputs/harness.h"
#include "test/unit/Inputs/intercept.h"

INTERCEPT(main);
INTERCEPT(graph_build);
INTERCEPT(expand_schedule);
INTERCEPT(check_pipeline);
INTERCEPT(rewrite_function);
INTERCEPT(allocate_registers);
INTERCEPT(schedule_after_allocation);
INTERCEPT(check_order);
INTERCEPT(check_values);
INTERCEPT(check_machine);

enum { MOST_FAULTS = 64 };

typedef struct {
    const char *part, *name;
    uint32_t count;
} Sites;

/* The intercepted steps have no argument that could carry this. */
static struct {
    const char *fault, *switched_off;
    uint32_t site;
    Sites sites[MOST_FAULTS];
} plan;

static bool is_named(const char *whole, const char *part, const char *name) {
    size_t length = strlen(part);
    return !strncmp(whole, part, length) && whole[length] == '/' && !strcmp(whole + length + 1, name);
}

/* Counts a place where a fault could be, and says whether it is the chosen one. */
static bool strikes(const char *part, const char *name) {
    Sites *sites = plan.sites;
    while (sites->part && (strcmp(sites->part, part) != 0 || strcmp(sites->name, name) != 0)) sites++;
    *sites = (Sites){part, name, sites->count + 1};
    return sites->count == plan.site + 1 && is_named(plan.fault, part, name);
}

static uint32_t pick_below(uint32_t bound) { return hash_mix(1, plan.site) % bound; }

/* ---- Dependences ---- */

typedef struct {
    uint32_t node;
    DepKind kind;
} Forgotten;

static bool is_forgotten(Forgotten forgotten, const DepGraph *graph, uint32_t to, Dep dep) {
    return to == forgotten.node && dep.kind == forgotten.kind && !insn_is(graph->nodes[to].insn, IS_TERMINATOR);
}

static bool is_remembered(const void *forgotten, const DepGraph *graph, uint32_t from, Dep dep) {
    (void)from;
    return !is_forgotten(*(const Forgotten *)forgotten, graph, dep.node, dep);
}

static bool has_dependence(const DepGraph *graph, Forgotten sought, unsigned least_latency) {
    EACH (dep, graph->nodes[sought.node].predecessors)
        if (is_forgotten(sought, graph, sought.node, dep) && dep.latency >= least_latency) return true;
    return false;
}

static void clear_latencies(const DepGraph *graph, Forgotten forgotten) {
    for (uint32_t at = 0; at < graph->count; at++) {
        EACH_POINTER (dep, graph->nodes[at].successors)
            if (is_forgotten(forgotten, graph, dep->node, *dep)) dep->latency = 0;
        EACH_POINTER (dep, graph->nodes[at].predecessors)
            if (is_forgotten(forgotten, graph, at, *dep)) dep->latency = 0;
    }
}

/* An instruction loses its dependences of one kind, or their latency. */
DepGraph intercepted_graph_build(Function *function, Insn *first, const Insn *end, GraphKind kind) {
    static const char *const dropped[] = {[DEP_DATA] = "dropped-data-dependence",
                                          [DEP_MEMORY] = "dropped-memory-dependence",
                                          [DEP_REUSE] = "dropped-anti-dependence"};
    const char *part = kind == GRAPH_PIPELINED ? "pipeliner" : function->is_allocated ? "packetiser" : "scheduler";
    DepGraph graph = real_graph_build(function, first, end, kind);
    for (uint32_t node = 0; node < graph.count; node++)
        for (Forgotten each = {node, 0}; each.kind < COUNT_OF(dropped); each.kind++) {
            if (has_dependence(&graph, each, 0) && strikes(part, dropped[each.kind]))
                graph = graph_filter(&graph, is_remembered, &each);
            if (target_of(function)->issue.has_packets && has_dependence(&graph, each, 1) &&
                strikes(part, "no-latency"))
                clear_latencies(&graph, each);
        }
    return graph;
}

/* ---- Modulo schedules ---- */

Expansion intercepted_expand_schedule(const DepGraph *graph, const ModuloSchedule *schedule, Block *from, Insn *start,
                                      const bool *outlives) {
    for (uint32_t at = 0; at < graph->count; at++) {
        uint32_t stage = modulo_stage(schedule, at);
        if (stage && strikes("pipeliner", "early-stage")) schedule->cycle[at] -= (int32_t)schedule->interval;
        if (stage + 1 < schedule->stages && strikes("pipeliner", "late-stage"))
            schedule->cycle[at] += (int32_t)schedule->interval;
        if (at && strikes("pipeliner", "swapped-neighbours")) SWAP(schedule->order[at - 1], schedule->order[at]);
    }
    return real_expand_schedule(graph, schedule, from, start, outlives);
}

/* ---- Instructions ---- */

static bool is_ordinary(const Insn *insn) {
    return insn && !insn_is(insn, IS_TERMINATOR) && insn->op != OP_ENTRY && insn->op != OP_PHI;
}

static bool is_allocators(const Insn *insn) { return insn->flags & INSN_SPILLS || insn->op == OP_COPY; }

/* The nearest result before the instruction that could stand in for an input, or 0. */
static Reg other_value(const Function *function, const Insn *insn, const Operand *use) {
    for (const Insn *earlier = insn->previous; earlier && !use->part; earlier = earlier->previous)
        EACH_VIRTUAL_DEF (def, earlier)
            if (def->reg != use->reg && reg_class(function, def->reg) == reg_class(function, use->reg)) return def->reg;
    return 0;
}

/* Another register of the class, or 0 if there is none. */
static Reg other_register(const Target *target, unsigned register_class, Reg reg) {
    const uint8_t *registers = target->classes[register_class].registers;
    uint32_t count = register_class ? strlen((const char *)registers) : 0;
    if (count < 2) return 0;
    uint32_t at = pick_below(count);
    return registers[registers[at] == reg ? (at + 1) % count : at];
}

static void spoil_instance(const Function *function, Insn *insn) {
    EACH_VIRTUAL_USE (use, insn)
        if (other_value(function, insn, use) && strikes("pipeliner", "swapped-value"))
            use->reg = other_value(function, insn, use);
    Operand *offset = insn->info->offset == NO_OPERAND ? NULL : &insn->operands[insn->info->offset];
    if (offset && offset->kind == OPERAND_IMMEDIATE && insn_accesses_memory(insn) &&
        strikes("pipeliner", "wrong-offset"))
        offset->value += insn->memory->size;
    if (is_ordinary(insn) && !insn_is_generic(insn) && strikes("pipeliner", "dropped-instruction")) drop(insn);
}

/* The blocks of an expansion are the newest. */
void intercepted_check_pipeline(const Function *function, const Expansion *expansion) {
    EACH (block, function->blocks)
        if (block->id >= expansion->entry->id && block != expansion->join)
            EACH_INSN (insn, block) spoil_instance(function, insn);
    if (!strstr(plan.switched_off, "pipeline")) real_check_pipeline(function, expansion);
}

static void swap_registers(const Function *function, const char *part, const Insn *insn) {
    const Target *target = target_of(function);
    EACH_REGISTER (operand, insn) {
        Reg other = other_register(target, target->registers[operand->reg].register_class, operand->reg);
        if (other && strikes(part, operand_is_def(operand) ? "swapped-result" : "swapped-input")) operand->reg = other;
    }
}

/* A bundle takes a register whether or not that is free. */
void intercepted_rewrite_function(Allocator *allocator) {
    EACH (bundle, allocator->bundles) {
        if (!bundle->ranges.count || !bundle->assigned) continue;
        Reg other = other_register(allocator->target, bundle->register_class, bundle->assigned);
        if (other && strikes("allocator", "ignored-interference")) bundle->assigned = other;
    }
    real_rewrite_function(allocator);
}

/* The next spill slot, going round. */
static uint32_t other_slot(const Function *function, uint32_t slot) {
    do slot = (slot + 1) % function->frame.slots.count;
    while (function->frame.slots.items[slot].kind != SLOT_SPILL);
    return slot;
}

void intercepted_allocate_registers(Function *function) {
    real_allocate_registers(function);
    EACH_FUNCTION_INSN (insn, function) {
        swap_registers(function, "allocator", insn);
        if (!is_allocators(insn)) continue;
        Operand *slot = insn->flags & INSN_SPILLS ? &insn->operands[insn->info->base] : NULL;
        if (slot && strikes("allocator", "wrong-slot")) slot->index = other_slot(function, slot->index);
        if (is_ordinary(insn->previous) && strikes("allocator", "early-move")) place_after(insn->previous, insn);
        if (strikes("allocator", "dropped-move")) drop(insn);
    }
}

static void spoil_packet(const Function *function, Insn *insn) {
    const char *part = "packetiser";
    EACH_USE (use, insn)
        if (use->flags & OPERAND_NEW && strikes(part, "old-value")) use->flags &= ~OPERAND_NEW;
    if (!is_ordinary(insn)) return;
    if (is_ordinary(insn->previous) && !(insn->flags & INSN_JOINS)) {
        if (target_of(function)->issue.has_packets && strikes(part, "merged-packets")) insn->flags |= INSN_JOINS;
        if (strikes(part, "swapped-neighbours")) place_after(insn->previous, insn);
    }
    if (insn->flags & INSN_JOINS && strikes(part, "split-packet")) insn->flags &= ~INSN_JOINS;
    if (strikes(part, "dropped-instruction")) drop(insn);
}

void intercepted_schedule_after_allocation(Function *function) {
    real_schedule_after_allocation(function);
    EACH_FUNCTION_INSN (insn, function) spoil_packet(function, insn);
}

/* ---- The command ---- */

void intercepted_check_order(Function *function) {
    if (!strstr(plan.switched_off, "order")) real_check_order(function);
}

void intercepted_check_values(Function *function) {
    if (!strstr(plan.switched_off, "values")) real_check_values(function);
}

void intercepted_check_machine(Function *function) {
    if (!strstr(plan.switched_off, "machine")) real_check_machine(function);
}

int intercepted_main(int argc, char **argv) {
    if (argc < 4) return fprintf(stderr, "usage: inject_fault FAULT SITE OFF FLAGS...\n"), 2;
    plan.fault = argv[1];
    plan.site = strtoul(argv[2], NULL, 10);
    plan.switched_off = argv[3];
    argv[3] = argv[0];
    int status = real_main(argc - 3, argv + 3);
    for (const Sites *sites = plan.sites; sites->part && !strcmp(plan.fault, "count"); sites++)
        printf("%s/%s %u\n", sites->part, sites->name, sites->count);
    return status;
}
