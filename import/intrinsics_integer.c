/* Imports the integer intrinsics: overflow, saturation, fixed point, funnel shifts and the like. */
#include "import/intrinsics.h"

/* Shifting in two steps gives 0, not any value, when the amount is 0. */
static Reg join_shifted(Use *use, Reg amount, Reg rest) {
    Builder *builder = use->builder;
    bool left = use->intrinsic->op == OP_SHL;
    Reg upper = build_binary(builder, OP_SHL, build_with(builder, OP_SHL, use->inputs[0], !left), left ? amount : rest);
    Reg lower =
        build_binary(builder, OP_LSHR, build_with(builder, OP_LSHR, use->inputs[1], left), left ? rest : amount);
    return build_binary(builder, OP_OR, upper, lower);
}

static Reg funnel_shift_lanes(Use *use) {
    Builder *builder = use->builder;
    unsigned bits = input_bits(use);
    bool left = use->intrinsic->op == OP_SHL;
    int64_t by;
    if (reg_is_constant(builder->function, use->inputs[2], &by)) {
        by = (int64_t)(zero_extend(by, bits) % bits);
        if (!by) return use->inputs[!left];
        Reg upper = build_with(builder, OP_SHL, use->inputs[0], left ? by : bits - by);
        return build_binary(builder, OP_OR, upper, build_with(builder, OP_LSHR, use->inputs[1], left ? bits - by : by));
    }
    Reg amount = build_with(builder, OP_UREM, use->inputs[2], bits),
        rest = build_binary(builder, OP_SUB, build_constant_like(builder, amount, bits - 1), amount);
    return join_shifted(use, amount, rest);
}

/* The opcode says which way. */
static Reg funnel_shift(Use *use) {
    Builder *builder = use->builder;
    Reg high = use->inputs[0], low = use->inputs[1];
    unsigned bits = input_bits(use);
    bool left = use->intrinsic->op == OP_SHL;
    if (bits == 1) return left ? high : low;
    bool has_known_pair_shift = bits == 64 && high != low && reg_def_if(builder->function, use->inputs[2], OP_CONSTANT);
    if (type_lanes(use->type) || has_known_pair_shift) return funnel_shift_lanes(use);
    Reg amount = build_resize(builder, EXTEND_ZERO, TYPE_I32, build_with(builder, OP_UREM, use->inputs[2], bits));
    if (high == low && (bits == 32 || bits == 64)) {
        if (left) amount = build_binary(builder, OP_SUB, build_constant_like(builder, amount, bits), amount);
        return build_binary(builder, OP_ROTATE_RIGHT, high, amount);
    }
    Reg rest = build_binary(builder, OP_SUB, build_constant_like(builder, amount, bits - 1), amount);
    return join_shifted(use, amount, rest);
}

static Reg checked_sum(Use *use) {
    Builder *builder = use->builder;
    Reg left = use->inputs[0], right = use->inputs[1], result = build_binary(builder, use->intrinsic->op, left, right);
    bool adds = use->intrinsic->op == OP_ADD;
    if (use->intrinsic->extension == EXTEND_ZERO) {
        use->flag = adds ? build_binary(builder, OP_UGT, left, result) : build_binary(builder, OP_UGT, right, left);
        return result;
    }
    Reg changed = build_binary(builder, OP_XOR, left, result),
        unlike = build_binary(builder, OP_XOR, adds ? result : left, right);
    use->flag = build_is_negative(builder, build_binary(builder, OP_AND, changed, unlike));
    return result;
}

static Reg checked_product(Use *use) {
    Builder *builder = use->builder;
    Extension extension = use->intrinsic->extension;
    unsigned bits = input_bits(use);
    Type wide = bits <= 16 ? TYPE_I32 : bits <= 64 ? TYPE_I64 : type_integer(2 * bits);
    Reg left = build_resize(builder, extension, wide, use->inputs[0]),
        right = build_resize(builder, extension, wide, use->inputs[1]);
    Reg product = build_binary(builder, OP_MUL, left, right);
    use->flag = build_binary(builder, OP_NE, product, build_extend_within(builder, extension, product, bits));
    if (bits > 32 && bits <= 64) {
        Reg high = build_binary(builder, extension == EXTEND_SIGN ? OP_SMUL_HIGH : OP_UMUL_HIGH, left, right);
        Reg fill = extension == EXTEND_SIGN ? build_with(builder, OP_ASHR, product, 63)
                                            : build_constant_like(builder, high, 0);
        use->flag = build_binary(builder, OP_OR, use->flag, build_binary(builder, OP_NE, high, fill));
    }
    return build_resize(builder, extension, type_integer(bits), product);
}

static Reg unsigned_saturated(Use *use) {
    return type_lanes(use->type)
               ? import_operation(use)
               : build_unsigned_saturated(use->builder, use->intrinsic->op, use->inputs[0], use->inputs[1]);
}

static Reg three_way_comparison(Use *use) {
    Builder *builder = use->builder;
    Reg greater = build_resize(builder, EXTEND_ZERO, use->type,
                               build_binary(builder, use->intrinsic->op, use->inputs[0], use->inputs[1]));
    Reg less = build_binary(builder, use->intrinsic->op, use->inputs[1], use->inputs[0]);
    return build_select(builder, less, build_constant_like(builder, greater, -1), greater);
}

static Reg saturated_shift(Use *use) {
    Builder *builder = use->builder;
    bool is_signed = use->intrinsic->extension == EXTEND_SIGN;
    Reg value = use->inputs[0], amount = build_resize(builder, EXTEND_ZERO, TYPE_I32, use->inputs[1]);
    Reg shifted = build_binary(builder, OP_SHL, value, amount), limit = build_constant_like(builder, value, -1);
    if (is_signed)
        limit = build_binary(builder, OP_XOR, build_with(builder, OP_LSHR, limit, 1),
                             build_with(builder, OP_ASHR, value, input_bits(use) - 1));
    Reg fits =
        build_binary(builder, OP_EQ, build_binary(builder, is_signed ? OP_ASHR : OP_LSHR, shifted, amount), value);
    return build_select(builder, fits, shifted, limit);
}

