/* Vectorisers widen lanes so that nothing overflows. A vector unit has instructions that do the same work in the
 * narrow lanes, and this finds them. */
#include "analysis/values.h"
#include "ir/dead_code.h"
#include "lower/passes.h"
#include "lower/vector/narrow_lanes.h"
#include "lower/vector/vectors.h"

enum { NARROWING_DEPTH = 4 };

static bool unit_has(const Function *function, Opcode op, unsigned bits) {
    Type type = native_type(function->machine->vectors, type_integer(bits));
    return is_power_of_two(bits) && bits >= 8 && target_supports(function, op, type, type);
}

/* Does the signed or the unsigned opcode in the narrow lanes; or gives 0. */
static Reg build_narrow(Builder *builder, const Narrow *narrow, Opcode if_signed, Opcode if_unsigned) {
    Opcode op = narrow->extension == EXTEND_SIGN ? if_signed : if_unsigned;
    if (!op || !unit_has(builder->function, op, narrow->bits)) return 0;
    Reg first = build_resized_lanes(builder, narrow->values[0], narrow->bits, narrow->extension);
    return build_binary(builder, op, first,
                        build_resized_lanes(builder, narrow->values[1], narrow->bits, narrow->extension));
}

static Reg widened(Builder *builder, Reg value, Extension extension, Reg like) {
    return value ? build_resize(builder, extension, built_type(builder, like), value) : 0;
}

/* ---- Shifts of exact sums and products ---- */

static bool match_sum(const Function *function, Reg reg, Narrow *narrow, bool *rounds_up) {
    Reg rest;
    int64_t one;
    *rounds_up = reg_matches(function, reg, OP_ADD, &rest, &one) && one == 1;
    const Insn *sum = reg_def_if(function, *rounds_up ? rest : reg, OP_ADD);
    if (!sum) return false;
    for (unsigned side = 0; side < 2 && !*rounds_up; side++)
        if (reg_matches(function, insn_input(sum, side), OP_ADD, &rest, &one) && one == 1) {
            *rounds_up = true;
            return find_narrow(function, rest, insn_input(sum, !side), narrow);
        }
    return find_narrow(function, insn_input(sum, 0), insn_input(sum, 1), narrow);
}

/* Whether it is an exact product, perhaps with a half added, that is shifted by one less than its factors' width. */
static Opcode match_doubled(const Function *function, Reg shifted, int64_t by, Narrow *narrow) {
    Reg product = shifted;
    int64_t half;
    bool rounds = by > 0 && by < 32 && reg_matches(function, shifted, OP_ADD, &product, &half);
    if ((rounds && half != INT64_C(1) << (by - 1)) || !match_narrow_product(function, product, narrow) ||
        by + 1 != narrow->bits || narrow->extension != EXTEND_SIGN)
        return 0;
    return rounds ? OP_DOUBLED_HIGH_UP : OP_DOUBLED_HIGH;
}

/* The unit saturates the square of the least number, which the source wraps. So that factor is taken apart, which costs least
 * if all lanes have the same. */
static Reg wrapping_doubled(Builder *builder, Opcode op, const Narrow *narrow) {
    unsigned side = !is_free_to_resize(builder->function, reg_def(builder->function, narrow->values[0]));
    Reg other = build_resized_lanes(builder, narrow->values[!side], narrow->bits, EXTEND_SIGN),
        factors = build_resized_lanes(builder, narrow->values[side], narrow->bits, EXTEND_SIGN);
    Type type = built_type(builder, other);
    int64_t least = sign_extend(sign_bit(narrow->bits), narrow->bits), known;
    if (reg_is_constant(builder->function, factors, &known) && known != least)
        return build_binary(builder, op, other, factors);
    const Insn *splat = reg_def_if(builder->function, factors, OP_SPLAT);
    Reg factor = splat ? insn_input(splat, 0) : factors, is_least = build_with(builder, OP_EQ, factor, least),
        tame = build_select(builder, is_least, build_constant_like(builder, factor, 0), factor),
        product = build_binary(builder, op, other, build_convert(builder, OP_SPLAT, type, tame));
    if (!splat) return build_select(builder, is_least, build_binary(builder, OP_SUB, product, other), product);
    Reg rest = build_convert(builder, OP_SPLAT, type, build_convert(builder, OP_SEXT, type_element(type), is_least));
    return build_binary(builder, OP_ADD, product, build_binary(builder, OP_MUL, other, rest));
}

