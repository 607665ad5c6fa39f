/* Finds natural loops and makes each contiguous in the order of blocks. */
#include "ir/cfg.h"

static Loop *outermost(Loop *loop) {
    while (loop->parent) loop = loop->parent;
    return loop;
}

/* Inner loops have been found already, so the walk steps over each at its header. */
static void find_loop(Function *function, Block *header, BlockVector *work) {
    EACH (predecessor, header->predecessors)
        if (block_dominates(header, predecessor)) PUSH(function->scratch, *work, predecessor);
    if (!work->count) return;
    Loop *loop = NEW(function->arena, Loop);
    *loop = (Loop){.header = header, .is_innermost = true};
    PUSH(function->arena, function->loops, loop);
    header->loop = loop;
    while (work->count) {
        Block *block = POP(*work);
        if (block->loop) {
            Loop *inner = outermost(block->loop);
            if (inner == loop) continue;
            inner->parent = loop;
            loop->is_innermost = false;
            block = inner->header;
        } else {
            block->loop = loop;
        }
        EACH (predecessor, block->predecessors) PUSH(function->scratch, *work, predecessor);
    }
}

/* Each loop reserves room for all its blocks when its header is placed; `end` is its next free place. */
static void gather_loops(Function *function) {
    uint32_t *size = NEW_ARRAY(function->scratch, uint32_t, function->block_count);
    EACH (block, function->blocks)
        if (block->loop) size[block->loop->header->id]++;
    EACH (loop, function->loops)
        if (loop->parent) size[loop->parent->header->id] += size[loop->header->id];
    Block **placed = NEW_ARRAY(function->scratch, Block *, function->blocks.count);
    uint32_t outside = 0;
    EACH (block, function->blocks) {
        Loop *loop = block->loop;
        if (loop && loop->header == block) {
            uint32_t *next = loop->parent ? &loop->parent->end : &outside;
            loop->end = *next;
            loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
            *next += size[block->id];
        }
        block->order = loop ? loop->end++ : outside++;
        placed[block->order] = block;
    }
    for (uint32_t at = 0; at < function->blocks.count; at++) function->blocks.items[at] = placed[at];
}

void cfg_find_loops(Function *function) {
    BlockVector work = {0};
    function->loops.count = 0;
    EACH (block, function->blocks) block->loop = NULL;
    EACH_REVERSED (block, function->blocks) find_loop(function, block, &work);
    if (function->loops.count) gather_loops(function);
}

static Block *only_predecessor(const Loop *loop, bool inside) {
    Block *found = NULL;
    EACH (predecessor, loop->header->predecessors) {
        if (loop_contains(loop, predecessor) != inside) continue;
        if (found) return NULL;
        found = predecessor;
    }
    return found;
}

Block *loop_preheader(const Loop *loop) {
    Block *entering = only_predecessor(loop, false);
    return entering && entering->successors.count == 1 ? entering : NULL;
}

Block *loop_latch(const Loop *loop) { return only_predecessor(loop, true); }

bool loop_has_call(const Function *function, const Loop *loop) {
    EACH_LOOP_BLOCK (block, function, loop)
        EACH_INSN (insn, block)
            if (insn_is(insn, IS_CALL)) return true;
    return false;
}

bool loop_is_reducible(const Function *function, const Loop *loop) {
    EACH_LOOP_BLOCK (block, function, loop)
        EACH (next, block->successors)
            if (loop_contains(loop, next) && next->order <= block->order && !block_dominates(next, block)) return false;
    return true;
}

LoopRecord *loop_record(Function *function, const Loop *loop) {
    Module *module = function->module;
    if (loop->header->record) return loop->header->record;
    LoopRecord *record = loop->header->record = NEW(module->arena, LoopRecord);
    *record = (LoopRecord){.function = module_symbol(module, function->symbol)->name,
                           .header = "",
                           .is_removed = true,
                           .stages = 1,
                           .unrolling = 1};
    EACH_INSN (insn, loop->header)
        if (insn->location && !record->start.file) record->start = *insn->location;
    PUSH(module->arena, module->loops, record);
    return record;
}

bool lies_in_hardware_loop(const Block *block) {
    for (const Loop *loop = block->loop; loop; loop = loop->parent)
        EACH (latch, loop->header->predecessors)
            if (loop_contains(loop, latch) && block_terminator(latch)->op == OP_LOOP_END) return true;
    return false;
}

HardwareLoop *find_hardware_loops(const Function *function) {
    HardwareLoop *loops = NEW_ARRAY(function->scratch, HardwareLoop, function->hardware_loop_count);
    if (function->hardware_loop_count)
        EACH_FUNCTION_INSN (insn, function) {
            if (insn->op == OP_LOOP_START || insn->op == OP_LOOP_TEST) loops[insn->operands[2].value].start = insn;
            if (insn->op == OP_LOOP_END) loops[insn->operands[2].value].end = insn;
        }
    return loops;
}
