/* What lanes carry from trip to trip, and how they agree on one value at the end. */
#include "lower/vector/narrow_lanes.h"
#include "opt/vector/widener.h"

enum { DEEPEST_TERM = 6 };

static Reg build_zeros(Builder *builder, Reg like) { return build_constant_like(builder, like, 0); }

/* Steps back along a plain sum, and gives the term that it passes. */
static Reg take_term(const Plan *plan, const Carried *carried, const Insn **sum) {
    unsigned running = reduction_of(plan, insn_input(*sum, 1)) == carried;
    Reg term = insn_input(*sum, !running);
    *sum = reg_def(plan->function, insn_input(*sum, running));
    return term;
}

/* ---- Sums across the lanes ---- */

bool is_summed_across(const Function *function, const Carried *carried) {
    return carried->kind == CARRY_TOTAL && carried->op == OP_ADD && carried->phi->block->loop->is_innermost &&
           target_supports(function, OP_SSUM, TYPE_I32, TYPE_I32);
}

static Reg sum_of_lanes(Widener *widener, Reg vector) {
    Builder *builder = &widener->builder;
    if (widener->tail) vector = build_select(builder, widener->tail, vector, build_zeros(builder, vector));
    return build_reduce(builder, OP_ADD, vector);
}

/* (a + offset) * b is a * b + offset * b, and the unit sums each of those in narrow lanes. Gives 0 for other terms. */
static Reg sum_with_offset(Widener *widener, const Insn *product) {
    Builder *builder = &widener->builder;
    const Function *function = builder->function;
    if (type_bits(built_type(builder, insn_result(product))) * widener->lanes <= function->machine->vectors->bits)
        return 0;
    for (unsigned side = 0; side < 4; side++) {
        const Insn *shifted = reg_def(function, insn_input(product, side / 2));
        Reg factor = insn_input(product, !(side / 2));
        if (shifted->op != OP_ADD && (shifted->op != OP_SUB || side % 2)) continue;
        Reg narrow = insn_input(shifted, side % 2), offset = insn_input(shifted, !(side % 2));
        if (!is_extension(reg_def(function, narrow)) || !is_extension(reg_def(function, factor)) ||
            !is_uniform(widener->plan, offset))
            continue;
        Reg factors = vector_of(widener, factor),
            products = sum_of_lanes(widener, build_binary(builder, OP_MUL, vector_of(widener, narrow), factors));
        return build_binary(builder, shifted->op, products,
                            build_binary(builder, OP_MUL, sum_of_lanes(widener, factors), scalar_of(widener, offset)));
    }
    return 0;
}

static bool is_sum_of_products(const Plan *plan, Reg reg, unsigned depth) {
    const Insn *def = reg_def(plan->function, reg);
    if (has_scalar(plan, reg) || !depth) return false;
    if (def->op != OP_ADD) return def->op == OP_MUL || def->op == OP_SEXT || def->op == OP_ZEXT;
    return is_sum_of_products(plan, insn_input(def, 0), depth - 1) &&
           is_sum_of_products(plan, insn_input(def, 1), depth - 1);
}

/* A long term that is no product goes in as its two words. */
static Reg add_long_term(Widener *widener, Opcode op, Reg total, Reg term) {
    Builder *builder = &widener->builder;
    Reg vector = vector_of(widener, term), low = build_convert(builder, OP_TRUNC, TYPE_I32, vector),
        high = build_convert(builder, OP_TRUNC, TYPE_I32, build_with(builder, OP_LSHR, vector, 32));
    total = build_binary(builder, op, total, sum_of_lanes(widener, build_convert(builder, OP_ZEXT, TYPE_I64, low)));
    high = build_convert(builder, OP_ZEXT, TYPE_I64, sum_of_lanes(widener, high));
    return build_binary(builder, op, total, build_with(builder, OP_SHL, high, 32));
}

static Reg add_term(Widener *widener, Opcode op, Reg total, Reg term) {
    const Insn *def = reg_def(widener->plan->function, term);
    if (def->op == OP_ADD && is_sum_of_products(widener->plan, term, DEEPEST_TERM))
        return add_term(widener, op, add_term(widener, op, total, insn_input(def, 0)), insn_input(def, 1));
    if (built_type(&widener->builder, term) == TYPE_I64 && !is_sum_of_products(widener->plan, term, 1))
        return add_long_term(widener, op, total, term);
    Reg sum = def->op == OP_MUL && !has_scalar(widener->plan, term) ? sum_with_offset(widener, def) : 0;
    return build_binary(&widener->builder, op, total, sum ? sum : sum_of_lanes(widener, vector_of(widener, term)));
}