/* A value that has the same low `demanded` bits; or 0. */
static Reg narrow_shift(Builder *builder, Reg reg, unsigned demanded) {
    const Function *function = builder->function;
    Opcode op = reg_def(function, reg)->op;
    unsigned width = type_bits(reg_type(function, reg));
    Reg shifted, result = 0;
    int64_t by;
    Narrow narrow;
    bool rounds_up;
    if ((op != OP_LSHR && op != OP_ASHR) || !reg_matches(function, reg, op, &shifted, &by)) return 0;
    Opcode doubled = match_doubled(function, shifted, by, &narrow);
    if (doubled && demanded <= narrow.bits && unit_has(function, doubled, narrow.bits) &&
        type_total_bits(reg_type(function, reg)) > function->machine->vectors->bits)
        return widened(builder, wrapping_doubled(builder, doubled, &narrow), EXTEND_SIGN, reg);
    bool averages = by == 1 && match_sum(function, shifted, &narrow, &rounds_up) && narrow.bits + 2 <= width;
    if (!averages && !(match_narrow_product(function, shifted, &narrow) && by >= narrow.bits && by < 2 * narrow.bits))
        return 0;
    bool is_exact =
        narrow.extension == EXTEND_SIGN ? op == OP_ASHR : op == OP_LSHR || averages || 2 * narrow.bits < width;
    if (!is_exact && demanded + by > width) return 0;
    if (averages)
        result = build_narrow(builder, &narrow, rounds_up ? OP_SAVERAGE_UP : OP_SAVERAGE,
                              rounds_up ? OP_UAVERAGE_UP : OP_UAVERAGE);
    else result = build_narrow(builder, &narrow, OP_SMUL_HIGH, OP_UMUL_HIGH);
    if (result && !averages)
        result = build_with(builder, narrow.extension == EXTEND_SIGN ? OP_ASHR : OP_LSHR, result, by - narrow.bits);
    return widened(builder, result, narrow.extension, reg);
}

/* ---- Clamps ---- */

typedef struct {
    Reg value;
    int64_t least, greatest;
    bool is_unsigned; /* the value is read so, and has no lower bound */
} Clamp;

static bool match_clamp(const Function *function, Reg reg, Clamp *clamp) {
    *clamp = (Clamp){reg, INT64_MIN, INT64_MAX, false};
    clamp->is_unsigned = reg_matches(function, reg, OP_UMIN, &clamp->value, &clamp->greatest);
    if (!clamp->is_unsigned) reg_matches(function, reg, OP_SMIN, &clamp->value, &clamp->greatest);
    Reg inner;
    int64_t bound;
    if (reg_matches(function, clamp->value, OP_SMAX, &inner, &bound) && (!clamp->is_unsigned || !bound))
        *clamp = (Clamp){inner, bound, clamp->greatest, false};
    if (reg_def_if(function, reg, OP_SMAX) && reg_matches(function, clamp->value, OP_SMIN, &inner, &bound))
        clamp->value = inner, clamp->greatest = bound;
    return clamp->value != reg && clamp->greatest > 0 && clamp->greatest != INT64_MAX;
}

