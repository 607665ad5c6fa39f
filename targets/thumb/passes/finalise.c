/* The finaliser: IT blocks, the flags that 16-bit forms may set, and the form of each branch and
 * low-overhead loop. `wls` and `le` have counted as setting the flags all along, so a compare and a
 * branch can always take their place. */
#include "check/order.h"
#include "ir/cfg.h"
#include "layout/relax.h"
#include "regalloc/form_record.h"
#include "targets/thumb/thumb.h"

enum { IT_BLOCK_LENGTH = 4, PROGRAM_COUNTER_LEAD = 4, ZERO_TEST_REACH = 126, LOOP_REACH = 4094 };

#define LEAST_RATE_OF_REPEATS 0.8f

/* The flags are never live from block to block. */
static void mark_dead_flags(Block *block) {
    bool is_live = false;
    EACH_INSN_REVERSED (insn, block) {
        if (!is_live) insn->flags |= INSN_FLAGS_DEAD;
        is_live = insn_reads(insn, FLAGS) || (is_live && !may_set_flags(insn, FLAGS));
    }
}

static bool needs_it(const Insn *insn) { return insn_guard(insn) && insn->op != OP_JUMP; }

/* MC's mask has a 1 for each later instruction with the opposite condition, and then a 1 to end it. */
static void form_it_blocks(Function *function, Block *block) {
    for (Insn *first = block->first, *end; first; first = end) {
        end = first->next;
        if (!needs_it(first)) continue;
        unsigned condition = insn_guard(first)->condition, mask = 0, bit = 1 << (IT_BLOCK_LENGTH - 1);
        for (; bit > 1 && needs_it(end) && insn_guard(end)->condition / 2 == condition / 2; bit >>= 1, end = end->next)
            mask |= insn_guard(end)->condition != condition ? bit : 0;
        insn_insert(block, first,
                    target_insn(function, t2IT, OPERANDS(operand_immediate(condition), operand_immediate(mask | bit))));
    }
}

/* Folds `cmp rN, #0` into the branch after it, which then tests the register itself. */
static void fold_zero_test(Function *function, Block *block) {
    Insn *branch = block_terminator(block), *compare = branch->previous;
    Operand *guard = insn_guard(branch);
    if (!guard || guard->condition > IF_NE || !compare || compare->op != t2CMPri || compare->operands[1].value) return;
    bool goes_forwards = branch->flags & INSN_LOOPS_BACK || branch->operands[0].block->order > block->order + 1;
    if (!is_low_register(compare->operands[0].reg) || !goes_forwards) return;
    Operand tested = compare->operands[0];
    tested.flags = guard->flags, tested.condition = guard->condition;
    rewrite_begin(function, compare), rewrite_begin(function, branch);
    *guard = tested;
    rewrite_end(branch);
    note_replaced(function, compare);
    insn_remove(compare);
}

static bool set_flag(Insn *insn, unsigned flag) {
    bool changed = !(insn->flags & flag);
    insn->flags |= flag;
    return changed;
}

static bool is_within(int64_t offset, unsigned bits) { return offset == sign_extend(offset, bits); }

static bool widen(Function *function, Insn *insn, int64_t distance) {
    (void)function;
    int64_t offset = distance - PROGRAM_COUNTER_LEAD;
    const Block *target = insn->operands[insn->op == OP_LOOP_TEST ? 3 : 0].block;
    bool goes_forwards = target->order > insn->block->order, is_plain = insn->op == OP_JUMP && !insn_guard(insn);
    if (insn->flags & INSN_LOOPS_BACK) {
        if (magnitude(offset) + 2 <= LOOP_REACH) return false;
        insn->flags &= ~INSN_LOOPS_BACK;
        return true;
    }
    if (!(insn->flags & INSN_FALLS_BACK) && !is_plain && (insn->op != OP_JUMP || insn_guard(insn)->reg != FLAGS)) {
        bool reaches = goes_forwards == (insn->op != OP_LOOP_END) &&
                       magnitude(offset) <= (insn->op == OP_JUMP ? ZERO_TEST_REACH : LOOP_REACH);
        return !reaches && set_flag(insn, INSN_FALLS_BACK);
    }
    /* The branch proper may come up to 8 bytes into what stands for the instruction. */
    if (!goes_forwards) offset -= 8;
    if (!is_within(offset, is_plain ? 12 : 9) && set_flag(insn, INSN_FAR)) return true;
    return !is_plain && !is_within(offset, 21) && set_flag(insn, INSN_VERY_FAR);
}

