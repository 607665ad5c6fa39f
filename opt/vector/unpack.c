/* clang packs like operations within one trip, and often has to fill its vectors a lane at a time. That also hides the loop from
 * the vectoriser. Such a loop is put back into scalars if it then comes out faster. */
#include "analysis/trip_count.h"
#include "lower/vector/lane_sources.h"
#include "opt/loop/excerpt.h"
#include "opt/passes.h"
#include "opt/vector/plan.h"
#include "opt/vector/vectorise.h"

enum { MOST_LANES = 32, LONGEST_BODY = 300 };
#define LEAST_GAIN 1.1f

static bool only_arranges(const Function *function, const Insn *insn) {
    bool has_index = insn->op == OP_INSERT || insn->op == OP_EXTRACT;
    return has_index ? reg_def_if(function, insn->operands[insn->count - 1].reg, OP_CONSTANT) != NULL
                     : insn->op == OP_VECTOR || insn->op == OP_SPLAT || insn->op == OP_UNDEFINED;
}

static bool can_unpack(const Function *function, const Insn *insn) {
    EACH_REGISTER (operand, insn) {
        Type type = reg_type(function, operand->reg);
        if (type_lanes(type) > MOST_LANES || (type_bits(type) % 8 && insn_accesses_memory(insn))) return false;
    }
    if (insn->op == OP_LOAD || insn->op == OP_STORE) return !insn_mask(insn) && !insn->memory->is_volatile;
    if (insn->op == OP_BITCAST || insn_is(insn, IS_STICKY)) return false;
    return only_arranges(function, insn) || insn->op == OP_PHI || insn->op == OP_FREEZE || insn->op == OP_REDUCE ||
           (insn->op >= OP_ADD && insn->op <= OP_FLOAT_TO_UNSIGNED);
}

/* A loop that the source has written in vectors, or that clang has vectorised, has no narrow accesses. */
static bool is_packed(Function *function, const Loop *loop) {
    LoopHints hints = loop_record(function, loop)->hints;
    uint32_t length = 0;
    bool has_vectors = false, has_narrow_access = false;
    if (!loop_is_one_block(loop) || loop->header->successors.count != 2 || hints.no_vectors || hints.vector_width ||
        hints.only_forced)
        return false;
    EACH_INSN (insn, loop->header) {
        bool is_vector = insn_names_vector(function, insn);
        if (++length > LONGEST_BODY || insn_is(insn, HAS_EFFECTS) || (is_vector && !can_unpack(function, insn)))
            return false;
        has_vectors |= is_vector;
        has_narrow_access |= insn_accesses_memory(insn) && 8 * insn->memory->size < function->machine->vectors->bits;
    }
    return has_vectors && has_narrow_access;
}

/* ---- The scalars ---- */

/* What is made before the loop is taken apart there. */
static Reg lane_of(Function *function, Block *preheader, Reg reg, uint32_t lane) {
    Source source = source_of_lane(function, reg, lane);
    Type element = type_element(reg_type(function, reg));
    if (!source.value) return reg_constant(function, element, 0);
    if (!type_lanes(reg_type(function, source.value))) return source.value;
    Builder builder = builder_at_end(function, preheader);
    Reg scalar = reg_create(function, element);
    build_insn(
        &builder, OP_EXTRACT,
        OPERANDS(operand_def(scalar), operand_use(source.value), operand_use(build_word(&builder, source.lane))));
    return scalar;
}

static Reg unpack_lane(Builder *builder, Block *preheader, const Insn *insn, uint32_t lane) {
    Function *function = builder->function;
    Insn *copy = insn_clone(function, insn);
    if (insn->result_count)
        insn_set_result(function, copy, 0, reg_create(function, type_element(built_type(builder, insn_result(insn)))));
    EACH_USE (use, copy)
        if (insn->op != OP_PHI && type_lanes(built_type(builder, use->reg)))
            use->reg = lane_of(function, preheader, use->reg, lane);
    if (opcode_shifts(insn->op))
        copy->operands[2].reg = build_resize(builder, EXTEND_ZERO, TYPE_I32, copy->operands[2].reg);
    if (insn_accesses_memory(insn)) {
        uint32_t size = type_bytes(built_type(builder, copy->operands[0].reg));
        MemoryFacts facts = memory_piece(insn->memory, lane * size, size);
        copy->operands[1].reg = build_with(builder, OP_ADD, copy->operands[1].reg, lane * size);
        copy->memory = arena_copy(function->arena, &facts, sizeof facts);
    }
    insn_insert(builder->block, builder->position, copy);
    return copy->operands[0].reg;
}

