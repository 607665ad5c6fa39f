/* No vector unit has arithmetic on 64-bit lanes. Where all that is done to a web of such values can be done to their halves, each
 * becomes two vectors of words. Other webs are left to be worked on as scalars. */
#include "ir/dead_code.h"
#include "lower/vector/narrow_lanes.h"
#include "lower/vector/vectors.h"

typedef struct {
    Reg low, high;
} Halves;

typedef struct {
    Builder builder;
    Reg *partners;
    Map halves;
} Splitter;

static bool is_long(const Function *function, Reg reg) {
    Type type = reg_type(function, reg);
    return type_element(type) == TYPE_I64 && type_lanes(type) >= function->machine->vectors->bits / 32;
}

static bool is_in_web(const Function *function, Reg reg) {
    return is_long(function, reg) && !is_free_to_resize(function, reg_def(function, reg));
}

static bool can_split(const Function *function, const Insn *insn) {
    int64_t value;
    if (opcode_shifts(insn->op))
        return insn->op != OP_ROTATE_RIGHT && reg_is_constant(function, insn_input(insn, 1), &value) &&
               (uint64_t)value < 64;
    if (insn->op == OP_REDUCE) return reg_equals(function, insn_input(insn, 1), OP_ADD);
    if (is_extension(insn) || insn->op == OP_TRUNC)
        return MIN(type_bits(reg_type(function, insn_result(insn))),
                   type_bits(reg_type(function, insn_input(insn, 0)))) <= 32 &&
               MAX(type_bits(reg_type(function, insn_result(insn))),
                   type_bits(reg_type(function, insn_input(insn, 0)))) == 64;
    return (insn->op >= OP_ADD && insn->op <= OP_MUL) || (insn->op >= OP_AND && insn->op <= OP_XOR) ||
           (insn->op >= OP_SMIN && insn->op <= OP_UMAX) || (insn->op >= OP_EQ && insn->op <= OP_ULE) ||
           insn->op == OP_SELECT || insn->op == OP_PHI || insn->op == OP_COPY || insn->op == OP_FREEZE;
}

/* ---- Arithmetic ---- */

static Halves halves_of(Splitter *splitter, Reg reg) {
    Builder *builder = &splitter->builder;
    uint64_t known = map_get(&splitter->halves, reg);
    if (known) return (Halves){(Reg)(known >> 32), (Reg)known};
    Insn *def = reg_def(builder->function, reg);
    Reg low = build_resized_lanes(builder, reg, 32, EXTEND_SIGN);
    if (def->op == OP_CONSTANT) return (Halves){low, build_constant_like(builder, low, def->operands[1].value >> 32)};
    Insn *high = insn_clone(builder->function, def);
    insn_set_result(builder->function, high, 0, reg_create_like(builder->function, low));
    EACH_USE (lane, high)
        lane->reg = build_convert(builder, OP_TRUNC, TYPE_I32, build_with(builder, OP_LSHR, lane->reg, 32));
    insn_insert(builder->block, builder->position, high);
    return (Halves){low, insn_result(high)};
}

static Halves extended(Builder *builder, Reg value, Extension extension) {
    Reg low = build_resize(builder, extension, TYPE_I32, value);
    return (Halves){low, extension == EXTEND_SIGN ? build_with(builder, OP_ASHR, low, 31)
                                                  : build_constant_like(builder, low, 0)};
}

static Halves add_or_subtract(Builder *builder, Opcode op, Halves left, Halves right) {
    Reg low = build_binary(builder, op, left.low, right.low), high = build_binary(builder, op, left.high, right.high),
        carries = op == OP_ADD ? build_binary(builder, OP_UGT, right.low, low)
                               : build_binary(builder, OP_UGT, right.low, left.low);
    return (Halves){low, build_select(builder, carries, build_with(builder, op, high, 1), high)};
}

static Halves multiply(Builder *builder, const Insn *insn, Halves left, Halves right) {
    Narrow narrow;
    Reg low = build_binary(builder, OP_MUL, left.low, right.low);
    if (find_narrow(builder->function, insn_input(insn, 0), insn_input(insn, 1), &narrow)) {
        if (narrow.bits < 32) return extended(builder, low, narrow.extension);
        return (Halves){low, build_binary(builder, narrow.extension == EXTEND_SIGN ? OP_SMUL_HIGH : OP_UMUL_HIGH,
                                          left.low, right.low)};
    }
    Reg high = build_binary(builder, OP_UMUL_HIGH, left.low, right.low);
    high = build_binary(builder, OP_ADD, high, build_binary(builder, OP_MUL, left.low, right.high));
    return (Halves){low, build_binary(builder, OP_ADD, high, build_binary(builder, OP_MUL, left.high, right.low))};
}

