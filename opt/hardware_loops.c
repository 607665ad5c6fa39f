/* Decides which loops count in hardware, and at which level. */
#include "ir/cfg.h"
#include "opt/passes.h"
#include "opt/trip_count.h"
#include "targets/target.h"

enum { USUAL_TRIPS = 10 };

/* A call may change any loop counter, and inline assembly may hold a loop of its own. */
static bool has_call(const Block *block) {
    EACH_INSN (insn, block)
        if (insn_is(insn, IS_CALL) || insn->op == OP_ASSEMBLY) return true;
    return false;
}

static bool loop_has_call(const Function *function, const Loop *loop) {
    EACH_LOOP_BLOCK (block, function, loop)
        if (has_call(block)) return true;
    return false;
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
    latch->branch_probability = 0;
}

void form_hardware_loops(Function *function) {
    if (!function->loops.count || !function->options.hardware_loops) return;
    cfg_add_preheaders(function);
    KnownBitsTable known = known_bits_analyse(function);
    uint32_t *levels_inside = NEW_ARRAY(function->scratch, uint32_t, function->block_count);
    EACH (loop, function->loops) {
        uint32_t level = levels_inside[loop->header->id];
        AffineLoop affine;
        bool may_count =
            level < function->machine->loop_levels && (level || loop->is_innermost) && !loop_has_call(function, loop);
        Reg count = may_count && affine_analyse(function, loop, &affine) ? build_trip_count(&affine, &known) : 0;
        if (count) convert(&affine, count, level++);
        if (loop->parent) levels_inside[loop->parent->header->id] = MAX(levels_inside[loop->parent->header->id], level);
    }
    cfg_analyse(function);
    remove_dead_code(function);
}

static void fold_guard(Function *function, Insn *start) {
    Block *preheader = start->block;
    if (preheader->predecessors.count != 1 || has_call(preheader)) return;
    Block *guard_block = preheader->predecessors.items[0];
    Insn *branch = block_terminator(guard_block);
    const Operand *guard = insn_guard(branch);
    if (branch->op != OP_JUMP || !guard) return;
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
    guard_block->branch_probability = 0;
    insn_remove(start);
}

static void estimate_trips(KnownBitsTable *known, Block *header, Reg count) {
    int64_t exact;
    header->has_exact_trips = reg_is_constant(known->function, count, &exact);
    header->expected_trips =
        header->has_exact_trips ? (uint32_t)exact : MIN(known_maximum(known, count) / 2 + 1, USUAL_TRIPS);
}

void finish_hardware_loops(Function *function) {
    if (!function->hardware_loop_count) return;
    KnownBitsTable known = known_bits_analyse(function);
    const HardwareLoop *loops = find_hardware_loops(function);
    for (const HardwareLoop *loop = loops; loop < loops + function->hardware_loop_count; loop++) {
        if (loop->start && !loop->end) insn_remove(loop->start);
        if (!loop->start || !loop->end) continue;
        estimate_trips(&known, loop->end->operands[0].block, insn_input(loop->start, 0));
        if (target_of(function)->has_loop_test) fold_guard(function, loop->start);
    }
    cfg_analyse(function);
    remove_dead_code(function);
}
