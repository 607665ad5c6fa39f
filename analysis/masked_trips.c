#include "analysis/masked_trips.h"

#include "analysis/entry_facts.h"
#include "ir/builder.h"
#include "ir/cfg.h"

enum { SEARCH_DEPTH = 8 };

/* An invariant with all its sums taken apart, so that two ways of writing one value come out the same. */
static Affine taken_apart(const Function *function, Reg reg, unsigned depth) {
    const Insn *def = reg_def(function, reg);
    int64_t value;
    if (reg_is_constant(function, reg, &value)) return affine_constant(value);
    if (depth && (def->op == OP_ADD || def->op == OP_SUB))
        return affine_add(taken_apart(function, insn_input(def, 0), depth - 1),
                          taken_apart(function, insn_input(def, 1), depth - 1), def->op == OP_ADD ? 1 : UINT32_MAX);
    bool scales = depth && (def->op == OP_MUL || def->op == OP_SHL) &&
                  reg_is_constant(function, insn_input(def, 1), &value) && (def->op == OP_MUL || (uint64_t)value < 32);
    return scales ? affine_add(affine_constant(0), taken_apart(function, insn_input(def, 0), depth - 1),
                               def->op == OP_MUL ? (uint32_t)value : 1u << value)
                  : affine_of_factor(reg);
}

/* The instruction of a form that is its result plus a constant, or NULL. */
static const Insn *only_term(const Function *function, Affine form) {
    return form.is_known && form.count == 1 && form.terms[0].scale == 1 ? reg_def(function, form.terms[0].factors[0])
                                                                        : NULL;
}

static bool has_constant(const Function *function, const Insn *insn, Opcode op, int64_t value) {
    return insn && insn->op == op && reg_equals(function, insn_input(insn, 1), value);
}

/* A mask may lack bits that its input never has. */
static bool rounds_down(KnownBitsTable *known, const Insn *insn, uint32_t lanes) {
    int64_t mask;
    return insn && insn->op == OP_AND && reg_is_constant(known->function, insn_input(insn, 1), &mask) &&
           !(((uint32_t)mask ^ -lanes) & ~(uint32_t)known_bits(known, insn_input(insn, 0)).zeros);
}

/* A number of elements that takes just these trips. If *may_wrap is set, 0 stands for 2^32. */
static Affine elements_in(KnownBitsTable *known, Reg trips, uint32_t lanes, bool *may_wrap) {
    const Function *function = known->function;
    Affine count = taken_apart(function, trips, SEARCH_DEPTH);
    const Insn *quotient = only_term(function, count);
    if (count.constant > 1 || !(has_constant(function, quotient, OP_UDIV, lanes) ||
                                has_constant(function, quotient, OP_LSHR, trailing_zeros(lanes))))
        return (Affine){0};
    Affine dividend = taken_apart(function, insn_input(quotient, 0), SEARCH_DEPTH);
    const Insn *rounded = only_term(function, dividend);
    if (rounds_down(known, rounded, lanes))
        dividend = affine_add(taken_apart(function, insn_input(rounded, 0), SEARCH_DEPTH),
                              affine_constant(dividend.constant & -lanes), 1);
    *may_wrap = count.constant;
    return affine_add(dividend, affine_constant(count.constant ? 1 : 1 - lanes), 1);
}

typedef enum { NO_FLOOR, UNSIGNED_FLOOR, SIGNED_FLOOR, SIGNED_FLOOR_AFTER_STEP } Floor;

/* Whether the trips take `wanted` elements if those are more than a vector, and are otherwise just one; and how
 * they compare. */
static Floor floor_of_one_trip(const Function *function, Affine taken, Affine wanted, uint32_t lanes) {
    Affine excess = affine_subtract(wanted, taken);
    const Insn *greater = taken.constant ? NULL : only_term(function, taken), *lesser = only_term(function, excess);
    bool is_raised = greater && (greater->op == OP_SMAX || greater->op == OP_UMAX);
    const Insn *bound = is_raised                                                    ? greater
                        : lesser && (lesser->op == OP_SMIN || lesser->op == OP_UMIN) ? lesser
                                                                                     : NULL;
    for (unsigned side = 0; bound && side < 2; side++) {
        Affine value = affine_subtract(taken_apart(function, insn_input(bound, side), SEARCH_DEPTH), wanted),
               limit = taken_apart(function, insn_input(bound, !side), SEARCH_DEPTH);
        if (!affine_is_constant(value) || !affine_is_constant(limit)) continue;
        uint32_t least = limit.constant - value.constant;
        bool is_plain = !value.constant || (bound->op == OP_SMIN && value.constant == -lanes);
        if (!is_plain || least - 1 >= lanes || (!is_raised && excess.constant != -limit.constant)) continue;
        if (bound->op == OP_UMAX || bound->op == OP_UMIN) return UNSIGNED_FLOOR;
        return value.constant ? SIGNED_FLOOR_AFTER_STEP : SIGNED_FLOOR;
    }
    return NO_FLOOR;
}

