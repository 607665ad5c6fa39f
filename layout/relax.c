#include "layout/relax.h"
#include "machine/target.h"

enum { LITERAL_BYTES = 4, LEAST_CODE_ALIGN = 2 };

static uint32_t most_padding(uint32_t align) { return MAX(align, LEAST_CODE_ALIGN) - LEAST_CODE_ALIGN; }

static uint32_t advanced(const Function *function, uint32_t offset, uint32_t bytes) {
    if (__builtin_add_overflow(offset, bytes, &offset))
        fail(function->diagnostics, "the function is too large for a branch to cross");
    return offset;
}

static uint32_t measure_block(const Function *function, const Block *block, InsnTable *offsets, uint32_t offset) {
    EACH_INSN (insn, block) {
        Encoding encoding;
        encoding_clear(&encoding);
        if (insn_is_assembly(insn)) encoding.bytes = insn->assembly->bytes;
        else target_of(function)->output.encode(function, insn, &encoding);
        insn_table_set(function, offsets, insn,
                       insn->flags & INSN_JOINS ? insn_table_get(offsets, insn->previous) : offset);
        offset = advanced(function, offset, encoding.bytes);
    }
    return offset + (block->literals.count ? most_padding(LITERAL_BYTES) : 0);
}

static uint32_t move_block(const Function *function, const Block *block, Extents *extents, uint32_t offset) {
    BlockExtent old = extents->blocks[block->id];
    EACH_INSN (insn, block) extents->offsets.items[insn->id] += offset - old.start;
    return advanced(function, offset, old.end - old.start);
}

/* Alignment is counted at its worst. A block that `is_measured` only moves. */
static void measure(const Function *function, Extents *extents, const bool *is_measured) {
    uint32_t offset = 0;
    EACH (block, function->blocks) {
        offset += most_padding(block->align);
        uint32_t end = is_measured && is_measured[block->id]
                           ? move_block(function, block, extents, offset)
                           : measure_block(function, block, &extents->offsets, offset);
        extents->blocks[block->id] = (BlockExtent){offset, end};
        offset = end + LITERAL_BYTES * block->literals.count;
    }
}

static Extents no_extents(const Function *function) {
    return (Extents){NEW_ARRAY(function->scratch, BlockExtent, function->block_count), insn_table_create(function)};
}

Extents measure_code(const Function *function) {
    Extents extents = no_extents(function);
    measure(function, &extents, NULL);
    return extents;
}

static bool widen_branches(Function *function, const Block *block, const Extents *extents, Widener widen) {
    bool changed = false;
    EACH_INSN (insn, block)
        if (insn->op != OP_FALL && insn->op != OP_JUMP_TABLE && !insn_has_side_exit(insn))
            EACH_TARGET (target, insn)
                changed |=
                    widen(function, insn,
                          (int64_t)extents->blocks[target->block->id].start - insn_table_get(&extents->offsets, insn));
    return changed;
}

void relax_branches(Function *function, Widener widen) {
    Extents extents = no_extents(function);
    bool *is_measured = NEW_ARRAY(function->scratch, bool, function->block_count);
    for (bool changed = true; changed;) {
        changed = false;
        measure(function, &extents, is_measured);
        EACH (block, function->blocks) {
            is_measured[block->id] = !widen_branches(function, block, &extents, widen);
            changed |= !is_measured[block->id];
        }
    }
}

void fit_loops_to_lines(Function *function) {
    uint32_t line = core_of(function)->fetch_line_bytes;
    InsnTable offsets = {0};
    EACH (block, function->blocks)
        if (line && block->align && !function->options.loop_align && block_terminator(block)->op == OP_LOOP_END &&
            (measure_block(function, block, &offsets, 0) - 1) % line >= block->align)
            block->align = line;
}
