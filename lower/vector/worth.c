/* Some vector units are far from the scalar core: a lane takes long to come back. So the values that instructions
 * connect in any way stay together, in vector registers or in scalars, whichever takes fewer instructions. */
#include "analysis/cost.h"
#include "ir/opcode_kinds.h"
#include "lower/transfer.h"
#include "lower/vector/float_lanes.h"
#include "lower/vector/vectors.h"

enum { CALL_COST = 40, DIVISION_COST = 9 }; /* of a floating operation on one lane */

typedef struct {
    float in_registers, in_scalars;
    bool needs_registers;
} Costs;

typedef struct {
    const Function *function;
    Reg *partners;
    Costs *costs;     /* on the leader of each group */
    bool *is_fetched; /* the scalar core has waited for it already */
} Appraiser;

/* All that the instruction names, but for constants. */
static void connect(Appraiser *appraiser, const Insn *insn) {
    Reg leader = 0;
    EACH_VECTOR (operand, appraiser->function, insn)
        if (!reg_def_if(appraiser->function, operand->reg, OP_CONSTANT))
            leader = join_groups(appraiser->partners, leader, operand->reg);
}

/* A mask that is loaded, stored or cast, and so has a bit for each lane. */
static bool packs_mask(const Insn *insn, const Operand *operand, Type type) {
    return type_is_mask(type) && (insn->op == OP_BITCAST || (insn_accesses_memory(insn) && operand == insn->operands));
}

/* How many instructions a floating one becomes for each register; 0 for any other, or if the unit has no way to do it. */
static unsigned floating_length(const Function *function, const Insn *insn) {
    int64_t op = insn->op;
    if (op == OP_REDUCE) reg_is_constant(function, insn_input(insn, 1), &op);
    if (!function->machine->vectors->emulates_floats || !(is_floating_opcode(op) || is_float_test(op))) return 0;
    Type from = reg_type(function, insn_input(insn, 0)), to = reg_type(function, insn_result(insn));
    if (MAX(type_bits(from), type_bits(to)) > 32 || (from | to) & TYPE_BRAIN) return 0;
    Type element = type_element(type_is_float(from) ? from : to),
         type = native_type(function->machine->vectors, element);
    return target_may_do(function, op == OP_FMULADD ? OP_FADD : op, insn->flags, type, type)
               ? 1
               : float_emulation_length(op, element);
}

/* In scalars, each of these is a call or several. */
static bool calls_for_each_lane(const Function *function, const Insn *insn) {
    EACH_VECTOR (operand, function, insn)
        if (type_element(reg_type(function, operand->reg)) == TYPE_F16) return true;
    return insn->op == OP_FSQRT || (insn->op >= OP_FFLOOR && insn->op <= OP_FNEARBYINT);
}

static bool is_beyond_unit(const Function *function, const Insn *insn) {
    if (insn->op == OP_GATHER || insn->op == OP_SCATTER || insn->op == OP_EXTRACT) return true;
    if (floating_length(function, insn)) return false;
    if (insn_is(insn, IS_COSTLY) && !reg_def_if(function, insn->operands[insn->count - 1].reg, OP_CONSTANT))
        return true;
    bool computes = !insn_accesses_memory(insn) && insn->op != OP_PHI && insn->op != OP_BITCAST &&
                    insn->op != OP_SELECT && !is_made_on_demand(function, insn_result(insn));
    EACH_VECTOR (operand, function, insn) {
        Type type = reg_type(function, operand->reg);
        if (computes ? type_is_float(type) || type_bits(type) > 32 : packs_mask(insn, operand, type)) return true;
    }
    return insn->op == OP_BITCAST &&
           !(type_lanes(reg_type(function, insn_result(insn))) && type_lanes(reg_type(function, insn_input(insn, 0))));
}