/* Rounds towards minus infinity, as llc does. */
static Reg floor_quotient(Builder *builder, Reg dividend, Reg divisor) {
    Reg quotient = build_binary(builder, OP_SDIV, dividend, divisor);
    Reg is_inexact = build_binary(builder, OP_NE, build_binary(builder, OP_MUL, quotient, divisor), dividend);
    Reg was_raised = build_binary(builder, OP_AND, is_inexact,
                                  build_is_negative(builder, build_binary(builder, OP_XOR, dividend, divisor)));
    return build_binary(builder, OP_SUB, quotient,
                        build_convert(builder, OP_ZEXT, built_type(builder, quotient), was_raised));
}

/* The whole result, in a type that is wide enough for it. */
static Reg exact_fixed_point(Use *use) {
    Builder *builder = use->builder;
    Extension extension = use->intrinsic->extension;
    bool multiplies = use->intrinsic->op == OP_MUL, is_signed = extension == EXTEND_SIGN;
    int64_t scale = constant_input(use, 2);
    Type wide = type_integer(multiplies ? 2 * input_bits(use) : input_bits(use) + scale + is_signed);
    Reg left = build_resize(builder, extension, wide, use->inputs[0]),
        right = build_resize(builder, extension, wide, use->inputs[1]);
    if (multiplies)
        return build_with(builder, is_signed ? OP_ASHR : OP_LSHR, build_binary(builder, OP_MUL, left, right), scale);
    left = build_with(builder, OP_SHL, left, scale);
    return is_signed ? floor_quotient(builder, left, right) : build_binary(builder, OP_UDIV, left, right);
}

static Reg fixed_point(Use *use) { return build_convert(use->builder, OP_TRUNC, use->type, exact_fixed_point(use)); }

static Reg saturated_fixed_point(Use *use) {
    Builder *builder = use->builder;
    Reg exact = exact_fixed_point(use);
    Type wide = built_type(builder, exact);
    if (use->intrinsic->extension == EXTEND_SIGN) {
        Reg least = build_convert(builder, OP_SEXT, wide, build_sign_bit(builder, use->type));
        exact = build_binary(builder, OP_SMIN, build_binary(builder, OP_SMAX, exact, least), build_not(builder, least));
    } else {
        exact = build_binary(builder, OP_UMIN, exact,
                             build_convert(builder, OP_ZEXT, wide, build_constant_like(builder, use->inputs[0], -1)));
    }
    return build_convert(builder, OP_TRUNC, use->type, exact);
}

static Reg carryless_product(Use *use) {
    Builder *builder = use->builder;
    unsigned bits = input_bits(use);
    Reg product = build_constant_like(builder, use->inputs[0], 0);
    for (unsigned at = 0; at < bits; at++) {
        Reg mask = build_with(builder, OP_ASHR, build_with(builder, OP_SHL, use->inputs[1], bits - 1 - at), bits - 1);
        product = build_binary(builder, OP_XOR, product,
                               build_binary(builder, OP_AND, mask, build_with(builder, OP_SHL, use->inputs[0], at)));
    }
    return product;
}

// clang-format off
#define SIGNED(name, import, inputs, opcode, sign) ROW(name, import, inputs, .op = OP_##opcode, .extension = EXTEND_##sign)
#define BOTH(name, import, inputs, opcode) \
    SIGNED("s" name, import, inputs, opcode, SIGN), SIGNED("u" name, import, inputs, opcode, ZERO)
const Intrinsic integer_intrinsics[] = {
    OPERATION("abs", 1, ABS), OPERATION("smin", 2, SMIN), OPERATION("smax", 2, SMAX), OPERATION("umin", 2, UMIN),
    OPERATION("umax", 2, UMAX), OPERATION("ctlz", 1, CLZ), OPERATION("cttz", 1, CTZ), OPERATION("ctpop", 1, POPCOUNT),
    OPERATION("bswap", 1, BSWAP), OPERATION("bitreverse", 1, BITREVERSE), OPERATION("ptrmask", 2, AND),
    OPERATION("sadd.sat", 2, SADD_SAT), OPERATION("ssub.sat", 2, SSUB_SAT),
    ROW("uadd.sat", unsigned_saturated, 2, .op = OP_UADD_SAT, .spans_lanes = true),
    ROW("usub.sat", unsigned_saturated, 2, .op = OP_USUB_SAT, .spans_lanes = true),
    ROW("fshl", funnel_shift, 3, .op = OP_SHL, .spans_lanes = true),
    ROW("fshr", funnel_shift, 3, .op = OP_LSHR, .spans_lanes = true),
    ROW("scmp", three_way_comparison, 2, .op = OP_SGT), ROW("ucmp", three_way_comparison, 2, .op = OP_UGT),
    BOTH("add.with.overflow", checked_sum, 2, ADD), BOTH("sub.with.overflow", checked_sum, 2, SUB),
    BOTH("mul.with.overflow", checked_product, 2, MUL), BOTH("shl.sat", saturated_shift, 2, SHL),
    BOTH("mul.fix", fixed_point, 3, MUL), BOTH("mul.fix.sat", saturated_fixed_point, 3, MUL),
    BOTH("div.fix", fixed_point, 3, UDIV), BOTH("div.fix.sat", saturated_fixed_point, 3, UDIV),
    SPECIAL("clmul", carryless_product, 2), {.name = NULL},
};
// clang-format on