static Reg doubled_product(Builder *builder, const Insn *insn) {
    Clamp clamp;
    Narrow narrow;
    Reg product;
    int64_t by;
    if (!match_clamp(builder->function, insn_result(insn), &clamp) || clamp.is_unsigned ||
        !reg_matches(builder->function, clamp.value, OP_ASHR, &product, &by))
        return 0;
    Opcode op = match_doubled(builder->function, product, by, &narrow);
    if (!op || clamp.greatest != (int64_t)low_mask(by) || clamp.least > -clamp.greatest) return 0;
    return widened(builder, build_narrow(builder, &narrow, op, 0), EXTEND_SIGN, clamp.value);
}

/* The opcode that clamps so into this many bits; or 0. */
static Opcode saturation_of(const Clamp *clamp, unsigned bits) {
    if (clamp->greatest == (int64_t)low_mask(bits - 1) && clamp->least == ~clamp->greatest) return OP_SATURATE_SIGNED;
    if (clamp->greatest != (int64_t)low_mask(bits)) return 0;
    if (clamp->is_unsigned) return OP_SATURATE_UNSIGNED;
    return clamp->least ? 0 : OP_SATURATE_NATURAL;
}

/* A value whose low half is as the clamped one's; or 0. */
static Reg saturated(Builder *builder, Reg reg) {
    unsigned bits = type_bits(built_type(builder, reg));
    Clamp clamp;
    if (!match_clamp(builder->function, reg, &clamp)) return 0;
    Opcode op = saturation_of(&clamp, bits / 2);
    return op && unit_has(builder->function, op, bits) ? build_unary(builder, op, clamp.value) : 0;
}

static bool keeps_to_low_bits(Opcode op) {
    return op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_AND || op == OP_OR || op == OP_XOR;
}

/* Whether the low bits of a value can be worked out in narrow lanes from the start. */
static bool has_narrow_sources(const Function *function, Reg reg, unsigned bits, unsigned depth) {
    const Insn *def = reg_def(function, reg);
    if (is_free_to_resize(function, def)) return true;
    if (is_extension(def)) return type_bits(reg_type(function, insn_input(def, 0))) <= bits;
    return depth && keeps_to_low_bits(def->op) && has_narrow_sources(function, insn_input(def, 0), bits, depth - 1) &&
           has_narrow_sources(function, insn_input(def, 1), bits, depth - 1);
}

static Reg build_low_bits(Builder *builder, Reg reg, unsigned bits) {
    const Insn *def = reg_def(builder->function, reg);
    if (!keeps_to_low_bits(def->op)) return build_resized_lanes(builder, reg, bits, EXTEND_ZERO);
    Reg left = build_low_bits(builder, insn_input(def, 0), bits);
    return build_binary(builder, def->op, left, build_low_bits(builder, insn_input(def, 1), bits));
}

static bool is_better_narrow(const Function *function, Reg reg, unsigned bits) {
    Type type = reg_type(function, reg);
    return keeps_to_low_bits(reg_def(function, reg)->op) && type_bits(type) <= 64 &&
           type_total_bits(type) > function->machine->vectors->bits && unit_has(function, OP_MUL, bits) &&
           has_narrow_sources(function, reg, bits, NARROWING_DEPTH);
}

static Reg truncation(Builder *builder, const Insn *insn) {
    Reg input = insn_input(insn, 0);
    unsigned bits = type_bits(built_type(builder, insn_result(insn)));
    if (is_better_narrow(builder->function, input, bits)) return build_low_bits(builder, input, bits);
    Reg better = narrow_shift(builder, input, bits);
    if (!better && 2 * bits == type_bits(built_type(builder, input))) better = saturated(builder, input);
    const Insn *def = reg_def(builder->function, input);
    return better || is_extension(def) || is_free_to_resize(builder->function, def)
               ? build_resized_lanes(builder, better ? better : input, bits, EXTEND_ZERO)
               : 0;
}

