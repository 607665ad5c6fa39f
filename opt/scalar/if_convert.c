/* If-conversion. Pure instructions of a short arm run on both paths; its loads and stores get a guard,
 * so no access runs that the source would not run. */
#include "analysis/cost.h"
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/measurements.h"
#include "machine/target.h"
#include "opt/passes.h"

enum { MAX_NESTING = 8, FORCED_LIMIT = 64 };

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

static Operand *input_from_side(const Hammock *hammock, const Insn *phi, unsigned side) {
    return phi_input(phi, hammock->arms[side] ? hammock->arms[side] : hammock->head);
}

static unsigned cost_limit(const Function *function, const Block *head) {
    bool is_in_kernel = head->loop && head->loop->is_innermost && !function->optimise_size;
    return is_in_kernel && function->options.force_pipeliner ? FORCED_LIMIT : cost_of_branch(function, head);
}

static bool is_worth_converting(const Function *function, const Hammock *hammock) {
    unsigned cost = 0, limit = cost_limit(function, hammock->head);
    for (unsigned side = 0; side < 2; side++)
        if (hammock->arms[side])
            EACH_INSN (insn, hammock->arms[side]) cost += cost_of_speculation(function, insn);
    EACH_PHI (phi, hammock->join)
        if (input_from_side(hammock, phi, 0)->reg != input_from_side(hammock, phi, 1)->reg)
            cost += cost_of_select(function, insn_result(phi));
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
    hammock->head->odds = (Odds){0};
}

static Operand guard_towards(const Block *from, const Block *to) {
    const Insn *branch = block_terminator(from);
    return operand_guard(insn_guard(branch)->reg, insn_guard(branch)->condition ^ (branch->operands[0].block != to));
}

static bool branches_two_ways(const Block *block) {
    return block_terminator(block)->op == OP_JUMP && block->successors.count == 2 &&
           insn_guard(block_terminator(block));
}

/* Two tests in a row that share a target, as `a || b` makes, become one test. */
static bool join_tests(Function *function, Block *head, Block *second, Block *shared) {
    if (second->predecessors.count != 1 || second->loop != head->loop || shared->loop != head->loop ||
        shared->order <= second->order || !branches_two_ways(second) ||
        (second->successors.items[0] != shared && second->successors.items[1] != shared) || second->first->op == OP_PHI)
        return false;
    Block *other = second->successors.items[second->successors.items[0] == shared];
    unsigned cost = 1;
    EACH_INSN (insn, second) cost += cost_of_speculation(function, insn);
    EACH_PHI (phi, shared)
        if (phi_input(phi, head)->reg != phi_input(phi, second)->reg)
            cost += cost_of_select(function, insn_result(phi));
    if (other->loop != head->loop || other->order <= second->order || 2 * cost > cost_limit(function, head))
        return false;
    Insn *branch = block_terminator(head);
    Builder builder = builder_before(function, branch);
    Operand onward = guard_towards(second, other);
    speculate_arm(&builder, second, guard_towards(head, second));
    Reg enters = guard_value(&builder, guard_towards(head, second));
    EACH_PHI (phi, shared)
        phi_input(phi, head)->reg =
            build_select(&builder, enters, phi_input(phi, second)->reg, phi_input(phi, head)->reg);
    *insn_guard(branch) = operand_guard(build_binary(&builder, OP_AND, enters, guard_value(&builder, onward)), IF_TRUE);
    branch->operands[0].block = other;
    head->last->operands[0].block = shared;
    head->odds.chance = 0;
    weigh_part(function, head, head->odds.source, (uint32_t)second->odds.source);
    block_rename_predecessor(other, second, head);
    return true;
}

/* Only where predicates are registers, and in loops. The CFG analysis is stale after the first that is joined. */
static bool join_some_tests(Function *function) {
    bool joined = false;
    EACH (loop, function->loops) {
        if (!loop->is_innermost || target_of(function)->flags) continue;
        bool is_stale = false;
        EACH_LOOP_BLOCK (block, function, loop)
            for (unsigned side = 0; side < 2 && !is_stale && branches_two_ways(block); side++)
                joined |= is_stale =
                    join_tests(function, block, block->successors.items[side], block->successors.items[!side]);
    }
    return joined;
}

/* With the conversions around it. An arm that is not there will do too. */
static bool is_one_intrinsic(const Function *function, const Block *arm) {
    unsigned count = 0;
    for (const Insn *insn = arm ? arm->first : NULL; insn && insn != arm->last; insn = insn->next) {
        bool converts = insn->op >= OP_SEXT && insn->op <= OP_TRUNC;
        if (!converts && (insn->op != OP_INTRINSIC || count++ || !insn_may_speculate(function, insn))) return false;
        if (type_lanes(reg_type(function, insn_result(insn)))) return false;
    }
    return !arm || count;
}

void speculate_intrinsics(Function *function) {
    bool changed = false;
    if (!function->options.vectorises || !function->machine->vectors) return;
    EACH_REVERSED (block, function->blocks) {
        Hammock hammock;
        if (!block->loop || !block->loop->is_innermost || !find_hammock(block, &hammock) ||
            !is_one_intrinsic(function, hammock.arms[0]) || !is_one_intrinsic(function, hammock.arms[1]))
            continue;
        convert(function, &hammock);
        changed = true;
    }
    if (!changed) return;
    cfg_analyse(function);
    simplify_flow(function);
    merge_values(function);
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
        if (!changed && !join_some_tests(function)) return;
        cfg_analyse(function);
        simplify_flow(function);
    }
}
