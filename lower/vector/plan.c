/* Chooses a layout for each instruction. Where a web has lanes of several widths there are two ways to hold them. With
 * all in the widest containers, in order, a change of width costs nothing next to a load or a store. With each in its
 * own containers, the wider ones dealt, it is a move between the halves of a lane. */
#include "lower/lowering.h"
#include "lower/vector/vectors.h"

enum { WIDEST_ARITHMETIC = 32 };

bool is_made_on_demand(const Function *function, Reg reg) {
    const Insn *def = reg_def(function, reg);
    return def->op == OP_CONSTANT || def->op == OP_UNDEFINED || def->op == OP_VECTOR || def->op == OP_SPLAT ||
           def->op == OP_LANE_MASK || (def->op == OP_INSERT && reg_def_if(function, insn_input(def, 2), OP_CONSTANT));
}

static bool works_by_lanes(const Function *function, const Insn *insn) {
    if (insn_is(insn, HAS_EFFECTS | IS_TERMINATOR) ||
        (insn->result_count && is_made_on_demand(function, insn_result(insn))))
        return false;
    return insn->op != OP_INTRINSIC && insn->op != OP_BITCAST && insn->op != OP_EXTRACT && insn->op != OP_INSERT &&
           insn->op != OP_MASK_BITS && insn->op != OP_BITS_MASK;
}

/* NULL if all that the instruction names is made on demand. */
static Web *web_of(const Lowerer *lowerer, const Insn *insn) {
    EACH_VECTOR (operand, lowerer->function, insn) {
        if (is_made_on_demand(lowerer->function, operand->reg)) continue;
        VectorValue *leader = &lowerer->values[leader_of(lowerer->partners, operand->reg)];
        if (!leader->web) leader->web = NEW(lowerer->function->scratch, Web);
        leader->web->lanes = type_lanes(reg_type(lowerer->function, operand->reg));
        return leader->web;
    }
    return NULL;
}

static void connect(Lowerer *lowerer, const Insn *insn) {
    Reg leader = 0;
    EACH_VECTOR (operand, lowerer->function, insn)
        if (!is_made_on_demand(lowerer->function, operand->reg))
            leader = join_groups(lowerer->partners, leader, operand->reg);
}

/* The container of its widest lanes: 0 if it names only masks, and above 64 if no container will do. */
static unsigned widest_of(const Function *function, const Insn *insn) {
    unsigned widest = 0;
    EACH_VECTOR (operand, function, insn) {
        Type type = reg_type(function, operand->reg);
        if (!type_is_mask(type)) widest = MAX(widest, type & TYPE_BRAIN ? 128 : container_bits(type));
    }
    return widest;
}

static bool only_moves_bits(const Insn *insn) {
    return insn_accesses_memory(insn) || insn->op == OP_PHI || insn->op == OP_COPY || insn->op == OP_FREEZE ||
           insn->op == OP_SELECT || insn->op == OP_AND || insn->op == OP_OR || insn->op == OP_XOR;
}

static void measure(Lowerer *lowerer, const Insn *insn, Web *web) {
    const Function *function = lowerer->function;
    unsigned widest = widest_of(function, insn);
    Type type = reg_type(function, insn->operands[0].reg);
    if (widest > WIDEST_ARITHMETIC) {
        web->has_scalar_pairs |= !only_moves_bits(insn);
        return;
    }
    web->has_floats |= type_is_float(type) && !only_moves_bits(insn) &&
                       target_may_do(function, OP_FADD, insn->flags, native_type(lowerer->unit, type), TYPE_NONE);
    EACH_VECTOR (operand, function, insn) {
        type = reg_type(function, operand->reg);
        if (type_is_mask(type)) continue;
        web->narrowest = web->narrowest ? MIN(web->narrowest, container_bits(type)) : container_bits(type);
        web->widest = MAX(web->widest, container_bits(type));
    }
}

/* The container with which so many lanes fill a register, or come nearest. */
static unsigned filling_bits(const Lowerer *lowerer, unsigned lanes, unsigned most) {
    return MIN(MAX(lowerer->unit->bits >> bit_length(lanes - 1), 8), most);
}

