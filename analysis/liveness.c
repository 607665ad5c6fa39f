#include "analysis/liveness.h"

typedef struct FarUse {
    const Block *block;
    bool at_end;
    struct FarUse *next;
} FarUse;

/* Registers are added one at a time, so a repeat can only be the last entry. */
static bool add_once(Arena *arena, IndexVector *set, Reg reg) {
    if (set->count && LAST(*set) == reg) return false;
    PUSH(arena, *set, reg);
    return true;
}

static void walk_to_definition(const Function *function, Liveness *liveness, Reg reg, const FarUse *use,
                               BlockVector *work) {
    const Block *home = reg_def(function, reg)->block;
    if (use->at_end) add_once(function->scratch, &liveness->out[use->block->id], reg);
    if (use->block == home || !add_once(function->scratch, &liveness->in[use->block->id], reg)) return;
    PUSH(function->scratch, *work, (Block *)use->block);
    while (work->count) {
        const Block *block = POP(*work);
        EACH (predecessor, block->predecessors)
            if (add_once(function->scratch, &liveness->out[predecessor->id], reg) && predecessor != home &&
                add_once(function->scratch, &liveness->in[predecessor->id], reg))
                PUSH(function->scratch, *work, predecessor);
    }
}

Liveness liveness_analyse(const Function *function) { return liveness_of_some(function, NULL); }

Liveness liveness_of_some(const Function *function, const bool *is_wanted) {
    Arena *scratch = function->scratch;
    Liveness liveness = {NEW_ARRAY(scratch, IndexVector, function->block_count),
                         NEW_ARRAY(scratch, IndexVector, function->block_count)};
    FarUse **uses = NEW_ARRAY(scratch, FarUse *, function->registers.count);
    EACH_FUNCTION_INSN (insn, function)
        EACH_VIRTUAL_USE (use, insn) {
            if (is_wanted && !is_wanted[use->reg]) continue;
            bool at_end = insn->op == OP_PHI;
            if (at_end || reg_def(function, use->reg)->block != insn->block)
                uses[use->reg] = arena_copy(
                    scratch, &(FarUse){at_end ? use[1].block : insn->block, at_end, uses[use->reg]}, sizeof(FarUse));
        }
    BlockVector work = {0};
    for (Reg reg = FIRST_VIRTUAL; reg < function->registers.count; reg++)
        for (const FarUse *use = uses[reg]; use; use = use->next)
            walk_to_definition(function, &liveness, reg, use, &work);
    return liveness;
}

LiveSet live_create(const Function *function) {
    uint32_t count = function->registers.count;
    return (LiveSet){{NEW_ARRAY(function->scratch, uint32_t, count), 0, count},
                     NEW_ARRAY(function->scratch, uint32_t, count)};
}

void live_reset(LiveSet *set, IndexVector members) {
    set->members.count = 0;
    EACH (reg, members) live_add(set, reg);
}

bool live_add(LiveSet *set, Reg reg) {
    if (live_has(set, reg)) return false;
    set->place[reg] = set->members.count;
    set->members.items[set->members.count++] = reg;
    return true;
}

bool live_remove(LiveSet *set, Reg reg) {
    if (!live_has(set, reg)) return false;
    Reg last = POP(set->members);
    set->members.items[set->place[reg]] = last;
    set->place[last] = set->place[reg];
    return true;
}
