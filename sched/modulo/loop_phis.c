/* Puts the phis of a loop in the form that the pipeliner needs. */
#include "analysis/dependences.h"
#include "ir/cfg.h"
#include "sched/passes.h"

/* Phis that read one another in a circle never settle, and after this many rounds get a copy at the top. */
enum { PATIENT_ROUNDS = 12 };

static bool is_read_after(const Insn *insn, Reg reg) {
    while ((insn = insn->next))
        if (insn_reads(insn, reg)) return true;
    return false;
}

static bool can_sink(const Insn *insn) {
    return insn_is_pure(insn) && !(insn->flags & INSN_ANCHORED) && insn->result_count == 1 &&
           !is_read_after(insn, insn_result(insn));
}

static void copy_next_value(Function *function, Insn *phi) {
    Operand *input = phi_input(phi, phi->block);
    Builder builder = builder_at_end(function, phi->block);
    Reg copy = reg_create_like(function, insn_result(phi));
    build_insn(&builder, OP_COPY, OPERANDS(operand_def(copy), *input));
    *input = operand_use(copy);
}

/* In a delay line, the copy that hands a phi on to the next also serves the code after the loop. Only the phi
 * reads one that this pass has added. */
static bool reuse_copy(Function *function, const Insn *phi, Reg old, uint32_t first_added) {
    EACH_PHI (next, phi->block) {
        Reg handed = phi_input(next, phi->block)->reg;
        Insn *copy = reg_def_if(function, handed, OP_COPY);
        if (!copy || copy->block != phi->block || copy->id < first_added ||
            !operands_equal(&copy->operands[1], &(Operand){.kind = OPERAND_REG, .reg = insn_result(phi)}))
            continue;
        insn_set_result(function, copy, 0, old);
        phi_input(next, phi->block)->reg = old;
        return true;
    }
    return false;
}

/* The phi gets a new register. The old one, which is all that later code knows, becomes a copy. */
static void copy_at_top(Function *function, Insn *phi, Reg old) {
    Builder builder = builder_before(function, block_body(phi->block));
    build_insn(&builder, OP_COPY, OPERANDS(operand_def(old), operand_use(insn_result(phi))));
}

/* Returns its old register. */
static Reg renew(Function *function, Insn *phi) {
    Reg old = insn_result(phi);
    insn_set_result(function, phi, 0, reg_create_like(function, old));
    return old;
}

static void copy_for_later_code(Function *function, Insn *phi, uint32_t first_added) {
    Reg old = renew(function, phi);
    EACH_INSN (insn, phi->block)
        EACH_USE (use, insn)
            if (use->reg == old) use->reg = insn_result(phi);
    if (!reuse_copy(function, phi, old, first_added)) copy_at_top(function, phi, old);
}

static bool has_own_next_value(const Function *function, const Insn *phi) {
    const Operand *input = phi_input(phi, phi->block);
    for (const Insn *other = phi->previous; other; other = other->previous)
        if (phi_input(other, phi->block)->reg == input->reg) return false;
    const Insn *def = reg_def(function, input->reg);
    return !input->part && def->block == phi->block && def->op != OP_PHI;
}

/* Whether the next value is built up in place from a start that is made while the phi is still to be read. */
static bool is_begun_too_soon(const Function *function, const Insn *phi, const uint32_t *uses) {
    Reg value = phi_input(phi, phi->block)->reg;
    const Insn *def = reg_def(function, value);
    if (!tied_input(def, value)) return false;
    for (const Operand *input; (input = tied_input(def, value)); value = input->reg, def = reg_def(function, value)) {
        const Insn *source = reg_def(function, input->reg);
        if (source == phi) return false;
        if (source->op == OP_PHI || source->block != phi->block || uses[input->reg] > 1)
            return is_read_after(def->previous, insn_result(phi));
    }
    return is_read_after(def, insn_result(phi));
}

static bool settle(Function *function, Insn *phi, bool gives_up) {
    Insn *def = reg_def(function, phi_input(phi, phi->block)->reg);
    if (!is_read_after(def, insn_result(phi))) return false;
    if (gives_up) copy_at_top(function, phi, renew(function, phi));
    else if (can_sink(def)) insn_move(phi->block, block_terminator(phi->block), def);
    else copy_next_value(function, phi);
    return true;
}

static void isolate(Function *function, Block *block, uint32_t *uses) {
    uint32_t length = 0, first_added = function->insn_count;
    InsnVector outliving = {0};
    EACH_INSN (insn, block) length++;
    if (length > 2 * MAX_GRAPH_NODES) return;
    EACH_PHI (phi, block) {
        uint32_t outside = uses[insn_result(phi)];
        EACH_INSN (insn, block)
            EACH_USE (use, insn) outside -= use->reg == insn_result(phi);
        if (outside) PUSH(function->scratch, outliving, phi);
    }
    EACH_PHI (phi, block)
        if (!has_own_next_value(function, phi) || is_begun_too_soon(function, phi, uses))
            copy_next_value(function, phi);
    EACH (phi, outliving) copy_for_later_code(function, phi, first_added);
    bool changed = true;
    for (unsigned round = 0; changed; round++) {
        changed = false;
        EACH_PHI (phi, block) changed |= settle(function, phi, round >= PATIENT_ROUNDS);
    }
}

/* In a larger loop a copy is only avoided, never added. */
static void sink_next_values(const Function *function, const Loop *loop) {
    EACH_PHI (phi, loop->header)
        EACH_PHI_INPUT (input, phi) {
            Insn *def = reg_def(function, input->reg);
            if (loop_contains(loop, def->block) && is_read_after(def, insn_result(phi)) && can_sink(def))
                insn_move(def->block, block_terminator(def->block), def);
        }
}

void isolate_loop_phis(Function *function) {
    if (!function->loops.count) return;
    uint32_t *uses = count_uses(function);
    EACH (loop, function->loops) {
        if (loop_is_one_block(loop)) isolate(function, loop->header, uses);
        else sink_next_values(function, loop);
    }
}
