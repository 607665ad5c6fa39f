#include "lower/limbs.h"

#include "ir/fold.h"

static Reg limb(Builder *builder, int64_t value) { return reg_constant(builder->function, TYPE_I64, value); }
static Reg as_limb(Builder *builder, Reg truth) { return build_convert(builder, OP_ZEXT, TYPE_I64, truth); }
static unsigned spare_bits(Limbs value) { return value.count * LIMB_BITS - value.bits; }

Limbs limbs_create(const Function *function, unsigned bits) {
    uint32_t count = (bits + LIMB_BITS - 1) / LIMB_BITS;
    return (Limbs){NEW_ARRAY(function->scratch, Reg, count), count, bits};
}

static Reg fill_above(Builder *builder, Reg top, Extension extension) {
    return extension == EXTEND_SIGN ? build_with(builder, OP_ASHR, top, LIMB_BITS - 1) : limb(builder, 0);
}

Limbs limbs_resize(Builder *builder, Limbs value, unsigned bits, Extension extension) {
    Limbs result = limbs_create(builder->function, bits);
    uint32_t top = MIN(value.count, result.count) - 1;
    memcpy(result.at, value.at, top * sizeof(Reg));
    result.at[top] = build_extend_within(builder, extension, value.at[top], MIN(value.bits, bits) - top * LIMB_BITS);
    for (uint32_t at = top + 1; at < result.count; at++)
        result.at[at] = at > top + 1 ? result.at[at - 1] : fill_above(builder, result.at[top], extension);
    return result;
}

/* Adds or subtracts, and counts a carry or a borrow in *carries. */
static Reg with_carry(Builder *builder, Opcode op, Reg left, Reg right, Reg *carries) {
    Reg result = build_binary(builder, op, left, right);
    Reg wrapped =
        op == OP_ADD ? build_binary(builder, OP_UGT, left, result) : build_binary(builder, OP_UGT, right, left);
    *carries = build_binary(builder, OP_ADD, *carries, as_limb(builder, wrapped));
    return result;
}

static Limbs multiply(Builder *builder, Limbs left, Limbs right) {
    Limbs sum = limbs_create(builder->function, left.bits);
    for (uint32_t row = 0; row < sum.count; row++) {
        Reg carry = 0;
        for (uint32_t at = row; at < sum.count; at++) {
            Reg high = build_binary(builder, OP_UMUL_HIGH, left.at[row], right.at[at - row]);
            Reg low = build_binary(builder, OP_MUL, left.at[row], right.at[at - row]);
            if (carry) low = with_carry(builder, OP_ADD, low, carry, &high);
            sum.at[at] = row ? with_carry(builder, OP_ADD, sum.at[at], low, &high) : low;
            carry = high;
        }
    }
    return sum;
}

Limbs limbs_combine(Builder *builder, Opcode op, Limbs left, Limbs right) {
    if (op == OP_MUL) return multiply(builder, left, right);
    Limbs result = limbs_create(builder->function, left.bits);
    Reg carry = 0;
    for (uint32_t at = 0; at < result.count; at++) {
        if (op != OP_ADD && op != OP_SUB) {
            result.at[at] = build_binary(builder, op, left.at[at], right.at[at]);
            continue;
        }
        Reg carries = limb(builder, 0), partial = with_carry(builder, op, left.at[at], right.at[at], &carries);
        result.at[at] = carry ? with_carry(builder, op, partial, carry, &carries) : partial;
        carry = carries;
    }
    return result;
}

Limbs limbs_select(Builder *builder, Reg condition, Limbs if_true, Limbs if_false) {
    Limbs result = limbs_create(builder->function, if_true.bits);
    for (uint32_t at = 0; at < result.count; at++)
        result.at[at] = build_select(builder, condition, if_true.at[at], if_false.at[at]);
    return result;
}

/* Limb `at` of the result is limb `at + distance` of the value. */
static Limbs slide(Builder *builder, Limbs value, int64_t distance, Reg fill) {
    Limbs result = limbs_create(builder->function, value.bits);
    for (int64_t at = 0; at < value.count; at++)
        result.at[at] = at + distance >= 0 && at + distance < value.count ? value.at[at + distance] : fill;
    return result;
}

