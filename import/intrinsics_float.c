/* Imports the floating intrinsics: as one opcode, as work on the bits, or as a call of the C library. */
#include "import/intrinsics.h"

static Reg compare(Builder *builder, Opcode op, Reg left, Reg right) {
    return build_typed(builder, op, TYPE_I1, left, right, 0);
}
static Reg is_nan(Builder *builder, Reg value) { return compare(builder, OP_FUNORDERED, value, value); }

/* 2^exponent, or infinity if that is too great. */
static Reg power_of_two(Builder *builder, Type type, int32_t exponent) {
    Reg field = reg_constant(builder->function, type_as_integer(type),
                             MIN(exponent, type_exponent_bias(type) + 1) + type_exponent_bias(type));
    return build_convert(builder, OP_BITCAST, type, build_with(builder, OP_SHL, field, type_fraction_bits(type)));
}

/* ---- Calls. The library has nothing for 16-bit formats, so those go through float. ---- */

static Type library_type(Type type) { return type_is_float(type) && type_bits(type) < 32 ? TYPE_F32 : type; }

static Reg library_call(Use *use, const char *name, uint32_t count) {
    Builder *builder = use->builder;
    Reg inputs[MAX_INPUTS];
    for (uint32_t at = 0; at < count; at++)
        inputs[at] =
            build_convert(builder, OP_FCONVERT, library_type(built_type(builder, use->inputs[at])), use->inputs[at]);
    Insn *call = build_library_call(builder, name, library_type(use->type), inputs, count, CONVENTION_DEFAULT);
    return build_convert(builder, OP_FCONVERT, use->type, insn_result(call));
}

static Reg math_call_of(Use *use, const char *stem, uint32_t count) {
    const char *suffix = type_math_suffix(library_type(built_type(use->builder, use->inputs[0])));
    return library_call(use, arena_format(use->builder->function->scratch, "%s%s", stem, suffix), count);
}

static Reg math_call(Use *use) { return math_call_of(use, use->intrinsic->name, use->intrinsic->input_count); }

static Reg sine_and_cosine(Use *use) {
    use->flag = math_call_of(use, "cos", 1);
    return math_call_of(use, "sin", 1);
}

/* The library takes an int. A greater exponent has the same effect as the greatest of those. */
static void make_exponent_word(Use *use) {
    Builder *builder = use->builder;
    Reg exponent = use->inputs[1];
    if (type_bits(built_type(builder, exponent)) > 32)
        exponent = build_with(builder, OP_SMIN, build_with(builder, OP_SMAX, exponent, INT32_MIN), INT32_MAX);
    use->inputs[1] = build_resize(builder, EXTEND_SIGN, TYPE_I32, exponent);
}

/* A bfloat has the range of a float, whose own rounding of a tiny result would come first. */
static Reg scale_by_power(Use *use) {
    make_exponent_word(use);
    if (use->type != TYPE_BF16) return math_call(use);
    use->inputs[0] = build_convert(use->builder, OP_FCONVERT, use->type = TYPE_F64, use->inputs[0]);
    return build_convert(use->builder, OP_FCONVERT, TYPE_BF16, math_call(use));
}

static Reg integer_power(Use *use) {
    make_exponent_word(use);
    return library_call(use,
                        input_bits(use) <= 32   ? "__powisf2"
                        : input_bits(use) == 64 ? "__powidf2"
                                                : "__powitf2",
                        2);
}

static Reg split_exponent(Use *use) {
    Builder *builder = use->builder;
    use->inputs[1] = build_slot(builder, 4, 4);
    Reg fraction = math_call_of(use, "frexp", 2);
    Reg exponent = build_load(builder, OP_LOAD, TYPE_I32, use->inputs[1], (MemoryFacts){.size = 4, .align = 4});
    Type wanted = type_element(import_fields(use->importer, LLVMTypeOf(use->call)).items[1].type);
    use->flag = build_resize(builder, EXTEND_SIGN, wanted, exponent);
    return fraction;
}