static Reg distance(Builder *builder, const Insn *insn) {
    const Insn *difference = reg_def_if(builder->function, insn_input(insn, 0), OP_SUB);
    Narrow narrow;
    if (!difference) return 0;
    if (!find_narrow(builder->function, insn_input(difference, 0), insn_input(difference, 1), &narrow)) {
        if (!(difference->flags & INSN_NO_SIGNED_WRAP)) return 0;
        narrow.bits = type_bits(built_type(builder, insn_result(insn)));
        narrow.extension = EXTEND_SIGN;
    }
    /* Narrow lanes gain nothing if the wide ones fit a register. */
    Type type = built_type(builder, insn_result(insn));
    if (type_total_bits(type) == builder->function->machine->vectors->bits) narrow.bits = type_bits(type);
    return widened(builder, build_narrow(builder, &narrow, OP_SDISTANCE, OP_UDISTANCE), EXTEND_ZERO, insn_result(insn));
}

static bool is_widened_from(const Function *function, Reg reg, Reg narrow, Opcode extension) {
    const Insn *def = reg_def_if(function, reg, extension);
    return reg == narrow || (def && insn_input(def, 0) == narrow);
}

/* The greater less the lesser. */
static Reg chosen_difference(Builder *builder, const Insn *select) {
    const Function *function = builder->function;
    const Insn *test = reg_def(function, insn_input(select, 0));
    bool is_signed = test->op == OP_SGT || test->op == OP_SLE, is_negated = test->op == OP_SLE || test->op == OP_ULE;
    const Insn *down = reg_def_if(function, insn_input(select, 1 + is_negated), OP_SUB),
               *up = reg_def_if(function, insn_input(select, 2 - is_negated), OP_SUB);
    if (test->op < OP_SGT || test->op > OP_ULE || !down || !up) return 0;
    for (unsigned side = 0; side < 2; side++)
        if (insn_input(down, side) != insn_input(up, !side) ||
            !is_widened_from(function, insn_input(down, side), insn_input(test, side), is_signed ? OP_SEXT : OP_ZEXT))
            return 0;
    Narrow narrow = {{insn_input(test, 0), insn_input(test, 1)},
                     type_bits(reg_type(function, insn_input(test, 0))),
                     is_signed ? EXTEND_SIGN : EXTEND_ZERO};
    return widened(builder, build_narrow(builder, &narrow, OP_SDISTANCE, OP_UDISTANCE), EXTEND_ZERO,
                   insn_result(select));
}

/* What build_unsigned_saturated() makes of scalars. */
static Reg unsigned_saturated(Builder *builder, const Insn *insn) {
    const Function *function = builder->function;
    const Insn *bound = reg_def_if(function, insn_input(insn, 0), insn->op == OP_ADD ? OP_UMIN : OP_UMAX);
    Opcode op = insn->op == OP_ADD ? OP_UADD_SAT : OP_USUB_SAT;
    Reg right = insn_input(insn, 1), inverted;
    int64_t ones;
    if (!bound || !unit_has(function, op, type_bits(built_type(builder, right)))) return 0;
    bool matches = insn->op == OP_SUB ? insn_input(bound, 1) == right
                                      : reg_matches(function, insn_input(bound, 1), OP_XOR, &inverted, &ones) &&
                                            ones == -1 && inverted == right;
    return matches ? build_binary(builder, op, insn_input(bound, 0), right) : 0;
}

/* ---- Sums ---- */

static Reg without_mask(const Function *function, Reg reg, Reg *mask) {
    const Insn *select = reg_def_if(function, reg, OP_SELECT);
    if (*mask || !select || !reg_equals(function, insn_input(select, 2), 0) ||
        !type_lanes(reg_type(function, insn_input(select, 0))) || may_split_lanes(function, insn_input(select, 0)))
        return reg;
    *mask = insn_input(select, 0);
    return insn_input(select, 1);
}

