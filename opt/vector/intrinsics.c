/* Scalar intrinsics in lanes. A vector unit has a sticky flag of its own, so the lanes gather whether any value has been cut
 * short, and one scalar intrinsic after the loop sets the flag that the source would have. */
#include "opt/vector/widener.h"

static const LaneIntrinsic *lane_form(const Function *function, const Insn *insn) {
    const LaneIntrinsic *row = function->machine->vectors->lane_intrinsics;
    for (; insn->op == OP_INTRINSIC && row && row->name; row++)
        if (!strcmp(row->name, intrinsic_of(function, insn)->name)) return row;
    return NULL;
}

static bool clamps(const LaneIntrinsic *row) { return row->op == OP_SATURATE_SIGNED || row->op == OP_SATURATE_NATURAL; }

/* The bits that a word needs as a signed number. */
static unsigned signed_bits(const Plan *plan, Reg word) { return 33 - known_bits(plan->known, word).signs; }
static unsigned lane_for(unsigned bits) { return bits <= 8 ? 8 : bits <= 16 ? 16 : 32; }

static unsigned clamped_bits(const Function *function, const Insn *clamp) {
    int64_t bits;
    return reg_is_constant(function, insn_input(clamp, 1), &bits) && bits > 0 && bits < 32 ? (unsigned)bits : 0;
}

/* The sum or difference that a signed clamp takes, if it is of two values of the clamp's width; or NULL. */
static const Insn *clamped_sum(const Plan *plan, const Insn *clamp) {
    const Insn *sum = reg_def(plan->function, insn_input(clamp, 0));
    unsigned bits = clamped_bits(plan->function, clamp);
    return lane_form(plan->function, clamp)->op == OP_SATURATE_SIGNED && (sum->op == OP_ADD || sum->op == OP_SUB) &&
                   bits == lane_for(bits) && signed_bits(plan, insn_input(sum, 0)) <= bits &&
                   signed_bits(plan, insn_input(sum, 1)) <= bits && !has_scalar(plan, insn_result(sum))
               ? sum
               : NULL;
}

static bool never_clamps(const Plan *plan, const Insn *clamp) {
    return lane_form(plan->function, clamp)->op == OP_SATURATE_SIGNED &&
           signed_bits(plan, insn_input(clamp, 0)) <= clamped_bits(plan->function, clamp);
}

/* Of the lanes in which a clamp is worked out. */
static unsigned working_bits(const Plan *plan, const Insn *clamp) {
    unsigned bits = clamped_bits(plan->function, clamp);
    return clamped_sum(plan, clamp) ? bits : lane_for(MAX(signed_bits(plan, insn_input(clamp, 0)), bits + 1));
}

bool plan_intrinsic(Plan *plan, const Insn *insn) {
    const LaneIntrinsic *row = lane_form(plan->function, insn);
    if (!row || (clamps(row) && !clamped_bits(plan->function, insn))) return false;
    if (!insn_is_anchored(plan->function, insn) || (clamps(row) && never_clamps(plan, insn))) return true;
    if (insn->block->loop != plan->loop || !block_dominates(way_of(plan, insn->block)->leader, plan->nest.outer.latch))
        return false;
    unsigned spare = clamps(row) && !clamped_sum(plan, insn) ? clamped_bits(plan->function, insn) : 0;
    plan->spare_bits = plan->excess_bits ? MIN(plan->spare_bits, spare) : spare;
    plan->excess_bits = MAX(plan->excess_bits, clamps(row) ? working_bits(plan, insn) : row->bits);
    return true;
}

static Reg input_in(Widener *widener, const Insn *insn, uint32_t at, unsigned bits) {
    return build_convert(&widener->builder, OP_TRUNC, type_integer(bits), vector_of(widener, insn_input(insn, at)));
}

/* The intrinsic has saturated where `lost` has a bit above the lowest `spare`. */
static void note_excess(Widener *widener, const Insn *insn, Reg lost, unsigned spare) {
    Builder *builder = &widener->builder;
    lost = build_convert(builder, OP_ZEXT, type_integer(widener->plan->excess_bits),
                         build_with(builder, OP_LSHR, lost, spare - widener->plan->spare_bits));
    Reg mask = widener->masks[place_in_loop(widener->plan, insn->block)],
        more = build_binary(builder, OP_OR, widener->excess, lost);
    widener->excess = mask ? build_select(builder, mask, more, widener->excess) : more;
}

