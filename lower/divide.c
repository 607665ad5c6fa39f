/* Division by a constant as multiplication (Granlund and Montgomery, PLDI 1994). */
#include "lower/lowering.h"

__extension__ typedef unsigned __int128 Wide;

/* The least shift for which multiplier = ceil(2^(width + shift) / divisor) is exact for all
 * dividends of `precision` bits. The multiplier may need width + 1 bits. */
static Wide find_multiplier(uint64_t divisor, unsigned width, unsigned precision, unsigned *shift) {
    for (*shift = 0;; ++*shift) {
        Wide power = (Wide)1 << (width + *shift), multiplier = power / divisor + 1;
        if (multiplier * divisor - power <= power >> precision) return multiplier;
    }
}

static Reg unsigned_quotient(Builder *builder, Reg dividend, uint64_t divisor, unsigned width) {
    if (is_power_of_two(divisor)) return build_with(builder, OP_LSHR, dividend, trailing_zeros(divisor));
    if (divisor & sign_bit(width)) {
        Reg fits = build_with(builder, OP_UGT, dividend, (int64_t)(divisor - 1));
        return build_select(builder, fits, build_constant_like(builder, dividend, 1),
                            build_constant_like(builder, dividend, 0));
    }
    unsigned shift, even = trailing_zeros(divisor);
    Wide multiplier = find_multiplier(divisor, width, width, &shift);
    if (multiplier >> width && even) {
        dividend = build_with(builder, OP_LSHR, dividend, even);
        multiplier = find_multiplier(divisor >> even, width, width - even, &shift);
    }
    Reg high = build_with(builder, OP_UMUL_HIGH, dividend, (int64_t)multiplier);
    if (!(multiplier >> width)) return build_with(builder, OP_LSHR, high, shift);
    Reg half_rest = build_with(builder, OP_LSHR, build_binary(builder, OP_SUB, dividend, high), 1);
    return build_with(builder, OP_LSHR, build_binary(builder, OP_ADD, high, half_rest), shift - 1);
}

static Reg signed_quotient(Builder *builder, Reg dividend, uint64_t divisor, unsigned width) {
    if (divisor == 1) return dividend;
    if (is_power_of_two(divisor)) {
        unsigned shift = trailing_zeros(divisor);
        Reg bias = build_with(builder, OP_LSHR, build_with(builder, OP_ASHR, dividend, shift == 1 ? 0 : width - 1),
                              width - shift);
        return build_with(builder, OP_ASHR, build_binary(builder, OP_ADD, dividend, bias), shift);
    }
    unsigned shift;
    Wide multiplier = find_multiplier(divisor, width, width - 1, &shift);
    Reg high = build_with(builder, OP_SMUL_HIGH, dividend, (int64_t)multiplier);
    if (multiplier >> (width - 1)) high = build_binary(builder, OP_ADD, high, dividend);
    return build_binary(builder, OP_ADD, build_with(builder, OP_ASHR, high, shift),
                        build_with(builder, OP_LSHR, dividend, width - 1));
}

Reg expand_division_by_constant(Builder *builder, const Insn *insn) {
    int64_t divisor;
    bool is_signed = insn->op == OP_SDIV || insn->op == OP_SREM;
    if (!is_signed && insn->op != OP_UDIV && insn->op != OP_UREM) return 0;
    if (!reg_is_constant(builder->function, insn_input(insn, 1), &divisor) || !divisor) return 0;
    Reg dividend = insn_input(insn, 0);
    unsigned width = type_bits(built_type(builder, dividend));
    uint64_t size = is_signed ? magnitude(divisor) : zero_extend(divisor, width);
    Reg quotient = (is_signed ? signed_quotient : unsigned_quotient)(builder, dividend, size, width);
    if (insn->op == OP_SREM || insn->op == OP_UREM)
        return build_binary(builder, OP_SUB, dividend, build_with(builder, OP_MUL, quotient, (int64_t)size));
    return is_signed && divisor < 0 ? build_binary(builder, OP_SUB, build_constant_like(builder, dividend, 0), quotient)
                                    : quotient;
}
