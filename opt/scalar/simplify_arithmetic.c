/* The simplifier's rules for sums, products and quotients. */
#include "ir/fold.h"
#include "opt/scalar/simplifier.h"

enum { LONGEST_SUM = 32 };

static Reg negation_of(const Simplifier *s, Reg reg) {
    const Insn *def = reg_def_if(s->function, reg, OP_SUB);
    return def && reg_equals(s->function, insn_input(def, 0), 0) ? insn_input(def, 1) : 0;
}

Reg merge_constants(Simplifier *s) {
    Reg x;
    int64_t inner, merged;
    if (!s->has_constant || !reg_matches(s->function, s->left, s->insn->op, &x, &inner)) return 0;
    const Insn *first = reg_def(s->function, s->left);
    /* Reaching into a loop from outside would keep a second value alive through it. */
    if (first->block->loop != s->insn->block->loop) return 0;
    fold_constants(s->insn->op, s->width, inner, s->constant, &merged);
    Reg result = build_binary(&s->builder, s->insn->op, x, number(s, merged));
    reg_def(s->function, result)->flags = first->flags & s->insn->flags & INSN_IN_BOUNDS;
    return result;
}

/* A sum of lanes that starts from 0 may as well start from what it is added to. */
static Reg start_sum_from(Simplifier *s, Reg sum, Reg start, unsigned depth) {
    const Insn *def = reg_def(s->function, sum);
    if (!depth || def->op < OP_SSUM || def->op > OP_UDOT || def->block != s->insn->block || !has_one_use(s, sum))
        return 0;
    Reg inner = reg_equals(s->function, insn_input(def, 0), 0)
                    ? start
                    : start_sum_from(s, insn_input(def, 0), start, depth - 1);
    if (!inner) return 0;
    Insn *started = insn_clone(s->function, def);
    insn_insert(s->builder.block, s->builder.position, started);
    insn_set_result(s->function, started, 0, reg_create(s->function, s->type));
    started->operands[1].reg = inner;
    return insn_result(started);
}

Reg simplify_add(Simplifier *s) {
    Reg started = start_sum_from(s, s->right, s->left, LONGEST_SUM);
    if (started || (started = start_sum_from(s, s->left, s->right, LONGEST_SUM))) return started;
    if (s->has_constant) return s->constant ? merge_constants(s) : s->left;
    if (negation_of(s, s->right)) return build_binary(&s->builder, OP_SUB, s->left, negation_of(s, s->right));
    return negation_of(s, s->left) ? build_binary(&s->builder, OP_SUB, s->right, negation_of(s, s->left)) : 0;
}

Reg simplify_sub(Simplifier *s) {
    if (s->left == s->right) return number(s, 0);
    if (s->has_constant) return build_with(&s->builder, OP_ADD, s->left, (int64_t)-(uint64_t)s->constant);
    return negation_of(s, s->right) ? build_binary(&s->builder, OP_ADD, s->left, negation_of(s, s->right)) : 0;
}

Reg simplify_mul(Simplifier *s) {
    uint64_t factor = zero_extend(s->constant, s->width);
    if (s->has_constant && is_power_of_two(factor))
        return build_with(&s->builder, OP_SHL, s->left, trailing_zeros(factor));
    if (s->has_constant && s->constant == -1) return build_binary(&s->builder, OP_SUB, number(s, 0), s->left);
    if (s->width != 64) return merge_constants(s);
    if (fits_signed_half(s, s->left) && fits_signed_half(s, s->right))
        return on_low_halves(s, OP_SMUL_WIDE, s->type, s->left, s->right);
    if (fits_unsigned_half(s, s->left) && fits_unsigned_half(s, s->right))
        return on_low_halves(s, OP_UMUL_WIDE, s->type, s->left, s->right);
    return 0;
}

Reg simplify_division(Simplifier *s) {
    bool is_quotient = s->insn->op == OP_SDIV || s->insn->op == OP_UDIV;
    Opcode natural = is_quotient ? OP_UDIV : OP_UREM;
    if (s->insn->op != natural) {
        uint64_t bits = known_maximum(&s->known, s->left) | known_maximum(&s->known, s->right);
        return bits & sign_bit(s->width) ? 0 : build_binary(&s->builder, natural, s->left, s->right);
    }
    uint64_t divisor = zero_extend(s->constant, s->width);
    if (s->has_constant && is_power_of_two(divisor))
        return is_quotient ? build_with(&s->builder, OP_LSHR, s->left, trailing_zeros(divisor))
                           : build_with(&s->builder, OP_AND, s->left, (int64_t)(divisor - 1));
    if (s->width != 64 || !fits_unsigned_half(s, s->left) || !fits_unsigned_half(s, s->right)) return 0;
    return build_convert(&s->builder, OP_ZEXT, s->type, on_low_halves(s, natural, TYPE_I32, s->left, s->right));
}

Reg simplify_float_sum(Simplifier *s) {
    if (!(s->insn->flags & INSN_CONTRACTS) || !target_supports(s->function, OP_FMA, s->type, s->type)) return 0;
    for (unsigned side = 2; side-- > 0;) {
        const Insn *product = reg_def_if(s->function, insn_input(s->insn, side), OP_FMUL);
        if (!product || !(product->flags & INSN_CONTRACTS) || product->block != s->insn->block ||
            !has_one_use(s, insn_result(product)))
            continue;
        Reg factor = insn_input(product, 0), addend = insn_input(s->insn, !side);
        if (s->insn->op == OP_FSUB && side) factor = build_unary(&s->builder, OP_FNEG, factor);
        if (s->insn->op == OP_FSUB && !side) addend = build_unary(&s->builder, OP_FNEG, addend);
        return build_typed(&s->builder, OP_FMA, s->type, factor, insn_input(product, 1), addend);
    }
    return 0;
}
