/* Division and floating conversions of wide integers. They are built in line, since no library for
 * these targets has routines for them. */
#include "ir/cfg.h"
#include "lower/limbs.h"
#include "lower/lowering.h"

typedef struct {
    Reg quotient, remainder;
} Division;

static Reg negate_if(Builder *builder, Reg condition, Reg value) {
    return build_select(builder, condition,
                        build_binary(builder, OP_SUB, build_constant_like(builder, value, 0), value), value);
}

static Reg loop_phi(Builder *builder, Reg initial, Block *from) {
    Reg result = reg_create(builder->function, built_type(builder, initial));
    phi_add(builder->function, phi_create(builder->function, builder->block, result), initial, from);
    return result;
}

/* A bit a trip: the dividend leaves its register at the top as the quotient enters at the bottom. */
static Division divide_unsigned(Builder *builder, Reg dividend, Reg divisor) {
    Function *function = builder->function;
    Type type = built_type(builder, dividend);
    Block *before = builder->block;
    Builder loop = {
        .function = function, .block = cfg_insert_block(function, builder->position), .location = builder->location};
    builder->block = builder->position->block;
    Reg bits = loop_phi(&loop, dividend, before),
        rest = loop_phi(&loop, build_constant_like(&loop, dividend, 0), before);
    Reg left = loop_phi(&loop, build_word(&loop, type_bits(type)), before);
    Reg entering = build_with(&loop, OP_LSHR, bits, type_bits(type) - 1);
    Reg doubled = build_binary(&loop, OP_OR, build_with(&loop, OP_SHL, rest, 1), entering);
    Reg fits = build_binary(&loop, OP_ULE, divisor, doubled), shifted = build_with(&loop, OP_SHL, bits, 1);
    Reg quotient = build_binary(&loop, OP_OR, shifted, build_convert(&loop, OP_ZEXT, type, fits));
    Reg remainder = build_select(&loop, fits, build_binary(&loop, OP_SUB, doubled, divisor), doubled);
    Reg fewer = build_with(&loop, OP_ADD, left, -1);
    build_branch(&loop, build_with(&loop, OP_NE, fewer, 0), loop.block, builder->block);
    phi_add(function, reg_def(function, bits), quotient, loop.block);
    phi_add(function, reg_def(function, rest), remainder, loop.block);
    phi_add(function, reg_def(function, left), fewer, loop.block);
    return (Division){quotient, remainder};
}

static Reg divide(Builder *builder, Opcode op, Reg dividend, Reg divisor) {
    int64_t constant;
    if (op == OP_UREM && reg_is_constant(builder->function, divisor, &constant) && constant > 0 &&
        is_power_of_two(constant))
        return build_with(builder, OP_AND, dividend, constant - 1);
    if (op == OP_UDIV || op == OP_UREM) {
        Division division = divide_unsigned(builder, dividend, divisor);
        return op == OP_UDIV ? division.quotient : division.remainder;
    }
    Reg size = build_unary(builder, OP_ABS, dividend);
    Reg result = divide(builder, op == OP_SDIV ? OP_UDIV : OP_UREM, size, build_unary(builder, OP_ABS, divisor));
    return negate_if(
        builder,
        build_is_negative(builder, op == OP_SDIV ? build_binary(builder, OP_XOR, dividend, divisor) : dividend),
        result);
}