/* Whether the value is an exact product, perhaps extended. A square is never negative. */
static bool match_extended_product(const Function *function, Reg reg, Narrow *narrow) {
    const Insn *def = reg_def(function, reg);
    if (!is_extension(def)) return match_narrow_product(function, reg, narrow);
    if (!match_narrow_product(function, insn_input(def, 0), narrow)) return false;
    return narrow->extension == EXTEND_SIGN
               ? def->op == OP_SEXT || narrow->values[0] == narrow->values[1]
               : def->op == OP_ZEXT || 2 * narrow->bits < type_bits(reg_type(function, insn_input(def, 0)));
}

static Reg sum_of_lanes(Builder *builder, const Insn *insn) {
    Function *function = builder->function;
    Type type = reg_type(function, insn_result(insn)), word = type_bits(type) > 32 ? TYPE_I64 : TYPE_I32;
    Reg mask = 0, vector = without_mask(function, insn_input(insn, 0), &mask);
    if (!reg_equals(function, insn_input(insn, 1), OP_ADD) || type_bits(type) != container_bits(type) ||
        type_bits(type) > 64 || !is_power_of_two(type_lanes(reg_type(function, vector))))
        return 0;
    Narrow narrow;
    const Insn *product = reg_def_if(function, vector, OP_MUL);
    bool is_dot = match_extended_product(function, vector, &narrow);
    if (!is_dot && product && word == TYPE_I32) {
        is_dot = true;
        narrow = (Narrow){{insn_input(product, 0), insn_input(product, 1)}, type_bits(type), EXTEND_ZERO};
    }
    if (!is_dot && !find_narrow(function, vector, vector, &narrow))
        narrow = (Narrow){{vector, vector}, type_bits(type), EXTEND_ZERO};
    static const Opcode opcodes[2][2] = {{OP_SSUM, OP_USUM}, {OP_SDOT, OP_UDOT}};
    Opcode op = opcodes[is_dot][narrow.extension == EXTEND_ZERO];
    if (narrow.bits > WIDEST_LANE || !target_supports(function, op, word, word)) return 0;
    Operand operands[4] = {operand_def(reg_create(function, word)), operand_use(reg_constant(function, word, 0))};
    for (unsigned at = 0; at <= is_dot; at++)
        operands[2 + at] = operand_use(build_resized_lanes(builder, narrow.values[at], narrow.bits, narrow.extension));
    Insn *sum = build_insn(builder, op, operands, 3 + is_dot);
    if (mask) insn_add_operand(function, sum, operand_mask(mask));
    return build_convert(builder, OP_TRUNC, type, insn_result(sum));
}

/* Adding nothing in the lanes that are off is adding under the mask, which a loop's own mask can then stand for. */
static Reg under_mask(Builder *builder, const Insn *insn) {
    Function *function = builder->function;
    unsigned bits = type_bits(reg_type(function, insn_result(insn)));
    int64_t neutral = insn->op == OP_FADD ? sign_extend(sign_bit(bits), bits) : insn->op == OP_MUL;
    for (unsigned side = 2; side-- > !insn_is(insn, IS_COMMUTATIVE);) {
        const Insn *select = reg_def_if(function, insn_input(insn, side), OP_SELECT);
        Reg start = insn_input(insn, !side);
        if (!select || !reg_def_if(function, start, OP_PHI) || bits > WIDEST_LANE) continue;
        bool adds_zero = insn->flags & INSN_IGNORES_ZERO_SIGN && reg_equals(function, insn_input(select, 2), 0);
        if (!adds_zero && !reg_equals(function, insn_input(select, 2), neutral)) continue;
        if (bits > 8 && may_split_lanes(function, insn_input(select, 0))) continue;
        Reg result = build_binary(builder, insn->op, start, insn_input(select, 1));
        reg_def(function, result)->flags = insn->flags & INSN_CONTRACTS;
        return build_select(builder, insn_input(select, 0), result, start);
    }
    return 0;
}

/* ---- Lanes at a variable index ---- */

