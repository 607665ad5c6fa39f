/* A value that is the same in all lanes, or steps evenly across them, stays a scalar. The others become vectors. */
#include "opt/vector/widener.h"

enum { POISONING_FLAGS = INSN_NO_SIGNED_WRAP | INSN_NO_UNSIGNED_WRAP | INSN_IN_BOUNDS | INSN_COUNTS_TRIPS };

/* ---- Vectors from scalars and from each other ---- */

Reg build_splat(Builder *builder, Reg scalar, uint32_t lanes) {
    Type type = type_vector(built_type(builder, scalar), lanes);
    int64_t value;
    return reg_is_constant(builder->function, scalar, &value) ? reg_constant(builder->function, type, value)
                                                              : build_typed(builder, OP_SPLAT, type, scalar, 0, 0);
}

static Operand *new_vector(const Builder *builder, Type element, uint32_t lanes) {
    Operand *operands = NEW_ARRAY(builder->function->scratch, Operand, lanes + 1);
    operands[0] = operand_def(reg_create(builder->function, type_vector(type_element(element), lanes)));
    return operands;
}

Reg build_series(Builder *builder, Reg first, Reg step, uint32_t lanes) {
    int64_t known = 1;
    bool is_known = reg_is_constant(builder->function, step, &known);
    if (is_known && !known) return build_splat(builder, first, lanes);
    int64_t origin = 0;
    bool is_fixed = is_known && reg_is_constant(builder->function, first, &origin);
    Operand *operands = new_vector(builder, built_type(builder, first), lanes);
    for (uint32_t lane = 0; lane < lanes; lane++)
        operands[lane + 1] = operand_use(build_constant_like(
            builder, first, (int64_t)((is_fixed ? origin : 0) + lane * (is_known ? (uint64_t)known : 1))));
    Reg steps = insn_result(build_insn(builder, OP_VECTOR, operands, lanes + 1));
    if (!is_known) steps = build_binary(builder, OP_MUL, steps, build_splat(builder, step, lanes));
    return is_fixed ? steps : build_binary(builder, OP_ADD, steps, build_splat(builder, first, lanes));
}

Reg build_pick(Builder *builder, const Reg *vectors, uint32_t count, uint32_t lanes, int32_t first, int32_t step) {
    Type type = built_type(builder, vectors[0]);
    Operand *operands = new_vector(builder, type, lanes);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        uint32_t taken = first + step * lane;
        operands[lane + 1] =
            taken < count * type_lanes(type) ? operand_use(vectors[taken / type_lanes(type)]) : operand_immediate(0);
        operands[lane + 1].value = taken % type_lanes(type);
    }
    return insn_result(build_insn(builder, OP_VECTOR, operands, lanes + 1));
}

Reg build_reduce(Builder *builder, Opcode op, Reg vector) {
    Reg result = reg_create(builder->function, type_element(built_type(builder, vector)));
    build_insn(builder, OP_REDUCE,
               OPERANDS(operand_def(result), operand_use(vector), operand_use(build_word(builder, op))));
    return result;
}

/* ---- Names ---- */

static void widen_insn(Widener *widener, const Insn *insn);

Reg scalar_of(const Widener *widener, Reg reg) {
    return loop_defines(widener->plan->function, widener->plan->loop, reg) ? map_get(&widener->scalars, reg) : reg;
}

void set_vector(Widener *widener, Reg reg, Reg vector) {
    *map_at(widener->plan->function->scratch, &widener->vectors, reg) = vector;
}

static bool is_series(const Plan *plan, Reg reg) {
    return is_uniform(plan, reg) || nest_stride(&plan->nest, reg).is_known;
}

Reg vector_of(Widener *widener, Reg reg) {
    const Plan *plan = widener->plan;
    if (!is_series(plan, reg)) return map_get(&widener->vectors, reg);
    if (is_uniform(plan, reg)) return build_splat(&widener->builder, scalar_of(widener, reg), widener->lanes);
    Affine stride = lane_stride(plan, reg);
    Reg step = stride.count ? affine_build(&plan->nest.outer, stride) : build_word(&widener->builder, stride.constant);
    return build_series(&widener->builder, scalar_of(widener, reg), step, widener->lanes);
}

/* ---- Masks ---- */

