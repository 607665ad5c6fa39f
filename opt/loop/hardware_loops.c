/* Decides which loops count in hardware, and at which level. */
#include "analysis/counter_obstacles.h"
#include "analysis/masked_trips.h"
#include "analysis/trip_count.h"
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/passes.h"

/* An early exit mostly needs the loop's own counter, and then a second one would be stepped beside it. */
static bool repays_emulation(const Function *function, const Loop *loop) {
    unsigned exits = 0;
    EACH_LOOP_BLOCK (block, function, loop)
        EACH (successor, block->successors) exits += !loop_contains(loop, successor);
    return exits == 1 && !function->optimise_size;
}

static const char *obstacle(const Function *function, const Loop *loop, unsigned level) {
    if (!function->options.hardware_loops) return "hardware loops are switched off";
    if (!function->machine->loop_levels || (function->machine->emulates_loops && !repays_emulation(function, loop)))
        return "the CPU has no hardware loops";
    EACH_LOOP_BLOCK (block, function, loop) {
        const char *reason = counter_obstacle(function, block);
        if (reason) return reason;
    }
    if (level == function->machine->loop_levels) return "the loops inside it take every loop counter";
    return level || loop->is_innermost ? NULL : "it holds loops that are not counted";
}

static TripCount count_of(Function *function, const Loop *loop, KnownBitsTable *known, AffineLoop *affine) {
    if (!affine_analyse(function, loop, affine))
        return (TripCount){0, COUNT_NONE, "it has more than one way back to its start"};
    TripCount trips = build_trip_count(affine, known);
    /* A counter of another width has been looked at already. */
    if (!trips.count && loop_record(function, loop)->count_kind == COUNT_UNPROVED)
        return (TripCount){0, COUNT_UNPROVED, "its counter is not of 32 bits, and may wrap or make 2^32 trips"};
    return trips;
}

static void convert(const AffineLoop *loop, Reg count, unsigned level) {
    Function *function = loop->function;
    Block *header = loop->loop->header, *latch = loop->latch;
    Operand which = operand_immediate(level), number = operand_immediate(function->hardware_loop_count++);
    Builder builder = builder_at_end(function, loop->preheader);
    build_insn(&builder, OP_LOOP_START, OPERANDS(operand_use(count), which, number));
    Insn *branch = block_terminator(latch);
    if (branch->operands[0].block != header) latch->last->operands[0] = branch->operands[0];
    insn_rewrite(function, branch, OP_LOOP_END, OPERANDS(operand_block(header), which, number));
    float trips = header->record->measured_trips / (float)MAX(header->record->copies, 1);
    latch->odds = (Odds){.chance = trips > 1 ? 1 - 1 / trips : 0};
}

void form_hardware_loops(Function *function) {
    if (!function->loops.count) return;
    cfg_add_preheaders(function);
    KnownBitsTable known = known_bits_analyse(function);
    const uint32_t *uses = function->machine->vectors && function->names_vectors ? count_uses(function) : NULL;
    uint32_t *levels_inside = NEW_ARRAY(function->scratch, uint32_t, function->block_count);
    EACH (loop, function->loops) {
        uint32_t level = levels_inside[loop->header->id];
        AffineLoop affine;
        LoopRecord *record = loop_record(function, loop);
        TripCount trips = count_of(function, loop, &known, &affine);
        const char *reason = obstacle(function, loop, level);
        record->count_kind = trips.kind;
        record->why_no_form = reason ? reason : trips.why_not;
        record->why_not_pipelined = loop->is_innermost ? "it is no hardware loop" : "it holds other loops";
        if (!record->why_no_form && uses)
            mark_tail_mask(&affine, &known, uses, trips.count, function->hardware_loop_count);
        if (!record->why_no_form) convert(&affine, trips.count, level++);
        if (loop->parent) levels_inside[loop->parent->header->id] = MAX(levels_inside[loop->parent->header->id], level);
    }
    cfg_analyse(function);
    remove_dead_code(function);
}

/* The test sets the counter on both ways, so it cannot be the early exit of a loop that still counts. */
static void fold_guard(Function *function, Insn *start) {
    Block *preheader = start->block;
    if (preheader->predecessors.count != 1 || counter_obstacle(function, preheader)) return;
    Block *guard_block = preheader->predecessors.items[0];
    Insn *branch = block_terminator(guard_block);
    const Operand *guard = insn_guard(branch);
    if (branch->op != OP_JUMP || !guard || lies_in_hardware_loop(guard_block)) return;
    const Insn *test = reg_def(function, guard->reg);
    if ((test->op != OP_EQ && test->op != OP_NE) || insn_input(test, 0) != insn_input(start, 0) ||
        !reg_equals(function, insn_input(test, 1), 0))
        return;
    bool jumps_on_zero = (test->op == OP_EQ) == (guard->condition == IF_TRUE);
    Block *on_zero = (jumps_on_zero ? branch : guard_block->last)->operands[0].block;
    if (on_zero == preheader || on_zero->order <= guard_block->order) return;
    insn_rewrite(function, branch, OP_LOOP_TEST,
                 OPERANDS(start->operands[0], start->operands[1], start->operands[2], operand_block(on_zero)));
    guard_block->last->operands[0].block = preheader;
    guard_block->odds = (Odds){0};
    insn_remove(start);
}

static void estimate_trips(KnownBitsTable *known, Block *header, Reg count) {
    int64_t exact;
    header->has_exact_trips = reg_is_constant(known->function, count, &exact);
    header->expected_trips =
        header->has_exact_trips ? (uint32_t)exact : MAX((uint32_t)(guess_trips(known, header->loop, count) + 0.5f), 1);
    if (!header->record) return;
    header->record->trips = header->expected_trips;
    header->record->count_kind = header->has_exact_trips ? COUNT_CONSTANT : COUNT_RUN_TIME;
}

/* Such a loop may yet start from another count. */
static bool has_tail_mask(const Function *function, const Loop *loop) {
    if (loop && function->machine->vectors)
        EACH_LOOP_BLOCK (block, function, loop)
            EACH_INSN (insn, block)
                if (insn->op == OP_TAIL_MASK) return true;
    return false;
}

void finish_hardware_loops(Function *function) {
    if (!function->hardware_loop_count) return;
    declare_counter_clobbers(function);
    KnownBitsTable known = known_bits_analyse(function);
    const HardwareLoop *loops = find_hardware_loops(function);
    for (const HardwareLoop *loop = loops; loop < loops + function->hardware_loop_count; loop++) {
        if (loop->start && !loop->end) insn_remove(loop->start);
        if (!loop->start || !loop->end) continue;
        estimate_trips(&known, loop->end->operands[0].block, insn_input(loop->start, 0));
        if (target_of(function)->loops.has_test && !has_tail_mask(function, loop->end->block->loop))
            fold_guard(function, loop->start);
    }
    cfg_analyse(function);
    remove_dead_code(function);
}
