/* If-conversion. Pure instructions of a short arm run on both paths; its loads and stores get a guard,
 * so no access runs that the source would not run. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "opt/passes.h"
#include "targets/target.h"

enum { MAX_NESTING = 4, TOO_COSTLY = 1000 };
#define PREDICTABLE 0.1f

/* A triangle has one arm and a diamond two. Arm 0 is where the branch jumps. */
typedef struct {
    Block *head, *arms[2], *join;
} Hammock;

static Block *end_of_arm(const Block *arm) {
    bool is_plain = arm->predecessors.count == 1 && arm->last->op == OP_JUMP && block_terminator(arm) == arm->last;
    return is_plain ? arm->last->operands[0].block : NULL;
}

static bool find_hammock(Block *head, Hammock *hammock) {
    const Insn *branch = block_terminator(head);
    if (branch->op != OP_JUMP || !insn_guard(branch)) return false;
    Block *first = branch->operands[0].block, *second = head->last->operands[0].block;
    if (first == second) return false;
    if (end_of_arm(first) == second) *hammock = (Hammock){head, {first, NULL}, second};
    else if (end_of_arm(second) == first) *hammock = (Hammock){head, {NULL, second}, first};
    else if (end_of_arm(first) == end_of_arm(second)) *hammock = (Hammock){head, {first, second}, end_of_arm(first)};
    else return false;
    return hammock->join;
}

static unsigned words_of(const Function *function, Reg reg) {
    return target_class_of(target_of(function), reg_type(function, reg)) ? 1 : 2;
}

static unsigned speculation_cost(const Function *function, const Insn *insn) {
    const Target *target = target_of(function);
    if (insn_is(insn, IS_TERMINATOR) || insn->op == OP_COPY || insn->op == OP_FREEZE || insn->op == OP_LOW ||
        insn->op == OP_HIGH)
        return 0;
    if (insn_accesses_memory(insn)) {
        /* The architecture leaves a conditional access to a half unpredictable. */
        if (insn->memory->is_volatile || (insn_guard(insn) && target->flags) ||
            reg_type(function, insn->operands[0].reg) == TYPE_F16)
            return TOO_COSTLY;
        return 1 + !!insn_guard(insn);
    }
    if (!insn_is_pure(insn) || insn_is(insn, IS_COSTLY)) return TOO_COSTLY;
    bool is_floating = insn->op >= OP_FADD && insn->op <= OP_FLOAT_TO_UNSIGNED;
    if (is_floating && type_bits(reg_type(function, insn_result(insn))) > 32) return TOO_COSTLY;
    return words_of(function, insn_result(insn));
}

static Operand *input_from_side(const Hammock *hammock, const Insn *phi, unsigned side) {
    return phi_input(phi, hammock->arms[side] ? hammock->arms[side] : hammock->head);
}

static bool is_worth_converting(const Function *function, const Hammock *hammock) {
    unsigned cost = 0, limit = target_of(function)->speculation_limit;
    float probability = hammock->head->branch_probability;
    if (probability != 0 && MIN(probability, 1 - probability) < PREDICTABLE) limit /= 2;
    for (unsigned side = 0; side < 2; side++)
        if (hammock->arms[side])
            EACH_INSN (insn, hammock->arms[side]) cost += speculation_cost(function, insn);
    EACH_PHI (phi, hammock->join)
        if (input_from_side(hammock, phi, 0)->reg != input_from_side(hammock, phi, 1)->reg)
            cost += words_of(function, insn_result(phi));
    return cost <= limit;
}

static Reg guard_value(Builder *builder, Operand guard) {
    return guard.condition == IF_TRUE ? guard.reg : build_not(builder, guard.reg);
}

static void speculate_arm(Builder *builder, Block *arm, Operand guard) {
    EACH_INSN (insn, arm) {
        if (insn_is(insn, IS_TERMINATOR)) break;
        Operand *inner = insn_guard(insn);
        if (inner) {
            Reg outer = guard_value(builder, guard);
            *inner = operand_guard(build_binary(builder, OP_AND, outer, guard_value(builder, *inner)), IF_TRUE);
        } else if (insn_accesses_memory(insn)) {
            insn_add_operand(builder->function, insn, guard);
        }
        insn_move(builder->block, builder->position, insn);
    }
}

static void convert(Function *function, const Hammock *hammock) {
    Insn *branch = block_terminator(hammock->head);
    Builder builder = builder_before(function, branch);
    Operand guard = *insn_guard(branch);
    for (unsigned side = 0; side < 2; side++)
        if (hammock->arms[side])
            speculate_arm(&builder, hammock->arms[side], operand_guard(guard.reg, guard.condition ^ side));
    EACH_PHI (phi, hammock->join) {
        Operand *if_true = input_from_side(hammock, phi, guard.condition),
                *if_false = input_from_side(hammock, phi, !guard.condition);
        Reg merged = if_true->reg == if_false->reg ? if_true->reg
                                                   : build_select(&builder, guard.reg, if_true->reg, if_false->reg);
        Operand *kept = phi_input(phi, hammock->head) ? phi_input(phi, hammock->head) : if_true;
        kept[0].reg = merged;
        kept[1].block = hammock->head;
    }
    insn_remove(branch);
    hammock->head->last->operands[0].block = hammock->join;
    hammock->head->branch_probability = 0;
}

void convert_ifs(Function *function) {
    for (unsigned round = 0; round < MAX_NESTING; round++) {
        bool changed = false;
        EACH_REVERSED (block, function->blocks) {
            Hammock hammock;
            if (!find_hammock(block, &hammock) || !is_worth_converting(function, &hammock)) continue;
            convert(function, &hammock);
            changed = true;
        }
        if (!changed) return;
        cfg_analyse(function);
        simplify_flow(function);
    }
}