static Reg edge_mask(Widener *widener, const Block *from, const Block *to) {
    const Insn *branch = block_terminator(from);
    Reg own = widener->masks[place_in_loop(widener->plan, from)];
    if (from->successors.count == 1) return own;
    if (!own && masks_hold_tail(widener)) own = widener->tail;
    Reg holds = vector_of(widener, insn_guard(branch)->reg);
    bool is_negated = (insn_guard(branch)->condition == IF_TRUE) != (branch->operands[0].block == to);
    return build_both(&widener->builder, own, is_negated ? build_not(&widener->builder, holds) : holds);
}

static Reg block_mask(Widener *widener, const Block *block) {
    if (way_of(widener->plan, block)->rejoins) return widener->masks[place_in_loop(widener->plan, block->dominator)];
    Reg all = 0;
    EACH (predecessor, block->predecessors) {
        Reg mask = edge_mask(widener, predecessor, block);
        all = all ? build_binary(&widener->builder, OP_OR, all, mask) : mask;
    }
    return all;
}

static bool has_load(const Block *block) {
    EACH_INSN (insn, block)
        if (insn->op == OP_LOAD) return true;
    return false;
}

static Reg select_by_branch(Widener *widener, const Block *block, Reg if_taken, Reg otherwise) {
    if (!if_taken || !otherwise || if_taken == otherwise) return if_taken ? if_taken : otherwise;
    const Operand *guard = insn_guard(block_terminator(block));
    Reg condition =
        is_uniform(widener->plan, guard->reg) ? scalar_of(widener, guard->reg) : vector_of(widener, guard->reg);
    if (guard->condition != IF_TRUE) SWAP(if_taken, otherwise);
    /* The unit has one mask, so one that an access needs anyway serves here too. */
    for (unsigned way = 0; way < 2 && masks_hold_tail(widener) && type_lanes(built_type(&widener->builder, if_taken));
         way++) {
        const Block *arm = (way ? block->last : block_terminator(block))->operands[0].block;
        if (arm->predecessors.count > 1 || !has_load(arm) || !widener->masks[place_in_loop(widener->plan, arm)])
            continue;
        if (way != (guard->condition != IF_TRUE)) SWAP(if_taken, otherwise);
        return build_select(&widener->builder, widener->masks[place_in_loop(widener->plan, arm)], if_taken, otherwise);
    }
    return build_select(&widener->builder, condition, if_taken, otherwise);
}

/* A join has a scalar only if all lanes come the same way, with the same value. */
static Reg input_of_join(Widener *widener, const Insn *phi, Reg input) {
    return has_scalar(widener->plan, insn_result(phi)) ? scalar_of(widener, input) : vector_of(widener, input);
}

Reg select_along_ways(Widener *widener, const Block *first, const Block *last, Reg *values, const Insn *phi) {
    const Plan *plan = widener->plan;
    for (uint32_t order = last->order; order-- > first->order;) {
        const Block *block = plan->function->blocks.items[order];
        Reg ways[2],
            *own = &values[place_in_loop(plan, block)],
            incoming = phi && phi_input(phi, block) ? input_of_join(widener, phi, phi_input(phi, block)->reg) : 0;
        for (unsigned way = 0; way < 2; way++) {
            const Block *target = (way ? block->last : block_terminator(block))->operands[0].block;
            ways[way] = phi && target == last ? incoming : values[place_in_loop(plan, target)];
        }
        if (!*own) *own = select_by_branch(widener, block, ways[0], ways[1]);
    }
    return values[place_in_loop(plan, first)];
}

static Reg widen_join(Widener *widener, const Insn *phi) {
    const Plan *plan = widener->plan;
    if (phi->count == 3) return input_of_join(widener, phi, insn_input(phi, 0));
    Reg *values = NEW_ARRAY(plan->function->scratch, Reg, plan->loop->end - plan->loop->header->order);
    return select_along_ways(widener, phi->block->dominator, phi->block, values, phi);
}

/* ---- Instructions ---- */

/* What runs under a mask now runs in the other lanes too, where it may overflow. So may a part of a total. */
static uint32_t kept_flags(const Widener *widener, const Insn *insn) {
    bool may_overflow = way_of(widener->plan, insn->block)->is_masked || reduction_of(widener->plan, insn_result(insn));
    return insn->flags & ~(may_overflow ? POISONING_FLAGS : 0);
}