/* The word that starts this many bits into the value. */
static Reg word_from(Builder *builder, Halves value, int64_t first) {
    Reg upper = build_with(builder, OP_SHL, value.high, 32 - first);
    return build_binary(builder, OP_OR, upper, build_with(builder, OP_LSHR, value.low, first));
}

static Halves shift(Builder *builder, Opcode op, Halves value, int64_t by) {
    Reg zero = build_constant_like(builder, value.low, 0);
    if (!by) return value;
    if (op == OP_SHL)
        return by < 32 ? (Halves){build_with(builder, op, value.low, by), word_from(builder, value, 32 - by)}
                       : (Halves){zero, build_with(builder, op, value.low, by - 32)};
    if (by < 32) return (Halves){word_from(builder, value, by), build_with(builder, op, value.high, by)};
    return (Halves){build_with(builder, op, value.high, by - 32),
                    op == OP_ASHR ? build_with(builder, op, value.high, 31) : zero};
}

static Reg is_greater(Builder *builder, Opcode op, Halves left, Halves right) {
    Reg is_above = build_binary(builder, op, left.high, right.high);
    if (reg_equals(builder->function, right.low, -1) || reg_equals(builder->function, left.low, 0)) return is_above;
    Reg is_level = build_binary(builder, OP_EQ, left.high, right.high);
    return build_binary(builder, OP_OR, is_above,
                        build_binary(builder, OP_AND, is_level, build_binary(builder, OP_UGT, left.low, right.low)));
}

static Reg compare(Builder *builder, Opcode op, Halves left, Halves right) {
    if (op == OP_SGT || op == OP_UGT) return is_greater(builder, op, left, right);
    if (op == OP_SLE || op == OP_ULE)
        return build_not(builder, is_greater(builder, op == OP_SLE ? OP_SGT : OP_UGT, left, right));
    Reg lows = build_binary(builder, OP_XOR, left.low, right.low);
    return build_with(builder, op,
                      build_binary(builder, OP_OR, lows, build_binary(builder, OP_XOR, left.high, right.high)), 0);
}

static Halves choose(Builder *builder, Reg condition, Halves first, Halves second) {
    Reg low = build_select(builder, condition, first.low, second.low);
    return (Halves){low, build_select(builder, condition, first.high, second.high)};
}

/* The value that the instruction clamps to the range of a signed word; or 0. */
static Reg clamped_to_word(const Function *function, const Insn *insn) {
    Reg inner, value;
    int64_t outer_bound, inner_bound;
    bool is_clamp = (insn->op == OP_SMIN || insn->op == OP_SMAX) &&
                    reg_matches(function, insn_result(insn), insn->op, &inner, &outer_bound) &&
                    reg_matches(function, inner, insn->op == OP_SMIN ? OP_SMAX : OP_SMIN, &value, &inner_bound);
    return is_clamp && outer_bound == (insn->op == OP_SMIN ? INT32_MAX : INT32_MIN) && inner_bound == ~outer_bound
               ? value
               : 0;
}

static Halves saturate(Builder *builder, Halves value) {
    Reg fits = build_binary(builder, OP_EQ, value.high, build_with(builder, OP_ASHR, value.low, 31)),
        bound = build_with(builder, OP_XOR, build_with(builder, OP_ASHR, value.high, 31), INT32_MAX);
    return extended(builder, build_select(builder, fits, value.low, bound), EXTEND_SIGN);
}

static Halves split_binary(Splitter *splitter, const Insn *insn) {
    Builder *builder = &splitter->builder;
    Opcode op = insn->op;
    Reg clamped = clamped_to_word(builder->function, insn);
    if (clamped) return saturate(builder, halves_of(splitter, clamped));
    Halves left = halves_of(splitter, insn_input(insn, 0));
    if (opcode_shifts(op))
        return shift(builder, op, left, reg_def(builder->function, insn_input(insn, 1))->operands[1].value);
    Halves right = halves_of(splitter, insn_input(insn, 1));
    if (op == OP_ADD || op == OP_SUB) return add_or_subtract(builder, op, left, right);
    if (op == OP_MUL) return multiply(builder, insn, left, right);
    if (op <= OP_XOR)
        return (Halves){build_binary(builder, op, left.low, right.low),
                        build_binary(builder, op, left.high, right.high)};
    Reg is_above = is_greater(builder, op <= OP_SMAX ? OP_SGT : OP_UGT, left, right);
    return op == OP_SMAX || op == OP_UMAX ? choose(builder, is_above, left, right)
                                          : choose(builder, is_above, right, left);
}