/* The result's width, not the intrinsic's name, says whether it is the routine for long or for long long. */
static Reg round_to_integer(Use *use) {
    Builder *builder = use->builder;
    Type wanted = use->type;
    if (input_bits(use) > 64)
        return build_convert(builder, OP_FLOAT_TO_SIGNED, wanted,
                             build_unary(builder, use->intrinsic->op, use->inputs[0]));
    use->type = type_bits(wanted) > 32 ? TYPE_I64 : TYPE_I32;
    const char *stem = use->intrinsic->op == OP_FROUND ? "llround" : "llrint";
    return build_resize(builder, EXTEND_SIGN, wanted, math_call_of(use, stem + (use->type == TYPE_I32), 1));
}

/* ---- Work on the bits ---- */

/* The sign is taken before any conversion, which may change a NaN's. */
static Reg with_sign_of(Builder *builder, Reg value, Reg giver) {
    for (const Insn *conversion; (conversion = reg_def_if(builder->function, giver, OP_FCONVERT));)
        giver = insn_input(conversion, 0);
    giver = build_bits(builder, giver);
    Type type = built_type(builder, value);
    unsigned bits = type_bits(type);
    Reg sign = build_resize(builder, EXTEND_ZERO, type_integer(bits),
                            build_with(builder, OP_LSHR, giver, type_bits(built_type(builder, giver)) - 1));
    Reg size = build_extend_within(builder, EXTEND_ZERO, build_bits(builder, value), bits - 1);
    return build_convert(builder, OP_BITCAST, type,
                         build_binary(builder, OP_OR, size, build_with(builder, OP_SHL, sign, bits - 1)));
}

static Reg copy_sign(Use *use) {
    Builder *builder = use->builder;
    if (!type_lanes(use->type)) return with_sign_of(builder, use->inputs[0], use->inputs[1]);
    unsigned bits = type_bits(use->type);
    if (bits > 64) return import_by_lanes(use);
    Type integers = type_vector(type_integer(bits), type_lanes(use->type));
    int64_t sign = sign_extend(sign_bit(bits), bits);
    Reg size = build_with(builder, OP_AND, build_convert(builder, OP_BITCAST, integers, use->inputs[0]), ~sign),
        signs = build_with(builder, OP_AND, build_convert(builder, OP_BITCAST, integers, use->inputs[1]), sign);
    return build_convert(builder, OP_BITCAST, use->type, build_binary(builder, OP_OR, size, signs));
}

static Reg split_fraction(Use *use) {
    Builder *builder = use->builder;
    Reg value = use->inputs[0];
    use->flag = build_unary(builder, OP_FTRUNC, value);
    Reg is_whole = compare(builder, OP_FEQ, value, use->flag), rest = build_binary(builder, OP_FSUB, value, use->flag);
    return with_sign_of(builder, build_select(builder, is_whole, build_constant_like(builder, value, 0), rest), value);
}

/* The classes are ranges of the size, between these bounds; the mask lists NaNs, then from minus to plus infinity. */
static Reg float_class(Use *use) {
    Builder *builder = use->builder;
    Type type = built_type(builder, use->inputs[0]);
    Reg pattern = build_bits(builder, use->inputs[0]), one = build_constant_like(builder, pattern, 1);
    Reg sign = build_sign_bit(builder, type_as_integer(type)),
        normal = build_with(builder, OP_SHL, one, type_fraction_bits(type));
    Reg infinity = build_binary(builder, OP_SUB, sign, normal),
        size = build_binary(builder, OP_AND, pattern, build_not(builder, sign));
    const Reg bounds[] = {build_constant_like(builder, pattern, 0),
                          one,
                          normal,
                          infinity,
                          build_with(builder, OP_ADD, infinity, 1),
                          build_binary(builder, OP_ADD, infinity, build_with(builder, OP_LSHR, normal, 1)),
                          sign};
    static const struct {
        uint8_t positive, negative;
    } mask_bits[] = {{6, 5}, {7, 4}, {8, 3}, {9, 2}, {0, 0}, {1, 1}};
    Reg result = reg_constant(builder->function, TYPE_I1, 0);
    for (unsigned at = 0; at < COUNT_OF(mask_bits); at++) {
        bool positive = constant_input(use, 1) >> mask_bits[at].positive & 1,
             negative = constant_input(use, 1) >> mask_bits[at].negative & 1;
        if (!positive && !negative) continue;
        Reg tested = positive && negative ? size : positive ? pattern : build_binary(builder, OP_XOR, pattern, sign);
        Reg length = build_binary(builder, OP_SUB, bounds[at + 1], bounds[at]);
        result = build_binary(builder, OP_OR, result,
                              build_binary(builder, OP_UGT, length, build_binary(builder, OP_SUB, tested, bounds[at])));
    }
    return result;
}

