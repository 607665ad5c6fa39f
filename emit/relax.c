#include "emit/passes.h"
#include "targets/target.h"

/* Sets each instruction's mark to the offset of its packet. Alignment is counted at its worst. */
static void measure(const Function *function, uint32_t *block_offset) {
    uint32_t offset = 0;
    EACH (block, function->blocks) {
        offset += block->align ? block->align - 2 : 0;
        block_offset[block->id] = offset;
        EACH_INSN (insn, block) {
            Encoding encoding;
            encoding.count = encoding.bytes = encoding.packet_flags = 0;
            if (insn_is_assembly(insn)) encoding.bytes = assembly_size_bound(function, insn);
            else target_of(function)->encode(function, insn, &encoding);
            insn->mark = insn->flags & INSN_JOINS ? insn->previous->mark : offset;
            if (__builtin_add_overflow(offset, encoding.bytes, &offset))
                fail(function->diagnostics, "the function is too large for a branch to cross");
        }
    }
}

void relax_branches(Function *function, Widener widen) {
    uint32_t *block_offset = NEW_ARRAY(function->scratch, uint32_t, function->block_count);
    for (bool changed = true; changed;) {
        changed = false;
        measure(function, block_offset);
        EACH_FUNCTION_INSN (insn, function)
            if (insn->op != OP_FALL && insn->op != OP_JUMP_TABLE && !insn_has_side_exit(insn))
                EACH_TARGET (target, insn)
                    changed |= widen(function, insn, (int64_t)block_offset[target->block->id] - insn->mark);
    }
}
