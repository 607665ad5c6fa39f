#include "sched/modulo/pipeliner.h"

#include "ir/cfg.h"
#include "opt/passes.h"
#include "sched/modulo/choice.h"

static uint32_t body_length(const Block *block) {
    uint32_t count = 0;
    for (const Insn *insn = block_body(block); !insn_is(insn, IS_TERMINATOR); insn = insn->next) count++;
    return count;
}

/* Why the scheduler cannot take the loop, or NULL. */
static const char *obstacle(const Function *function, const Loop *loop, const LoopRecord *record,
                            const bool *outlives) {
    const Block *block = loop->header;
    if (block_terminator(block)->op != OP_LOOP_END && record->why_no_form) return "it is no hardware loop";
    if (function->masked_lanes && block_terminator(block)->op == OP_LOOP_END &&
        function->masked_lanes[block_terminator(block)->operands[2].value])
        return "the mask of its last trip would apply to the stages of other trips";
    if (!loop_is_one_block(loop)) return "branches are left in its body after if-conversion";
    if (!modulo_can_afford(body_length(block))) return "its body is too long for the scheduler's budget";
    for (const Insn *insn = block_body(block); !insn_is(insn, IS_TERMINATOR); insn = insn->next)
        if (is_barrier(function, insn))
            return "it holds inline assembly, a barrier or another instruction that nothing may pass";
    EACH_PHI (phi, block) {
        const Insn *next = reg_def(function, phi_input(phi, block)->reg);
        bool is_isolated = next->block == block && next->op != OP_PHI && !outlives[insn_result(phi)];
        if (!is_isolated) return "its body is too long for the scheduler's budget";
    }
    return body_length(block) && block->predecessors.count == 2 && block->expected_trips ? NULL
                                                                                         : "it has nothing to overlap";
}

/* Why the user would not have it pipelined, or NULL. */
static const char *prohibition(const Function *function, LoopHints hints) {
    if (!function->options.pipeliner) return "the pipeliner is switched off";
    if (hints.no_pipelining) return "a hint forbids it";
    if (hints.interval || function->options.force_pipeliner) return NULL;
    if (hints.only_forced) return "a hint allows only the transforms that are asked for";
    return function->optimise_size ? "the function is optimised for size" : NULL;
}

static const char *verdict(const Function *function, const Choice *choice, const LoopRecord *record) {
    if (choice->hindrance == LIMIT_REGISTERS) return "a shorter interval needs more registers than there are";
    if (choice->hindrance == LIMIT_TRIPS)
        return arena_format(function->module->arena,
                            "an interval of %u would not repay its prologue in the %u trips that are expected",
                            choice->least_interval, record->trips);
    return "overlapping its iterations would not shorten them";
}

static void warn_of_hints(const Function *function, LoopRecord *record, const char *unmet_interval,
                          const char *unmet_unrolling) {
    Arena *arena = function->module->arena;
    LoopHints hints = record->hints;
    if (hints.interval && unmet_interval)
        PUSH(arena, record->warnings,
             arena_format(arena, "the loop is not pipelined at the interval of %u that a hint asks for: %s",
                          hints.interval, unmet_interval));
    if ((hints.unroll_count > 1 || hints.unrolls_fully) && !hints.no_unrolling && unmet_unrolling)
        PUSH(arena, record->warnings,
             arena_format(arena, "the loop is not unrolled as a hint asks: %s", unmet_unrolling));
}

static bool *find_outliving(const Function *function) {
    bool *outlives = NEW_ARRAY(function->scratch, bool, function->registers.count);
    EACH_FUNCTION_INSN (insn, function)
        EACH_VIRTUAL_USE (use, insn) outlives[use->reg] |= reg_def(function, use->reg)->block != insn->block;
    return outlives;
}

static Expansion apply(const Choice *choice, Block *block, Insn *start, const bool *outlives) {
    const ModuloSchedule *schedule = &choice->schedule;
    block->record->stages = schedule->stages;
    block->record->unrolling = schedule->unrolling;
    block->record->scheduled_interval = schedule->interval;
    if (schedule->stages > 1) block->record->why_not_pipelined = NULL;
    Block *from = block->predecessors.items[block->predecessors.items[0] == block];
    return expand_schedule(choice->graph, schedule, from, start, outlives);
}

/* A loop that cannot be scheduled still has its bounds. One that counts for itself has its branch among its instructions. */
static void explain_unscheduled(Function *function, const Loop *loop, LoopRecord *record) {
    Block *block = loop->header;
    Insn *end = block_terminator(block)->op == OP_LOOP_END ? block_terminator(block) : block->last;
    if (!function->options.explains_loops || !loop_is_one_block(loop) || record->has_call || block_body(block) == end ||
        !modulo_can_afford(body_length(block)))
        return;
    DepGraph graph = graph_build(function, block_body(block), end, GRAPH_PIPELINED);
    explain_loop(&graph, NULL, record);
}

static bool pipeline_loop(const Pipeliner *pipeliner, const Loop *loop, Expansion *out) {
    Function *function = pipeliner->function;
    const bool *outlives = pipeliner->outlives;
    LoopRecord *record = loop_record(function, loop);
    Block *block = loop->header;
    const char *unable = loop->is_innermost ? obstacle(function, loop, record, outlives) : "it holds other loops",
               *unwilling = prohibition(function, record->hints);
    LoopHints hints = record->hints;
    record->why_not_pipelined = unable ? unable : unwilling;
    if (unable || (unwilling && !hints.unroll_count && !hints.unrolls_fully)) {
        warn_of_hints(function, record, record->why_not_pipelined, record->why_not_pipelined);
        explain_unscheduled(function, loop, record);
        return false;
    }
    Insn *end = block_terminator(block);

    if (unwilling) hints.no_pipelining = true, hints.interval = 0;
    Choice choice = choose_for_loop(function, block, hints);
    if (!unwilling) record->why_not_pipelined = verdict(function, &choice, record);
    warn_of_hints(function, record, unwilling ? unwilling : choice.unmet_interval, choice.unmet_unrolling);
    if (function->options.explains_loops) explain_loop(choice.body, &choice, record);
    if (choice.graph) *out = apply(&choice, block, pipeliner->hardware[end->operands[2].value].start, outlives);
    return choice.graph;
}

Pipeliner pipeliner_start(Function *function) {
    cfg_add_preheaders(function);
    Pipeliner pipeliner = {.function = function, .hardware = find_hardware_loops(function)};
    pipeliner.outlives = find_outliving(function);
    pipeliner.between_loops = *function->scratch;
    return pipeliner;
}

bool pipeliner_next(Pipeliner *pipeliner, Expansion *out) {
    Function *function = pipeliner->function;
    while (pipeliner->next < function->loops.count) {
        arena_rewind(function->scratch, pipeliner->between_loops);
        if (pipeline_loop(pipeliner, function->loops.items[pipeliner->next++], out)) return true;
    }
    cfg_analyse(function);
    simplify_flow(function);
    remove_dead_code(function);
    return false;
}