static Halves split_value(Splitter *splitter, const Insn *insn) {
    Builder *builder = &splitter->builder;
    if (is_extension(insn))
        return extended(builder, insn_input(insn, 0), insn->op == OP_SEXT ? EXTEND_SIGN : EXTEND_ZERO);
    if (insn->op == OP_PHI) {
        Type type = type_vector(TYPE_I32, type_lanes(built_type(builder, insn_result(insn))));
        Reg low = insn_result(phi_create(builder->function, insn->block, reg_create(builder->function, type)));
        return (Halves){low,
                        insn_result(phi_create(builder->function, insn->block, reg_create(builder->function, type)))};
    }
    if (insn->op != OP_SELECT && insn->count > 2) return split_binary(splitter, insn);
    Halves last = halves_of(splitter, insn->operands[insn->count - 1].reg);
    if (insn->op == OP_SELECT)
        return choose(builder, insn_input(insn, 0), halves_of(splitter, insn_input(insn, 1)), last);
    return insn->op == OP_COPY
               ? last
               : (Halves){build_unary(builder, OP_FREEZE, last.low), build_unary(builder, OP_FREEZE, last.high)};
}

static Reg sum_in(Builder *builder, Type type, Reg words) {
    Reg sum = reg_create(builder->function, type);
    build_insn(builder, OP_REDUCE,
               OPERANDS(operand_def(sum), operand_use(build_convert(builder, OP_ZEXT, type, words)),
                        operand_use(build_word(builder, OP_ADD))));
    return build_convert(builder, OP_ZEXT, TYPE_I64, sum);
}

/* A unit with no long sums adds the halves of the low words apart, which cannot overflow. */
static Reg sum_of_halves(Builder *builder, Halves value) {
    Reg sum = build_with(builder, OP_SHL, sum_in(builder, TYPE_I32, value.high), 32);
    if (target_supports(builder->function, OP_USUM, TYPE_I64, TYPE_I64))
        return build_binary(builder, OP_ADD, sum, sum_in(builder, TYPE_I64, value.low));
    Reg middle = sum_in(builder, TYPE_I32, build_with(builder, OP_LSHR, value.low, 16));
    sum = build_binary(builder, OP_ADD, sum, build_with(builder, OP_SHL, middle, 16));
    return build_binary(builder, OP_ADD, sum,
                        sum_in(builder, TYPE_I32, build_with(builder, OP_AND, value.low, UINT16_MAX)));
}

/* The instruction's result has no long lanes. */
static Reg from_halves(Splitter *splitter, const Insn *insn) {
    Builder *builder = &splitter->builder;
    Halves value = halves_of(splitter, insn_input(insn, 0));
    if (insn->op == OP_TRUNC)
        return build_convert(builder, OP_TRUNC, built_type(builder, insn_result(insn)), value.low);
    return insn->op == OP_REDUCE ? sum_of_halves(builder, value)
                                 : compare(builder, insn->op, value, halves_of(splitter, insn_input(insn, 1)));
}

/* ---- Webs ---- */

static Reg web_of(Splitter *splitter, const Insn *insn) {
    Reg leader = 0;
    EACH_REGISTER (operand, insn)
        if (is_in_web(splitter->builder.function, operand->reg))
            leader = join_groups(splitter->partners, leader, operand->reg);
    return leader;
}

static void finish_phi(Splitter *splitter, const Insn *phi) {
    Function *function = splitter->builder.function;
    Halves own = halves_of(splitter, insn_result(phi));
    EACH_PHI_INPUT (input, phi) {
        splitter->builder = builder_at_end(function, input[1].block);
        Halves halves = halves_of(splitter, input->reg);
        phi_add(function, reg_def(function, own.low), halves.low, input[1].block);
        phi_add(function, reg_def(function, own.high), halves.high, input[1].block);
    }
}

static void split(Splitter *splitter, Insn *insn) {
    Function *function = splitter->builder.function;
    splitter->builder = builder_before(function, insn);
    if (!is_long(function, insn_result(insn))) {
        insn_replace(function, insn, from_halves(splitter, insn));
        return;
    }
    Halves halves = split_value(splitter, insn);
    *map_at(function->scratch, &splitter->halves, insn_result(insn)) = (uint64_t)halves.low << 32 | halves.high;
}

void split_long_lanes(Function *function) {
    Splitter splitter = {.builder.function = function,
                         .partners = NEW_ARRAY(function->scratch, Reg, function->registers.count)};
    bool *stays = NEW_ARRAY(function->scratch, bool, function->registers.count);
    InsnVector found = {0}, chosen = {0};
    EACH_FUNCTION_INSN (insn, function)
        if (web_of(&splitter, insn)) PUSH(function->scratch, found, insn);
    EACH (insn, found) stays[web_of(&splitter, insn)] |= !can_split(function, insn);
    EACH (insn, found)
        if (!stays[web_of(&splitter, insn)]) PUSH(function->scratch, chosen, insn);
    EACH (insn, chosen) split(&splitter, insn);
    EACH (insn, chosen)
        if (insn->op == OP_PHI) finish_phi(&splitter, insn);
    if (chosen.count) remove_dead_code(function);
}
