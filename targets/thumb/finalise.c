/* The finaliser: IT blocks, the flags that 16-bit forms may set, and the form of each branch and
 * low-overhead loop. `wls` and `le` have counted as setting the flags all along, so a compare and a
 * branch can always take their place. */
#include "emit/passes.h"
#include "ir/cfg.h"
#include "targets/thumb/thumb.h"

enum { IT_BLOCK_LENGTH = 4, PROGRAM_COUNTER_LEAD = 4, ZERO_TEST_REACH = 126, LOOP_REACH = 4094 };

static bool touches_flags(const Insn *insn, bool as_def) {
    EACH_REGISTER (operand, insn)
        if (operand->reg == FLAGS && operand_is_def(operand) == as_def) return true;
    return as_def && insn_is(insn, IS_CALL);
}

/* The flags are never live from block to block. */
static void mark_dead_flags(Block *block) {
    bool is_live = false;
    EACH_INSN_REVERSED (insn, block) {
        if (!is_live) insn->flags |= INSN_FLAGS_DEAD;
        is_live = touches_flags(insn, false) || (is_live && !touches_flags(insn, true));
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
static void fold_zero_test(Block *block) {
    Insn *branch = block_terminator(block), *compare = branch->previous;
    Operand *guard = insn_guard(branch);
    if (!guard || guard->condition > IF_NE || !compare || compare->op != t2CMPri || compare->operands[1].value) return;
    if (!is_low_register(compare->operands[0].reg) || branch->operands[0].block->order <= block->order + 1) return;
    guard->reg = compare->operands[0].reg;
    guard->stamp = compare->operands[0].stamp;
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
 * gains nothing from a special start. */
static bool follow_ends(const Function *function) {
    const HardwareLoop *loops = find_hardware_loops(function);
    bool changed = false;
    for (const HardwareLoop *loop = loops; loop < loops + function->hardware_loop_count; loop++) {
        if (loop->end && function->options.force_loop_fallback) set_flag(loop->end, INSN_FALLS_BACK);
        if (loop->start && (!loop->end || loop->end->flags & INSN_FALLS_BACK))
            changed |= set_flag(loop->start, INSN_FALLS_BACK);
    }
    return changed;
}

void thumb_finalise(Function *function) {
    EACH (block, function->blocks) {
        fold_zero_test(block);
        mark_dead_flags(block);
        form_it_blocks(function, block);
    }
    follow_ends(function);
    do relax_branches(function, widen);
    while (follow_ends(function));
}
