/* The floating formats that machines lack. Operations on halves and bfloats are done in float, which has over twice
 * their precision and so rounds no differently; those on fp128 are calls. The values then become integers. */
#include "ir/opcode_kinds.h"
#include "ir/print.h"
#include "lower/lowering.h"
#include "lower/passes.h"
#include "lower/transfer.h"
#include "machine/target.h"

static bool is_short(Type type) { return type == TYPE_F16 || type == TYPE_BF16; }
static bool is_unusual(Type type) { return is_short(type) || type == TYPE_F128; }
static bool holds_halves(const Function *function) {
    return target_supports(function, OP_FCONVERT, TYPE_F32, TYPE_F16);
}

/* How the names of the runtime's routines spell a type. */
static const char *mode_of(Type type) {
    if (!type_is_float(type)) return type == TYPE_I32 ? "si" : "di";
    return type == TYPE_BF16  ? "bf"
           : type == TYPE_F16 ? "hf"
           : type == TYPE_F32 ? "sf"
           : type == TYPE_F64 ? "df"
                              : "tf";
}

/* `format` takes the modes of the input and of the result. */
#define CONVERT_BY_CALL(builder, format, type, value)                                                                  \
    insn_result(build_library_call(                                                                                    \
        builder,                                                                                                       \
        arena_format((builder)->function->scratch, format, mode_of(built_type(builder, value)), mode_of(type)), type,  \
        &(value), 1, CONVENTION_DEFAULT))

static Reg convert(Builder *builder, Type to, Reg value) {
    const Target *target = target_of(builder->function);
    Type from = built_type(builder, value);
    if (from == to || target_supports(builder->function, OP_FCONVERT, to, from) ||
        (!is_unusual(from) && !is_unusual(to)))
        return build_convert(builder, OP_FCONVERT, to, value);
    if (is_short(from) && to != TYPE_F32) return convert(builder, to, convert(builder, TYPE_F32, value));
    if (from == TYPE_BF16) {
        Reg word = build_convert(builder, OP_BITCAST, TYPE_I32, value);
        return build_convert(builder, OP_BITCAST, to, build_with(builder, OP_SHL, word, 16));
    }
    const RuntimeRoutine *routine = to == TYPE_BF16 ? NULL : target_routine(target, OP_FCONVERT, to, from);
    if (routine)
        return insn_result(build_library_call(builder, routine->name, to, &value, 1, target->calls.routine_convention));
    return type_bits(to) > type_bits(from) ? CONVERT_BY_CALL(builder, "__extend%s%s2", to, value)
                                           : CONVERT_BY_CALL(builder, "__trunc%s%s2", to, value);
}

/* Cuts an integer to its top 32 bits, the last of which stands for all that are lost, so that a double holds it. */
static Reg rounded_to_odd(Builder *builder, Reg value, bool is_signed) {
    Reg zeros = build_unary(builder, OP_CLZ, is_signed ? build_unary(builder, OP_ABS, value) : value);
    Reg excess = build_binary(builder, OP_SUB, build_word(builder, type_bits(built_type(builder, value)) - 32),
                              build_resize(builder, EXTEND_ZERO, TYPE_I32, zeros));
    Reg last =
        build_binary(builder, OP_SHL, build_constant_like(builder, value, 1), build_with(builder, OP_SMAX, excess, 0));
    Reg below = build_with(builder, OP_SUB, last, 1),
        carried = build_binary(builder, OP_ADD, build_binary(builder, OP_AND, value, below), below);
    return build_binary(builder, OP_AND, build_binary(builder, OP_OR, value, carried), build_not(builder, below));
}

static Type routine_integer(Type type) { return type_bits(type) > 32 ? TYPE_I64 : TYPE_I32; }

/* An integer that a float cannot hold is beyond the range of a half. */
static Reg from_integer(Builder *builder, Opcode op, Type type, Reg value) {
    bool is_signed = op == OP_SIGNED_TO_FLOAT;
    unsigned bits = type_bits(built_type(builder, value));
    if (type == TYPE_BF16 && bits > 32) value = rounded_to_odd(builder, value, is_signed);
    if (is_short(type))
        return convert(builder, type,
                       build_convert(builder, op, type == TYPE_BF16 && bits > 24 ? TYPE_F64 : TYPE_F32, value));
    if (bits > 64) return expand_wide_conversion(builder, op, type, value);
    value = build_resize(builder, is_signed ? EXTEND_SIGN : EXTEND_ZERO, routine_integer(bits), value);
    return is_signed ? CONVERT_BY_CALL(builder, "__float%s%s", type, value)
                     : CONVERT_BY_CALL(builder, "__floatun%s%s", type, value);
}

