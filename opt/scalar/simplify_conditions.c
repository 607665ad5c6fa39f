/* The simplifier's rules for comparisons and selects. */
#include "ir/fold.h"
#include "opt/scalar/simplifier.h"

/* Low bytes that are compared by way of their difference, where one comes from outside the loop and one is loaded. */
static Reg compare_low_bytes(Simplifier *s, Opcode op) {
    Reg x;
    int64_t mask;
    if (!reg_matches(s->function, s->left, OP_AND, &x, &mask) || mask != UINT8_MAX || !has_one_use(s, x)) return 0;
    const Insn *difference = reg_def_if(s->function, x, OP_XOR);
    for (unsigned side = 0; difference && side < 2; side++) {
        Reg loaded = insn_input(difference, side), fixed = insn_input(difference, !side);
        const Insn *load = reg_def(s->function, loaded), *other = reg_def(s->function, fixed);
        if (!is_load_opcode(load->op) || !other->block || other->block->loop == s->insn->block->loop) continue;
        Reg byte = build_with(&s->builder, OP_AND, loaded, mask);
        return build_binary(&s->builder, op, byte, build_with(&s->builder, OP_AND, fixed, mask));
    }
    return 0;
}

static Reg compare_with_constant(Simplifier *s, Opcode op) {
    Builder *builder = &s->builder;
    const Insn *def = reg_def(s->function, s->left);
    if (op == OP_UGT || op == OP_ULE) {
        if (known_maximum(&s->known, s->left) <= zero_extend(s->constant, s->width)) return number(s, op == OP_ULE);
        return s->constant ? 0 : build_binary(builder, op == OP_UGT ? OP_NE : OP_EQ, s->left, s->right);
    }
    if (s->constant || (op != OP_EQ && op != OP_NE)) return 0;
    if (def->op == OP_AND) return compare_low_bytes(s, op);
    if (def->op == OP_XOR && has_one_use(s, s->left))
        return build_binary(builder, op, insn_input(def, 0), insn_input(def, 1));
    if ((def->op != OP_ZEXT && def->op != OP_SEXT) || reg_type(s->function, insn_input(def, 0)) != TYPE_I1) return 0;
    return op == OP_NE ? insn_input(def, 0) : build_not(builder, insn_input(def, 0));
}

Reg simplify_comparison(Simplifier *s) {
    Opcode op = s->insn->op;
    bool is_signed = op == OP_SGT || op == OP_SLE;
    int64_t first;
    if (s->left == s->right) return number(s, op == OP_EQ || op == OP_SLE || op == OP_ULE);
    if (reg_is_constant(s->function, s->left, &first)) {
        /* c > x is x <= c - 1. */
        if (first == (is_signed ? sign_extend(sign_bit(s->width), s->width) : 0))
            return number(s, op == OP_SLE || op == OP_ULE);
        return build_with(&s->builder, negated_comparison(op), s->right, (int64_t)((uint64_t)first - 1));
    }
    if (s->width == 64 && ((fits_signed_half(s, s->left) && fits_signed_half(s, s->right)) ||
                           (!is_signed && fits_unsigned_half(s, s->left) && fits_unsigned_half(s, s->right))))
        return on_low_halves(s, op, TYPE_I1, s->left, s->right);
    return s->has_constant ? compare_with_constant(s, op) : 0;
}

Reg simplify_select(Simplifier *s) {
    Builder *builder = &s->builder;
    Reg condition = s->left, if_true = s->right, if_false = insn_input(s->insn, 2), plain;
    int64_t value;
    if (if_true == if_false) return if_true;
    if (reg_is_constant(s->function, condition, &value)) return value ? if_true : if_false;
    if (reg_matches(s->function, condition, OP_XOR, &plain, &value) && value)
        return build_select(builder, plain, if_false, if_true);
    if (s->type != TYPE_I1) return 0;
    if (reg_equals(s->function, if_true, -1)) return build_binary(builder, OP_OR, condition, if_false);
    if (reg_equals(s->function, if_false, -1))
        return build_binary(builder, OP_OR, build_not(builder, condition), if_true);
    Reg taken = build_binary(builder, OP_AND, condition, if_true);
    return build_binary(builder, OP_OR, taken, build_binary(builder, OP_AND, build_not(builder, condition), if_false));
}