/* ---- Comparisons and conversions ---- */

/* Equal numbers differ at most in the sign of zero. */
static Reg ordered_extreme(Builder *builder, Opcode op, Reg left, Reg right) {
    Reg bits = build_bits(builder, left);
    bits = build_binary(builder, op == OP_FMIN ? OP_OR : OP_AND, bits, build_bits(builder, right));
    Reg left_wins = op == OP_FMIN ? compare(builder, OP_FGT, right, left) : compare(builder, OP_FGT, left, right);
    Reg unlike = build_select(builder, left_wins, left, right),
        alike = build_convert(builder, OP_BITCAST, built_type(builder, left), bits);
    return build_select(builder, compare(builder, OP_FEQ, left, right), alike, unlike);
}

Reg build_float_extreme(Builder *builder, Opcode op, Reg left, Reg right) {
    Reg ordered = ordered_extreme(builder, op, left, right), quiet = build_binary(builder, OP_FADD, left, right);
    return build_select(builder, compare(builder, OP_FUNORDERED, left, right), quiet, ordered);
}

static Reg extreme(Use *use) {
    return build_float_extreme(use->builder, use->intrinsic->op, use->inputs[0], use->inputs[1]);
}

static Reg extreme_number(Use *use) {
    Builder *builder = use->builder;
    Reg left = build_select(builder, is_nan(builder, use->inputs[0]), use->inputs[1], use->inputs[0]);
    return build_float_extreme(builder, use->intrinsic->op, left,
                               build_select(builder, is_nan(builder, use->inputs[1]), left, use->inputs[1]));
}

static Reg canonical(Use *use) {
    return build_binary(use->builder, OP_FMUL, use->inputs[0], power_of_two(use->builder, use->type, 0));
}

static Reg saturated_conversion(Use *use) {
    Builder *builder = use->builder;
    bool is_signed = use->intrinsic->op == OP_FLOAT_TO_SIGNED;
    Reg value = use->inputs[0], result = import_operation(use), zero = build_constant_like(builder, result, 0);
    Reg limit = power_of_two(builder, built_type(builder, value), (int32_t)type_bits(use->type) - is_signed);
    Reg least = is_signed ? build_sign_bit(builder, use->type) : zero, greatest = build_not(builder, least);
    Reg floor = is_signed ? build_unary(builder, OP_FNEG, limit) : build_constant_like(builder, value, 0);
    result = build_select(builder, compare(builder, OP_FGE, value, limit), greatest, result);
    result = build_select(builder, compare(builder, OP_FGT, value, floor), result, least);
    return is_signed ? build_select(builder, is_nan(builder, value), zero, result) : result;
}

static Reg from_half_bits(Use *use) {
    return build_convert(use->builder, OP_FCONVERT, use->type,
                         build_convert(use->builder, OP_BITCAST, TYPE_F16, use->inputs[0]));
}

static Reg to_half_bits(Use *use) {
    return build_bits(use->builder, build_convert(use->builder, OP_FCONVERT, TYPE_F16, use->inputs[0]));
}