static Reg copy_scalar(Widener *widener, const Insn *insn) {
    Function *function = widener->plan->function;
    if (insn->op == OP_PHI) return widen_join(widener, insn);
    Insn *copy = insn_clone(function, insn);
    insn_set_result(function, copy, 0, reg_create_like(function, insn_result(insn)));
    EACH_USE (use, copy) use->reg = scalar_of(widener, use->reg);
    copy->flags = kept_flags(widener, insn);
    insn_insert(widener->builder.block, NULL, copy);
    return insn_result(copy);
}

static Reg widen_input(Widener *widener, const Insn *insn, uint32_t at) {
    if (at + 1 >= insn->count) return 0;
    Reg input = insn_input(insn, at);
    bool is_amount = at && opcode_shifts(insn->op);
    if (is_uniform(widener->plan, input) && (is_amount || (insn->op == OP_SELECT && !at)))
        return scalar_of(widener, input);
    Reg vector = vector_of(widener, input);
    return is_amount
               ? build_resize(&widener->builder, EXTEND_ZERO, built_type(&widener->builder, insn_result(insn)), vector)
               : vector;
}

/* Zeros in the lanes that do not come to the instruction. */
static Reg zero_where_masked(Widener *widener, const Insn *insn, Reg vector) {
    Reg mask = widener->masks[place_in_loop(widener->plan, insn->block)];
    if (!mask || reg_equals(widener->plan->function, vector, 0)) return vector;
    return build_select(&widener->builder, mask, vector, build_constant_like(&widener->builder, vector, 0));
}

static Reg widen_operation(Widener *widener, const Insn *insn) {
    if (insn->op == OP_INTRINSIC) return widen_intrinsic(widener, insn);
    Reg narrowed = insn->op == OP_TRUNC ? widen_low_part(widener, insn) : 0, inputs[3];
    if (narrowed) return narrowed;
    for (uint32_t at = 0; at < COUNT_OF(inputs); at++) inputs[at] = widen_input(widener, insn, at);
    if (insn->op == OP_COPY) return inputs[0];
    for (uint32_t at = 0; at < 2 && insn_is(insn, IS_STICKY); at++)
        inputs[at] = zero_where_masked(widener, insn, inputs[at]);
    Type type = type_vector(built_type(&widener->builder, insn_result(insn)), widener->lanes);
    Reg result = build_typed(&widener->builder, insn->op, type, inputs[0], inputs[1], inputs[2]);
    reg_def(widener->plan->function, result)->flags = kept_flags(widener, insn);
    return result;
}

/* Its inputs follow once all blocks are filled. */
static Reg begin_phi(Widener *widener, const Insn *phi, uint32_t lanes) {
    Function *function = widener->plan->function;
    Reg result = reg_create(function, type_vector(reg_type(function, insn_result(phi)), lanes));
    phi_create(function, widener->builder.block, result);
    return result;
}

static bool stays_phi(const Plan *plan, const Insn *insn) {
    return insn->op == OP_PHI && insn->count > 3 && !is_carrier(plan, insn) &&
           way_of(plan, insn->block)->leader == insn->block;
}

void widen_ahead(Widener *widener, Reg reg) {
    const Insn *def = reg_def(widener->plan->function, reg);
    if (!loop_contains(widener->plan->loop, def->block) || map_get(&widener->scalars, reg) ||
        map_get(&widener->vectors, reg))
        return;
    if (!is_carrier(widener->plan, def))
        EACH_USE (use, def) widen_ahead(widener, use->reg);
    widen_insn(widener, def);
}

static Reg widen_counter(Widener *widener, const Carried *counter, Reg first) {
    Builder *builder = &widener->builder;
    Reg step = counter->step;
    if (widener->plan->is_flipped) {
        Reg width = build_word(builder, widener->lanes);
        if (widener->left) width = build_binary(builder, OP_UMIN, widener->left, width);
        first = counter_after(builder, counter, first,
                              widener->left ? build_with(builder, OP_ADD, width, -1)
                                            : build_word(builder, widener->lanes - 1));
        step = build_binary(builder, OP_SUB, build_constant_like(builder, step, 0), step);
    }
    return has_scalar(widener->plan, insn_result(counter->phi)) ? first
                                                                : build_series(builder, first, step, widener->lanes);
}

