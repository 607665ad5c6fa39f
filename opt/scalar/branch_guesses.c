/* Guesses which way a branch goes where the input does not say (after Ball and Larus, PLDI 1993). */
#include "ir/cfg.h"
#include "opt/passes.h"

#define INTO_LOOP 0.8f
#define TO_ERROR 0.25f
#define HOLDS_USUALLY 0.625f
enum { BLOCKS_AHEAD = 2 };

typedef enum { NO_LOOP, SCALAR_LOOP, VECTOR_LOOP } Prospect;

static Prospect kind_of_loop(const Function *function, const Block *header) {
    EACH_INSN (insn, header)
        if (insn_names_vector(function, insn)) return VECTOR_LOOP;
    return SCALAR_LOOP;
}

/* The loop that a branch leads straight into. A vector loop may lie behind a few tests of its own. */
static Prospect prospect(const Function *function, const Block *from, const Block *to, unsigned depth) {
    if (to->loop && to->loop->header == to && to->order > from->order) return kind_of_loop(function, to);
    if (!depth || to->predecessors.count != 1 || to->successors.count > 2) return NO_LOOP;
    Prospect best = NO_LOOP;
    EACH (next, to->successors) best = MAX(best, prospect(function, to, next, depth - 1));
    return to->successors.count == 1 || best == VECTOR_LOOP ? best : NO_LOOP;
}

static bool is_one_bit(const Function *function, Reg reg) {
    const Insn *masked = reg_def_if(function, reg, OP_AND);
    int64_t mask;
    return masked && (!reg_is_constant(function, insn_input(masked, 1), &mask) || is_power_of_two((uint32_t)mask));
}

/* Values are seldom zero, negative or equal to one constant. */
static float chance_of_holding(const Function *function, const Insn *test) {
    int64_t value;
    if (!insn_is(test, IS_COMPARISON) || !reg_is_constant(function, insn_input(test, 1), &value)) return 0;
    bool tests_sign = value == 0 || value == -1;
    if (is_one_bit(function, insn_input(test, 0))) return 0;
    if (test->op == OP_NE || (test->op == OP_SGT && tests_sign)) return HOLDS_USUALLY;
    return test->op == OP_EQ || (test->op == OP_SLE && tests_sign) ? 1 - HOLDS_USUALLY : 0;
}

/* The estimate of frequencies knows already that these are rare. */
static bool has_rare_way(const Block *block) {
    EACH (to, block->successors)
        if (to->last->op == OP_UNREACHABLE || (block->loop && !loop_contains(block->loop, to))) return true;
    return false;
}

/* A negative constant that is returned at once stands for an error. */
static bool returns_error(const Function *function, const Block *from, const Block *to) {
    int64_t value;
    if (to->last->op == OP_RETURN)
        EACH_PHI (phi, to)
            if (reg_type(function, insn_result(phi)) == TYPE_I32 &&
                reg_is_constant(function, phi_input(phi, from)->reg, &value) && value < 0)
                return true;
    return false;
}

static float guess(const Function *function, const Insn *branch) {
    const Block *block = branch->block;
    bool fails = returns_error(function, block, block->successors.items[0]);
    if (fails != returns_error(function, block, block->successors.items[1])) return fails ? TO_ERROR : 1 - TO_ERROR;
    Prospect taken = prospect(function, block, block->successors.items[0], BLOCKS_AHEAD),
             other = prospect(function, block, block->successors.items[1], BLOCKS_AHEAD);
    if (taken != other) return taken > other ? INTO_LOOP : 1 - INTO_LOOP;
    const Operand *guard = insn_guard(branch);
    float chance = guard ? chance_of_holding(function, reg_def(function, guard->reg)) : 0;
    return chance != 0 && guard->condition == IF_FALSE ? 1 - chance : chance;
}

void guess_branches(Function *function) {
    EACH (block, function->blocks) {
        const Insn *branch = block_terminator(block);
        if (block->successors.count == 2 && block->branch_probability == 0 && !has_rare_way(block) &&
            (branch->op == OP_JUMP || branch->op == OP_LOOP_TEST))
            block->branch_probability = guess(function, branch);
    }
    cfg_estimate_frequencies(function);
}