/* The top limbs, with a last bit for all that is lost, round just as the whole would. Scaling is exact. */
static Reg unsigned_to_float(Builder *builder, Reg value, Type type) {
    Type kept = type_integer(type == TYPE_F128 ? 2 * LIMB_BITS : LIMB_BITS);
    value = build_convert(builder, OP_ZEXT, MAX(built_type(builder, value), kept), value);
    Reg zeros = build_convert(builder, OP_TRUNC, TYPE_I32, build_unary(builder, OP_CLZ, value));
    Reg excess = build_binary(builder, OP_SUB,
                              build_word(builder, type_bits(built_type(builder, value)) - type_bits(kept)), zeros);
    Reg shift = build_with(builder, OP_SMAX, excess, 0), top = build_binary(builder, OP_LSHR, value, shift);
    Reg is_inexact = build_binary(builder, OP_NE, build_binary(builder, OP_SHL, top, shift), value);
    top = build_binary(builder, OP_OR, build_convert(builder, OP_TRUNC, kept, top),
                       build_convert(builder, OP_ZEXT, kept, is_inexact));
    Reg rounded = type == TYPE_F128
                      ? insn_result(build_library_call(builder, "__floatuntitf", type, &top, 1, CONVENTION_DEFAULT))
                      : build_convert(builder, OP_UNSIGNED_TO_FLOAT, type, top);
    int64_t bias = type_exponent_bias(type);
    Reg exponent = build_with(builder, OP_ADD, build_with(builder, OP_SMIN, shift, bias), bias);
    Reg scale = build_with(builder, OP_SHL, build_resize(builder, EXTEND_ZERO, type_as_integer(type), exponent),
                           type_fraction_bits(type));
    return build_binary(builder, OP_FMUL, rounded, build_convert(builder, OP_BITCAST, type, scale));
}

static Reg signed_to_float(Builder *builder, Reg value, Type type) {
    Reg size = unsigned_to_float(builder, build_unary(builder, OP_ABS, value), type),
        negated = build_unary(builder, OP_FNEG, size);
    return build_select(builder, build_is_negative(builder, value), negated, size);
}

static Reg float_to_integer(Builder *builder, Reg value, Type type) {
    Type format = built_type(builder, value);
    unsigned fraction = type_fraction_bits(format);
    Reg bits = build_bits(builder, value);
    Reg field = build_with(builder, OP_AND,
                           build_resize(builder, EXTEND_ZERO, TYPE_I32, build_with(builder, OP_LSHR, bits, fraction)),
                           2 * type_exponent_bias(format) + 1);
    Reg up = build_with(builder, OP_SUB, field, type_exponent_bias(format) + fraction);
    Reg down = build_with(builder, OP_SMIN, build_binary(builder, OP_SUB, build_word(builder, 0), up), fraction + 1);
    Reg hidden = build_with(builder, OP_SHL, build_constant_like(builder, bits, 1), fraction);
    Reg significand = build_binary(builder, OP_OR, build_extend_within(builder, EXTEND_ZERO, bits, fraction), hidden);
    Reg whole = build_resize(builder, EXTEND_ZERO, type,
                             build_binary(builder, OP_LSHR, significand, build_with(builder, OP_SMAX, down, 0)));
    Reg size = build_binary(builder, OP_SHL, whole, build_with(builder, OP_SMAX, up, 0));
    return negate_if(builder, build_is_negative(builder, bits), size);
}

Reg expand_wide_conversion(Builder *builder, Opcode op, Type type, Reg value) {
    return (op == OP_UNSIGNED_TO_FLOAT ? unsigned_to_float
            : op == OP_SIGNED_TO_FLOAT ? signed_to_float
                                       : float_to_integer)(builder, value, type);
}

Reg expand_wide_operation(Builder *builder, Insn *insn) {
    Type type = built_type(builder, insn_result(insn));
    switch (insn->op) {
    case OP_SDIV:
    case OP_UDIV:
    case OP_SREM:
    case OP_UREM: return divide(builder, insn->op, insn_input(insn, 0), insn_input(insn, 1));
    case OP_UNSIGNED_TO_FLOAT:
    case OP_SIGNED_TO_FLOAT:
    case OP_FLOAT_TO_SIGNED:
    case OP_FLOAT_TO_UNSIGNED: return expand_wide_conversion(builder, insn->op, type, insn_input(insn, 0));
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX:
    case OP_ABS:
    case OP_SADD_SAT:
    case OP_SSUB_SAT: return expand_operation(builder, insn);
    default: return 0;
    }
}
