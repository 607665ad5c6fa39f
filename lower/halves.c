/* Wide integer operations in terms of their halves. */
#include "lower/lowering.h"

typedef struct {
    Reg low, high;
} Halves;

static Halves halves_of(Builder *builder, Reg value) {
    Reg low = build_half(builder, OP_LOW, value);
    return (Halves){low, build_half(builder, OP_HIGH, value)};
}

static unsigned half_width(const Builder *builder, Halves value) { return type_bits(built_type(builder, value.low)); }
static Reg zero_like(Builder *builder, Reg like) { return build_constant_like(builder, like, 0); }

/* `from` is the half that bits leave and `to` the half that they enter. Gives those two, in that order. */
static Halves shift_by_constant(Builder *builder, Opcode op, Reg from, Reg to, unsigned by, unsigned half) {
    Opcode onward = op == OP_SHL ? OP_SHL : OP_LSHR, backward = op == OP_SHL ? OP_LSHR : OP_SHL;
    if (!by) return (Halves){from, to};
    if (by >= half) {
        Reg fill = op == OP_ASHR ? build_with(builder, op, from, half - 1) : zero_like(builder, from);
        return (Halves){fill, build_with(builder, op, from, by - half)};
    }
    Reg kept = build_with(builder, onward, to, by),
        carried = build_binary(builder, OP_OR, kept, build_with(builder, backward, from, half - by));
    return (Halves){build_with(builder, op, from, by), carried};
}

static Halves shift_by_register(Builder *builder, Opcode op, Reg from, Reg to, Reg amount, unsigned half) {
    Opcode onward = op == OP_SHL ? OP_SHL : OP_LSHR, backward = op == OP_SHL ? OP_LSHR : OP_SHL;
    Reg by = build_with(builder, OP_AND, amount, half - 1), shifted = build_binary(builder, op, from, by);
    Reg nudged = build_with(builder, backward, from, 1),
        crossing = build_binary(builder, backward, nudged, build_with(builder, OP_XOR, by, half - 1));
    Reg carried = build_binary(builder, OP_OR, build_binary(builder, onward, to, by), crossing);
    Reg fill = op == OP_ASHR ? build_with(builder, op, from, half - 1) : zero_like(builder, from);
    Reg is_far = build_with(builder, OP_UGT, amount, half - 1),
        left_behind = build_select(builder, is_far, fill, shifted);
    return (Halves){left_behind, build_select(builder, is_far, shifted, carried)};
}

static Reg shift(Builder *builder, Opcode op, Halves value, Reg amount) {
    unsigned half = half_width(builder, value);
    int64_t by;
    if (op != OP_SHL) SWAP(value.low, value.high);
    Halves result = reg_is_constant(builder->function, amount, &by)
                        ? shift_by_constant(builder, op, value.low, value.high, by & (2 * half - 1), half)
                        : shift_by_register(builder, op, value.low, value.high, amount, half);
    return op == OP_SHL ? build_pair(builder, result.low, result.high) : build_pair(builder, result.high, result.low);
}

static Reg wide_product(Builder *builder, Reg left, Reg right) {
    return build_typed(builder, OP_UMUL_WIDE, type_integer(2 * type_bits(built_type(builder, left))), left, right, 0);
}

static Reg product(Builder *builder, Halves left, Halves right) {
    Halves result = halves_of(builder, wide_product(builder, left.low, right.low));
    result.high = build_binary(builder, OP_ADD, result.high, build_binary(builder, OP_MUL, left.low, right.high));
    return build_pair(builder, result.low,
                      build_binary(builder, OP_ADD, result.high, build_binary(builder, OP_MUL, left.high, right.low)));
}

static Reg add_half(Builder *builder, Reg wide, Reg half) {
    return build_binary(builder, OP_ADD, wide, build_pair(builder, half, zero_like(builder, half)));
}

static Reg unsigned_high_product(Builder *builder, Halves left, Halves right) {
    Reg carry = build_half(builder, OP_HIGH, wide_product(builder, left.low, right.low));
    Halves first = halves_of(builder, add_half(builder, wide_product(builder, left.high, right.low), carry));
    Reg second =
        build_half(builder, OP_HIGH, add_half(builder, wide_product(builder, left.low, right.high), first.low));
    return add_half(builder, add_half(builder, wide_product(builder, left.high, right.high), first.high), second);
}

