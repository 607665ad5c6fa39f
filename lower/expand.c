/* Operations that a machine lacks, in terms of others of the same width. */
#include "analysis/cost.h"
#include "lower/lowering.h"
#include "machine/target.h"

static Reg rotate_right(Builder *builder, Reg value, Reg amount, unsigned width) {
    int64_t by;
    bool is_constant = reg_is_constant(builder->function, amount, &by);
    Reg right = is_constant ? build_constant_like(builder, amount, by & (width - 1))
                            : build_with(builder, OP_AND, amount, width - 1);
    Reg left = is_constant ? build_constant_like(builder, amount, -by & (width - 1))
                           : build_with(builder, OP_AND,
                                        build_binary(builder, OP_SUB, build_constant_like(builder, amount, 0), amount),
                                        width - 1);
    Reg low = build_binary(builder, OP_LSHR, value, right);
    return build_binary(builder, OP_OR, low, build_binary(builder, OP_SHL, value, left));
}

static Reg add_fields(Builder *builder, Reg value, unsigned field, int64_t mask) {
    Reg even = build_with(builder, OP_AND, value, mask);
    return build_binary(builder, OP_ADD, even,
                        build_with(builder, OP_AND, build_with(builder, OP_LSHR, value, field), mask));
}

static Reg count_ones(Builder *builder, Reg word) {
    Reg bytes = add_fields(builder, add_fields(builder, add_fields(builder, word, 1, 0x55555555), 2, 0x33333333), 4,
                           0x0f0f0f0f);
    return build_with(builder, OP_LSHR, build_with(builder, OP_MUL, bytes, 0x01010101), 24);
}

static Reg saturating(Builder *builder, Opcode op, Reg left, Reg right, unsigned width) {
    Reg wrapped = build_binary(builder, op, left, right), changed = build_binary(builder, OP_XOR, left, wrapped);
    Reg overflow =
        build_binary(builder, OP_AND, changed, build_binary(builder, OP_XOR, op == OP_ADD ? wrapped : left, right));
    Reg greatest = build_with(builder, OP_LSHR, build_constant_like(builder, left, -1), 1);
    Reg limit = build_binary(builder, OP_XOR, build_with(builder, OP_ASHR, left, width - 1), greatest);
    return build_select(builder, build_with(builder, OP_SLE, overflow, -1), limit, wrapped);
}

static Reg remainder_by_division(Builder *builder, Opcode division, Reg left, Reg right) {
    Type type = built_type(builder, left);
    if (!target_supports(builder->function, division, type, type)) return 0;
    return build_binary(builder, OP_SUB, left,
                        build_binary(builder, OP_MUL, build_binary(builder, division, left, right), right));
}

static Reg expand_floating(Builder *builder, const Insn *insn, Type type) {
    Reg first = insn_input(insn, 0);
    switch (insn->op) {
    case OP_FNEG:
    case OP_FABS: {
        Reg bits = build_bits(builder, first), sign = build_sign_bit(builder, built_type(builder, bits));
        bits = insn->op == OP_FNEG ? build_binary(builder, OP_XOR, bits, sign)
                                   : build_binary(builder, OP_AND, bits, build_not(builder, sign));
        return build_convert(builder, OP_BITCAST, type, bits);
    }
    case OP_FMULADD:
        if (cost_favours_fusing(builder->function, type))
            return build_typed(builder, OP_FMA, type, first, insn_input(insn, 1), insn_input(insn, 2));
        return build_binary(builder, OP_FADD, build_binary(builder, OP_FMUL, first, insn_input(insn, 1)),
                            insn_input(insn, 2));
    case OP_SELECT: {
        if (!type_is_float(type)) return 0;
        Reg if_true = build_bits(builder, insn_input(insn, 1));
        return build_convert(builder, OP_BITCAST, type,
                             build_select(builder, first, if_true, build_bits(builder, insn_input(insn, 2))));
    }
    default: return 0;
    }
}

Reg expand_operation(Builder *builder, const Insn *insn) {
    Type type = built_type(builder, insn_result(insn));
    Reg left = insn_input(insn, 0), right = insn->count > 2 ? insn_input(insn, 1) : 0;
    unsigned width = type_bits(type);
    switch (insn->op) {
    case OP_SMIN: return build_select(builder, build_binary(builder, OP_SGT, left, right), right, left);
    case OP_SMAX: return build_select(builder, build_binary(builder, OP_SGT, left, right), left, right);
    case OP_UMIN: return build_select(builder, build_binary(builder, OP_UGT, left, right), right, left);
    case OP_UMAX: return build_select(builder, build_binary(builder, OP_UGT, left, right), left, right);
    case OP_ABS: {
        Reg sign = build_with(builder, OP_ASHR, left, width - 1);
        return build_binary(builder, OP_SUB, build_binary(builder, OP_XOR, left, sign), sign);
    }
    case OP_ROTATE_RIGHT: return rotate_right(builder, left, right, width);
    case OP_POPCOUNT: return width == 32 ? count_ones(builder, left) : 0;
    case OP_SADD_SAT: return saturating(builder, OP_ADD, left, right, width);
    case OP_SSUB_SAT: return saturating(builder, OP_SUB, left, right, width);
    case OP_SREM: return remainder_by_division(builder, OP_SDIV, left, right);
    case OP_UREM: return remainder_by_division(builder, OP_UDIV, left, right);
    case OP_SMUL_HIGH:
    case OP_UMUL_HIGH:
        if (width != 32) return 0;
        return build_half(
            builder, OP_HIGH,
            build_typed(builder, insn->op == OP_SMUL_HIGH ? OP_SMUL_WIDE : OP_UMUL_WIDE, TYPE_I64, left, right, 0));
    case OP_ZEXT: return width == 64 ? build_pair(builder, left, build_constant_like(builder, left, 0)) : 0;
    default: return expand_floating(builder, insn, type);
    }
}