/* Whole limbs move by one step for each bit of the amount; the simplifier folds all this for a constant. */
Limbs limbs_shift(Builder *builder, Opcode op, Limbs value, Reg amount) {
    Extension extension = op == OP_SHL ? EXTEND_NONE : op == OP_ASHR ? EXTEND_SIGN : EXTEND_ZERO;
    Opcode onward = op == OP_SHL ? OP_SHL : OP_LSHR, backward = op == OP_SHL ? OP_LSHR : OP_SHL;
    int64_t direction = op == OP_SHL ? -1 : 1;
    value = limbs_resize(builder, value, value.bits, extension);
    Reg fill = fill_above(builder, value.at[value.count - 1], extension);
    for (uint32_t step = 1; step < value.count; step *= 2) {
        Reg moves = build_with(builder, OP_NE, build_with(builder, OP_AND, amount, step * LIMB_BITS), 0);
        value = limbs_select(builder, moves, slide(builder, value, direction * step, fill), value);
    }
    Reg by = build_with(builder, OP_AND, amount, LIMB_BITS - 1), rest = build_with(builder, OP_XOR, by, LIMB_BITS - 1);
    Limbs result = slide(builder, value, direction, fill);
    for (uint32_t at = 0; at < value.count; at++) {
        Reg crossing = build_binary(builder, backward, build_with(builder, backward, result.at[at], 1), rest);
        result.at[at] = build_binary(builder, OP_OR, build_binary(builder, onward, value.at[at], by), crossing);
    }
    return result;
}

static Reg count_bits(Builder *builder, Opcode op, Limbs value) {
    value = limbs_resize(builder, value, value.bits, EXTEND_ZERO);
    Reg count = limb(builder, op == OP_POPCOUNT ? 0 : value.bits);
    for (uint32_t turn = 0; turn < value.count; turn++) {
        uint32_t at = op == OP_CTZ ? value.count - 1 - turn : turn;
        int64_t passed = op == OP_CTZ ? (int64_t)at * LIMB_BITS : (int64_t)value.bits - (at + 1) * LIMB_BITS;
        Reg within = build_unary(builder, op, value.at[at]);
        if (op == OP_POPCOUNT) count = build_binary(builder, OP_ADD, count, within);
        else {
            Reg found = build_with(builder, OP_ADD, within, passed);
            count = build_select(builder, build_with(builder, OP_NE, value.at[at], 0), found, count);
        }
    }
    return count;
}

Limbs limbs_rearrange(Builder *builder, Opcode op, Limbs value) {
    if (op != OP_BSWAP && op != OP_BITREVERSE)
        return limbs_resize(builder, (Limbs){(Reg[]){count_bits(builder, op, value)}, 1, LIMB_BITS}, value.bits,
                            EXTEND_ZERO);
    Limbs reversed = limbs_create(builder->function, value.count * LIMB_BITS);
    for (uint32_t at = 0; at < value.count; at++)
        reversed.at[at] = build_unary(builder, op, value.at[value.count - 1 - at]);
    Limbs result =
        limbs_shift(builder, OP_LSHR, reversed, reg_constant(builder->function, TYPE_I32, spare_bits(value)));
    result.bits = value.bits;
    return result;
}

/* The highest limb that differs decides. */
Reg limbs_compare(Builder *builder, Opcode op, Limbs left, Limbs right) {
    if (op == OP_EQ || op == OP_SLE || op == OP_ULE)
        return build_not(builder, limbs_compare(builder, negated_comparison(op), left, right));
    Extension extension = op == OP_SGT ? EXTEND_SIGN : EXTEND_ZERO;
    left = limbs_resize(builder, left, left.bits, extension);
    right = limbs_resize(builder, right, right.bits, extension);
    Reg result = reg_constant(builder->function, TYPE_I1, 0);
    for (uint32_t at = 0; at < left.count; at++) {
        Reg here = build_binary(builder, op == OP_SGT && at + 1 < left.count ? OP_UGT : op, left.at[at], right.at[at]);
        if (op != OP_NE)
            result = build_binary(builder, OP_AND, result, build_binary(builder, OP_EQ, left.at[at], right.at[at]));
        result = build_binary(builder, OP_OR, result, here);
    }
    return result;
}
