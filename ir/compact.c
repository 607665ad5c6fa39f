#include "ir/compact.h"

/* Less code than this stays in the cache wherever it lies. Sanitizers are to see every function moved. */
enum { LEAST_REGISTERS = ARENAS_ARE_EXACT ? 0 : 4096 };

static void move_block(Function *function, Block *block) {
    const Insn *old = block->first;
    block->first = block->last = NULL;
    for (; old; old = old->next) {
        Insn *insn = insn_clone(function, old);
        insn_insert(block, NULL, insn);
        EACH_VIRTUAL_DEF (def, insn) reg_info(function, def->reg)->def = insn;
    }
}

void compact_code(Function *function) {
    if (function->registers.count < LEAST_REGISTERS) return;
    SWAP(function->code, function->old_code);
    function->insn_count = 1;
    EACH (block, function->blocks) move_block(function, block);
    if (!function->source) arena_free(function->old_code);
}
