/* A short loop that tests for its own end pays for a taken branch on each trip. Copies of it, laid end to end, fall into
 * one another instead. The code has its registers, so the copies are exact. */
#include "ir/cfg.h"
#include "layout/passes.h"
#include "machine/target.h"

enum { MOST_INSTRUCTIONS = 24, MOST_ADDED = 48, MOST_BLOCKS = 4 };
#define LEAST_TRIPS 3.0f

/* 0 if it may not be copied. */
static uint32_t length_of(const Block *block) {
    uint32_t length = 0;
    EACH_INSN (insn, block) {
        if (insn_is_generic(insn) && insn->op != OP_JUMP && insn->op != OP_COPY && insn->op != OP_PAIR) return 0;
        length += insn->op != OP_JUMP || insn_guard(insn) || !length;
    }
    return length;
}

/* The first block of the run that this one ends by jumping back to it, or NULL. */
static Block *start_of_run(const Block *last) {
    if (!last->loop || !last->loop->is_innermost) return NULL;
    EACH (first, last->successors)
        if (first->order <= last->order && last->order - first->order < MOST_BLOCKS && first->loop == last->loop &&
            edge_frequency(last, first) * LEAST_TRIPS >= last->frequency * (LEAST_TRIPS - 1))
            return first;
    return NULL;
}

static uint32_t count_copies(const Function *function, const Block *first, const Block *last, uint32_t *added) {
    const LoopRecord *record = last->loop->header->record;
    if (record && (record->hints.no_unrolling || record->hints.only_forced)) return 1;
    uint32_t length = 0;
    for (uint32_t at = first->order; at <= last->order; at++) {
        const Block *block = function->blocks.items[at];
        if (!length_of(block) || block->loop != last->loop) return 1;
        length += length_of(block);
    }
    uint32_t copies =
        MIN(MIN(MOST_INSTRUCTIONS / length, core_of(function)->most_loop_copies), 1 + (MOST_ADDED - *added) / length);
    *added += copies ? (copies - 1) * length : 0;
    return copies;
}

/* Appends a copy of the last `count` blocks, and leads those into it. */
static void repeat(Function *function, BlockVector *all, uint32_t count, Block *top) {
    uint32_t start = all->count - count;
    for (uint32_t at = 0; at < count; at++) {
        Block *original = all->items[start + at];
        Block *copy = copy_allocated_block(function, original, original->frequency);
        PUSH(function->arena, *all, copy);
    }
    Block **originals = all->items + start, **copies = originals + count;
    for (uint32_t at = 0; at < count; at++)
        for (uint32_t target = 1; target < count; target++)
            block_retarget(copies[at], originals[target], copies[target]);
    block_retarget(originals[count - 1], top, copies[0]);
}

void repeat_short_loops(Function *function) {
    if (function->optimise_size || core_of(function)->most_loop_copies < 2) return;
    BlockVector originals = function->blocks, all = {0};
    uint32_t untouched = 0, added = 0;
    EACH (block, originals) {
        PUSH(function->arena, all, block);
        Block *first = start_of_run(block);
        if (!first || first->order < untouched) continue;
        for (uint32_t copies = count_copies(function, first, block, &added); copies > 1; copies--) {
            repeat(function, &all, block->order - first->order + 1, first);
            untouched = block->order + 1;
        }
    }
    function->blocks = all;
    cfg_link(function);
}