/* The body has been built with a sum that starts from zero, so `next` holds what a trip adds. */
static Reg add_across(Widener *widener, const Carried *carried, Reg total) {
    const Function *function = widener->plan->function;
    if (!carried->is_plain_sum)
        return build_binary(&widener->builder, OP_ADD, total, sum_of_lanes(widener, vector_of(widener, carried->next)));
    for (const Insn *sum = reg_def(function, carried->next); sum != carried->phi;) {
        Opcode op = sum->op;
        total = add_term(widener, op, total, take_term(widener->plan, carried, &sum));
    }
    return total;
}

/* ---- Sums of bytes, by fours ---- */

/* A term as the product of two bytes, of which the second may be 1. */
typedef struct {
    Reg factors[2];
    unsigned signs; /* as add_products() takes them; above 2 if it is no such term */
} ByteProduct;

static unsigned signs_as_byte(const Plan *plan, Reg reg) {
    return known_maximum(plan->known, reg) <= UINT8_MAX ? 0 : known_bits(plan->known, reg).signs > 24 ? 1 : 3;
}

static ByteProduct as_byte_product(const Plan *plan, Reg term) {
    const Insn *product = reg_def_if(plan->function, term, OP_MUL);
    ByteProduct own = {{product ? insn_input(product, 0) : term,
                        product ? insn_input(product, 1) : reg_constant(plan->function, TYPE_I32, 1)},
                       0};
    if (signs_as_byte(plan, own.factors[0])) SWAP(own.factors[0], own.factors[1]);
    own.signs = signs_as_byte(plan, own.factors[0]) + signs_as_byte(plan, own.factors[1]);
    return own;
}

bool is_summed_by_fours(const Plan *plan, const Carried *carried, uint32_t lanes) {
    const VectorUnit *unit = plan->function->machine->vectors;
    if (!unit->add_products || lanes != unit->bits / 8 || carried->kind != CARRY_TOTAL || carried->op != OP_ADD ||
        !carried->is_plain_sum || reg_type(plan->function, carried->start) != TYPE_I32)
        return false;
    for (const Insn *sum = reg_def(plan->function, carried->next); sum != carried->phi;)
        if (sum->op != OP_ADD || as_byte_product(plan, take_term(plan, carried, &sum)).signs > 2) return false;
    return true;
}

static Reg add_by_fours(Widener *widener, const Carried *carried, Reg sums) {
    const Plan *plan = widener->plan;
    for (const Insn *sum = reg_def(plan->function, carried->next); sum != carried->phi;) {
        ByteProduct term = as_byte_product(plan, take_term(plan, carried, &sum));
        for (unsigned at = 0; at < 2; at++)
            term.factors[at] =
                build_convert(&widener->builder, OP_TRUNC, TYPE_I8, vector_of(widener, term.factors[at]));
        term.factors[0] = where_on(widener, term.factors[0], build_zeros(&widener->builder, term.factors[0]));
        sums = plan->function->machine->vectors->add_products(&widener->builder, sums, term.factors, term.signs);
    }
    return sums;
}

/* ---- States ---- */

/* These totals cannot take their start in every lane. Gives 0 for others. */
static Reg neutral_start(const Builder *builder, const Carried *carried) {
    Type type = built_type(builder, carried->start);
    if (carried->kind != CARRY_TOTAL) return 0;
    if (carried->op == OP_FADD) return reg_constant(builder->function, type, (int64_t)sign_bit(type_bits(type)));
    if (carried->op == OP_FMUL)
        return reg_constant(builder->function, type, (int64_t)type_exponent_bias(type) << type_fraction_bits(type));
    bool counts_each = carried->op == OP_ADD || carried->op == OP_XOR || carried->op == OP_MUL;
    return counts_each ? reg_constant(builder->function, type, carried->op == OP_MUL) : 0;
}

/* A sum that starts from +0 never comes to -0. */
static bool needs_neutral_start(const Builder *builder, const Carried *carried) {
    return neutral_start(builder, carried) &&
           !(carried->op == OP_FADD && reg_equals(builder->function, carried->start, 0));
}

bool has_short_rounds(const Plan *plan, uint32_t lanes) {
    bool has_choice = false;
    EACH (carried, plan->carried) has_choice |= carried.kind == CARRY_CHOICE;
    return has_choice && 32 * lanes > plan->function->machine->vectors->bits && !plan->function->optimise_size;
}

State begin_state(Builder *builder, const Plan *plan, const Carried *carried, uint32_t lanes) {
    if (is_summed_across(builder->function, carried)) return (State){carried->start, 0};
    if (is_summed_by_fours(plan, carried, lanes)) lanes /= 4;
    Reg start = needs_neutral_start(builder, carried) ? neutral_start(builder, carried) : carried->start;
    return (State){build_splat(builder, start, lanes),
                   carried->kind == CARRY_CHOICE
                       ? reg_constant(builder->function,
                                      type_vector(has_short_rounds(plan, lanes) ? TYPE_I16 : TYPE_I32, lanes), 0)
                       : 0};
}