/* Whether the trips take `max(start + step, end) - start` elements, where `end - start` are wanted and are at least one. */
static bool runs_between(const AffineLoop *loop, Affine taken, Affine wanted, uint32_t lanes) {
    const Function *function = loop->function;
    for (const Term *term = taken.terms; term < taken.terms + taken.count; term++) {
        const Insn *greater = reg_def(function, term->factors[0]);
        for (unsigned side = 0; side < 2 && (greater->op == OP_UMAX || greater->op == OP_SMAX); side++) {
            const Insn *next = reg_def_if(function, insn_input(greater, side), OP_ADD);
            if (!has_constant(function, next, OP_ADD, lanes)) continue;
            Reg start = insn_input(next, 0), end = insn_input(greater, !side);
            Affine from = taken_apart(function, start, SEARCH_DEPTH),
                   more = affine_subtract(affine_add(taken, from, 1), affine_of_factor(term->factors[0])),
                   rest = affine_subtract(affine_add(wanted, from, 1), taken_apart(function, end, SEARCH_DEPTH));
            if (affine_is_zero(more) && affine_is_zero(rest) &&
                is_ordered_on_entry(loop, greater->op == OP_SMAX, affine_of(loop, end),
                                    affine_add(affine_of(loop, start), affine_constant(1), 1)))
                return true;
        }
    }
    return false;
}

/* The dividend of a signed division by the lanes, as it is once it is expanded; or 0. */
static Reg signed_dividend(const Function *function, Reg quotient, uint32_t lanes) {
    const Insn *shift = reg_def(function, quotient);
    if (!has_constant(function, shift, OP_ASHR, trailing_zeros(lanes))) return 0;
    const Insn *sum = reg_def_if(function, insn_input(shift, 0), OP_ADD),
               *bias = sum ? reg_def(function, insn_input(sum, 1)) : NULL;
    if (!has_constant(function, bias, OP_LSHR, 32 - trailing_zeros(lanes))) return insn_input(shift, 0);
    const Insn *sign = reg_def(function, insn_input(bias, 0));
    return has_constant(function, sign, OP_ASHR, 31) && insn_input(sign, 0) == insn_input(sum, 0) ? insn_input(sum, 0)
                                                                                                  : 0;
}

/* The trips are `max((first + lanes - 1) / lanes, 1)`, in signed numbers. Where that is just one, any count will do that gives
 * its mask. */
static Reg elements_of_quotient(const AffineLoop *loop, KnownBitsTable *known, Reg trips, Reg first, uint32_t lanes) {
    Function *function = loop->function;
    const Insn *raised = reg_def(function, trips);
    Reg dividend =
        has_constant(function, raised, OP_SMAX, 1) ? signed_dividend(function, insn_input(raised, 0), lanes) : 0;
    if (!dividend) return 0;
    Affine gap =
        affine_subtract(taken_apart(function, dividend, SEARCH_DEPTH), taken_apart(function, first, SEARCH_DEPTH));
    if (!affine_is_constant(gap) || gap.constant != lanes - 1) return 0;
    const Insn *sum = reg_def(function, dividend);
    if (sum->flags & INSN_NO_SIGNED_WRAP && has_constant(function, sum, OP_ADD, lanes - 1) &&
        is_never_negative_on_entry(loop, known, first))
        return first;
    Builder builder = builder_at_end(function, loop->preheader);
    return build_select(&builder, build_with(&builder, OP_SGT, dividend, lanes - 1), first,
                        build_with(&builder, OP_UMIN, first, lanes));
}

/* Whether a trip with no lane on changes nothing that later code sees, so that one such trip can stand for any number. The
 * target sees to it that the lanes of a vector are kept. */
static bool idles_without_lanes(const AffineLoop *loop, const uint32_t *uses, const Insn *mask) {
    const Function *function = loop->function;
    Map reads = {0};
    if (!loop_is_one_block(loop->loop)) return false;
    EACH_INSN (insn, loop->latch)
        EACH_USE (use, insn) ++*map_at(function->scratch, &reads, use->reg);
    EACH_INSN (insn, loop->latch) {
        bool is_masked = insn_mask(insn) && insn_mask(insn)->reg == insn_result(mask);
        const Insn *phi = is_masked ? reg_def_if(function, insn_input(insn, 0), OP_PHI) : NULL;
        bool accumulates = is_masked && insn->op >= OP_SSUM && insn->op <= OP_UDOT && phi &&
                           phi->block == loop->latch && phi_input(phi, loop->latch)->reg == insn_result(insn);
        if (!is_masked && !insn_is(insn, IS_TERMINATOR) && insn_must_stay(insn)) return false;
        EACH_DEF (def, insn)
            if (!accumulates && !type_lanes(reg_type(function, def->reg)) &&
                uses[def->reg] != map_get(&reads, def->reg))
                return false;
    }
    return true;
}

