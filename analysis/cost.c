#include "analysis/cost.h"

#include "ir/opcode_kinds.h"

#include <math.h>

#define PREDICTABLE 0.1f
/* The code around a loop, which makes its growth count for less. */
#define SURROUNDINGS 8.0f

static bool takes_beats(const Function *function, const Insn *insn) {
    return core_of(function)->has_beats && insn_names_vector(function, insn);
}

/* A selection mostly becomes a mask on the instruction before it. */
static bool is_absorbed(const Insn *vector) { return vector->op == OP_SELECT || vector->op == OP_BITCAST; }

unsigned cost_latency(const Function *function, const Insn *insn) {
    const Core *core = core_of(function);
    if (takes_beats(function, insn)) return is_absorbed(insn) || insn->op == OP_SPLIT ? 1 : core->beat_latency;
    if (insn->op == OP_MUL) return core->multiply_latency;
    return is_floating_opcode(insn->op) ? core->float_latency : cost_in_chain(function, insn);
}

unsigned cost_in_chain(const Function *function, const Insn *insn) {
    return insn_is(insn, READS_MEMORY) ? core_of(function)->load_latency : 1;
}

void cost_add_work(const Function *function, const Insn *insn, Work *work) {
    bool has_beats = takes_beats(function, insn);
    work->issued += insn->op != OP_LANE_MASK && !(has_beats && is_absorbed(insn));
    if (insn_accesses_memory(insn)) work->accesses += has_beats ? core_of(function)->beat_access_cycles : 1;
}

float cost_of_work(const Function *function, Work work) {
    return MAX(work.issued / core_of(function)->issue_slots, work.accesses / core_of(function)->memory_slots);
}

float cost_of_growth(const Function *function, float size, float new_size) {
    return powf((new_size + SURROUNDINGS) / (size + SURROUNDINGS),
                core_of(function)->growth_price / MAX(function->heat, 1));
}

static unsigned words_of(const Function *function, Reg reg) {
    return target_class_of(target_of(function), reg_type(function, reg)) ? 1 : 2;
}

unsigned cost_of_select(const Function *function, Reg reg) {
    return type_lanes(reg_type(function, reg)) ? TOO_COSTLY : words_of(function, reg);
}

unsigned cost_of_speculation(const Function *function, const Insn *insn) {
    const Target *target = target_of(function);
    if (insn_is(insn, IS_TERMINATOR) || insn->op == OP_COPY || insn->op == OP_FREEZE || insn->op == OP_LOW ||
        insn->op == OP_HIGH)
        return 0;
    if (insn_accesses_memory(insn)) {
        /* The architecture leaves a conditional access to a half unpredictable. */
        if (insn->memory->is_volatile || insn_names_vector(function, insn) || (insn_guard(insn) && target->flags) ||
            reg_type(function, insn->operands[0].reg) == TYPE_F16)
            return TOO_COSTLY;
        return 1 + !!insn_guard(insn);
    }
    if (!insn_may_speculate(function, insn)) return TOO_COSTLY;
    if (is_floating_opcode(insn->op) && type_bits(reg_type(function, insn_result(insn))) > 32) return TOO_COSTLY;
    return words_of(function, insn_result(insn));
}

/* A branch in an innermost loop also keeps it from being pipelined. */
unsigned cost_of_branch(const Function *function, const Block *block) {
    const Core *core = core_of(function);
    float probability = block->odds.chance;
    if (function->optimise_size || (probability != 0 && MIN(probability, 1 - probability) < PREDICTABLE))
        return core->speculation_limit / 2;
    return block->loop && block->loop->is_innermost ? core->loop_speculation_limit : core->speculation_limit;
}

unsigned cost_in_vectors(const Function *function, const Insn *insn, unsigned bits) {
    const Core *core = core_of(function);
    unsigned width = function->machine->vectors->bits, cost = core->vector_cost * (bits + width - 1) / width;
    if (insn->op == OP_REDUCE) return cost + core->shuffle_cost * bit_length(MIN(bits, width) / 32) + core->lane_delay;
    if (insn->op == OP_VECTOR) return core->shuffle_cost * cost / core->vector_cost;
    if (insn->op == OP_PHI || insn->op == OP_UNDEFINED) return 0;
    if (insn_mask(insn)) return cost + core->masked_access_cost;
    if (!insn_accesses_memory(insn) || bits % width == 0) return cost;
    return cost + (insn->op == OP_LOAD ? core->short_load_cost : core->short_store_cost);
}

unsigned cost_in_lanes(const Function *function, const Insn *insn, unsigned lanes) {
    return insn_mask(insn) ? core_of(function)->masked_lane_cost * lanes : lanes;
}
