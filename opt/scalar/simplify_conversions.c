/* The simplifier's rules for extensions, halves, casts and splats. */
#include "opt/scalar/simplifier.h"

/* A product that does not overflow may as well be made wide, which a wide sum can then take in. */
Reg simplify_sext(Simplifier *s) {
    const Insn *product = reg_def_if(s->function, s->left, OP_MUL);
    if (s->width != 64 || !product || !has_one_use(s, s->left)) return 0;
    unsigned signs =
        known_bits(&s->known, insn_input(product, 0)).signs + known_bits(&s->known, insn_input(product, 1)).signs;
    if (!(product->flags & INSN_NO_SIGNED_WRAP) && signs < 34) return 0;
    return build_typed(&s->builder, OP_SMUL_WIDE, s->type, insn_input(product, 0), insn_input(product, 1), 0);
}

Reg simplify_zext(Simplifier *s) {
    Reg word;
    int64_t bit;
    bool wants_set;
    if (s->type == TYPE_I32 && target_of(s->function)->flags && match_bit_test(s, s->left, &word, &bit, &wants_set) &&
        wants_set)
        return build_with(&s->builder, OP_AND, build_with(&s->builder, OP_LSHR, word, trailing_zeros(bit)), 1);
    return s->width == 64 ? build_pair(&s->builder, s->left, build_constant_like(&s->builder, s->left, 0)) : 0;
}

Reg only_high_half(Simplifier *s, Reg reg) {
    Reg x;
    int64_t constant;
    if (reg_matches(s->function, reg, OP_SHL, &x, &constant) && constant == 32)
        return build_half(&s->builder, OP_LOW, x);
    if (reg_matches(s->function, reg, OP_AND, &x, &constant) && constant == -(INT64_C(1) << 32))
        return build_half(&s->builder, OP_HIGH, x);
    const Insn *pair = reg_def_if(s->function, reg, OP_PAIR);
    return pair && reg_equals(s->function, insn_input(pair, 0), 0) ? insn_input(pair, 1) : 0;
}

/* A pair whose lower half is zero brings no carry, so the upper half of a sum with it can be added last. */
static Reg high_of_sum(Simplifier *s, const Insn *sum) {
    if (sum->op != OP_ADD || !has_one_use(s, insn_result(sum))) return 0;
    for (unsigned side = 0; side < 2; side++) {
        Reg term = insn_input(sum, side), other = insn_input(sum, !side), high = only_high_half(s, term);
        const Insn *inner = reg_def_if(s->function, term, OP_ADD);
        for (unsigned at = 0; !high && inner && has_one_use(s, term) && at < 2; at++)
            if ((high = only_high_half(s, insn_input(inner, at))))
                other = build_binary(&s->builder, OP_ADD, other, insn_input(inner, !at));
        if (high) return build_binary(&s->builder, OP_ADD, high, build_half(&s->builder, OP_HIGH, other));
    }
    return 0;
}

/* The low half of these needs only the low halves of their inputs. */
static Reg narrow_to_low(Simplifier *s, const Insn *wide) {
    Reg x;
    int64_t by;
    if (reg_matches(s->function, s->left, OP_SHL, &x, &by) && by < 32)
        return build_with(&s->builder, OP_SHL, build_half(&s->builder, OP_LOW, x), by);
    if ((reg_matches(s->function, s->left, OP_LSHR, &x, &by) || reg_matches(s->function, s->left, OP_ASHR, &x, &by)) &&
        by >= 32)
        return build_with(&s->builder, wide->op, build_half(&s->builder, OP_HIGH, x), by - 32);
    if (wide->op == OP_AND && reg_is_constant(s->function, insn_input(wide, 1), &by) && !(uint32_t)by)
        return number(s, 0);
    if (!has_one_use(s, s->left) || s->left >= s->counted || wide->block != s->insn->block) return 0;
    switch (wide->op) {
    case OP_SMUL_WIDE:
    case OP_UMUL_WIDE: return build_binary(&s->builder, OP_MUL, insn_input(wide, 0), insn_input(wide, 1));
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR: return on_low_halves(s, wide->op, s->type, insn_input(wide, 0), insn_input(wide, 1));
    default: return 0;
    }
}

Reg simplify_half(Simplifier *s) {
    const Insn *whole = reg_def(s->function, s->left);
    bool is_low = s->insn->op == OP_LOW;
    if (whole->op == OP_PAIR) return insn_input(whole, !is_low);
    if (whole->op == OP_SEXT) return build_with(&s->builder, OP_ASHR, insn_input(whole, 0), is_low ? 0 : s->width - 1);
    if (is_low) return narrow_to_low(s, whole);
    return holds_pairs_apart(s) ? high_of_sum(s, whole) : 0;
}

Reg simplify_pair(Simplifier *s) {
    const Insn *low = reg_def_if(s->function, s->left, OP_LOW), *high = reg_def_if(s->function, s->right, OP_HIGH);
    return low && high && insn_input(low, 0) == insn_input(high, 0) ? insn_input(low, 0) : 0;
}

/* A float that is only loaded for its bits is loaded as an integer. */
static Reg bits_of_load(Simplifier *s) {
    Insn *load = replaceable_load(s);
    if (s->type != TYPE_I32 || !load || load->op != OP_LOAD) return 0;
    Builder builder = builder_before(s->function, load);
    return build_load(&builder, load->memory->size == 2 ? OP_LOAD_U16 : OP_LOAD, TYPE_I32, insn_input(load, 0),
                      *load->memory);
}

Reg simplify_bitcast(Simplifier *s) {
    const Insn *inner = reg_def_if(s->function, s->left, OP_BITCAST);
    if (inner) return build_convert(&s->builder, OP_BITCAST, s->type, insn_input(inner, 0));
    Type from = reg_type(s->function, s->left);
    int64_t value;
    if (type_lanes(from) && reg_is_constant(s->function, s->left, &value) && (!value || value == -1))
        return number(s, value);
    return from == s->type ? s->left : bits_of_load(s);
}

Reg simplify_bits_mask(Simplifier *s) {
    const Insn *bits = reg_def_if(s->function, s->left, OP_MASK_BITS);
    unsigned width = s->function->machine->vectors->bits / 8;
    int64_t value;
    if (bits) return build_convert(&s->builder, OP_BITCAST, s->type, insn_input(bits, 0));
    if (reg_is_constant(s->function, s->left, &value) && (!zero_extend(value, width) || !zero_extend(~value, width)))
        return number(s, value);
    Reg plain = without_extension(s, s->left, width);
    return plain != s->left ? build_typed(&s->builder, OP_BITS_MASK, s->type, plain, 0, 0) : 0;
}

Reg simplify_splat(Simplifier *s) {
    int64_t value;
    if (reg_is_constant(s->function, s->left, &value)) return number(s, value);
    Reg plain = without_extension(s, s->left, s->width);
    return plain != s->left ? build_typed(&s->builder, OP_SPLAT, s->type, plain, 0, 0) : 0;
}
