/* Finds room for sched/list/hoisting.h where an instruction shortly before a branch waits for the one before it. */
#include "analysis/unit_liveness.h"
#include "regalloc/value_record.h"
#include "sched/list/hoisting.h"
#include "targets/thumb/thumb.h"

enum { MOST_STEPS_UP = 4 };

static bool waits_for(const Function *function, const Insn *writer, const Insn *reader) {
    EACH_DEF (def, writer)
        EACH_USE (use, reader)
            if (registers_overlap(&thumb_target, def->reg, use->reg) &&
                thumb_latency(function, writer, def, reader, use) > 1)
                return true;
    return false;
}

static bool takes_one_cycle(const Function *function, const Insn *insn) {
    EACH_REGISTER (operand, insn)
        if (operand->reg > LR) return false;
    return thumb_usage(function, insn, false).cycles == 1 && insn->result_count == 1;
}

static Insn *hoist_into_stall(const Hoist *hoist, Insn *insn) {
    const Function *function = hoist->function;
    if (!takes_one_cycle(function, insn) || !is_harmless_above(hoist, insn) || !may_reach_branch(hoist, insn))
        return NULL;
    Insn *position = hoist->branch->previous;
    for (unsigned steps = 0; position && position->previous && steps < MOST_STEPS_UP;
         steps++, position = position->previous) {
        if (!may_issue_before(function, position, insn) || insn_guard(position) || insn_mask(position)) return NULL;
        if (!waits_for(function, position->previous, position) || waits_for(function, position->previous, insn))
            continue;
        move_above_edge(hoist->function, insn, hoist->edge);
        insn_move(position->block, position, insn);
        return insn;
    }
    return NULL;
}

void thumb_fill_stalls(Function *function) {
    if (function->minimise_size || function->blocks.count == 1) return;
    UnitSet *live_in = find_live_units(function);
    EACH (block, function->blocks) hoist_over_branch(function, live_in, block, hoist_into_stall);
}