static Reg saturated_sum(Widener *widener, const Insn *insn, const Insn *inputs, bool adds, unsigned bits) {
    Builder *builder = &widener->builder;
    Reg left = input_in(widener, inputs, 0, bits), right = input_in(widener, inputs, 1, bits),
        result = build_binary(builder, adds ? OP_SADD_SAT : OP_SSUB_SAT, left, right);
    note_excess(widener, insn,
                build_binary(builder, OP_XOR, result, build_binary(builder, adds ? OP_ADD : OP_SUB, left, right)), 0);
    return build_convert(builder, OP_SEXT, TYPE_I32, result);
}

static Reg widen_clamp(Widener *widener, const Insn *insn, bool is_signed) {
    const Plan *plan = widener->plan;
    Builder *builder = &widener->builder;
    if (never_clamps(plan, insn)) return vector_of(widener, insn_input(insn, 0));
    const Insn *sum = clamped_sum(plan, insn);
    if (sum) return saturated_sum(widener, insn, sum, sum->op == OP_ADD, working_bits(plan, insn));
    int64_t most = (int64_t)low_mask(clamped_bits(plan->function, insn) - is_signed);
    Reg exact = input_in(widener, insn, 0, working_bits(plan, insn)),
        result = build_with(builder, OP_SMIN, build_with(builder, OP_SMAX, exact, is_signed ? ~most : 0), most);
    note_excess(widener, insn, build_with(builder, OP_ADD, exact, is_signed ? most + 1 : 0),
                clamped_bits(plan->function, insn));
    return build_convert(builder, OP_SEXT, TYPE_I32, result);
}

Reg widen_intrinsic(Widener *widener, const Insn *insn) {
    Builder *builder = &widener->builder;
    const LaneIntrinsic *row = lane_form(builder->function, insn);
    if (clamps(row)) return widen_clamp(widener, insn, row->op == OP_SATURATE_SIGNED);
    if (row->bits == 32) return saturated_sum(widener, insn, insn, row->op == OP_SADD_SAT, 32);
    Type parts = type_vector(type_integer(row->bits), widener->lanes * 32 / row->bits);
    Reg left = build_convert(builder, OP_BITCAST, parts, input_in(widener, insn, 0, 32)),
        right = build_convert(builder, OP_BITCAST, parts, input_in(widener, insn, 1, 32));
    return build_convert(builder, OP_BITCAST, type_vector(TYPE_I32, widener->lanes),
                         build_binary(builder, row->op, left, right));
}

Reg widen_low_part(Widener *widener, const Insn *truncation) {
    Builder *builder = &widener->builder;
    const Insn *insn = reg_def(builder->function, insn_input(truncation, 0));
    const LaneIntrinsic *row = lane_form(builder->function, insn);
    if (!row || row->bits != built_type(builder, insn_result(truncation)) ||
        has_scalar(widener->plan, insn_result(insn)))
        return 0;
    Reg left = input_in(widener, insn, 0, row->bits);
    return build_binary(builder, row->op, left, input_in(widener, insn, 1, row->bits));
}

/* The first row of the table is a signed clamp, and only 0 and -1 fit in one bit. */
void raise_sticky_flag(Builder *builder, const Plan *plan, Reg excess) {
    Reg most = build_convert(builder, OP_ZEXT, TYPE_I32, build_reduce(builder, OP_UMAX, excess));
    if (!plan->spare_bits) most = build_with(builder, OP_UMIN, most, 1);
    Insn *clamp = build_named_intrinsic(builder, builder->function->machine->vectors->lane_intrinsics->name,
                                        OPERANDS(operand_def(reg_create(builder->function, TYPE_I32)),
                                                 operand_use(build_with(builder, OP_LSHR, most, plan->spare_bits)),
                                                 operand_use(build_word(builder, 1))));
    clamp->flags |= INSN_ANCHORED;
}
