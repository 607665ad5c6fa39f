#include "sched/list/hoisting.h"

#include "analysis/alias.h"
#include "analysis/dependences.h"
#include "ir/cfg.h"
#include "sched/passes.h"

enum { MOST_CANDIDATES = 16 };

static bool is_fence(const Function *function, const Insn *insn) {
    return insn->op == OP_ENTRY || is_barrier(function, insn);
}

static bool meet_in_memory(const Insn *first, const Insn *second) {
    return insn_accesses_memory(first) && insn_accesses_memory(second) &&
           (first->memory->is_volatile || facts_may_alias(first->memory, second->memory));
}

bool may_issue_with(const Function *function, const Insn *earlier, const Insn *insn) {
    EACH_REGISTER (operand, insn)
        if (insn_writes_part_of(target_of(function), earlier, operand->reg)) return false;
    /* What does not read the stack pointer cannot be reading the bytes that a step of it uncovers. */
    bool is_harmless_step =
        !insn_is_generic(earlier) && !insn_is(earlier, HAS_EFFECTS) && !insn_is(insn, WRITES_MEMORY);
    return (is_harmless_step || !is_fence(function, earlier)) &&
           !(insn_is(earlier, WRITES_MEMORY) && meet_in_memory(earlier, insn));
}

bool may_issue_before(const Function *function, const Insn *earlier, const Insn *insn) {
    EACH_DEF (def, insn)
        if (insn_reads_part_of(target_of(function), earlier, def->reg)) return false;
    return may_issue_with(function, earlier, insn) && !(insn_is(insn, WRITES_MEMORY) && meet_in_memory(earlier, insn));
}

/* Only scalars in registers that the allocator hands out, and accesses through the stack pointer. */
static bool names_plain_registers(const Target *target, const Insn *insn) {
    EACH_REGISTER (operand, insn) {
        bool is_scalar =
            target->classes[target->registers[operand->reg].register_class].spill_bytes <= sizeof(uint64_t);
        if (!is_scalar || !(target_allocates(target, operand->reg) ||
                            (operand->reg == target->stack_pointer && !operand_is_def(operand))))
            return false;
    }
    return true;
}

bool may_reach_branch(const Hoist *hoist, const Insn *insn) {
    const Function *function = hoist->function;
    if (is_fence(function, insn) || insn_is(insn, IS_TERMINATOR | IS_COSTLY | IS_STICKY | HAS_EFFECTS) ||
        insn_guard(insn) || insn->flags & INSN_ANCHORED || (insn_accesses_memory(insn) && insn->memory->is_volatile) ||
        !names_plain_registers(target_of(function), insn))
        return false;
    EACH_DEF (def, insn)
        if (insn_reads_part_of(target_of(function), hoist->branch, def->reg)) return false;
    for (const Insn *earlier = insn->previous; earlier; earlier = earlier->previous)
        if (!may_issue_before(function, earlier, insn)) return false;
    return true;
}

bool is_harmless_above(const Hoist *hoist, const Insn *insn) {
    EACH_DEF (def, insn)
        if (units_touch(&hoist->live_in[hoist->other->id], target_of(hoist->function), def->reg)) return false;
    return !insn_is(insn, WRITES_MEMORY) && (!insn_is(insn, READS_MEMORY) || insn->flags & INSN_SPILLS);
}

bool is_private_edge(const Block *from, const Operand *edge) {
    return edge->block->predecessors.count == 1 && edge->block->order > from->order;
}

static void fill_from_source(const Hoist *hoist, Hoister hoister) {
    bool changed = false;
    unsigned tried = 0;
    EACH_INSN (insn, hoist->source) {
        if (tried++ == MOST_CANDIDATES || is_fence(hoist->function, insn)) break;
        const Insn *moved = hoister(hoist, insn);
        if (!moved) continue;
        changed = true;
        EACH_DEF (def, moved) units_add(&hoist->live_in[hoist->source->id], target_of(hoist->function), def->reg);
    }
    if (changed) schedule_block_again(hoist->function, hoist->source);
}

void hoist_over_branch(Function *function, UnitSet *live_in, Block *block, Hoister hoister) {
    Insn *branch = block_terminator(block);
    if (branch->op != OP_JUMP || !insn_guard(branch) || block->successors.count != 2) return;
    const Operand *edges[] = {block->last->operands, branch->operands};
    if (edge_frequency(block, edges[1]->block) > edge_frequency(block, edges[0]->block)) SWAP(edges[0], edges[1]);
    for (unsigned side = 0; side < 2; side++)
        if (is_private_edge(block, edges[side]))
            fill_from_source(
                &(Hoist){function, live_in, branch, edges[side]->block, edges[!side]->block, edges[side]->index},
                hoister);
}
