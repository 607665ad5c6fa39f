#include "emit/passes.h"
#include "targets/target.h"

enum { LITERAL_BYTES = 4 };

/* Alignment is counted at its worst. */
static void measure(const Function *function, BlockExtent *extents) {
    uint32_t offset = 0;
    EACH (block, function->blocks) {
        offset += block->align ? block->align - 2 : 0;
        extents[block->id].start = offset;
        EACH_INSN (insn, block) {
            Encoding encoding;
            encoding.count = encoding.bytes = encoding.packet_flags = 0;
            if (insn_is_assembly(insn)) encoding.bytes = assembly_size_bound(function, insn);
            else target_of(function)->encode(function, insn, &encoding);
            insn->mark = insn->flags & INSN_JOINS ? insn->previous->mark : offset;
            if (__builtin_add_overflow(offset, encoding.bytes, &offset))
                fail(function->diagnostics, "the function is too large for a branch to cross");
        }
        extents[block->id].end = offset += block->literals.count ? LITERAL_BYTES - 2 : 0;
        offset += LITERAL_BYTES * block->literals.count;
    }
}

const BlockExtent *measure_code(const Function *function) {
    BlockExtent *extents = NEW_ARRAY(function->scratch, BlockExtent, function->block_count);
    measure(function, extents);
    return extents;
}

void relax_branches(Function *function, Widener widen) {
    BlockExtent *extents = NEW_ARRAY(function->scratch, BlockExtent, function->block_count);
    for (bool changed = true; changed;) {
        changed = false;
        measure(function, extents);
        EACH_FUNCTION_INSN (insn, function)
            if (insn->op != OP_FALL && insn->op != OP_JUMP_TABLE && !insn_has_side_exit(insn))
                EACH_TARGET (target, insn)
                    changed |= widen(function, insn, (int64_t)extents[target->block->id].start - insn->mark);
    }
}
