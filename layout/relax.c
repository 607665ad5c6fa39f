/* Measures the final code, and has the target widen what does not reach. */
#include "layout/relax.h"
#include "emit/passes.h"
#include "machine/target.h"

enum { LITERAL_BYTES = 4, LEAST_CODE_ALIGN = 2 };

static uint32_t most_padding(uint32_t align) { return MAX(align, LEAST_CODE_ALIGN) - LEAST_CODE_ALIGN; }

static uint32_t advanced(const Function *function, uint32_t offset, uint32_t bytes) {
    if (__builtin_add_overflow(offset, bytes, &offset))
        fail(function->diagnostics, "the function is too large for a branch to cross");
    return offset;
}

static uint32_t measure_block(const Function *function, const Block *block, uint32_t offset) {
    EACH_INSN (insn, block) {
        Encoding encoding;
        encoding.count = encoding.bytes = encoding.packet_flags = 0;
        if (insn_is_assembly(insn)) encoding.bytes = assembly_size_bound(function, insn);
        else target_of(function)->output.encode(function, insn, &encoding);
        insn->mark = insn->flags & INSN_JOINS ? insn->previous->mark : offset;
        offset = advanced(function, offset, encoding.bytes);
    }
    return offset + (block->literals.count ? most_padding(LITERAL_BYTES) : 0);
}

static uint32_t move_block(const Function *function, const Block *block, BlockExtent old, uint32_t offset) {
    EACH_INSN (insn, block) insn->mark += offset - old.start;
    return advanced(function, offset, old.end - old.start);
}

/* Alignment is counted at its worst. A block that `is_measured` only moves. */
static void measure(const Function *function, BlockExtent *extents, const bool *is_measured) {
    uint32_t offset = 0;
    EACH (block, function->blocks) {
        offset += most_padding(block->align);
        uint32_t end = is_measured && is_measured[block->id] ? move_block(function, block, extents[block->id], offset)
                                                             : measure_block(function, block, offset);
        extents[block->id] = (BlockExtent){offset, end};
        offset = end + LITERAL_BYTES * block->literals.count;
    }
}

const BlockExtent *measure_code(const Function *function) {
    BlockExtent *extents = NEW_ARRAY(function->scratch, BlockExtent, function->block_count);
    measure(function, extents, NULL);
    return extents;
}

static bool widen_branches(Function *function, const Block *block, const BlockExtent *extents, Widener widen) {
    bool changed = false;
    EACH_INSN (insn, block)
        if (insn->op != OP_FALL && insn->op != OP_JUMP_TABLE && !insn_has_side_exit(insn))
            EACH_TARGET (target, insn)
                changed |= widen(function, insn, (int64_t)extents[target->block->id].start - insn->mark);
    return changed;
}

void relax_branches(Function *function, Widener widen) {
    BlockExtent *extents = NEW_ARRAY(function->scratch, BlockExtent, function->block_count);
    bool *is_measured = NEW_ARRAY(function->scratch, bool, function->block_count);
    for (bool changed = true; changed;) {
        changed = false;
        measure(function, extents, is_measured);
        EACH (block, function->blocks) {
            is_measured[block->id] = !widen_branches(function, block, extents, widen);
            changed |= !is_measured[block->id];
        }
    }
}