/* Spreading lanes further than the widest needs is worth it only where a load does it. */
static unsigned base_bits(const Lowerer *lowerer, const Web *web) {
    return MAX(web->narrowest,
               filling_bits(lowerer, web->lanes,
                            widens_in_memory(lowerer->unit) || !web->widest ? WIDEST_ARITHMETIC : web->widest));
}

Layout natural_layout(const Lowerer *lowerer, Type type) {
    return (Layout){
        MAX(container_bits(type), filling_bits(lowerer, type_lanes(type), type_is_mask(type) ? 64 : WIDEST_ARITHMETIC)),
        1};
}

/* ---- Costs, in instructions ---- */

static float registers_at(const Lowerer *lowerer, const Web *web, unsigned bits) {
    return (float)(web->lanes * MAX(bits, base_bits(lowerer, web))) / (float)lowerer->unit->bits;
}

/* A value that comes or goes in order, in its own containers. */
static void charge_crossing(const Lowerer *lowerer, Reg reg, Web *web, float frequency) {
    Type type = reg_type(lowerer->function, reg);
    unsigned bits = MAX(container_bits(type), base_bits(lowerer, web));
    if (type_is_mask(type) || bits > WIDEST_ARITHMETIC) return;
    if (bits < web->widest) web->uniform_cost += frequency * (1 + registers_at(lowerer, web, web->widest));
    if (bits > base_bits(lowerer, web)) web->dealt_cost += frequency * (1 + 2 * registers_at(lowerer, web, bits));
}

static bool comes_in_order(const Function *function, Reg reg) {
    const Insn *def = reg_def(function, reg);
    if (!is_made_on_demand(function, reg)) return !works_by_lanes(function, def);
    Source source = source_of_lane(function, reg, 0);
    return def->op == OP_VECTOR && source.value && type_lanes(reg_type(function, source.value));
}

static void charge(const Lowerer *lowerer, const Insn *insn, Web *web) {
    const Function *function = lowerer->function;
    unsigned own = widest_of(function, insn);
    if (own > WIDEST_ARITHMETIC) return;
    float frequency = insn->block->frequency, uniform = registers_at(lowerer, web, web->widest),
          dealt = registers_at(lowerer, web, own);
    EACH_VECTOR (operand, function, insn)
        if (operand_is_use(operand) && comes_in_order(function, operand->reg))
            charge_crossing(lowerer, operand->reg, web, frequency);
    if (insn->op == OP_PHI) uniform = dealt = 0;
    if (insn->op == OP_TRUNC)
        uniform = 0, dealt -= registers_at(lowerer, web, container_bits(reg_type(function, insn_result(insn))));
    if (insn->op == OP_SEXT || insn->op == OP_ZEXT) {
        if (insn_is(reg_def(function, insn_input(insn, 0)), READS_MEMORY)) uniform = 0;
        if (own > 2 * container_bits(reg_type(function, insn_input(insn, 0)))) dealt *= 2;
    }
    if (insn->op == OP_MUL &&
        reg_def(function, insn_input(insn, 0))->op == reg_def(function, insn_input(insn, 1))->op &&
        (reg_def_if(function, insn_input(insn, 0), OP_SEXT) || reg_def_if(function, insn_input(insn, 0), OP_ZEXT)))
        dealt = -dealt;
    if (insn_accesses_memory(insn) && own > base_bits(lowerer, web))
        dealt += insn_mask(insn) || insn->op == OP_SCATTER ? 4 * dealt : dealt / 2;
    web->uniform_cost += frequency * uniform;
    web->dealt_cost += frequency * dealt;
}

/* ---- What readers want ---- */

/* How far apart the lanes lie that a shuffle takes, if it takes them all from this vector, evenly; or 1. */
static unsigned stride_in(const Function *function, const Insn *reader, Reg vector) {
    if (reader->op != OP_VECTOR) return 1;
    unsigned lanes = reader->count - 1, stride = type_lanes(reg_type(function, vector)) / lanes;
    for (unsigned at = 0; at < lanes; at++) {
        const Operand *lane = &reader->operands[at + 1];
        if (lane->kind != OPERAND_REG || lane->reg != vector || lane->value != reader->operands[1].value + at * stride)
            return 1;
    }
    return stride == 2 || stride == 4 ? stride : 1;
}