static Reg through_memory(Builder *builder, const Insn *insn) {
    Reg vector = insn_input(insn, 0), index = insn->operands[insn->count - 1].reg;
    Type type = built_type(builder, vector);
    if (reg_def_if(builder->function, index, OP_CONSTANT) || type_bits(type) != container_bits(type) ||
        !is_power_of_two(type_lanes(type)))
        return 0;
    MemoryFacts whole = {.size = type_bytes(type), .align = greatest_slot_align(builder->function)},
                lane = {.size = type_bits(type) / 8, .align = MIN(type_bits(type) / 8, 8)};
    Reg buffer = build_brief_slot(builder, whole.size, whole.align);
    Reg address =
        build_binary(builder, OP_ADD, buffer,
                     build_with(builder, OP_MUL, build_with(builder, OP_AND, index, type_lanes(type) - 1), lane.size));
    build_store(builder, OP_STORE, vector, buffer, whole);
    if (insn->op == OP_EXTRACT) return build_load(builder, OP_LOAD, type_element(type), address, lane);
    build_store(builder, OP_STORE, insn_input(insn, 1), address, lane);
    return build_load(builder, OP_LOAD, type, buffer, whole);
}

static Reg combined(Builder *builder, const Insn *insn) {
    const Insn *first = reg_def(builder->function, insn_input(insn, 0));
    switch (insn->op) {
    case OP_LSHR:
    case OP_ASHR: return narrow_shift(builder, insn_result(insn), type_bits(built_type(builder, insn_result(insn))));
    case OP_SMIN:
    case OP_SMAX: return doubled_product(builder, insn);
    case OP_TRUNC: return truncation(builder, insn);
    case OP_SEXT:
    case OP_ZEXT:
        if (!is_free_to_resize(builder->function, first)) return 0;
        return build_resized_lanes(builder, insn_input(insn, 0), type_bits(built_type(builder, insn_result(insn))),
                                   insn->op == OP_SEXT ? EXTEND_SIGN : EXTEND_ZERO);
    case OP_ADD:
    case OP_SUB: {
        Reg saturated_sum = unsigned_saturated(builder, insn);
        return saturated_sum ? saturated_sum : under_mask(builder, insn);
    }
    case OP_MUL:
    case OP_OR:
    case OP_XOR:
    case OP_FADD:
    case OP_FSUB: return under_mask(builder, insn);
    case OP_SELECT: return chosen_difference(builder, insn);
    case OP_ABS: return distance(builder, insn);
    case OP_REDUCE: return sum_of_lanes(builder, insn);
    case OP_EXTRACT:
    case OP_INSERT: return through_memory(builder, insn);
    default: return 0;
    }
}

static void combine_all(Function *function) {
    EACH_FUNCTION_INSN (insn, function) {
        if (!insn_names_vector(function, insn)) continue;
        read_through_copies(function, insn);
        if (insn->count < 2 || !insn_is_pure(insn) || insn->op == OP_VECTOR ||
            type_lanes(reg_type(function, insn_input(insn, 0))) < function->machine->vectors->bits / WIDEST_LANE)
            continue;
        Builder builder = builder_before(function, insn);
        Reg value = combined(&builder, insn);
        if (value) insn_replace(function, insn, value);
    }
    EACH (block, function->blocks)
        EACH_PHI (phi, block) read_through_copies(function, phi);
}

void combine_vectors(Function *function) {
    if (!function->machine->vectors) return;
    EACH_FUNCTION_INSN (insn, function)
        function->names_vectors = function->names_vectors || insn_names_vector(function, insn);
    if (!function->names_vectors) return;
    if (widens_in_memory(function->machine->vectors)) move_picks_to_loads(function);
    combine_all(function);
}

void narrow_vectors(Function *function) {
    if (!function->names_vectors) return;
    remove_dead_code(function);
    split_long_lanes(function);
    if (widens_in_memory(function->machine->vectors)) split_vector_addresses(function);
    narrow_vector_arithmetic(function);
    combine_all(function);
    remove_dead_code(function);
}
