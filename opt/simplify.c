/* Algebraic simplification. A rule gives the register that replaces an instruction, or 0. What it
 * builds on the way is simplified in turn. */
#include "ir/builder.h"
#include "opt/fold.h"
#include "opt/known_bits.h"
#include "opt/passes.h"
#include "opt/values.h"
#include "targets/target.h"

typedef struct {
    Function *function;
    KnownBitsTable known;
    uint32_t *uses, counted; /* as they were at the start: a guide to profit, never to correctness */

    Builder builder;
    Insn *insn;
    Type type;
    unsigned width;
    Reg left, right;
    bool has_constant; /* on the right */
    int64_t constant;
} Simplifier;

static bool has_one_use(const Simplifier *s, Reg reg) { return reg >= s->counted || s->uses[reg] <= 1; }
static Reg number(Simplifier *s, int64_t value) { return reg_constant(s->function, s->type, value); }
static bool is_number(const Simplifier *s, Reg reg) { return reg_def_if(s->function, reg, OP_CONSTANT); }

static bool holds_pairs_apart(const Simplifier *s) { return !target_of(s->function)->double_word_class; }

/* Matches `op x, constant`. */
static bool match_with(const Simplifier *s, Reg reg, Opcode op, Reg *x, int64_t *constant) {
    const Insn *def = reg_def_if(s->function, reg, op);
    if (!def || !reg_is_constant(s->function, insn_input(def, 1), constant)) return false;
    *x = insn_input(def, 0);
    return true;
}

static Reg negation_of(const Simplifier *s, Reg reg) {
    const Insn *def = reg_def_if(s->function, reg, OP_SUB);
    return def && reg_equals(s->function, insn_input(def, 0), 0) ? insn_input(def, 1) : 0;
}

/* (x op a) op b. Reaching into a loop from outside would keep a second value alive through it. */
static Reg merge_constants(Simplifier *s) {
    Reg x;
    int64_t inner, merged;
    if (!s->has_constant || !match_with(s, s->left, s->insn->op, &x, &inner)) return 0;
    const Insn *first = reg_def(s->function, s->left);
    if (first->block->loop != s->insn->block->loop) return 0;
    fold_constants(s->insn->op, s->width, inner, s->constant, &merged);
    Reg result = build_binary(&s->builder, s->insn->op, x, number(s, merged));
    reg_def(s->function, result)->flags = first->flags & s->insn->flags & INSN_IN_BOUNDS;
    return result;
}

/* A sum of lanes that starts from 0 may as well start from what it is added to. */
static Reg start_sum_from(Simplifier *s, Reg sum, Reg start) {
    const Insn *def = reg_def(s->function, sum);
    if (def->op < OP_SSUM || def->op > OP_UDOT || def->block != s->insn->block || !has_one_use(s, sum)) return 0;
    Reg inner = reg_equals(s->function, insn_input(def, 0), 0) ? start : start_sum_from(s, insn_input(def, 0), start);
    if (!inner) return 0;
    Insn *started = insn_clone(s->function, def);
    insn_insert(s->builder.block, s->builder.position, started);
    insn_set_result(s->function, started, 0, reg_create(s->function, s->type));
    started->operands[1].reg = inner;
    return insn_result(started);
}

/* The upper half of a pair whose lower half is zero, or 0. */
static Reg only_high_half(Simplifier *s, Reg reg) {
    Reg x;
    int64_t constant;
    if (match_with(s, reg, OP_SHL, &x, &constant) && constant == 32) return build_half(&s->builder, OP_LOW, x);
    if (match_with(s, reg, OP_AND, &x, &constant) && constant == -(INT64_C(1) << 32))
        return build_half(&s->builder, OP_HIGH, x);
    const Insn *pair = reg_def_if(s->function, reg, OP_PAIR);
    return pair && reg_equals(s->function, insn_input(pair, 0), 0) ? insn_input(pair, 1) : 0;
}

/* Such a pair brings no carry, so the upper half of a sum with it can be added last. */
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

static Reg simplify_add(Simplifier *s) {
    Reg started = start_sum_from(s, s->right, s->left);
    if (started || (started = start_sum_from(s, s->left, s->right))) return started;
    if (s->has_constant) return s->constant ? merge_constants(s) : s->left;
    if (negation_of(s, s->right)) return build_binary(&s->builder, OP_SUB, s->left, negation_of(s, s->right));
    return negation_of(s, s->left) ? build_binary(&s->builder, OP_SUB, s->right, negation_of(s, s->left)) : 0;
}

