/* Comparisons, roundings and conversions of floats in integer lanes, and the choice among all such operations. */
#include "lower/vector/float_lanes.h"

#include "lower/lowering.h"

static Reg is_negative(const Format *format, Reg value) { return BOTH(SGT, NUMBER(0), value); }

/* ---- Order ---- */

/* An integer that orders as the float does. */
static Reg rank_of(const Format *format, Reg value) {
    return EITHER(is_negative(format, value), BOTH(SUB, NUMBER(format->sign), value), value);
}

static Reg compare(const Format *format, Opcode op, Reg left, Reg right) {
    Reg greater = BOTH(SMAX, size_of(format, left), size_of(format, right));
    if (op == OP_FUNORDERED) return WITH(SGT, greater, format->infinity);
    Reg first = rank_of(format, left), second = rank_of(format, right);
    Reg holds = op == OP_FEQ ? BOTH(EQ, first, second) : BOTH(SGT, WITH(ADD, first, op == OP_FGE), second);
    return BOTH(AND, holds, BOTH(SGT, NUMBER(format->infinity + 1), greater));
}

/* As integers, two negative floats are in the reverse order. */
static Reg extreme(const Format *format, Opcode op, Reg left, Reg right) {
    left = EITHER(is_nan(format, left), right, left);
    right = EITHER(is_nan(format, right), left, right);
    Reg ends[2] = {BOTH(SMIN, left, right), BOTH(SMAX, left, right)};
    return EITHER(is_negative(format, ends[1]), ends[op == OP_FMIN], ends[op == OP_FMAX]);
}

/* ---- To whole numbers ---- */

static Reg goes_outwards(const Format *format, Opcode op, Reg value) {
    return op == OP_FFLOOR ? is_negative(format, value) : WITH(SGT, value, -1);
}

/* What carries into the whole part just if the value is to grow. `below` covers the rest, which is `count` bits. */
static Reg rounding_addend(const Format *format, Opcode op, Reg value, Reg below, Reg count) {
    if (op == OP_FTRUNC) return NUMBER(0);
    if (op == OP_FFLOOR || op == OP_FCEIL) return EITHER(goes_outwards(format, op, value), below, NUMBER(0));
    return WITH(LSHR, BOTH(ADD, below, op == OP_FROUND ? NUMBER(1) : WITH(AND, BOTH(LSHR, value, count), 1)), 1);
}

/* The greatest size that becomes 0. */
static Reg greatest_lost(const Format *format, Opcode op, Reg value) {
    int64_t half = (int64_t)(format->bias - 1) << format->fraction;
    if (op == OP_FTRUNC) return NUMBER(format->infinity);
    if (op == OP_FFLOOR || op == OP_FCEIL)
        return EITHER(goes_outwards(format, op, value), NUMBER(0), NUMBER(format->infinity));
    return NUMBER(half - (op == OP_FROUND));
}

static Reg round_to_whole(const Format *format, Opcode op, Reg value) {
    Reg size = size_of(format, value), one = NUMBER((int64_t)format->bias << format->fraction);
    Reg count = WITH(SMAX, BOTH(SUB, NUMBER(format->bias + format->fraction), WITH(LSHR, size, format->fraction)), 0);
    Reg below = WITH(ADD, BOTH(SHL, NUMBER(1), count), -1);
    Reg whole = BOTH(AND, BOTH(ADD, value, rounding_addend(format, op, value, below, count)), WITH(XOR, below, -1));
    Reg small = EITHER(BOTH(SGT, size, greatest_lost(format, op, value)), one, NUMBER(0));
    return EITHER(BOTH(SGT, one, size), BOTH(OR, small, sign_of(format, value)), whole);
}

/* ---- Conversions ---- */

static Reg from_integer(const Format *format, Reg value, bool is_signed) {
    Reg size = is_signed ? build_unary(format->builder, OP_ABS, value) : value, zeros = ZEROS(size),
        top = BOTH(SHL, size, zeros);
    Reg digits = is_signed ? WITH(LSHR, top, 1) : BOTH(OR, WITH(LSHR, top, 1), WITH(AND, top, 1));
    Reg result = round_number(format, (Number){digits, BOTH(SUB, NUMBER(format->bias + format->width - 2), zeros)});
    return EITHER(WITH(EQ, value, 0), value, is_signed ? BOTH(OR, result, sign_of(format, value)) : result);
}

static Reg to_integer(const Format *format, Reg value, bool is_signed) {
    Reg digits = WITH(OR, WITH(SHL, value, format->width - 1 - format->fraction), format->sign);
    Reg shift =
        BOTH(SUB, NUMBER(format->bias + format->width - 1), WITH(LSHR, size_of(format, value), format->fraction));
    Reg size = EITHER(WITH(SGT, shift, format->width - 1), NUMBER(0), BOTH(LSHR, digits, shift));
    return is_signed ? EITHER(is_negative(format, value), BOTH(SUB, NUMBER(0), size), size) : size;
}

static Reg widen_half(const Format *format, Reg word) {
    Format half = format_in(format->builder, format->lanes, TYPE_F16);
    int usual = format->width - 1 - half.fraction, field_bits = format->width - 1 - format->fraction;
    Reg size = size_of(&half, word), zeros = WITH(SMAX, ZEROS(size), usual);
    Reg exponent = BOTH(SUB, NUMBER(format->bias - half.bias + usual), zeros);
    Reg wide = BOTH(ADD, BOTH(SHL, size, WITH(ADD, zeros, -field_bits)), WITH(SHL, exponent, format->fraction));
    wide = EITHER(WITH(SGT, size, half.infinity - 1), WITH(OR, wide, format->infinity),
                  EITHER(WITH(EQ, size, 0), size, wide));
    return BOTH(OR, wide, sign_of(format, WITH(SHL, word, format->width / 2)));
}

