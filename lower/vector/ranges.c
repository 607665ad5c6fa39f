/* Once a vector fills a register, every wider lane doubles the registers and the work. So each operation whose values are
 * known to be small is done in narrow lanes, and its result extended. */
#include "analysis/values.h"
#include "lower/vector/narrow_lanes.h"
#include "lower/vector/vectors.h"

/* The exact values of its lanes, read as signed. */
typedef struct {
    int64_t least, greatest;
    bool is_known;
} Range;

static Range range_of_width(unsigned bits, Extension extension) {
    return extension == EXTEND_ZERO ? (Range){0, (int64_t)low_mask(bits), true}
                                    : (Range){~(int64_t)low_mask(bits - 1), (int64_t)low_mask(bits - 1), true};
}

static bool fits(Range range, unsigned bits, Extension extension) {
    return range.least >= range_of_width(bits, extension).least &&
           range.greatest <= range_of_width(bits, extension).greatest;
}

static Range spanning(Range first, Range second) {
    return (Range){MIN(first.least, second.least), MAX(first.greatest, second.greatest), true};
}
static Range exactly(int64_t value) { return (Range){value, value, true}; }

static Range range_of(const Function *function, const Range *ranges, uint32_t count, Reg reg) {
    const Insn *def = reg_def(function, reg);
    if (def->op == OP_CONSTANT) return exactly(def->operands[1].value);
    if (reg < count && ranges[reg].is_known) return ranges[reg];
    if (def->op == OP_SPLAT) return range_of(function, ranges, count, insn_input(def, 0));
    if (def->op != OP_SEXT && def->op != OP_ZEXT)
        return range_of_width(type_bits(reg_type(function, reg)), EXTEND_SIGN);
    Range input = range_of(function, ranges, count, insn_input(def, 0));
    return def->op == OP_SEXT || input.least >= 0
               ? input
               : range_of_width(type_bits(reg_type(function, insn_input(def, 0))), EXTEND_ZERO);
}

static Range product(Range left, Range right) {
    return spanning(spanning(exactly(left.least * right.least), exactly(left.least * right.greatest)),
                    spanning(exactly(left.greatest * right.least), exactly(left.greatest * right.greatest)));
}

/* Of any logic on values in a range. */
static Range bitwise(Range range) {
    int64_t most = (int64_t)low_mask(bit_length(MAX(MAX(range.greatest, ~range.least), 0)));
    return (Range){range.least < 0 ? ~most : 0, most, true};
}

/* As if nothing wrapped; not known for other opcodes. */
static Range exact_range(Opcode op, Range left, Range right) {
    bool is_natural = left.least >= 0 && right.least >= 0,
         is_amount = right.least == right.greatest && (uint64_t)right.least < 31;
    switch (op) {
    case OP_ADD: return (Range){left.least + right.least, left.greatest + right.greatest, true};
    case OP_SUB: return (Range){left.least - right.greatest, left.greatest - right.least, true};
    case OP_MUL: return product(left, right);
    case OP_SHL: return is_amount ? product(left, exactly(INT64_C(1) << right.least)) : (Range){0};
    case OP_LSHR:
    case OP_ASHR:
        if (op == OP_LSHR && left.least < 0) return (Range){0};
        return is_amount ? (Range){left.least >> right.least, left.greatest >> right.least, true}
                         : spanning(left, exactly(0));
    case OP_ABS: return (Range){0, MAX(-left.least, left.greatest), true};
    case OP_AND:
        if (left.least < 0 && right.least < 0) return bitwise(spanning(left, right));
        return (Range){0, MIN(left.least < 0 ? INT64_MAX : left.greatest, right.least < 0 ? INT64_MAX : right.greatest),
                       true};
    case OP_OR:
    case OP_XOR: return bitwise(spanning(left, right));
    case OP_UMIN:
    case OP_SMIN:
        return (Range){MIN(left.least, right.least), MIN(left.greatest, right.greatest), op == OP_SMIN || is_natural};
    case OP_UMAX:
    case OP_SMAX:
        return (Range){MAX(left.least, right.least), MAX(left.greatest, right.greatest), op == OP_SMAX || is_natural};
    default: return (Range){0};
    }
}

/* The opcode that does the same in lanes that are extended so; or 0. */
static Opcode narrow_opcode(Opcode op, Extension extension) {
    static const Opcode if_natural[OP_FIRST_TARGET] = {[OP_ASHR] = OP_LSHR, [OP_SMIN] = OP_UMIN, [OP_SMAX] = OP_UMAX,
                                                       [OP_SGT] = OP_UGT,   [OP_SLE] = OP_ULE,   [OP_ABS] = OP_COPY};
    return extension == EXTEND_ZERO && if_natural[op] ? if_natural[op] : op;
}

static bool is_cheap_to_narrow(const Function *function, Reg reg) {
    const Insn *def = reg_def(function, reg);
    return def->op == OP_SEXT || def->op == OP_ZEXT || def->op == OP_SPLAT || def->op == OP_CONSTANT;
}