static Reg to_integer(Builder *builder, Opcode op, Type type, Reg value) {
    if (is_short(built_type(builder, value)))
        return build_convert(builder, op, type, convert(builder, TYPE_F32, value));
    if (type_bits(type) > 64) return expand_wide_conversion(builder, op, type, value);
    Type whole = routine_integer(type);
    return build_convert(builder, OP_TRUNC, type,
                         op == OP_FLOAT_TO_SIGNED ? CONVERT_BY_CALL(builder, "__fix%s%s", whole, value)
                                                  : CONVERT_BY_CALL(builder, "__fixuns%s%s", whole, value));
}

/* The product is exact in a double. The sum's error is found exactly (Knuth's TwoSum), and if there is any, the sum
 * is made odd, so that rounding it again is as rounding once. */
static Reg fused_in_double(Builder *builder, const Reg *inputs) {
    Reg product = build_binary(builder, OP_FMUL, inputs[0], inputs[1]),
        sum = build_binary(builder, OP_FADD, product, inputs[2]);
    Reg addend = build_binary(builder, OP_FSUB, sum, product), augend = build_binary(builder, OP_FSUB, sum, addend);
    Reg lost = build_binary(builder, OP_FSUB, product, augend);
    Reg error = build_binary(builder, OP_FADD, lost, build_binary(builder, OP_FSUB, inputs[2], addend));
    Reg is_inexact = build_typed(builder, OP_FGT, TYPE_I1, build_unary(builder, OP_FABS, error),
                                 build_constant_like(builder, error, 0), 0);
    Reg bits = build_bits(builder, sum);
    Reg step = build_with(builder, OP_ASHR, build_binary(builder, OP_XOR, bits, build_bits(builder, error)), 63);
    Reg odd = build_with(builder, OP_OR, build_binary(builder, OP_ADD, bits, step), 1);
    return build_convert(builder, OP_BITCAST, TYPE_F64, build_select(builder, is_inexact, odd, bits));
}

static Reg in_wider_format(Builder *builder, const Insn *insn, Type type) {
    Reg inputs[3] = {0};
    for (uint32_t at = 0; at + 1 < insn->count; at++)
        inputs[at] = convert(builder, insn->op == OP_FMA ? TYPE_F64 : TYPE_F32, insn_input(insn, at));
    if (insn->op == OP_FMA) return convert(builder, type, fused_in_double(builder, inputs));
    Reg result = build_typed(builder, insn->op, type == TYPE_I1 ? type : TYPE_F32, inputs[0], inputs[1], 0);
    return type == TYPE_I1 ? result : convert(builder, type, result);
}

static Reg by_library(Builder *builder, const Insn *insn, Type type) {
    /* A comparison's routine gives an int, which is then compared with a constant. */
    static const struct {
        const char *name;
        Opcode test;
        int bound;
    } routines[OP_FIRST_TARGET] = {[OP_FADD] = {.name = "__addtf3"},   [OP_FSUB] = {.name = "__subtf3"},
                                   [OP_FMUL] = {.name = "__multf3"},   [OP_FDIV] = {.name = "__divtf3"},
                                   [OP_FEQ] = {"__eqtf2", OP_EQ, 0},   [OP_FGT] = {"__gttf2", OP_SGT, 0},
                                   [OP_FGE] = {"__getf2", OP_SGT, -1}, [OP_FUNORDERED] = {"__unordtf2", OP_NE, 0}};
    const char *name = routines[insn->op].name;
    if (!name) name = arena_format(builder->function->scratch, "%s%s", library_names[insn->op], type_math_suffix(type));
    Reg result =
        insn_result(call_with_inputs(builder, insn, name, type == TYPE_I1 ? TYPE_I32 : type, CONVENTION_DEFAULT));
    return type == TYPE_I1 ? build_with(builder, routines[insn->op].test, result, routines[insn->op].bound) : result;
}

