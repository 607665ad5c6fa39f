/* The simplifier's rules for logic, shifts and rotations. */
#include "ir/fold.h"
#include "opt/scalar/simplifier.h"

bool match_bit_test(const Simplifier *s, Reg reg, Reg *word, int64_t *bit, bool *wants_set) {
    const Insn *test = reg_def(s->function, reg);
    *wants_set = test->op == OP_NE;
    return (test->op == OP_NE || test->op == OP_EQ) && reg_equals(s->function, insn_input(test, 1), 0) &&
           reg_matches(s->function, insn_input(test, 0), OP_AND, word, bit) &&
           reg_type(s->function, *word) == TYPE_I32 && is_power_of_two((uint32_t)*bit);
}

/* Two tests of the same bit of two words are one test of a word that is made from both. */
static Reg join_bit_tests(Simplifier *s) {
    Reg words[2];
    int64_t bits[2];
    bool wants_set[2];
    if (s->type != TYPE_I1 || !target_of(s->function)->flags ||
        !match_bit_test(s, s->left, &words[0], &bits[0], &wants_set[0]) ||
        !match_bit_test(s, s->right, &words[1], &bits[1], &wants_set[1]) || bits[0] != bits[1])
        return 0;
    for (unsigned at = 0; at < 2; at++)
        if (!wants_set[at]) words[at] = build_not(&s->builder, words[at]);
    Reg both = build_binary(&s->builder, OP_AND, words[0], words[1]);
    return build_with(&s->builder, OP_NE, build_with(&s->builder, OP_AND, both, bits[0]), 0);
}

/* A Q31 product that is shifted down by 32 and up by a few bits reaches here as one shift and a mask. */
static Reg shift_of_high_half(Simplifier *s) {
    const Insn *low = reg_def_if(s->function, s->left, OP_LOW);
    Reg x;
    int64_t by;
    if (!low || !holds_pairs_apart(s) ||
        (!reg_matches(s->function, insn_input(low, 0), OP_LSHR, &x, &by) &&
         !reg_matches(s->function, insn_input(low, 0), OP_ASHR, &x, &by)) ||
        by < 1 || by > 31 || s->constant != (int64_t)~low_mask(32 - by))
        return 0;
    return build_with(&s->builder, OP_SHL, build_half(&s->builder, OP_HIGH, x), 32 - by);
}

/* A load whose low byte is all that is wanted loads just that. */
static Reg low_byte_of_load(Simplifier *s) {
    Insn *load = s->constant == UINT8_MAX && s->type == TYPE_I32 ? replaceable_load(s) : NULL;
    if (!load) return 0;
    Builder builder = builder_before(s->function, load);
    return build_load(&builder, OP_LOAD_U8, TYPE_I32, insn_input(load, 0), memory_piece(load->memory, 0, 1));
}

Reg simplify_and(Simplifier *s) {
    if (s->left == s->right) return s->left;
    if (!s->has_constant) return join_bit_tests(s);
    Reg shifted = shift_of_high_half(s);
    if (shifted || (shifted = low_byte_of_load(s))) return shifted;
    uint64_t mask = zero_extend(s->constant, s->width);
    if (!(known_maximum(&s->known, s->left) & ~mask)) return s->left;
    Reg plain = without_extension(s, s->left, bit_length(mask));
    return plain != s->left ? build_binary(&s->builder, OP_AND, plain, s->right) : merge_constants(s);
}

static bool can_test_under_mask(const Simplifier *s, Reg reg) {
    const Insn *def = reg_def(s->function, reg);
    const VectorUnit *unit = s->function->machine->vectors;
    return type_is_mask(s->type) && unit && unit->tests_under_masks && def->op >= OP_EQ && def->op <= OP_FGE &&
           has_one_use(s, reg);
}

