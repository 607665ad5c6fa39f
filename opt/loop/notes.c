/* Keeps what is noted about loops in step with the loops that are left. */
#include "analysis/alias.h"
#include "ir/cfg.h"
#include "opt/passes.h"

/* An access whose own loop has been folded away has promised nothing about the trips of the loop around that. */
static bool has_stale_promises(const Insn *insn) {
    const LoopRecord *record = record_around(insn);
    return insn_accesses_memory(insn) && insn->memory->promises && (!record || insn->memory->promises->loop != record);
}

void drop_stale_promises(Function *function) {
    EACH (block, function->blocks) {
        if (!block->loop) continue;
        EACH_INSN (insn, block)
            if (has_stale_promises(insn)) insn->memory = facts_without_promises(function->arena, insn->memory);
    }
}

void note_loops(Function *function) {
    drop_stale_promises(function);
    EACH (loop, function->loops) {
        LoopRecord *record = loop_record(function, loop);
        record->depth = loop->depth;
        record->block_count = loop->end - loop->header->order;
        record->is_innermost = loop->is_innermost;
        record->has_call = loop_has_call(function, loop);
        record->why_no_form = record->why_not_pipelined = "loops are not optimised at -O0";
    }
}