/* An amount that shifts alike in lanes of this many bits; or 0. */
static Reg narrow_amount(Builder *builder, Opcode op, Reg amount, unsigned bits) {
    int64_t value;
    if (reg_is_constant(builder->function, amount, &value)) return (uint64_t)value < bits ? amount : 0;
    return op == OP_ASHR && !type_lanes(built_type(builder, amount)) ? build_with(builder, OP_UMIN, amount, bits - 1)
                                                                     : 0;
}

/* Where loads cannot widen, bytes can be neither shifted nor multiplied. An opcode that only the low bits of its inputs
 * decide needs no more than its result to fit. */
static Reg narrowed(Builder *builder, const Insn *insn, Range inputs, Range result) {
    Opcode op = insn->op;
    bool has_amount = opcode_shifts(op),
         wraps = op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_SHL || op == OP_AND,
         compares = insn_is(insn, IS_COMPARISON);
    Range all = wraps ? result : compares ? inputs : spanning(inputs, result);
    const VectorUnit *unit = builder->function->machine->vectors;
    unsigned least = widens_in_memory(unit)
                         ? container_bits(MAX(unit->bits / type_lanes(built_type(builder, insn_input(insn, 0))), 1))
                     : has_amount || op == OP_MUL ? 16
                                                  : 8;
    for (unsigned bits = least; bits < type_bits(built_type(builder, insn_input(insn, 0))); bits *= 2) {
        Extension extension = fits(all, bits, EXTEND_ZERO) ? EXTEND_ZERO : EXTEND_SIGN;
        if (!fits(all, bits, extension)) continue;
        Reg amount = has_amount ? narrow_amount(builder, narrow_opcode(op, extension), insn_input(insn, 1), bits) : 0;
        if (has_amount && !amount) continue;
        Reg left = build_resized_lanes(builder, insn_input(insn, 0), bits, extension),
            right = insn->count < 3 ? 0
                    : has_amount    ? amount
                                    : build_resized_lanes(builder, insn_input(insn, 1), bits, extension);
        Reg value = build_typed(builder, narrow_opcode(op, extension), compares ? TYPE_I1 : built_type(builder, left),
                                left, right, 0);
        return compares ? value
                        : build_resize(builder, result.least >= 0 ? EXTEND_ZERO : extension,
                                       built_type(builder, insn_result(insn)), value);
    }
    return 0;
}

static void narrow(Function *function, Insn *insn, Range *ranges, uint32_t count) {
    Type type = reg_type(function, insn_input(insn, 0));
    bool has_second = insn->count == 3 && !opcode_shifts(insn->op);
    if (!type_is_vector(type) || type_is_float(type) || type_bits(type) > 32 || insn->count > 3 ||
        insn->op == OP_EXTRACT || (insn->count == 3 && type_bits(reg_type(function, insn_input(insn, 1))) > 32))
        return;
    Range left = range_of(function, ranges, count, insn_input(insn, 0)),
          right = insn->count == 3 ? range_of(function, ranges, count, insn_input(insn, 1)) : left;
    Range result = exact_range(insn->op, left, right);
    if (!insn_is(insn, IS_COMPARISON) && (!result.is_known || !fits(result, type_bits(type), EXTEND_SIGN))) return;
    ranges[insn_result(insn)] = result;
    if (!is_cheap_to_narrow(function, insn_input(insn, 0)) ||
        (has_second && !is_cheap_to_narrow(function, insn_input(insn, 1))))
        return;
    Builder builder = builder_before(function, insn);
    Reg value = narrowed(&builder, insn, has_second ? spanning(left, right) : left, result);
    if (!value) return;
    /* It keeps its register, and so its range. */
    const Insn *def = reg_def(function, value);
    insn_rewrite(function, insn, def->op,
                 (Operand[]){insn->operands[0], def->operands[1], def->operands[def->count - 1]}, def->count);
}

/* Each step is one instruction for two registers, and values that go on to several widths share it. */
static void extend_by_steps(Function *function, Insn *insn) {
    Builder builder = builder_before(function, insn);
    Type from = reg_type(function, insn_input(insn, 0));
    if (type_lanes(from) && type_bits(from) == 8 && type_bits(reg_type(function, insn_result(insn))) == 32)
        insn->operands[1].reg = build_convert(&builder, insn->op, TYPE_I16, insn_input(insn, 0));
}

void narrow_vector_arithmetic(Function *function) {
    uint32_t count = function->registers.count, fewest = function->machine->vectors->bits / 16;
    Range *ranges = NEW_ARRAY(function->scratch, Range, count);
    EACH_FUNCTION_INSN (insn, function) {
        if (insn->result_count != 1 || insn->count < 2 || !insn_is_pure(insn) || insn->op == OP_VECTOR ||
            type_lanes(reg_type(function, insn_result(insn))) < fewest)
            continue;
        read_through_copies(function, insn);
        narrow(function, insn, ranges, count);
    }
    EACH_FUNCTION_INSN (insn, function)
        if ((insn->op == OP_SEXT || insn->op == OP_ZEXT) && type_lanes(reg_type(function, insn_result(insn))) >= fewest)
            extend_by_steps(function, insn);
}