static Reg widen_carrier(Widener *widener, const Insn *phi) {
    const Carried *carried = widener->plan->carried.items;
    while (carried->phi != phi) carried++;
    Reg state = widener->states[carried - widener->plan->carried.items].value;
    if (carried->kind == CARRY_COUNTER) return widen_counter(widener, carried, state);
    if (is_summed_across(widener->plan->function, carried) ||
        is_summed_by_fours(widener->plan, carried, widener->lanes))
        return build_splat(&widener->builder, build_constant_like(&widener->builder, carried->start, 0),
                           widener->lanes);
    if (carried->kind != CARRY_PREVIOUS) return state;
    widen_ahead(widener, carried->next);
    return build_pick(&widener->builder, (Reg[]){state, vector_of(widener, carried->next)}, 2, widener->lanes,
                      (int32_t)widener->lanes - 1, 1);
}

static void widen_insn(Widener *widener, const Insn *insn) {
    const Plan *plan = widener->plan;
    Reg result = insn->result_count ? insn_result(insn) : 0;
    if (result && (map_get(&widener->scalars, result) || map_get(&widener->vectors, result))) return;
    widener->builder.location = insn->location;
    if (result && has_scalar(plan, result)) {
        Reg scalar = is_carrier(plan, insn)  ? widen_carrier(widener, insn)
                     : stays_phi(plan, insn) ? begin_phi(widener, insn, 0)
                                             : copy_scalar(widener, insn);
        *map_at(plan->function->scratch, &widener->scalars, result) = scalar;
    }
    if (result && is_series(plan, result)) return;
    if (is_overwritten(plan, insn)) return;
    if (insn_accesses_memory(insn)) widen_access(widener, insn);
    else if (insn->op != OP_PHI) set_vector(widener, result, widen_operation(widener, insn));
    else if (is_carrier(plan, insn)) set_vector(widener, result, widen_carrier(widener, insn));
    else
        set_vector(widener, result,
                   stays_phi(plan, insn) ? begin_phi(widener, insn, widener->lanes) : widen_join(widener, insn));
}

/* ---- Blocks ---- */

static Block *twin_of(const Widener *widener, const Block *block) {
    return widener->blocks[place_in_loop(widener->plan, way_of(widener->plan, block)->leader)];
}

static void copy_jumps(Widener *widener, const Block *block) {
    EACH_TERMINATOR (jump, block) {
        Insn *copy = insn_clone(widener->plan->function, jump);
        EACH_USE (use, copy) use->reg = scalar_of(widener, use->reg);
        EACH_TARGET (target, copy) target->block = twin_of(widener, target->block);
        insn_insert(widener->builder.block, NULL, copy);
    }
    widener->builder.block->odds = block->odds;
}

static void finish_phi(Widener *widener, const Insn *phi) {
    Function *function = widener->plan->function;
    Reg scalar = map_get(&widener->scalars, insn_result(phi)), vector = map_get(&widener->vectors, insn_result(phi));
    EACH_PHI_INPUT (input, phi) {
        Block *from = twin_of(widener, input[1].block);
        widener->builder = builder_at_end(function, from);
        if (scalar) phi_add(function, reg_def(function, scalar), scalar_of(widener, input->reg), from);
        if (vector) phi_add(function, reg_def(function, vector), vector_of(widener, input->reg), from);
    }
}

void widen_body(Widener *widener) {
    const Plan *plan = widener->plan;
    EACH_LOOP_BLOCK (block, plan->function, plan->loop) {
        widener->builder.block = twin_of(widener, block);
        if (way_of(plan, block)->leader != block)
            widener->masks[place_in_loop(plan, block)] = block_mask(widener, block);
        EACH_INSN (insn, block)
            if (!insn_is(insn, IS_TERMINATOR)) widen_insn(widener, insn);
        if (block == plan->nest.outer.latch) break;
        if (way_of(plan, block)[1].leader != way_of(plan, block)->leader) copy_jumps(widener, block);
    }
    Builder last = widener->builder;
    EACH_PLANNED_INSN (insn, plan)
        if (stays_phi(plan, insn)) finish_phi(widener, insn);
    widener->builder = last;
}
