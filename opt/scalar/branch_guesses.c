/* Guesses which way a branch goes where the input does not say (after Ball and Larus, PLDI 1993). */
#include "ir/cfg.h"
#include "opt/passes.h"

#define EVEN 0.5f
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

/* Values are seldom zero, negative or equal to one another. */
static float chance_of_holding(const Function *function, const Insn *test) {
    int64_t value;
    if (!insn_is(test, IS_COMPARISON) || is_one_bit(function, insn_input(test, 0))) return EVEN;
    bool tests_sign = reg_is_constant(function, insn_input(test, 1), &value) && (value == 0 || value == -1);
    if (test->op == OP_NE || (test->op == OP_SGT && tests_sign)) return HOLDS_USUALLY;
    return test->op == OP_EQ || (test->op == OP_SLE && tests_sign) ? 1 - HOLDS_USUALLY : EVEN;
}

/* The estimate of frequencies knows already that these are rare. */
static bool has_rare_way(const Block *block) {
    EACH (to, block->successors)
        if (to->is_doomed != block->is_doomed || (block->loop && !loop_contains(block->loop, to))) return true;
    return false;
}

/* ---- Signs that a way is likely or unlikely. Each is a rank, and only a difference between the two ways counts. ---- */

static int enters_loop(const Function *function, const Block *from, const Block *to) {
    return (int)prospect(function, from, to, BLOCKS_AHEAD);
}

/* A negative constant that is returned at once stands for an error. */
static int returns_error(const Function *function, const Block *from, const Block *to) {
    int64_t value;
    if (to->last->op == OP_RETURN)
        EACH_PHI (phi, to)
            if (reg_type(function, insn_result(phi)) == TYPE_I32 &&
                reg_is_constant(function, phi_input(phi, from)->reg, &value) && value < 0)
                return true;
    return false;
}

/* The first call of a block that only this way leads to, or NULL. */
static const Insn *own_call(const Block *to) {
    if (to->predecessors.count == 1)
        EACH_INSN (insn, to)
            if (insn->op == OP_CALL || insn->op == OP_TAIL_CALL) return insn;
    return NULL;
}

static int calls(const Function *function, const Block *from, const Block *to) {
    (void)function, (void)from;
    return own_call(to) != NULL;
}

static int calls_cold(const Function *function, const Block *from, const Block *to) {
    (void)function, (void)from;
    return own_call(to) && own_call(to)->signature->is_cold;
}

static int returns(const Function *function, const Block *from, const Block *to) {
    (void)function, (void)from;
    return to->last->op == OP_RETURN;
}

/* Many tests that give up in the same place guard the way on. */
static int joins_many(const Function *function, const Block *from, const Block *to) {
    (void)function, (void)from;
    return to->predecessors.count > 3;
}

typedef struct {
    int (*rank)(const Function *function, const Block *from, const Block *to);
    float chance; /* of the way with the higher rank */
} Sign;

static const Sign signs[] = {{enters_loop, 0.8f}, {returns_error, 0.25f}, {calls, 0.4f},
                             {calls_cold, 0.01f}, {returns, 0.4f},        {joins_many, 0.35f}};

/* Independent evidence multiplies the odds (Wu and Larus, MICRO 1994). */
static float combined(float one, float other) { return one * other / (one * other + (1 - one) * (1 - other)); }

static float guess(const Function *function, const Insn *branch) {
    const Block *block = branch->block;
    const Operand *guard = insn_guard(branch);
    float chance = guard ? chance_of_holding(function, reg_def(function, guard->reg)) : EVEN;
    if (guard && guard->condition == IF_FALSE) chance = 1 - chance;
    for (const Sign *sign = signs; sign < signs + COUNT_OF(signs); sign++) {
        int lead = sign->rank(function, block, block->successors.items[0]) -
                   sign->rank(function, block, block->successors.items[1]);
        if (lead) chance = combined(chance, lead > 0 ? sign->chance : 1 - sign->chance);
    }
    return chance;
}

void guess_branches(Function *function) {
    EACH (block, function->blocks) {
        const Insn *branch = block_terminator(block);
        if (block->successors.count == 2 && block->odds.chance == 0 && !has_rare_way(block) &&
            (branch->op == OP_JUMP || branch->op == OP_LOOP_TEST))
            block->odds.chance = guess(function, branch);
    }
    cfg_estimate_frequencies(function);
}