/* What the counter is to start from, or 0. With a count below zero there is one trip, and every lane is on. */
static Reg counted_elements(const AffineLoop *loop, KnownBitsTable *known, Reg trips, Affine start, uint32_t lanes,
                            bool may_be_none) {
    Function *function = loop->function;
    Reg first = affine_build(loop, start);
    Affine wanted = taken_apart(function, first, SEARCH_DEPTH), count = taken_apart(function, trips, SEARCH_DEPTH);
    if (affine_is_constant(wanted) && affine_is_constant(count))
        return wanted.constant && (wanted.constant - 1) / lanes + 1 == count.constant ? first : 0;
    bool may_wrap = false;
    Affine taken = elements_in(known, trips, lanes, &may_wrap), gap = affine_subtract(taken, wanted);
    if (!taken.is_known) return elements_of_quotient(loop, known, trips, first, lanes);
    if (affine_is_constant(gap))
        return !gap.constant && (!may_wrap || may_be_none || is_never_zero_on_entry(loop, known, start)) ? first : 0;
    if (runs_between(loop, taken, wanted, lanes)) return first;
    Floor floor = floor_of_one_trip(function, taken, wanted, lanes);
    if (!floor) return 0;
    if (floor == UNSIGNED_FLOOR || is_never_negative_on_entry(loop, known, first)) return first;
    Builder builder = builder_at_end(function, loop->preheader);
    Reg sign = floor == SIGNED_FLOOR
                   ? first
                   : build_binary(&builder, OP_AND, first, build_with(&builder, OP_ADD, first, -(int64_t)lanes));
    return build_select(&builder, build_is_negative(&builder, sign), build_word(&builder, lanes), first);
}

/* Makes the mask read a counter of its own, which the hardware's can replace. */
static void count_down(const AffineLoop *loop, Insn *mask, Affine start, uint32_t lanes) {
    Function *function = loop->function;
    Insn *left = phi_create(function, loop->loop->header, reg_create(function, TYPE_I32));
    Builder builder = builder_at_end(function, loop->latch);
    phi_add(function, left, affine_build(loop, start), loop->preheader);
    phi_add(function, left, build_with(&builder, OP_ADD, insn_result(left), -(int64_t)lanes), loop->latch);
    mask->operands[1].reg = build_word(&builder, 0);
    mask->operands[2].reg = insn_result(left);
}

static bool mark_if_tail(const AffineLoop *loop, KnownBitsTable *known, const uint32_t *uses, Insn *mask, Reg trips,
                         uint32_t loop_number) {
    Function *function = loop->function;
    uint32_t lanes = type_lanes(reg_type(function, insn_result(mask)));
    Affine base = affine_of(loop, insn_input(mask, 0)), count = affine_of(loop, insn_input(mask, 1)),
           left = affine_subtract(count, base);
    Affine step = affine_step(loop, left), start = affine_start(loop, left), origin = affine_start(loop, base);
    if (!affine_is_constant(step) || step.constant != -lanes || !start.is_known || !affine_is_constant(origin))
        return false;
    if (!affine_is_invariant(count) && !reg_equals(function, insn_input(mask, 0), 0)) return false;
    if (origin.constant && !(affine_is_constant(count) && count.constant > origin.constant)) return false;
    const LoopRecord *record = loop_record(function, loop->loop);
    Reg elements = record->masks_last_trip && record->lanes == lanes
                       ? affine_build(loop, start)
                       : counted_elements(loop, known, trips, start, lanes,
                                          affine_is_invariant(count) && idles_without_lanes(loop, uses, mask));
    if (!elements) return false;
    uint32_t divisor = 1u << trailing_zeros(~known_bits(known, elements).zeros | lanes);
    if (affine_is_invariant(count)) count_down(loop, mask, start, lanes);
    Builder builder = builder_before(function, mask->next);
    build_insn(&builder, OP_TAIL_MASK,
               OPERANDS(operand_use(elements), operand_use(insn_result(mask)), operand_immediate(loop_number),
                        operand_immediate(divisor)));
    return true;
}

void mark_tail_mask(const AffineLoop *loop, KnownBitsTable *known, const uint32_t *uses, Reg trips,
                    uint32_t loop_number) {
    const char *why_not = NULL;
    EACH_LOOP_BLOCK (block, loop->function, loop->loop)
        EACH_INSN (insn, block) {
            if (insn->op != OP_LANE_MASK || !loop->loop->is_innermost) continue;
            why_not = leaves_only_by_latch(loop) ? "its mask is not proved to be full on every trip but the last"
                                                 : "it has more than one way out";
            if (leaves_only_by_latch(loop) && mark_if_tail(loop, known, uses, insn, trips, loop_number)) return;
        }
    loop_record(loop->function, loop->loop)->why_not_tail_masked = why_not;
}
