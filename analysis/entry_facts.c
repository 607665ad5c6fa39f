#include "analysis/entry_facts.h"

#include "ir/cfg.h"
#include "ir/fold.h"

enum { GUARDS_TRIED = 48 };

const Insn *edge_condition(const Function *function, const Block *from, const Block *to, Opcode *op) {
    const Insn *branch = block_terminator(from);
    const Operand *guard = insn_guard(branch);
    if (branch->op != OP_JUMP || !guard || from->successors.count != 2) return NULL;
    const Insn *compare = reg_def(function, guard->reg);
    if (!insn_is(compare, IS_COMPARISON)) return NULL;
    *op = (branch->operands[0].block == to) == (guard->condition == IF_TRUE) ? compare->op
                                                                             : negated_comparison(compare->op);
    return compare;
}

/* `left op right` holds on the way down from `block`. */
typedef struct {
    const Block *block;
    unsigned tries;
    Opcode op;
    Reg left, right;
} Guard;

/* Goes up the dominators to the next comparison that holds; false if there is none. */
static bool next_guard(const Function *function, Guard *guard) {
    while (guard->tries++ < GUARDS_TRIED && guard->block->dominator) {
        const Block *below = guard->block;
        guard->block = below->dominator;
        const Insn *compare =
            below->predecessors.count == 1 ? edge_condition(function, guard->block, below, &guard->op) : NULL;
        if (!compare) continue;
        guard->left = insn_input(compare, 0);
        guard->right = insn_input(compare, 1);
        return true;
    }
    return false;
}

/* Whether `left op right` shows that `form` is not zero. */
static bool excludes_zero(const AffineLoop *loop, Opcode op, Reg left, Reg right, Affine form) {
    Affine value = affine_of(loop, left), bound = affine_of(loop, right);
    for (uint32_t sign = 1; sign != UINT32_MAX - 2; sign -= 2) {
        Affine gap = affine_add(affine_subtract(value, bound), form, sign);
        bool differs = op == OP_NE || op == OP_SGT || op == OP_UGT;
        if (differs && affine_is_zero(gap)) return true;
        /* The form is zero only when `left` is this constant; does the comparison then fail? */
        Affine zero_at = affine_add(value, form, sign);
        int64_t holds;
        if (affine_is_constant(zero_at) && affine_is_constant(bound) &&
            fold_constants(op, 32, (int32_t)zero_at.constant, (int32_t)bound.constant, &holds) && !holds)
            return true;
    }
    return false;
}

static bool is_shown_not_zero(const AffineLoop *loop, KnownBitsTable *known, Affine form) {
    if (affine_is_constant(form)) return form.constant;
    for (Guard guard = {.block = loop->preheader}; next_guard(loop->function, &guard);)
        if (excludes_zero(loop, guard.op, guard.left, guard.right, form)) return true;
    const Term *term = &form.terms[0];
    if (!form.is_known || form.count != 1 || term->scale != 1 || term->factors[1]) return false;
    const Insn *def = reg_def(loop->function, term->factors[0]);
    int64_t least;
    if (!form.constant)
        return (def->op == OP_SMAX || def->op == OP_UMAX) &&
               reg_is_constant(loop->function, insn_input(def, 1), &least) && least > 0;
    return known_maximum(known, term->factors[0]) + form.constant <= UINT32_MAX;
}

/* A minimum or a maximum is one of its inputs. */
static bool is_never_zero_either_way(const AffineLoop *loop, KnownBitsTable *known, Affine form) {
    if (!form.is_known || form.count != 1 || form.terms[0].factors[1]) return false;
    Affine whole = affine_add(affine_constant(form.constant), affine_expanded(loop->function, form.terms[0].factors[0]),
                              form.terms[0].scale);
    for (const Term *term = whole.terms; whole.is_known && term < whole.terms + whole.count; term++) {
        const Insn *extreme = reg_def(loop->function, term->factors[0]);
        if (extreme->op < OP_SMIN || extreme->op > OP_UMAX || term->factors[1]) continue;
        Affine others = affine_add(whole, affine_of_factor(term->factors[0]), -term->scale);
        for (unsigned side = 0; side < 2; side++)
            if (!is_shown_not_zero(
                    loop, known,
                    affine_add(others, affine_expanded(loop->function, insn_input(extreme, side)), term->scale)))
                return false;
        return true;
    }
    return false;
}

bool is_never_zero_on_entry(const AffineLoop *loop, KnownBitsTable *known, Affine form) {
    return is_shown_not_zero(loop, known, form) || is_never_zero_either_way(loop, known, form);
}

bool is_never_negative_on_entry(const AffineLoop *loop, KnownBitsTable *known, Reg reg) {
    int64_t bound;
    for (Guard guard = {.block = loop->preheader}; next_guard(loop->function, &guard);)
        if (guard.op == OP_SGT && guard.left == reg && reg_is_constant(loop->function, guard.right, &bound) &&
            bound >= -1)
            return true;
    return known_maximum(known, reg) <= INT32_MAX;
}

/* Whether `above > below`, or `>=`, shows that `greater >= lesser`. */
static bool shows_order(Affine above, Affine below, bool is_strict, bool is_signed, Affine greater, Affine lesser) {
    Affine fall = affine_subtract(above, greater), rise = affine_subtract(lesser, below);
    if (!affine_is_constant(fall) || !affine_is_constant(rise)) return false;
    if ((uint64_t)fall.constant + rise.constant <= is_strict) return true;
    uint32_t bias = is_signed ? 1u << 31 : 0;
    return !fall.constant && affine_is_constant(below) && (lesser.constant ^ bias) <= (below.constant ^ bias);
}

bool is_ordered_on_entry(const AffineLoop *loop, bool is_signed, Affine greater, Affine lesser) {
    for (Guard guard = {.block = loop->preheader}; next_guard(loop->function, &guard);) {
        Reg left = guard.left, right = guard.right;
        Opcode op = guard.op == OP_NE && reg_equals(loop->function, right, 0) ? OP_UGT : guard.op;
        int64_t bound;
        /* What is above a natural number as a signed one is so as an unsigned one too. */
        if (!is_signed && op == OP_SGT && reg_is_constant(loop->function, right, &bound) && bound >= 0) op = OP_UGT;
        bool is_strict = op == (is_signed ? OP_SGT : OP_UGT);
        if (reg_type(loop->function, left) != TYPE_I32 || (!is_strict && op != (is_signed ? OP_SLE : OP_ULE))) continue;
        if (!is_strict) SWAP(left, right);
        if (shows_order(affine_of(loop, left), affine_of(loop, right), is_strict, is_signed, greater, lesser))
            return true;
    }
    return false;
}
