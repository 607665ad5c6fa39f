/* Removes a store that a later one of its block overwrites before anything may read it. */
#include "analysis/alias.h"
#include "ir/opcode_kinds.h"
#include "opt/passes.h"

enum { FARTHEST_STORE = 48 };

static bool is_plain_store(const Insn *insn) {
    return is_store_opcode(insn->op) && !insn_guard(insn) && !insn->memory->is_volatile;
}

/* Only what holds whatever the types say, since a program may read back as one type what it stored as another. */
static bool may_read(const Insn *insn, const Insn *store) {
    if (!insn_is(insn, READS_MEMORY)) return false;
    MemoryFacts read = *insn->memory;
    read.alias_type = NULL;
    read.is_invariant = false;
    return facts_may_alias(&read, store->memory);
}

static bool is_overwritten(const Insn *store) {
    const Insn *insn = store->next;
    for (unsigned steps = 0; insn && steps < FARTHEST_STORE; steps++, insn = insn->next) {
        if (insn_is(insn, HAS_EFFECTS) || may_read(insn, store) ||
            (insn_accesses_memory(insn) && insn->memory->is_volatile))
            return false;
        if (is_plain_store(insn) && insn->op == store->op && insn_input(insn, 1) == insn_input(store, 1) &&
            insn->memory->size == store->memory->size && insns_share_mask(insn, store))
            return true;
    }
    return false;
}

void remove_dead_stores(Function *function) {
    bool changed = false;
    EACH_FUNCTION_INSN (insn, function)
        if (is_plain_store(insn) && is_overwritten(insn)) insn_remove(insn), changed = true;
    if (changed) remove_dead_code(function);
}