static Reg quiet_comparison(Use *use) {
    static const char names[][4] = {"",    "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                    "uno", "ueq", "ugt", "uge", "ult", "ule", "une"};
    unsigned length, predicate = COUNT_OF(names) - 1;
    const char *name = LLVMGetMDString(LLVMGetOperand(use->call, 2), &length);
    while (predicate && strncmp(names[predicate], name, length) != 0) predicate--;
    return import_float_comparison(use->builder, predicate, use->inputs[0], use->inputs[1]);
}

/* Converting a NaN to an integer raises the flag that this comparison owes for any NaN. */
static Reg signalling_comparison(Use *use) {
    Builder *builder = use->builder;
    Reg is_unordered = compare(builder, OP_FUNORDERED, use->inputs[0], use->inputs[1]);
    Reg probe = build_convert(builder, OP_BITCAST, TYPE_F32, build_convert(builder, OP_SEXT, TYPE_I32, is_unordered));
    build_pinned(builder, build_convert(builder, OP_FLOAT_TO_SIGNED, TYPE_I32, probe));
    return quiet_comparison(use);
}

static Reg rounds_to_nearest(Use *use) { return build_word(use->builder, 1); }

// clang-format off
#define MATH(name, inputs) SPECIAL(name, math_call, inputs)
const Intrinsic float_intrinsics[] = {
    OPERATION("fabs", 1, FABS), OPERATION("sqrt", 1, FSQRT), OPERATION("fma", 3, FMA), OPERATION("fmuladd", 3, FMULADD),
    OPERATION("minnum", 2, FMIN), OPERATION("maxnum", 2, FMAX), OPERATION("floor", 1, FFLOOR), OPERATION("ceil", 1, FCEIL),
    OPERATION("trunc", 1, FTRUNC), OPERATION("round", 1, FROUND), OPERATION("roundeven", 1, FROUNDEVEN),
    OPERATION("rint", 1, FRINT), OPERATION("nearbyint", 1, FNEARBYINT), OPERATION("arithmetic.fence", 1, FREEZE),
    ROW("copysign", copy_sign, 2, .spans_lanes = true), SPECIAL("is.fpclass", float_class, 2), SPECIAL("powi", integer_power, 2),
    MATH("sin", 1), MATH("cos", 1), MATH("tan", 1), MATH("asin", 1), MATH("acos", 1), MATH("atan", 1), MATH("atan2", 2),
    MATH("sinh", 1), MATH("cosh", 1), MATH("tanh", 1), MATH("exp", 1), MATH("exp2", 1), MATH("exp10", 1), MATH("log", 1),
    MATH("log2", 1), MATH("log10", 1), MATH("pow", 2), SPECIAL("ldexp", scale_by_power, 2),
    SPECIAL("sincos", sine_and_cosine, 1), SPECIAL("frexp", split_exponent, 1), SPECIAL("modf", split_fraction, 1),
    ROW("lround", round_to_integer, 1, .op = OP_FROUND), ROW("llround", round_to_integer, 1, .op = OP_FROUND),
    ROW("lrint", round_to_integer, 1, .op = OP_FRINT), ROW("llrint", round_to_integer, 1, .op = OP_FRINT),
    ROW("minimum", extreme, 2, .op = OP_FMIN), ROW("minimumnum", extreme_number, 2, .op = OP_FMIN),
    ROW("maximum", extreme, 2, .op = OP_FMAX), ROW("maximumnum", extreme_number, 2, .op = OP_FMAX),
    ROW("fptosi.sat", saturated_conversion, 1, .op = OP_FLOAT_TO_SIGNED),
    ROW("fptoui.sat", saturated_conversion, 1, .op = OP_FLOAT_TO_UNSIGNED),
    SPECIAL("convert.from.fp16", from_half_bits, 1), SPECIAL("convert.to.fp16", to_half_bits, 1),
    SPECIAL("canonicalize", canonical, 1), SPECIAL("get.rounding", rounds_to_nearest, 0), {.name = NULL},
};

const Intrinsic strict_operations[] = {
    OPERATION("fadd", 2, FADD), OPERATION("fsub", 2, FSUB), OPERATION("fmul", 2, FMUL), OPERATION("fdiv", 2, FDIV),
    OPERATION("frem", 2, FREM), OPERATION("fptrunc", 1, FCONVERT), OPERATION("fpext", 1, FCONVERT),
    OPERATION("fptosi", 1, FLOAT_TO_SIGNED), OPERATION("fptoui", 1, FLOAT_TO_UNSIGNED),
    OPERATION("sitofp", 1, SIGNED_TO_FLOAT), OPERATION("uitofp", 1, UNSIGNED_TO_FLOAT),
    SPECIAL("fcmp", quiet_comparison, 2), SPECIAL("fcmps", signalling_comparison, 2), {.name = NULL},
};
// clang-format on
