#include "analysis/unit_liveness.h"

#include "machine/target.h"

/* Until there is a frame to restore them, the caller's registers are like any others. */
static UnitSet owed_to_caller(const Function *function) {
    const Target *target = target_of(function);
    UnitSet owed = {0};
    for (Reg reg = 1; reg < target->register_count; reg++)
        if ((target->registers[reg].is_callee_saved && function->frame.is_built) || target->registers[reg].is_reserved)
            units_add(&owed, target, reg);
    return owed;
}

static void summarise(const Target *target, const Block *block, UnitSet *read, UnitSet *written) {
    EACH_INSN (insn, block) {
        EACH_REGISTER (operand, insn)
            EACH_UNIT (unit, target, operand->reg)
                if (reads_operand(insn, operand) && !units_have(written, unit)) units_put(read, unit);
        EACH_DEF (def, insn)
            if (!(insn->flags & INSN_ON_EDGE)) units_add(written, target, def->reg);
    }
}

static bool add_unwritten(UnitSet *live, const UnitSet *later, const UnitSet *written) {
    uint64_t added = 0;
    for (size_t at = 0; at < COUNT_OF(live->words); at++) {
        added |= later->words[at] & ~written->words[at] & ~live->words[at];
        live->words[at] |= later->words[at] & ~written->words[at];
    }
    return added;
}

UnitSet *find_live_units(const Function *function) {
    const Target *target = target_of(function);
    UnitSet *live = NEW_ARRAY(function->scratch, UnitSet, function->block_count),
            *written = NEW_ARRAY(function->scratch, UnitSet, function->block_count), owed = owed_to_caller(function);
    BlockVector work = {0};
    EACH (block, function->blocks) {
        summarise(target, block, &live[block->id], &written[block->id]);
        if (!block->successors.count) add_unwritten(&live[block->id], &owed, &written[block->id]);
        PUSH(function->scratch, work, block);
    }
    while (work.count) {
        const Block *block = POP(work);
        EACH (predecessor, block->predecessors)
            if (add_unwritten(&live[predecessor->id], &live[block->id], &written[predecessor->id]))
                PUSH(function->scratch, work, predecessor);
    }
    return live;
}