static Reg simplify_sub(Simplifier *s) {
    if (s->left == s->right) return number(s, 0);
    if (s->has_constant) return build_with(&s->builder, OP_ADD, s->left, (int64_t)-(uint64_t)s->constant);
    return negation_of(s, s->right) ? build_binary(&s->builder, OP_ADD, s->left, negation_of(s, s->right)) : 0;
}

static bool fits_signed_half(Simplifier *s, Reg reg) { return known_bits(&s->known, reg).signs > 32; }
static bool fits_unsigned_half(Simplifier *s, Reg reg) { return known_maximum(&s->known, reg) <= UINT32_MAX; }

static Reg on_low_halves(Simplifier *s, Opcode op, Type type, Reg left, Reg right) {
    Reg low = build_half(&s->builder, OP_LOW, left);
    return build_typed(&s->builder, op, type, low, build_half(&s->builder, OP_LOW, right), 0);
}

static Reg simplify_mul(Simplifier *s) {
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

static Reg simplify_division(Simplifier *s) {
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

/* Steps over an extension within a register, if only the low `bits` of the value matter. */
static Reg without_extension(const Simplifier *s, Reg value, unsigned bits) {
    Reg x, y;
    int64_t first, second;
    if (match_with(s, value, OP_AND, &x, &first) && !(~first & low_mask(bits))) return x;
    bool extends =
        match_with(s, value, OP_ASHR, &x, &first) && match_with(s, x, OP_SHL, &y, &second) && first == second;
    return extends && first >= 0 && first + bits <= type_bits(reg_type(s->function, value)) ? y : value;
}

/* Matches a test of one bit, and gives the word and that bit. */
static bool match_bit_test(const Simplifier *s, Reg reg, Reg *word, int64_t *bit, bool *wants_set) {
    const Insn *test = reg_def(s->function, reg);
    *wants_set = test->op == OP_NE;
    return (test->op == OP_NE || test->op == OP_EQ) && reg_equals(s->function, insn_input(test, 1), 0) &&
           match_with(s, insn_input(test, 0), OP_AND, word, bit) && reg_type(s->function, *word) == TYPE_I32 &&
           is_power_of_two((uint32_t)*bit);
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
        (!match_with(s, insn_input(low, 0), OP_LSHR, &x, &by) &&
         !match_with(s, insn_input(low, 0), OP_ASHR, &x, &by)) ||
        by < 1 || by > 31 || s->constant != (int64_t)~low_mask(32 - by))
        return 0;
    return build_with(&s->builder, OP_SHL, build_half(&s->builder, OP_HIGH, x), 32 - by);
}

/* A load whose low byte is all that is wanted loads just that. */
static Reg low_byte_of_load(Simplifier *s) {
    Insn *load = reg_def(s->function, s->left);
    if (s->constant != UINT8_MAX || s->type != TYPE_I32 || load->op < OP_LOAD || load->op > OP_LOAD_S16 ||
        s->left >= s->counted || s->uses[s->left] != 1 || insn_guard(load) || load->memory->is_volatile)
        return 0;
    Builder builder = builder_before(s->function, load);
    return build_load(&builder, OP_LOAD_U8, TYPE_I32, insn_input(load, 0), memory_piece(load->memory, 0, 1));
}

static Reg simplify_and(Simplifier *s) {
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

static Reg simplify_or(Simplifier *s) {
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

static Reg simplify_xor(Simplifier *s) {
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

static Reg simplify_shift(Simplifier *s) {
    Opcode op = s->insn->op;
    int64_t by = s->constant, before;
    Reg x;
    if (!s->has_constant) return 0;
    if (!by) return s->left;
    if ((uint64_t)by >= s->width) return number(s, 0);
    if (s->type == TYPE_I64 && by >= 32 && holds_pairs_apart(s)) return shift_across_halves(s);
    if (match_with(s, s->left, op, &x, &before)) {
        if (before + by < s->width) return build_with(&s->builder, op, x, before + by);
        return op == OP_ASHR ? build_with(&s->builder, op, x, s->width - 1) : number(s, 0);
    }
    if (op == OP_SHL) {
        bool undoes = (match_with(s, s->left, OP_LSHR, &x, &before) || match_with(s, s->left, OP_ASHR, &x, &before)) &&
                      before == by;
        if (undoes) return build_with(&s->builder, OP_AND, x, (int64_t)~low_mask(by));
        x = without_extension(s, s->left, s->width - by);
        return x != s->left ? build_with(&s->builder, op, x, by) : 0;
    }
    if (match_with(s, s->left, OP_AND, &x, &before) && (before | (int64_t)low_mask(by)) == -1)
        return build_with(&s->builder, op, x, by);
    if (!match_with(s, s->left, OP_SHL, &x, &before) || before > by) return 0;
    if (op == OP_LSHR) return before == by ? build_with(&s->builder, OP_AND, x, (int64_t)low_mask(s->width - by)) : 0;
    return known_bits(&s->known, x).signs > before ? build_with(&s->builder, op, x, by - before) : 0;
}

static Reg simplify_rotate(Simplifier *s) {
    if (!s->has_constant) return 0;
    int64_t by = s->constant & (s->width - 1);
    return !by || by != s->constant ? build_with(&s->builder, OP_ROTATE_RIGHT, s->left, by) : 0;
}

/* A product that does not overflow may as well be made wide, which a wide sum can then take in. */
static Reg simplify_sext(Simplifier *s) {
    const Insn *product = reg_def_if(s->function, s->left, OP_MUL);
    if (s->width != 64 || !product || !has_one_use(s, s->left)) return 0;
    unsigned signs =
        known_bits(&s->known, insn_input(product, 0)).signs + known_bits(&s->known, insn_input(product, 1)).signs;
    if (!(product->flags & INSN_NO_SIGNED_WRAP) && signs < 34) return 0;
    return build_typed(&s->builder, OP_SMUL_WIDE, s->type, insn_input(product, 0), insn_input(product, 1), 0);
}

static Reg simplify_zext(Simplifier *s) {
    Reg word;
    int64_t bit;
    bool wants_set;
    if (s->type == TYPE_I32 && target_of(s->function)->flags && match_bit_test(s, s->left, &word, &bit, &wants_set) &&
        wants_set)
        return build_with(&s->builder, OP_AND, build_with(&s->builder, OP_LSHR, word, trailing_zeros(bit)), 1);
    return s->width == 64 ? build_pair(&s->builder, s->left, build_constant_like(&s->builder, s->left, 0)) : 0;
}

/* The low half of these needs only the low halves of their inputs. */
static Reg narrow_to_low(Simplifier *s, const Insn *wide) {
    Reg x;
    int64_t by;
    if (match_with(s, s->left, OP_SHL, &x, &by) && by < 32)
        return build_with(&s->builder, OP_SHL, build_half(&s->builder, OP_LOW, x), by);
    if ((match_with(s, s->left, OP_LSHR, &x, &by) || match_with(s, s->left, OP_ASHR, &x, &by)) && by >= 32)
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

static Reg simplify_half(Simplifier *s) {
    const Insn *whole = reg_def(s->function, s->left);
    bool is_low = s->insn->op == OP_LOW;
    if (whole->op == OP_PAIR) return insn_input(whole, !is_low);
    if (whole->op == OP_SEXT) return build_with(&s->builder, OP_ASHR, insn_input(whole, 0), is_low ? 0 : s->width - 1);
    if (is_low) return narrow_to_low(s, whole);
    return holds_pairs_apart(s) ? high_of_sum(s, whole) : 0;
}

static Reg simplify_pair(Simplifier *s) {
    const Insn *low = reg_def_if(s->function, s->left, OP_LOW), *high = reg_def_if(s->function, s->right, OP_HIGH);
    return low && high && insn_input(low, 0) == insn_input(high, 0) ? insn_input(low, 0) : 0;
}

/* A float that is only loaded for its bits is loaded as an integer. */
static Reg bits_of_load(Simplifier *s) {
    Insn *load = reg_def_if(s->function, s->left, OP_LOAD);
    if (s->type != TYPE_I32 || !load || s->left >= s->counted || s->uses[s->left] != 1 || insn_guard(load) ||
        load->memory->is_volatile)
        return 0;
    Builder builder = builder_before(s->function, load);
    return build_load(&builder, load->memory->size == 2 ? OP_LOAD_U16 : OP_LOAD, TYPE_I32, insn_input(load, 0),
                      *load->memory);
}

static Reg simplify_bitcast(Simplifier *s) {
    const Insn *inner = reg_def_if(s->function, s->left, OP_BITCAST);
    if (inner) return build_convert(&s->builder, OP_BITCAST, s->type, insn_input(inner, 0));
    Type from = reg_type(s->function, s->left);
    int64_t value;
    if (type_lanes(from) && reg_is_constant(s->function, s->left, &value) && (!value || value == -1))
        return number(s, value);
    return from == s->type ? s->left : bits_of_load(s);
}

static Reg simplify_bits_mask(Simplifier *s) {
    const Insn *bits = reg_def_if(s->function, s->left, OP_MASK_BITS);
    unsigned width = s->function->machine->vectors->bits / 8;
    int64_t value;
    if (bits) return build_convert(&s->builder, OP_BITCAST, s->type, insn_input(bits, 0));
    if (reg_is_constant(s->function, s->left, &value) && (!zero_extend(value, width) || !zero_extend(~value, width)))
        return number(s, value);
    Reg plain = without_extension(s, s->left, width);
    return plain != s->left ? build_typed(&s->builder, OP_BITS_MASK, s->type, plain, 0, 0) : 0;
}

static Reg simplify_splat(Simplifier *s) {
    int64_t value;
    if (reg_is_constant(s->function, s->left, &value)) return number(s, value);
    Reg plain = without_extension(s, s->left, s->width);
    return plain != s->left ? build_typed(&s->builder, OP_SPLAT, s->type, plain, 0, 0) : 0;
}

/* Low bytes that are compared by way of their difference, where one comes from outside the loop and one is loaded. */
static Reg compare_low_bytes(Simplifier *s, Opcode op) {
    Reg x;
    int64_t mask;
    if (!match_with(s, s->left, OP_AND, &x, &mask) || mask != UINT8_MAX || !has_one_use(s, x)) return 0;
    const Insn *difference = reg_def_if(s->function, x, OP_XOR);
    for (unsigned side = 0; difference && side < 2; side++) {
        Reg loaded = insn_input(difference, side), fixed = insn_input(difference, !side);
        const Insn *load = reg_def(s->function, loaded), *other = reg_def(s->function, fixed);
        if (load->op < OP_LOAD || load->op > OP_LOAD_S16 || !other->block || other->block->loop == s->insn->block->loop)
            continue;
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

static Reg simplify_comparison(Simplifier *s) {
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

static Reg simplify_select(Simplifier *s) {
    Builder *builder = &s->builder;
    Reg condition = s->left, if_true = s->right, if_false = insn_input(s->insn, 2), plain;
    int64_t value;
    if (if_true == if_false) return if_true;
    if (reg_is_constant(s->function, condition, &value)) return value ? if_true : if_false;
    if (match_with(s, condition, OP_XOR, &plain, &value) && value)
        return build_select(builder, plain, if_false, if_true);
    if (s->type != TYPE_I1) return 0;
    if (reg_equals(s->function, if_true, -1)) return build_binary(builder, OP_OR, condition, if_false);
    if (reg_equals(s->function, if_false, -1))
        return build_binary(builder, OP_OR, build_not(builder, condition), if_true);
    Reg taken = build_binary(builder, OP_AND, condition, if_true);
    return build_binary(builder, OP_OR, taken, build_binary(builder, OP_AND, build_not(builder, condition), if_false));
}

static Reg fuse_product(Simplifier *s) {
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

static Reg (*const rules[OP_FIRST_TARGET])(Simplifier *) = {
    [OP_ADD] = simplify_add,        [OP_SUB] = simplify_sub,
    [OP_MUL] = simplify_mul,        [OP_SDIV] = simplify_division,
    [OP_UDIV] = simplify_division,  [OP_SREM] = simplify_division,
    [OP_UREM] = simplify_division,  [OP_AND] = simplify_and,
    [OP_OR] = simplify_or,          [OP_XOR] = simplify_xor,
    [OP_SHL] = simplify_shift,      [OP_LSHR] = simplify_shift,
    [OP_ASHR] = simplify_shift,     [OP_ROTATE_RIGHT] = simplify_rotate,
    [OP_SEXT] = simplify_sext,      [OP_ZEXT] = simplify_zext,
    [OP_LOW] = simplify_half,       [OP_HIGH] = simplify_half,
    [OP_PAIR] = simplify_pair,      [OP_BITCAST] = simplify_bitcast,
    [OP_EQ] = simplify_comparison,  [OP_NE] = simplify_comparison,
    [OP_SGT] = simplify_comparison, [OP_SLE] = simplify_comparison,
    [OP_UGT] = simplify_comparison, [OP_ULE] = simplify_comparison,
    [OP_SELECT] = simplify_select,  [OP_FADD] = fuse_product,
    [OP_FSUB] = fuse_product,       [OP_BITS_MASK] = simplify_bits_mask,
    [OP_SPLAT] = simplify_splat,
};

static Reg simplify_value(Simplifier *s, Insn *insn) {
    Function *function = s->function;
    if (insn_is(insn, IS_COMMUTATIVE) && is_number(s, insn_input(insn, 0))) SWAP(insn->operands[1], insn->operands[2]);
    s->builder = builder_before(function, insn);
    s->insn = insn;
    s->type = reg_type(function, insn_result(insn));
    s->left = insn_input(insn, 0);
    s->right = insn->count > 2 ? insn_input(insn, 1) : 0;
    s->width = type_bits(insn_is(insn, IS_COMPARISON) ? reg_type(function, s->left) : s->type);
    s->has_constant = s->right && reg_is_constant(function, s->right, &s->constant);
    int64_t first, folded;
    bool regroups = insn->op == OP_BITCAST && type_lanes(s->type) != type_lanes(reg_type(function, s->left));
    if (!regroups && reg_is_constant(function, s->left, &first) && (s->has_constant || !s->right) &&
        fold_constants(insn->op, type_bits(reg_type(function, s->left)), first, s->constant, &folded))
        return number(s, folded);
    if (!known_maximum(&s->known, insn_result(insn))) return number(s, 0);
    return rules[insn->op] ? rules[insn->op](s) : 0;
}

/* The changes that need no new instruction. */
static void simplify_in_place(Simplifier *s, Insn *insn) {
    Operand *guard = insn_guard(insn);
    Reg plain;
    int64_t mask;
    if (guard && match_with(s, guard->reg, OP_XOR, &plain, &mask) && mask)
        *guard = operand_guard(plain, guard->condition ^ 1);
    if (insn->op == OP_STORE_8 || insn->op == OP_STORE_16)
        insn->operands[0].reg = without_extension(s, insn_input(insn, 0), insn->op == OP_STORE_8 ? 8 : 16);
    for (unsigned at = 1; insn->op == OP_WEAVE && at <= 2; at++)
        insn->operands[at].reg =
            without_extension(s, insn->operands[at].reg, type_bits(reg_type(s->function, insn_result(insn))) / 2);
    if (insn->op == OP_INSERT)
        insn->operands[2].reg =
            without_extension(s, insn_input(insn, 1), type_bits(reg_type(s->function, insn_result(insn))));
    if (insn_mask(insn) && reg_equals(s->function, insn_mask(insn)->reg, -1))
        insn_remove_operand(insn, insn_mask(insn));
}

/* Returns the next instruction to look at. */
static Insn *simplify_insn(Simplifier *s, Map *seen, Insn *insn) {
    Insn *previous = insn->previous, *next = insn->next;
    read_through_copies(s->function, insn);
    simplify_in_place(s, insn);
    Reg value = insn_is_pure(insn) && insn->result_count == 1 && insn->op != OP_COPY && insn->op != OP_UNDEFINED
                    ? simplify_value(s, insn)
                    : 0;
    if (value) {
        insn_replace(s->function, insn, value);
        return previous ? previous->next : insn->block->first;
    }
    number_value(s->function, seen, insn);
    if (insn->op == OP_COPY && MAX(insn_result(insn), insn_input(insn, 0)) < s->counted)
        s->uses[insn_input(insn, 0)] += s->uses[insn_result(insn)] - 1;
    return next;
}

void simplify(Function *function) {
    Simplifier s = {.function = function,
                    .known = known_bits_analyse(function),
                    .uses = count_uses(function),
                    .counted = function->registers.count};
    Map seen = {0};
    map_reserve(function->scratch, &seen, function->registers.count / 4);
    EACH (block, function->blocks)
        for (Insn *insn = block->first; insn;) insn = simplify_insn(&s, &seen, insn);
    EACH (block, function->blocks)
        EACH_PHI (phi, block) read_through_copies(function, phi);
    remove_dead_code(function);
}
