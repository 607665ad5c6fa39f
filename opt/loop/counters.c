/* Counters of other widths than 32 bits. Where only the low word of a 64-bit one is read, a 32-bit counter runs
 * beside it; and a loop that such a counter or a narrow one ends gets a 32-bit count of its trips instead. */
#include "analysis/entry_facts.h"
#include "analysis/trip_count.h"
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/passes.h"

enum { NARROWING_DEPTH = 6 };

typedef struct {
    const Insn *phi, *increment;
    int64_t step;
} Counter;

static bool find_counter(const Function *function, const Loop *loop, Reg reg, Counter *out) {
    const Insn *def = reg_def(function, reg);
    out->phi = def->op == OP_ADD ? reg_def(function, insn_input(def, 0)) : def;
    if (out->phi->op != OP_PHI || out->phi->block != loop->header) return false;
    out->increment = reg_def_if(function, phi_input(out->phi, loop_latch(loop))->reg, OP_ADD);
    return out->increment && (def == out->phi || def == out->increment) &&
           insn_input(out->increment, 0) == insn_result(out->phi) &&
           reg_is_constant(function, insn_input(out->increment, 1), &out->step) && out->step;
}

static bool is_simple(const Loop *loop) { return loop && loop_preheader(loop) && loop_latch(loop); }

/* ---- Low words ---- */

static Reg low_word(Function *function, Map *known, Reg reg, unsigned depth);

static Reg low_counter(Function *function, Map *known, Counter counter) {
    const Loop *loop = counter.phi->block->loop;
    Builder builder = builder_before(function, (Insn *)counter.increment);
    Insn *phi = phi_create(function, loop->header, reg_create(function, TYPE_I32));
    phi_add(function, phi, low_word(function, known, phi_input(counter.phi, loop_preheader(loop))->reg, 0),
            loop_preheader(loop));
    phi_add(function, phi, build_binary(&builder, OP_ADD, insn_result(phi), build_word(&builder, counter.step)),
            loop_latch(loop));
    return insn_result(phi);
}

/* It is built just after the register's own definition, so it serves wherever that does. */
static Reg low_word(Function *function, Map *known, Reg reg, unsigned depth) {
    Insn *def = reg_def(function, reg);
    int64_t value;
    Counter counter;
    if (reg_is_constant(function, reg, &value)) return reg_constant(function, TYPE_I32, value);
    if (map_get(known, reg)) return map_get(known, reg);
    Builder builder = builder_before(function, def->op == OP_PHI ? block_body(def->block) : def->next);
    bool is_linear =
        def->op == OP_ADD || def->op == OP_SUB || def->op == OP_MUL ||
        (def->op == OP_SHL && reg_is_constant(function, insn_input(def, 1), &value) && (uint64_t)value < 32);
    Reg low;
    if (def->op == OP_PHI && is_simple(def->block->loop) && find_counter(function, def->block->loop, reg, &counter)) {
        low = low_counter(function, known, counter);
    } else if (depth && is_linear && def->block->loop) {
        Reg left = low_word(function, known, insn_input(def, 0), depth - 1);
        low = build_binary(&builder, def->op, left,
                           def->op == OP_SHL ? insn_input(def, 1)
                                             : low_word(function, known, insn_input(def, 1), depth - 1));
    } else {
        low = build_convert(&builder, OP_TRUNC, TYPE_I32, reg);
    }
    return *map_at(function->scratch, known, reg) = low;
}

static bool depends_on_counter(const Function *function, Reg reg, unsigned depth) {
    const Insn *def = reg_def(function, reg);
    Counter counter;
    if (def->op == OP_PHI)
        return is_simple(def->block->loop) && find_counter(function, def->block->loop, reg, &counter);
    if (!depth || (def->op != OP_ADD && def->op != OP_SUB && def->op != OP_MUL && def->op != OP_SHL)) return false;
    return depends_on_counter(function, insn_input(def, 0), depth - 1) ||
           depends_on_counter(function, insn_input(def, 1), depth - 1);
}

static void narrow_truncations(Function *function) {
    Map known = {0};
    InsnVector found = {0};
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == OP_TRUNC && reg_type(function, insn_input(insn, 0)) == TYPE_I64 &&
            type_bits(reg_type(function, insn_result(insn))) <= 32 &&
            depends_on_counter(function, insn_input(insn, 0), NARROWING_DEPTH))
            PUSH(function->scratch, found, insn);
    EACH (insn, found) {
        Builder builder = builder_before(function, insn);
        Reg low = low_word(function, &known, insn_input(insn, 0), NARROWING_DEPTH);
        insn_replace(function, insn, build_convert(&builder, OP_TRUNC, reg_type(function, insn_result(insn)), low));
    }
}

