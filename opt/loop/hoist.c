/* Loop-invariant code motion. */
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/passes.h"

static bool is_invariant(const Function *function, const Loop *loop, const Insn *insn) {
    if (!insn_may_speculate(function, insn) || insn->op == OP_UNDEFINED) return false;
    EACH_USE (use, insn)
        if (loop_defines(function, loop, use->reg) && !reg_def_if(function, use->reg, OP_UNDEFINED)) return false;
    return true;
}

static void hoist(Function *function, const Loop *loop, Insn *insn) {
    Block *preheader = loop_preheader(loop);
    EACH_USE (use, insn)
        if (loop_defines(function, loop, use->reg))
            insn_move(preheader, block_terminator(preheader), reg_def(function, use->reg));
    insn_move(preheader, block_terminator(preheader), insn);
}

/* A constant that starts a phi would only be copied where it stood. Before selection, constants lie in no block. */
static bool *find_phi_constants(const Function *function) {
    bool *starts_phi = NEW_ARRAY(function->scratch, bool, function->registers.count);
    if (!function->is_selected) return starts_phi;
    uint32_t *uses = count_uses(function);
    EACH (block, function->blocks)
        EACH_PHI (phi, block)
            EACH_PHI_INPUT (input, phi)
                starts_phi[input->reg] = !--uses[input->reg] && insn_is_constant(reg_def(function, input->reg));
    return starts_phi;
}

void hoist_invariants(Function *function) {
    if (!function->loops.count) return;
    cfg_add_preheaders(function);
    bool *starts_phi = find_phi_constants(function);
    EACH (loop, function->loops) {
        if (loop_record(function, loop)->hints.no_hoisting) continue;
        /* Across a call a value takes a register that has to be saved. */
        if (function->optimise_size && loop_has_call(function, loop)) continue;
        Block *preheader = loop_preheader(loop);
        EACH_LOOP_BLOCK (block, function, loop) {
            if (block->loop != loop || block->frequency < preheader->frequency) continue;
            EACH_INSN (insn, block)
                if (is_invariant(function, loop, insn) && !starts_phi[insn_result(insn)]) hoist(function, loop, insn);
        }
    }
}
