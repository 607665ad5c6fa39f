/* Values that phis connect want one register. A value that is made from another of its group can have that only if it comes after
 * the other's last reader. */
#include "ir/groups.h"
#include "machine/target.h"
#include "sched/passes.h"

enum { MOST_PASSED = 12 };

/* The input that the instruction should overwrite, or 0. */
static Reg updated_input(const Function *function, Reg *partners, const Insn *insn) {
    if (insn_is_generic(insn) || insn->result_count != 1 || !insn_is_pure(insn) || insn->flags & INSN_ANCHORED ||
        insn_names_vector(function, insn) || insn_guard(insn))
        return 0;
    Reg group = leader_of(partners, insn_result(insn));
    EACH_VIRTUAL_USE (use, insn)
        if (!use->part && leader_of(partners, use->reg) == group) return use->reg;
    return 0;
}

static void delay_update(Insn *update, Reg input) {
    Insn *last_reader = NULL, *later = update->next;
    for (unsigned steps = 0; !insn_is(later, IS_TERMINATOR) && later->op != OP_CALL && steps < MOST_PASSED;
         steps++, later = later->next) {
        if (insn_reads(later, insn_result(update))) break;
        if (insn_reads(later, input)) last_reader = later;
    }
    if (last_reader) insn_move(update->block, last_reader->next, update);
}

void delay_updates(Function *function) {
    Reg *partners = NEW_ARRAY(function->scratch, Reg, function->registers.count);
    EACH (block, function->blocks)
        EACH_PHI (phi, block)
            EACH_PHI_INPUT (input, phi) join_groups(partners, leader_of(partners, insn_result(phi)), input->reg);
    EACH (block, function->blocks) {
        if (block->kernel.stages) continue;
        EACH_INSN_REVERSED (insn, block) {
            Reg input = updated_input(function, partners, insn);
            if (input) delay_update(insn, input);
        }
    }
}