/* What replaces a floating operation, or 0 if it may stay. */
static Reg soften_operation(Builder *builder, const Insn *insn) {
    Reg first = insn_input(insn, 0);
    Type type = built_type(builder, insn_result(insn)), input = built_type(builder, first);
    if ((!is_unusual(type) && !is_unusual(input)) || target_supports(builder->function, insn->op, type, input))
        return 0;
    switch (insn->op) {
    case OP_FCONVERT: return convert(builder, type, first);
    case OP_SIGNED_TO_FLOAT:
    case OP_UNSIGNED_TO_FLOAT: return from_integer(builder, insn->op, type, first);
    case OP_FLOAT_TO_SIGNED:
    case OP_FLOAT_TO_UNSIGNED: return to_integer(builder, insn->op, type, first);
    case OP_FNEG:
    case OP_FABS:
    case OP_FMULADD: return expand_operation(builder, insn);
    default: return is_short(input) ? in_wider_format(builder, insn, type) : by_library(builder, insn, type);
    }
}

static bool is_floating_operation(const Insn *insn) {
    return (insn->op >= OP_FEQ && insn->op <= OP_FUNORDERED) || is_floating_opcode(insn->op);
}

static unsigned lift_of(const Function *function, Type type) {
    return type == TYPE_BF16 && target_of(function)->calls.convention->has_bfloat_on_top ? 16 : 0;
}

/* `whole` is the integer that the parts make. */
static void send_float(Transfer *transfer, Operand operand, ArgumentFacts facts, Type whole, Type part) {
    Builder *builder = &transfer->before;
    Reg value = operand.reg;
    Type type = built_type(builder, value);
    Reg bits = type == TYPE_F16 && holds_halves(builder->function)
                   ? build_convert(builder, OP_BITCAST, whole, value)
                   : build_with(builder, OP_SHL, build_resize(builder, EXTEND_ZERO, whole, build_bits(builder, value)),
                                lift_of(builder->function, type));
    for (unsigned at = 0; at < type_bits(whole); at += type_bits(part)) {
        Reg piece = build_convert(builder, OP_TRUNC, type_as_integer(part), build_with(builder, OP_LSHR, bits, at));
        operand.reg = build_convert(builder, OP_BITCAST, part, piece);
        transfer_add(transfer, operand, at ? (ArgumentFacts){0} : facts);
    }
}

static void receive_float(Transfer *transfer, Operand operand, ArgumentFacts facts, Type whole, Type part) {
    Builder *builder = &transfer->after;
    Reg value = operand.reg, bits = reg_constant(builder->function, whole, 0);
    Type type = built_type(builder, value);
    for (unsigned at = 0; at < type_bits(whole); at += type_bits(part)) {
        operand.reg = reg_create(builder->function, part);
        transfer_add(transfer, operand, at ? (ArgumentFacts){0} : facts);
        Reg piece = build_convert(builder, OP_ZEXT, whole, build_bits(builder, operand.reg));
        bits = build_binary(builder, OP_OR, bits, build_with(builder, OP_SHL, piece, at));
    }
    bits = build_with(builder, OP_LSHR, bits, lift_of(builder->function, type));
    build_copy(builder, value, build_convert(builder, OP_BITCAST, type, bits));
}

/* A short format travels in half of a float, and fp128 in the widest integer registers, with no alignment of its own. */
static void pass_float(void *context, Transfer *transfer, Operand operand, ArgumentFacts facts) {
    const Function *function = context;
    Type type = reg_type(function, operand.reg), whole = type_integer(MAX(type_bits(type), 32));
    Type part = is_short(type) ? TYPE_F32 : target_of(function)->double_word_class ? TYPE_I64 : TYPE_I32;
    if (!is_unusual(type)) transfer_add(transfer, operand, facts);
    else if (operand_is_def(&operand)) receive_float(transfer, operand, facts, whole, part);
    else send_float(transfer, operand, facts, whole, part);
}

static bool has_unusual_floats(const Function *function) {
    EACH (info, function->registers)
        if (is_unusual(info.type)) return true;
    return false;
}

void soften_floats(Function *function) {
    if (!has_unusual_floats(function)) return;
    EACH (block, function->blocks)
        for (Insn *insn = block->first; insn;) {
            Builder builder = builder_before(function, insn);
            Insn *previous = insn->previous;
            Reg value = is_floating_operation(insn) ? soften_operation(&builder, insn) : 0;
            if (value) insn_replace(function, insn, value);
            insn = !value ? insn->next : previous ? previous->next : block->first;
        }
    demote_large_results(function);
    EACH_FUNCTION_INSN (insn, function)
        if (is_transfer(insn)) split_transfer(function, insn, pass_float, function);
    EACH_POINTER (info, function->registers)
        if (is_unusual(info->type) && !(info->type == TYPE_F16 && holds_halves(function)))
            info->type = type_as_integer(info->type);
}