static Reg unpack_reduction(Builder *builder, Block *preheader, const Insn *insn) {
    Function *function = builder->function;
    Opcode op = (Opcode)reg_def(function, insn_input(insn, 1))->operands[1].value;
    Reg total = lane_of(function, preheader, insn_input(insn, 0), 0);
    for (uint32_t lane = 1; lane < type_lanes(built_type(builder, insn_input(insn, 0))); lane++) {
        total = build_binary(builder, op, total, lane_of(function, preheader, insn_input(insn, 0), lane));
        reg_def(function, total)->flags = op == OP_FADD || op == OP_FMUL ? INSN_REASSOCIATES : 0;
    }
    return total;
}

/* The instruction stays, as a vector of the new scalars, for whatever reads it after the loop. */
static void unpack_insn(Function *function, Block *preheader, Insn *insn, InsnVector *phis) {
    Builder builder = builder_before(function, insn);
    uint32_t lanes = type_lanes(reg_type(function, insn->operands[0].reg));
    if (!lanes) {
        insn_replace(function, insn,
                     insn->op == OP_REDUCE ? unpack_reduction(&builder, preheader, insn)
                                           : lane_of(function, preheader, insn_result(insn), 0));
        return;
    }
    Operand operands[MOST_LANES + 1] = {insn->operands[0]};
    for (uint32_t lane = 0; lane < lanes; lane++) {
        operands[lane + 1] = operand_use(unpack_lane(&builder, preheader, insn, lane));
        if (insn->op != OP_PHI) continue;
        Insn *phi = reg_def(function, operands[lane + 1].reg);
        EACH_PHI_INPUT (input, phi) input->value = lane;
        PUSH(function->scratch, *phis, phi);
    }
    if (!insn->result_count) {
        insn_remove(insn);
        return;
    }
    bool is_phi = insn->op == OP_PHI;
    insn_rewrite(function, insn, OP_VECTOR, operands, lanes + 1);
    Insn *position = insn->next;
    while (position->op == OP_PHI) position = position->next;
    if (is_phi) insn_move(insn->block, position, insn);
}

static void unpack_loop(Function *function, const Loop *loop) {
    Block *preheader = loop_preheader(loop);
    InsnVector found = {0}, phis = {0};
    EACH_INSN (insn, loop->header)
        if (insn_names_vector(function, insn) && (insn->op == OP_EXTRACT || !only_arranges(function, insn)))
            PUSH(function->scratch, found, insn);
    EACH (insn, found) unpack_insn(function, preheader, insn, &phis);
    EACH (phi, phis)
        EACH_PHI_INPUT (input, phi) *input = operand_use(lane_of(function, preheader, input->reg, input->value));
}

/* ---- The choice ---- */

/* Vectors that only later code reads are made there. */
static void move_vectors_out(Function *function, const Loop *loop) {
    Block *exit = cfg_split_edge(function, loop->header, exit_after(loop));
    EACH_INSN (insn, loop->header)
        if (insn_names_vector(function, insn)) insn_move(exit, exit->last, insn);
}

static void tidy(Function *function) {
    cfg_analyse(function);
    merge_values(function);
}

static Estimate rehearse(Function *function, const Loop *loop, const uint32_t *uses, bool unpacks,
                         Estimator *estimator) {
    Arena before = *function->scratch;
    Reg count = reg_constant(function, TYPE_I32, 0);
    Function *excerpt = excerpt_loop(function, loop, uses, function->insn_count, &count);
    excerpt->options.loop_reshaping = false;
    LAST(excerpt->loops)->header->record->likely_trips = usual_trips_in_lanes(function, loop);
    if (unpacks) unpack_loop(excerpt, LAST(excerpt->loops)), move_vectors_out(excerpt, LAST(excerpt->loops));
    tidy(excerpt);
    Estimate estimate = estimator(excerpt);
    arena_rewind(function->scratch, before);
    return estimate;
}

void unpack_loops(Function *function, Estimator *estimator) {
    if (!function->options.vectorises || !function->machine->vectors || function->optimise_size ||
        function->forbids_implicit_vectors)
        return;
    bool is_any_packed = false;
    EACH (loop, function->loops) is_any_packed |= is_packed(function, loop);
    if (!is_any_packed) return;
    cfg_add_preheaders(function);
    const uint32_t *uses = count_uses(function);
    VECTOR(const Loop *) chosen = {0};
    EACH (loop, function->loops)
        if (is_packed(function, loop) &&
            (function->options.forced_shape || LEAST_GAIN * rehearse(function, loop, uses, true, estimator).cycles <
                                                   rehearse(function, loop, uses, false, estimator).cycles))
            PUSH(function->scratch, chosen, loop);
    EACH (loop, chosen) unpack_loop(function, loop), move_vectors_out(function, loop);
    tidy(function);
}
