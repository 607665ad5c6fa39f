#include "ir/fold.h"

#include "support/bits.h"

static bool fold_division(Opcode op, unsigned width, int64_t left, int64_t right, uint64_t *result) {
    if (!right) return false;
    if (op == OP_UDIV) *result = zero_extend(left, width) / zero_extend(right, width);
    else if (op == OP_UREM) *result = zero_extend(left, width) % zero_extend(right, width);
    else if (right == -1) *result = op == OP_SDIV ? -(uint64_t)left : 0;
    else *result = op == OP_SDIV ? left / right : left % right;
    return true;
}

static bool fold_arithmetic(Opcode op, unsigned width, int64_t left, int64_t right, uint64_t *result) {
    uint64_t a = zero_extend(left, width), b = zero_extend(right, width), by = (uint64_t)right % width;
    switch (op) {
    case OP_ADD: *result = a + b; break;
    case OP_SUB: *result = a - b; break;
    case OP_MUL:
    case OP_UMUL_WIDE: *result = a * b; break;
    case OP_SMUL_WIDE: *result = (uint64_t)left * (uint64_t)right; break;
    case OP_SDIV:
    case OP_UDIV:
    case OP_SREM:
    case OP_UREM: return fold_division(op, width, left, right, result);
    case OP_AND: *result = a & b; break;
    case OP_OR: *result = a | b; break;
    case OP_XOR: *result = a ^ b; break;
    case OP_SHL: *result = a << by; break;
    case OP_LSHR: *result = a >> by; break;
    case OP_ASHR: *result = left >> by; break;
    case OP_ROTATE_RIGHT: *result = a >> by | a << (width - by) % width; break;
    case OP_SMIN: *result = MIN(left, right); break;
    case OP_SMAX: *result = MAX(left, right); break;
    case OP_UMIN: *result = MIN(a, b); break;
    case OP_UMAX: *result = MAX(a, b); break;
    case OP_ABS: *result = magnitude(left); break;
    case OP_FNEG: *result = a ^ sign_bit(width); break;
    default: return false;
    }
    return true;
}

static bool fold_conversion(Opcode op, unsigned width, int64_t left, int64_t right, uint64_t *result) {
    uint64_t a = zero_extend(left, width), b = zero_extend(right, width);
    switch (op) {
    case OP_SEXT:
    case OP_LOW:
    case OP_BITCAST: *result = left; break;
    case OP_ZEXT: *result = a; break;
    case OP_HIGH: *result = a >> width / 2; break;
    case OP_PAIR: *result = a | b << width % 64; break;
    default: return false;
    }
    return true;
}

static bool fold_comparison(Opcode op, unsigned width, int64_t left, int64_t right, uint64_t *result) {
    uint64_t a = zero_extend(left, width), b = zero_extend(right, width);
    switch (op) {
    case OP_EQ: *result = a == b; break;
    case OP_NE: *result = a != b; break;
    case OP_SGT: *result = left > right; break;
    case OP_SLE: *result = left <= right; break;
    case OP_UGT: *result = a > b; break;
    case OP_ULE: *result = a <= b; break;
    default: return false;
    }
    return true;
}

bool fold_constants(Opcode op, unsigned width, int64_t left, int64_t right, int64_t *result) {
    uint64_t bits = 0;
    bool folded = fold_arithmetic(op, width, left, right, &bits) || fold_conversion(op, width, left, right, &bits) ||
                  fold_comparison(op, width, left, right, &bits);
    *result = (int64_t)bits;
    return folded;
}

Opcode negated_comparison(Opcode op) {
    static const Opcode negations[] = {[OP_EQ] = OP_NE,   [OP_NE] = OP_EQ,   [OP_SGT] = OP_SLE,
                                       [OP_SLE] = OP_SGT, [OP_UGT] = OP_ULE, [OP_ULE] = OP_UGT};
    return negations[op];
}