/* `le` works with any count in LR, and so does `subs` after `dls`; but a loop that has lost its `le`
 * gains nothing from a special start. A move is shorter than `dls`, too. */
static bool follow_ends(const Function *function) {
    const HardwareLoop *loops = find_hardware_loops(function);
    bool changed = false;
    for (const HardwareLoop *loop = loops; loop < loops + function->hardware_loop_count; loop++) {
        if (loop->end && function->options.force_loop_fallback) set_flag(loop->end, INSN_FALLS_BACK);
        if (loop->end && function->optimise_size && loop->start->op == OP_LOOP_START &&
            !(loop->start->flags & INSN_TAIL_MASKED))
            changed |= set_flag(loop->start, INSN_FALLS_BACK);
        if (loop->start && (!loop->end || (loop->end->flags & (INSN_FALLS_BACK | INSN_TAIL_MASKED)) == INSN_FALLS_BACK))
            changed |= set_flag(loop->start, INSN_FALLS_BACK);
    }
    return changed;
}

/* The core remembers one `le`, and repeats it for nothing. So a loop that calls nothing, and is likely to go round
 * several times, ends in one even without a count. */
void thumb_end_uncounted_loops(Function *function) {
    bool *is_ended = NEW_ARRAY(function->scratch, bool, function->block_count);
    if (!function->options.hardware_loops || function->machine->emulates_loops || function->optimise_size ||
        function->options.force_loop_fallback)
        return;
    EACH_REVERSED (block, function->blocks) {
        const Loop *loop = block->loop;
        const LoopRecord *record = loop ? loop->header->record : NULL;
        if (!record || !loop->is_innermost || record->has_call || !record->why_no_form) continue;
        EACH_TERMINATOR (jump, block) {
            const Block *to = jump->op == OP_JUMP ? jump->operands[0].block : NULL;
            if (!to || to->loop != loop || to->order > block->order || is_ended[loop->header->id]) continue;
            is_ended[loop->header->id] = true;
            if (edge_frequency(block, to) >= LEAST_RATE_OF_REPEATS * block->frequency) jump->flags |= INSN_LOOPS_BACK;
        }
    }
}

static void record_form(const Function *function, const HardwareLoop *loop, LoopRecord *record) {
    bool tests = loop->start && loop->start->op == OP_LOOP_TEST;
    if (loop->end->flags & INSN_TAIL_MASKED) record->form = tests ? "wlstp" : "dlstp";
    else if (loop->end->flags & INSN_FALLS_BACK)
        record->why_no_form = function->options.force_loop_fallback ? "the fallback was forced"
                                                                    : "its start lies beyond the reach of `le`";
    else if (loop->start->flags & INSN_FALLS_BACK) record->form = "le";
    else record->form = tests ? "wls" : "dls";
}

static void record_forms(const Function *function) {
    const HardwareLoop *loops = find_hardware_loops(function);
    for (const HardwareLoop *loop = loops; loop < loops + function->hardware_loop_count; loop++)
        if (loop->end && record_around(loop->end)) record_form(function, loop, record_around(loop->end));
    EACH (block, function->blocks)
        EACH_TERMINATOR (jump, block)
            if (jump->flags & INSN_LOOPS_BACK) record_around(jump)->uncounted_form = "le";
}

void thumb_fold_zero_tests(Function *function) {
    EACH (block, function->blocks) fold_zero_test(function, block);
}

void thumb_form_blocks(Function *function) {
    EACH (block, function->blocks) {
        mark_dead_flags(block);
        form_it_blocks(function, block);
        thumb_form_vpt_blocks(function, block);
    }
}

void thumb_settle_loop_starts(Function *function) {
    thumb_settle_tail_starts(function);
    follow_ends(function);
}

void thumb_relax(Function *function) {
    do relax_branches(function, widen);
    while (follow_ends(function) || thumb_settle_tail_starts(function) || thumb_settle_tables(function) ||
           thumb_settle_literals(function));
    record_forms(function);
}