/* A subnormal float is given a leading digit too, which is shifted far out. */
static Reg narrow_to_half(const Format *format, Reg value) {
    Format half = format_in(format->builder, format->lanes, TYPE_F16);
    Reg digits = WITH(LSHR, WITH(OR, WITH(SHL, value, format->width - 1 - format->fraction), format->sign), 1);
    Reg exponent = WITH(ADD, WITH(LSHR, size_of(format, value), format->fraction), half.bias - format->bias - 1);
    Reg size = EITHER(is_nan(format, value), any_nan(&half), pack_number(&half, (Number){digits, exponent}));
    return BOTH(OR, size, sign_of(&half, WITH(LSHR, value, format->width / 2)));
}

/* As floats, the product is exact. A sum that is rounded to odd can be rounded again as if for the first time. */
static Reg fuse_halves(Builder *builder, const Reg *halves) {
    Reg results[2], floats[3];
    const Format words =
                     format_in(builder, built_type(builder, build_as_lanes(builder, halves[0], TYPE_I32)), TYPE_F32),
                 *format = &words;
    for (int side = 0; side < 2; side++) {
        for (int at = 0; at < 3; at++)
            floats[at] = widen_half(format, WITH(LSHR, build_as_lanes(builder, halves[at], TYPE_I32), 16 * side));
        results[side] =
            narrow_to_half(format, add_floats(format, multiply_floats(format, floats[0], floats[1]), floats[2], true));
    }
    return BOTH(WEAVE, results[0], results[1]);
}

/* ---- The choice ---- */

unsigned float_emulation_length(Opcode op, Type element) {
    static const uint16_t lengths[OP_FIRST_TARGET] = {[OP_FEQ] = 10,
                                                      [OP_FGT] = 10,
                                                      [OP_FGE] = 10,
                                                      [OP_FUNORDERED] = 4,
                                                      [OP_FADD] = 45,
                                                      [OP_FSUB] = 45,
                                                      [OP_FMUL] = 50,
                                                      [OP_FDIV] = 150,
                                                      [OP_FMA] = 400,
                                                      [OP_FMULADD] = 95,
                                                      [OP_FNEG] = 1,
                                                      [OP_FABS] = 1,
                                                      [OP_FSQRT] = 150,
                                                      [OP_FMIN] = 10,
                                                      [OP_FMAX] = 10,
                                                      [OP_FFLOOR] = 18,
                                                      [OP_FCEIL] = 18,
                                                      [OP_FTRUNC] = 12,
                                                      [OP_FROUND] = 18,
                                                      [OP_FROUNDEVEN] = 18,
                                                      [OP_FRINT] = 18,
                                                      [OP_FNEARBYINT] = 18,
                                                      [OP_FCONVERT] = 20,
                                                      [OP_SIGNED_TO_FLOAT] = 16,
                                                      [OP_UNSIGNED_TO_FLOAT] = 16,
                                                      [OP_FLOAT_TO_SIGNED] = 10,
                                                      [OP_FLOAT_TO_UNSIGNED] = 10};
    return element == TYPE_F16 || (element == TYPE_F32 && op != OP_FMA) ? lengths[op] : 0;
}

static Reg operate(const Format *format, Opcode op, Type result, const Reg *bits) {
    switch (op) {
    case OP_FADD: return add_floats(format, bits[0], bits[1], false);
    case OP_FSUB: return add_floats(format, bits[0], WITH(XOR, bits[1], format->sign), false);
    case OP_FMUL: return multiply_floats(format, bits[0], bits[1]);
    case OP_FDIV: return divide_floats(format, bits[0], bits[1]);
    case OP_FMA: return fuse_halves(format->builder, bits);
    case OP_FSQRT: return float_root(format, bits[0]);
    case OP_FMIN:
    case OP_FMAX: return extreme(format, op, bits[0], bits[1]);
    case OP_FCONVERT: return (type_is_float(result) ? widen_half : narrow_to_half)(format, bits[0]);
    case OP_SIGNED_TO_FLOAT:
    case OP_UNSIGNED_TO_FLOAT: return from_integer(format, bits[0], op == OP_SIGNED_TO_FLOAT);
    case OP_FLOAT_TO_SIGNED:
    case OP_FLOAT_TO_UNSIGNED: return to_integer(format, bits[0], op == OP_FLOAT_TO_SIGNED);
    default: return type_is_mask(result) ? compare(format, op, bits[0], bits[1]) : round_to_whole(format, op, bits[0]);
    }
}

Reg emulate_float(Builder *builder, Opcode op, Type result, const Reg inputs[3]) {
    Reg bits[3] = {0};
    for (int at = 0; at < 3 && inputs[at]; at++) bits[at] = build_bits(builder, inputs[at]);
    Type lanes = built_type(builder, bits[0]);
    Format format = format_in(builder, lanes, TYPE_FLOATING | type_bits(lanes));
    return build_convert(builder, OP_BITCAST, result, operate(&format, op, result, bits));
}