/* ---- Counts ---- */

/* The loop goes on while `value op limit`, or `limit op value` if swapped. `first` is the value on the first trip. */
typedef struct {
    AffineLoop loop;
    KnownBitsTable *known;
    Builder builder;
    Counter counter;
    Opcode op;
    bool swapped, tests_increment;
    Reg first, limit;
    unsigned width;
} CounterTest;

static bool never_wraps(const CounterTest *test, bool is_signed) {
    unsigned flags = INSN_COUNTS_TRIPS | (is_signed                ? INSN_NO_SIGNED_WRAP
                                          : test->counter.step > 0 ? INSN_NO_UNSIGNED_WRAP
                                                                   : 0);
    return test->tests_increment && test->counter.increment->flags & flags && leaves_only_by_latch(&test->loop);
}

/* Each of these gives how often the loop repeats, as an unsigned number of the counter's width; or 0. */
static Reg repeats_until_equal(CounterTest *test) {
    uint64_t stride = magnitude(test->counter.step);
    bool rises = test->counter.step > 0;
    if (stride != 1 && !never_wraps(test, true) && !never_wraps(test, false)) return 0;
    return build_with(
        &test->builder, OP_UDIV,
        build_binary(&test->builder, OP_SUB, rises ? test->limit : test->first, rises ? test->first : test->limit),
        (int64_t)stride);
}

static Reg repeats_until_passed(CounterTest *test) {
    Builder *builder = &test->builder;
    bool is_signed = test->op == OP_SGT || test->op == OP_SLE, is_strict = test->op == OP_SGT || test->op == OP_UGT,
         rises = test->counter.step > 0;
    uint64_t stride = magnitude(test->counter.step), extreme = (is_signed ? sign_bit(test->width) : 0) - rises;
    int64_t limit;
    bool has_room = (is_strict && stride == 1) || (reg_is_constant(builder->function, test->limit, &limit) &&
                                                   zero_extend((int64_t)(rises ? extreme - limit : limit - extreme),
                                                               test->width) >= stride - is_strict);
    if (rises != (is_strict == test->swapped) || (!has_room && !never_wraps(test, is_signed))) return 0;
    Reg goes_on = build_binary(builder, test->op, test->swapped ? test->limit : test->first,
                               test->swapped ? test->first : test->limit);
    Reg distance = build_binary(builder, OP_SUB, rises ? test->limit : test->first, rises ? test->first : test->limit);
    Reg more = build_with(builder, OP_UDIV, build_with(builder, OP_ADD, distance, -is_strict), (int64_t)stride);
    return build_select(builder, goes_on, build_with(builder, OP_ADD, more, 1), build_constant_like(builder, more, 0));
}

static Reg repeats_while_equal(CounterTest *test) {
    return build_convert(&test->builder, OP_ZEXT, type_integer(test->width),
                         build_binary(&test->builder, OP_EQ, test->first, test->limit));
}

/* Whether the value is that of a signed or of an unsigned word. */
static bool is_word(CounterTest *test, Reg reg, bool is_signed) {
    const Function *function = test->builder.function;
    const Insn *def = reg_def(function, reg);
    if (def->op == (is_signed ? OP_SEXT : OP_ZEXT) && type_bits(reg_type(function, insn_input(def, 0))) <= 32)
        return true;
    return is_signed ? known_bits(test->known, reg).signs > test->width - 32
                     : known_maximum(test->known, reg) <= UINT32_MAX;
}

static bool is_small(int64_t value) { return magnitude(value) < INT32_MAX / 2; }

/* Whether a counter gets from one small constant to another without going round. */
static bool goes_straight(const CounterTest *test, int64_t from, int64_t to) {
    int64_t step = test->counter.step;
    if (!is_small(step)) return false;
    if (test->op == OP_NE) return (to - from - step * test->tests_increment) / step >= 0;
    return test->op == OP_SGT || test->op == OP_SLE || (from >= 0 && to >= 0 && from + step >= 0);
}