Reg where_on(Widener *widener, Reg next, Reg old) {
    return widener->tail ? build_select(&widener->builder, widener->tail, next, old) : next;
}

static State next_choice(Widener *widener, const Carried *carried, State state) {
    Builder *builder = &widener->builder;
    Reg condition = vector_of(widener, carried->condition),
        chooses = build_both(builder, widener->tail, carried->is_negated ? build_not(builder, condition) : condition),
        now = build_splat(
            builder, build_convert(builder, OP_TRUNC, type_element(built_type(builder, state.when)), widener->round),
            widener->lanes);
    return (State){build_select(builder, chooses, vector_of(widener, carried->chosen), state.value),
                   build_select(builder, chooses, now, state.when)};
}

State next_state(Widener *widener, const Carried *carried, State state) {
    if (is_summed_across(widener->plan->function, carried))
        return (State){add_across(widener, carried, state.value), 0};
    if (is_summed_by_fours(widener->plan, carried, widener->lanes))
        return (State){add_by_fours(widener, carried, state.value), 0};
    if (carried->kind == CARRY_CHOICE) return next_choice(widener, carried, state);
    Reg next = carried->rival
                   ? build_binary(&widener->builder, carried->op, state.value, vector_of(widener, carried->rival))
                   : vector_of(widener, carried->next);
    return (State){carried->kind == CARRY_PREVIOUS ? next : where_on(widener, next, state.value), 0};
}

/* ---- The end ---- */

/* The vector's lanes where they equal a scalar in another, and elsewhere a constant. */
static Reg where_equal(Builder *builder, Reg vector, Reg other, Reg scalar, int64_t elsewhere) {
    Type type = built_type(builder, other);
    Reg is_equal = build_typed(builder, type_is_float(type) ? OP_FEQ : OP_EQ, TYPE_I1, other,
                               build_splat(builder, scalar, type_lanes(type)), 0);
    return build_select(builder, is_equal, vector, build_constant_like(builder, vector, elsewhere));
}

/* For each lane, 1 + the number of its trip in that round; or 0. */
static Reg trips_of_rounds(Builder *builder, Reg rounds) {
    uint32_t lanes = type_lanes(built_type(builder, rounds));
    rounds = build_convert(builder, OP_ZEXT, TYPE_I32, rounds);
    Reg trips =
        build_binary(builder, OP_ADD, build_with(builder, OP_SHL, rounds, trailing_zeros(lanes)),
                     build_series(builder, build_word(builder, 1 - (int64_t)lanes), build_word(builder, 1), lanes));
    return build_select(builder, build_with(builder, OP_NE, rounds, 0), trips, rounds);
}

static Reg final_choice(Builder *builder, const Plan *plan, const State *states, const Carried *carried) {
    State state = states[carried - plan->carried.items];
    state.when = trips_of_rounds(builder, state.when);
    Reg rivals = state.when;
    if (carried->key) {
        Reg keys = states[carried->key - plan->carried.items].value;
        rivals = where_equal(builder, rivals, keys, build_reduce(builder, carried->key->op, keys),
                             carried->keeps_first ? -1 : 0);
    }
    Reg when = build_reduce(builder, carried->keeps_first ? OP_UMIN : OP_UMAX, rivals),
        chosen = build_value_on_trip(builder, plan, carried->chosen, build_with(builder, OP_ADD, when, -1));
    if (chosen) return build_select(builder, build_with(builder, OP_EQ, when, 0), carried->start, chosen);
    Reg bits =
        build_reduce(builder, OP_OR, where_equal(builder, build_bits(builder, state.value), state.when, when, 0));
    return build_convert(builder, OP_BITCAST, built_type(builder, carried->start), bits);
}

Reg final_value(Builder *builder, const Plan *plan, const State *states, const Carried *carried, Reg trips) {
    Reg value = states[carried - plan->carried.items].value;
    if (is_summed_across(builder->function, carried)) return value;
    if (carried->kind == CARRY_CHOICE) return final_choice(builder, plan, states, carried);
    if (carried->kind == CARRY_TOTAL) {
        Reg total = build_reduce(builder, carried->op, value);
        return needs_neutral_start(builder, carried) ? build_binary(builder, carried->op, total, carried->start)
                                                     : total;
    }
    Reg lane = build_with(builder, OP_AND, build_with(builder, OP_ADD, trips, -1),
                          type_lanes(built_type(builder, value)) - 1),
        result = reg_create_like(builder->function, carried->start);
    build_insn(builder, OP_EXTRACT, OPERANDS(operand_def(result), operand_use(value), operand_use(lane)));
    return result;
}