/* Two words that are put side by side. */
static Reg joined_halves(Simplifier *s) {
    for (unsigned side = 0; side < 2 && s->type == TYPE_I64; side++) {
        Reg low = insn_input(s->insn, side);
        Reg high = fits_unsigned_half(s, low) ? only_high_half(s, insn_input(s->insn, !side)) : 0;
        if (high) return build_pair(&s->builder, build_half(&s->builder, OP_LOW, low), high);
    }
    return 0;
}

Reg simplify_or(Simplifier *s) {
    Reg joined = joined_halves(s);
    if (joined) return joined;
    /* A test can be done under a mask, which is an `and`. */
    if (can_test_under_mask(s, s->left) || can_test_under_mask(s, s->right)) {
        Reg first = build_not(&s->builder, s->left);
        return build_not(&s->builder, build_binary(&s->builder, OP_AND, first, build_not(&s->builder, s->right)));
    }
    if (s->left == s->right || (s->has_constant && !s->constant)) return s->left;
    return s->has_constant && s->constant == -1 ? s->right : merge_constants(s);
}

Reg simplify_xor(Simplifier *s) {
    if (s->left == s->right) return number(s, 0);
    if (s->has_constant && !s->constant) return s->left;
    const Insn *compare = reg_def(s->function, s->left);
    if (!s->has_constant || !insn_is(compare, IS_COMPARISON)) return merge_constants(s);
    return build_binary(&s->builder, negated_comparison(compare->op), insn_input(compare, 0), insn_input(compare, 1));
}

/* A shift by a word or more needs only one half. */
static Reg shift_across_halves(Simplifier *s) {
    Builder *builder = &s->builder;
    Opcode op = s->insn->op;
    Reg half = build_half(builder, op == OP_SHL ? OP_LOW : OP_HIGH, s->left),
        shifted = build_with(builder, op, half, s->constant - 32);
    if (op == OP_SHL) return build_pair(builder, build_word(builder, 0), shifted);
    return op == OP_LSHR ? build_pair(builder, shifted, build_word(builder, 0))
                         : build_convert(builder, OP_SEXT, TYPE_I64, shifted);
}

Reg simplify_shift(Simplifier *s) {
    Opcode op = s->insn->op;
    int64_t by = s->constant, before;
    Reg x;
    if (!s->has_constant) return 0;
    if (!by) return s->left;
    if ((uint64_t)by >= s->width) return number(s, 0);
    if (s->type == TYPE_I64 && by >= 32 && holds_pairs_apart(s)) return shift_across_halves(s);
    if (reg_matches(s->function, s->left, op, &x, &before)) {
        if (before + by < s->width) return build_with(&s->builder, op, x, before + by);
        return op == OP_ASHR ? build_with(&s->builder, op, x, s->width - 1) : number(s, 0);
    }
    if (op == OP_SHL) {
        bool undoes = (reg_matches(s->function, s->left, OP_LSHR, &x, &before) ||
                       reg_matches(s->function, s->left, OP_ASHR, &x, &before)) &&
                      before == by;
        if (undoes) return build_with(&s->builder, OP_AND, x, (int64_t)~low_mask(by));
        x = without_extension(s, s->left, s->width - by);
        return x != s->left ? build_with(&s->builder, op, x, by) : 0;
    }
    if (reg_matches(s->function, s->left, OP_AND, &x, &before) && (before | (int64_t)low_mask(by)) == -1)
        return build_with(&s->builder, op, x, by);
    if (!reg_matches(s->function, s->left, OP_SHL, &x, &before) || before > by) return 0;
    if (op == OP_LSHR) return before == by ? build_with(&s->builder, OP_AND, x, (int64_t)low_mask(s->width - by)) : 0;
    return known_bits(&s->known, x).signs > before ? build_with(&s->builder, op, x, by - before) : 0;
}

Reg simplify_rotate(Simplifier *s) {
    if (!s->has_constant) return 0;
    int64_t by = s->constant & (s->width - 1);
    return !by || by != s->constant ? build_with(&s->builder, OP_ROTATE_RIGHT, s->left, by) : 0;
}