static void note_reader(Lowerer *lowerer, const Insn *insn) {
    Extension wanted = container_extension(insn->op);
    Reg last = 0;
    EACH_VECTOR (operand, lowerer->function, insn) {
        if (operand_is_def(operand) || operand->reg == last) continue;
        VectorValue *value = &lowerer->values[last = operand->reg];
        unsigned stride = stride_in(lowerer->function, insn, operand->reg);
        value->stride = !value->stride || value->stride == stride ? stride : 1;
        value->sign_votes += (wanted == EXTEND_SIGN) - (wanted == EXTEND_ZERO);
        Web *web = lowerer->values[leader_of(lowerer->partners, operand->reg)].web;
        if (web && !works_by_lanes(lowerer->function, insn) && insn->op != OP_EXTRACT)
            charge_crossing(lowerer, operand->reg, web, insn->block->frequency);
    }
}

void plan_vectors(Lowerer *lowerer) {
    const Function *function = lowerer->function;
    InsnVector found = {0};
    lowerer->partners = new_registers(lowerer, function->registers.count);
    if (core_of(lowerer->function)->lane_delay) find_scalar_values(lowerer);
    EACH_FUNCTION_INSN (insn, function)
        if (works_by_lanes(function, insn) && insn_names_vector(function, insn)) {
            connect(lowerer, insn);
            PUSH(function->scratch, found, insn);
        }
    EACH (insn, found)
        if (web_of(lowerer, insn)) measure(lowerer, insn, web_of(lowerer, insn));
    EACH (insn, found)
        if (web_of(lowerer, insn)) charge(lowerer, insn, web_of(lowerer, insn));
    EACH_FUNCTION_INSN (insn, function) note_reader(lowerer, insn);
}

/* A mask may differ from byte to byte, so what it governs stays in registers. */
static Layout layout_of_pairs(const Lowerer *lowerer, const Insn *insn, const Web *web) {
    const Form *mask = insn->op == OP_SELECT ? lowerer->values[insn_input(insn, 0)].home : NULL;
    bool is_governed =
        insn_mask(insn) || (mask && mask->layout.bits == 64) || insn->op == OP_GATHER || insn->op == OP_SCATTER;
    return is_governed || (!web->has_scalar_pairs && only_moves_bits(insn)) ? (Layout){64, 1} : (Layout){0};
}

/* Logic on masks is done as its first input lies. */
static const Form *mask_home(const Lowerer *lowerer, const Insn *insn) {
    EACH_VECTOR (operand, lowerer->function, insn) {
        const Form *home = operand_is_use(operand) && insn->op != OP_PHI ? lowerer->values[operand->reg].home : NULL;
        if (home) return home;
    }
    return NULL;
}

Layout planned_layout(const Lowerer *lowerer, const Insn *insn) {
    const Web *web = web_of(lowerer, insn);
    unsigned own = widest_of(lowerer->function, insn);
    Web alone = {.narrowest = own, .widest = own};
    EACH_VECTOR (operand, lowerer->function, insn) {
        alone.lanes = type_lanes(reg_type(lowerer->function, operand->reg));
        if (lowerer->values[operand->reg].is_scalar) return (Layout){0};
    }
    if (!web) web = &alone;
    if (own > 64 || web->lanes == 1) return (Layout){0};
    if (own == 64) return layout_of_pairs(lowerer, insn, web);
    if (!own && mask_home(lowerer, insn)) return mask_home(lowerer, insn)->layout;
    if (web->lanes == 2 && !web->has_floats) return (Layout){0};
    unsigned base = base_bits(lowerer, web), bits = MAX(own, base);
    bool is_dealt = !widens_in_memory(lowerer->unit) ||
                    (web->dealt_cost < web->uniform_cost && web->lanes * base % lowerer->unit->bits == 0);
    return is_dealt ? (Layout){bits, bits / base} : (Layout){MAX(web->widest, base), 1};
}