/* The cost of bringing its inputs from where they were made. */
static unsigned crossing_cost(Appraiser *appraiser, const Insn *insn, bool is_scalar) {
    const Function *function = appraiser->function;
    unsigned cost = 0;
    EACH_VECTOR (operand, function, insn) {
        const Insn *def = reg_def(function, operand->reg);
        bool is_wide = type_bits(reg_type(function, operand->reg)) > 32;
        if (operand_is_def(operand) || is_wide || def->op == OP_CONSTANT || def->op == OP_SPLAT ||
            appraiser->is_fetched[operand->reg])
            continue;
        if (is_scalar == (!insn_is(def, HAS_EFFECTS) && is_beyond_unit(function, def))) continue;
        appraiser->is_fetched[operand->reg] = true;
        cost += (insn->op == OP_EXTRACT ? 0 : type_lanes(reg_type(function, operand->reg))) +
                (is_scalar ? core_of(function)->lane_delay : 0);
    }
    return cost;
}

static bool is_free_in_scalars(const Function *function, const Insn *insn) {
    if (insn->op == OP_SEXT || insn->op == OP_ZEXT)
        return reg_def_if(function, insn_input(insn, 0), OP_LOAD) ||
               reg_def_if(function, insn_input(insn, 0), OP_VECTOR);
    return insn->op == OP_PHI || insn->op == OP_TRUNC || insn->op == OP_EXTRACT ||
           (insn->result_count && is_made_on_demand(function, insn_result(insn)));
}

static void appraise(Appraiser *appraiser, const Insn *insn, Costs *costs) {
    const Function *function = appraiser->function;
    unsigned lanes = 0, bits = 0, width = function->machine->vectors->bits;
    EACH_VECTOR (operand, function, insn) {
        Type type = reg_type(function, operand->reg);
        lanes = MAX(lanes, type_lanes(type));
        bits = MAX(bits, type_total_bits(type));
        if (is_transfer(insn))
            costs->needs_registers |= target_of(function)->calls.vector_passing(function->machine, type).is_in_vectors;
    }
    if (is_transfer(insn)) return;
    costs->needs_registers |= insn_is(insn, HAS_EFFECTS) || insn->op == OP_INTRINSIC || needs_vector_unit(insn->op);
    if (costs->needs_registers) return;
    bool is_scalar = is_beyond_unit(function, insn);
    unsigned in_scalars = is_free_in_scalars(function, insn) ? 0 : cost_in_lanes(function, insn, lanes);
    unsigned length = floating_length(function, insn);
    if (length) in_scalars *= calls_for_each_lane(function, insn) ? CALL_COST : insn->op == OP_FDIV ? DIVISION_COST : 1;
    costs->in_scalars += insn->block->frequency * (float)in_scalars;
    costs->in_registers +=
        insn->block->frequency * (float)(crossing_cost(appraiser, insn, is_scalar) +
                                         (is_scalar ? in_scalars
                                                    : cost_in_vectors(function, insn, bits) +
                                                          (length > 1) * length * (bits + width - 1) / width));
}

void find_scalar_values(Lowerer *lowerer) {
    Function *function = lowerer->function;
    uint32_t count = function->registers.count;
    Appraiser appraiser = {function, NEW_ARRAY(function->scratch, Reg, count),
                           NEW_ARRAY(function->scratch, Costs, count), NEW_ARRAY(function->scratch, bool, count)};
    EACH_FUNCTION_INSN (insn, function)
        if (!is_transfer(insn)) connect(&appraiser, insn);
    EACH_FUNCTION_INSN (insn, function)
        EACH_VECTOR (operand, function, insn) {
            if (reg_def_if(function, operand->reg, OP_CONSTANT)) continue;
            appraise(&appraiser, insn, &appraiser.costs[leader_of(appraiser.partners, operand->reg)]);
            if (!is_transfer(insn)) break;
        }
    for (Reg reg = FIRST_VIRTUAL; reg < count; reg++) {
        const Costs *costs = &appraiser.costs[leader_of(appraiser.partners, reg)];
        lowerer->values[reg].is_scalar = type_lanes(reg_type(function, reg)) &&
                                         !reg_def_if(function, reg, OP_CONSTANT) && !costs->needs_registers &&
                                         costs->in_scalars <= costs->in_registers;
    }
}