/* A counter that stays between two words takes fewer than 2^32 steps, if it stops on reaching the second. */
static bool stays_between_words(CounterTest *test, Reg start) {
    if (!test->tests_increment || magnitude(test->counter.step) > INT32_MAX) return false;
    bool is_signed = is_word(test, start, true) && is_word(test, test->limit, true),
         is_natural = is_word(test, start, false) && is_word(test, test->limit, false);
    if (test->op == OP_NE)
        return (is_signed || is_natural) && (never_wraps(test, true) || (is_natural && never_wraps(test, false)));
    /* In 33 bits, the first step from an unsigned word may wrap to the far end of the signed range. */
    if (test->op == OP_SGT) return is_signed || (is_natural && test->width > 33);
    return test->op == OP_UGT && is_natural && test->counter.step > 0;
}

/* Fewer than 2^32. */
static bool makes_few_trips(CounterTest *test) {
    const Function *function = test->builder.function;
    if (test->width < 32 || test->op == OP_EQ) return true;
    if (leaves_only_by_latch(&test->loop) && walks_through_object(&test->loop)) return true;
    Reg start = phi_input(test->counter.phi, test->loop.preheader)->reg;
    int64_t from, to;
    if (reg_is_constant(function, start, &from) && reg_is_constant(function, test->limit, &to) && is_small(from) &&
        is_small(to))
        return goes_straight(test, from, to);
    return stays_between_words(test, start);
}

static Reg build_repeats(CounterTest *test) {
    if (!makes_few_trips(test)) return 0;
    if (test->op == OP_EQ) return repeats_while_equal(test);
    return test->op == OP_NE ? repeats_until_equal(test) : repeats_until_passed(test);
}

static void count_down(CounterTest *test, Reg repeats) {
    Function *function = test->builder.function;
    Block *header = test->loop.loop->header, *latch = test->loop.latch;
    Insn *phi = phi_create(function, header, reg_create(function, TYPE_I32)), *branch = block_terminator(latch);
    phi_add(function, phi,
            build_with(&test->builder, OP_ADD, build_resize(&test->builder, EXTEND_ZERO, TYPE_I32, repeats), 1),
            test->loop.preheader);
    Builder builder = builder_before(function, branch);
    Reg left = build_with(&builder, OP_ADD, insn_result(phi), -1);
    reg_def(function, left)->flags = INSN_COUNTS_TRIPS;
    phi_add(function, phi, left, latch);
    *insn_guard(branch) =
        operand_guard(build_with(&builder, OP_NE, left, 0), branch->operands[0].block == header ? IF_TRUE : IF_FALSE);
}

static void count_trips(Function *function, const Loop *loop, KnownBitsTable *known) {
    CounterTest test = {.known = known, .builder = builder_at_end(function, loop_preheader(loop))};
    const Insn *compare = edge_condition(function, loop_latch(loop), loop->header, &test.op);
    if (!compare || reg_type(function, insn_input(compare, 0)) == TYPE_I32 ||
        !affine_analyse(function, loop, &test.loop))
        return;
    EACH (successor, test.loop.latch->successors)
        if (successor != loop->header && loop_contains(loop, successor)) return;
    test.swapped = !loop_defines(function, loop, insn_input(compare, 0));
    Reg value = insn_input(compare, test.swapped);
    test.limit = insn_input(compare, !test.swapped);
    test.width = type_bits(reg_type(function, value));
    if (test.width == 1 || loop_defines(function, loop, test.limit) ||
        !find_counter(function, loop, value, &test.counter))
        return;
    test.tests_increment = value == insn_result(test.counter.increment);
    test.first = build_with(&test.builder, OP_ADD, phi_input(test.counter.phi, test.loop.preheader)->reg,
                            test.tests_increment ? test.counter.step : 0);
    Reg repeats = build_repeats(&test);
    if (repeats) count_down(&test, repeats);
    else loop_record(function, loop)->count_kind = COUNT_UNPROVED;
}

static bool has_other_counters(const Function *function) {
    EACH (loop, function->loops)
        EACH_PHI (phi, loop->header)
            if (reg_type(function, insn_result(phi)) != TYPE_I32 &&
                !type_is_float(reg_type(function, insn_result(phi))) &&
                !type_lanes(reg_type(function, insn_result(phi))))
                return true;
    return false;
}

void normalise_counters(Function *function) {
    if (!has_other_counters(function)) return;
    cfg_add_preheaders(function);
    merge_values(function);
    narrow_truncations(function);
    KnownBitsTable known = known_bits_analyse(function);
    EACH (loop, function->loops)
        if (is_simple(loop) && function->options.hardware_loops && function->machine->loop_levels &&
            !loop_has_call(function, loop))
            count_trips(function, loop, &known);
    remove_dead_code(function);
}