/* Read as unsigned, a negative factor is too great by 2^width, and so the high half by the other factor. */
static Reg signed_high_product(Builder *builder, const Insn *insn, Halves left, Halves right) {
    Reg result = unsigned_high_product(builder, left, right);
    for (unsigned at = 0; at < 2; at++) {
        Reg sign = build_with(builder, OP_ASHR, insn_input(insn, at), 2 * half_width(builder, left) - 1);
        result = build_binary(builder, OP_SUB, result, build_binary(builder, OP_AND, sign, insn_input(insn, !at)));
    }
    return result;
}

static Reg count_zeros(Builder *builder, Opcode op, Reg near, Reg far, unsigned half) {
    Reg beyond = build_with(builder, OP_ADD, build_unary(builder, op, far), half),
        within = build_unary(builder, op, near);
    return build_pair(builder, build_select(builder, build_with(builder, OP_EQ, near, 0), beyond, within),
                      zero_like(builder, near));
}

static Reg expand_unary(Builder *builder, Opcode op, Halves value) {
    if (op == OP_CLZ) return count_zeros(builder, op, value.high, value.low, half_width(builder, value));
    if (op == OP_CTZ) return count_zeros(builder, op, value.low, value.high, half_width(builder, value));
    Reg low = build_unary(builder, op, value.low), high = build_unary(builder, op, value.high);
    return op == OP_POPCOUNT ? build_pair(builder, build_binary(builder, OP_ADD, low, high), zero_like(builder, low))
                             : build_pair(builder, high, low);
}

static Reg expand_binary(Builder *builder, const Insn *insn) {
    Halves left = halves_of(builder, insn_input(insn, 0)), right = halves_of(builder, insn_input(insn, 1));
    if (insn->op == OP_MUL) return product(builder, left, right);
    if (insn->op == OP_UMUL_HIGH) return unsigned_high_product(builder, left, right);
    if (insn->op == OP_SMUL_HIGH) return signed_high_product(builder, insn, left, right);
    Opcode op = insn_is(insn, IS_COMPARISON) ? OP_XOR : insn->op;
    Reg low = build_binary(builder, op, left.low, right.low), high = build_binary(builder, op, left.high, right.high);
    return op == insn->op ? build_pair(builder, low, high)
                          : build_with(builder, insn->op, build_binary(builder, OP_OR, low, high), 0);
}

static Reg expand_select(Builder *builder, const Insn *insn) {
    Halves if_true = halves_of(builder, insn_input(insn, 1)), if_false = halves_of(builder, insn_input(insn, 2));
    Reg low = build_select(builder, insn_input(insn, 0), if_true.low, if_false.low);
    return build_pair(builder, low, build_select(builder, insn_input(insn, 0), if_true.high, if_false.high));
}

Reg expand_into_halves(Builder *builder, const Insn *insn) {
    if (built_type(builder, insn_input(insn, insn->op == OP_SELECT)) != TYPE_I64) return 0;
    switch (insn->op) {
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_EQ:
    case OP_NE:
    case OP_MUL:
    case OP_UMUL_HIGH:
    case OP_SMUL_HIGH: return expand_binary(builder, insn);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return shift(builder, insn->op, halves_of(builder, insn_input(insn, 0)), insn_input(insn, 1));
    case OP_CLZ:
    case OP_CTZ:
    case OP_POPCOUNT:
    case OP_BSWAP:
    case OP_BITREVERSE: return expand_unary(builder, insn->op, halves_of(builder, insn_input(insn, 0)));
    case OP_SELECT: return expand_select(builder, insn);
    default: return 0;
    }
}

void split_phi(Function *function, Insn *phi) {
    Type half = type_integer(type_bits(reg_type(function, insn_result(phi))) / 2);
    Insn *low = phi_create(function, phi->block, reg_create(function, half)),
         *high = phi_create(function, phi->block, reg_create(function, half));
    EACH_PHI_INPUT (input, phi) {
        Builder builder = builder_at_end(function, input[1].block);
        Halves value = halves_of(&builder, input->reg);
        phi_add(function, low, value.low, input[1].block);
        phi_add(function, high, value.high, input[1].block);
    }
    Builder builder = builder_before(function, block_body(phi->block));
    build_insn(&builder, OP_PAIR,
               OPERANDS(phi->operands[0], operand_use(insn_result(low)), operand_use(insn_result(high))));
    insn_remove(phi);
}
