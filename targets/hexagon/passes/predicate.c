/* A mux needs its predicate and both inputs a packet early. An instruction with a guard can share the packet of the
 * comparison, and does the mux's work by leaving its register as it was. */
#include "opt/machine/choices.h"
#include "opt/passes.h"
#include "regalloc/form_record.h"
#include "targets/hexagon/hexagon.h"

bool hexagon_has_guarded_form(const Function *function, const Insn *insn) {
    if (!insn->info->guarded || insn_guard(insn)) return false;
    const OpcodeInfo *guarded = opcode_info(function, insn->info->guarded);
    for (uint32_t at = 0; at < guarded->operand_count; at++) {
        const Operand *operand = &insn->operands[at];
        if (operand->kind != OPERAND_REG &&
            (operand->kind != OPERAND_IMMEDIATE || !range_holds(&guarded->operands[at].range, operand->value)))
            return false;
    }
    return true;
}

static void replace(Function *function, Insn *mux, unsigned side, Insn *guarded) {
    Operand guard = mux->operands[1];
    guard.condition = side;
    replace_choice(function, mux, guarded, mux->operands[3 - side], guard);
}

static void guard_move(Function *function, Insn *mux, unsigned side) {
    Operand result = mux->operands[0], moved = mux->operands[2 + side];
    Insn *move = moved.kind == OPERAND_REG
                     ? target_insn(function, A2_paddit, OPERANDS(result, moved, operand_immediate(0)))
                     : target_insn(function, C2_cmoveit, OPERANDS(result, moved));
    rewrite_begin(function, mux), replace(function, mux, side, move), rewrite_end(move);
}

static bool guard_producer(Function *function, const uint32_t *uses, Insn *mux, unsigned side) {
    Insn *producer = private_producer(function, uses, mux, &mux->operands[2 + side]);
    if (!producer || mux->operands[3 - side].kind != OPERAND_REG) return false;
    if (!insn_is_pure(producer) || !hexagon_has_guarded_form(function, producer) || insn_names_physical(producer))
        return false;
    producer->operands[0] = mux->operands[0];
    replace(function, mux, side, target_insn(function, producer->info->guarded, producer->operands, producer->count));
    insn_remove(producer);
    return true;
}

static bool is_mux(const Insn *insn) { return insn->op == C2_mux || insn->op == C2_muxir || insn->op == C2_muxri; }

static void predicate(Function *function, const uint32_t *uses, Insn *mux) {
    bool can_keep[] = {dies_at_choice(function, uses, mux, &mux->operands[3]),
                       dies_at_choice(function, uses, mux, &mux->operands[2])};
    for (unsigned side = IF_TRUE; side <= IF_FALSE; side++)
        if (can_keep[side] && guard_producer(function, uses, mux, side)) return;
    for (unsigned side = IF_TRUE; side <= IF_FALSE; side++)
        if (guard_producer(function, uses, mux, side)) return;
}

/* Pairs have no negated comparisons, and a mux need not wait for the negation. */
static bool skip_negation(Function *function, Insn *mux) {
    if (!is_mux(mux) && mux->op != C2_vmux && mux->op != C2_muxii) return false;
    const Insn *negation = reg_def_if(function, insn_input(mux, 0), C2_not);
    Operand if_true = mux->operands[3], if_false = mux->operands[2];
    if (!negation || (mux->op == C2_muxii && operand_needs_extension(&mux->info->operands[2], &if_false))) return false;
    Opcode op = mux->op == C2_muxir ? C2_muxri : mux->op == C2_muxri ? C2_muxir : mux->op;
    insn_rewrite(function, mux, op, OPERANDS(mux->operands[0], negation->operands[1], if_true, if_false));
    return true;
}

void hexagon_predicate_muxes(Function *function) {
    bool changed = false;
    EACH_FUNCTION_INSN (insn, function) changed |= skip_negation(function, insn);
    if (changed) remove_dead_code(function);
    const uint32_t *uses = count_uses(function);
    EACH_FUNCTION_INSN (insn, function)
        if (is_mux(insn)) predicate(function, uses, insn);
}

void hexagon_guard_moves(Function *function) {
    EACH_FUNCTION_INSN (mux, function)
        for (unsigned side = IF_TRUE; side <= IF_FALSE && is_mux(mux); side++) {
            const Operand *kept = &mux->operands[3 - side];
            if (kept->kind != OPERAND_REG || kept->reg != insn_result(mux)) continue;
            guard_move(function, mux, side);
            break;
        }
}
