/* A vectoriser reads every second or third element by loading them all and picking some. Where loads can deal lanes out
 * or gather them, the picks are better made by the loads. */
#include "ir/opcode_kinds.h"
#include "lower/vector/vectors.h"

enum { DEEPEST_PICK = 3 };

/* Evenly spaced lanes of a longer vector. */
typedef struct {
    Reg value;
    uint32_t first, stride, count;
} Pick;

static bool match_pick(const Function *function, const Insn *insn, Pick *pick) {
    uint32_t count = insn->count - 1;
    if (insn->op != OP_VECTOR || count < 2) return false;
    Source first = source_of_lane(function, insn_result(insn), 0),
           second = source_of_lane(function, insn_result(insn), 1);
    *pick = (Pick){first.value, first.lane, second.lane - first.lane, count};
    for (uint32_t at = 0; at < count; at++) {
        Source source = source_of_lane(function, insn_result(insn), at);
        if (source.value != first.value || source.lane != first.lane + at * pick->stride) return false;
    }
    return first.value && (int32_t)pick->stride > 1;
}

static bool is_plain_load(const Insn *insn) {
    return insn->op == OP_LOAD && !insn_mask(insn) && !insn->memory->is_volatile;
}

/* Whether it is worked out lane by lane from loads alone. */
static bool comes_from_loads(const Function *function, Reg reg, unsigned depth) {
    const Insn *def = reg_def(function, reg);
    if (is_plain_load(def) || def->op == OP_CONSTANT || def->op == OP_SPLAT) return true;
    if (!depth || def->op < OP_ADD || def->op > OP_FLOAT_TO_UNSIGNED || def->op == OP_BITCAST ||
        !insn_may_speculate(function, def))
        return false;
    EACH_USE (use, def)
        if (type_lanes(reg_type(function, use->reg)) && !comes_from_loads(function, use->reg, depth - 1)) return false;
    return true;
}

/* One that ends with the last element that is wanted fills no whole registers. */
static bool is_better_gathered(const Function *function, const Insn *load, Pick pick) {
    Type type = reg_type(function, pick.value);
    unsigned bits = type_bits(type), whole = function->machine->vectors->bits;
    return is_plain_load(load) && bits == container_bits(type) && bits <= 32 && load->memory->align >= bits / 8 &&
           type_total_bits(type) % whole && pick.count % (whole / 32) == 0 && is_power_of_two(pick.count) &&
           type_bytes(type) <= UINT8_MAX;
}

static Reg build_gather(Function *function, Insn *load, Pick pick) {
    Builder builder = builder_before(function, load);
    Type element = type_element(reg_type(function, pick.value));
    unsigned bits = type_bits(element);
    Operand *offsets = NEW_ARRAY(function->scratch, Operand, pick.count + 1);
    offsets[0] = operand_def(reg_create(function, type_vector(type_integer(bits), pick.count)));
    for (uint32_t at = 0; at < pick.count; at++)
        offsets[at + 1] = operand_use(reg_constant(function, type_integer(bits), at * pick.stride));
    build_insn(&builder, OP_VECTOR, offsets, pick.count + 1);
    Reg base = build_with(&builder, OP_ADD, insn_input(load, 0), pick.first * bits / 8);
    Insn *gather =
        build_insn(&builder, OP_GATHER,
                   OPERANDS(operand_def(reg_create(function, type_vector(element, pick.count))), operand_use(base),
                            operand_use(offsets[0].reg), operand_use(build_word(&builder, bits)),
                            operand_use(build_word(&builder, bits / 16)), operand_use(build_word(&builder, 0))));
    MemoryFacts facts = *load->memory;
    facts.size = facts.align = bits / 8, facts.has_offset = false;
    gather->memory = arena_copy(function->arena, &facts, sizeof facts);
    return insn_result(gather);
}

static Reg build_pick(Builder *builder, Pick pick) {
    Function *function = builder->function;
    Insn *def = reg_def(function, pick.value);
    if (is_better_gathered(function, def, pick)) return build_gather(function, def, pick);
    bool is_leaf = def->op == OP_LOAD || def->op == OP_CONSTANT || def->op == OP_SPLAT;
    uint32_t count = is_leaf ? pick.count + 1 : def->count;
    Operand *operands = NEW_ARRAY(function->scratch, Operand, count);
    operands[0] =
        operand_def(reg_create(function, type_vector(type_element(reg_type(function, pick.value)), pick.count)));
    for (uint32_t at = 1; at < count; at++) {
        operands[at] = is_leaf ? operand_use(pick.value) : def->operands[at];
        if (is_leaf) operands[at].value = pick.first + (at - 1) * pick.stride;
        else if (type_lanes(reg_type(function, operands[at].reg)))
            operands[at].reg = build_pick(builder, (Pick){operands[at].reg, pick.first, pick.stride, pick.count});
    }
    Insn *made = build_insn(builder, is_leaf ? OP_VECTOR : def->op, operands, count);
    made->flags = is_leaf ? 0 : def->flags;
    return insn_result(made);
}

static bool gains_by_moving(const Function *function, const bool *is_read_whole, Pick pick) {
    const Insn *def = reg_def(function, pick.value);
    if (is_read_whole[pick.value]) return false;
    if (def->op == OP_LOAD) return is_better_gathered(function, def, pick);
    return type_total_bits(reg_type(function, pick.value)) > function->machine->vectors->bits &&
           comes_from_loads(function, pick.value, DEEPEST_PICK);
}

void move_picks_to_loads(Function *function) {
    bool *is_read_whole = NEW_ARRAY(function->scratch, bool, function->registers.count);
    InsnVector picks = {0};
    Pick pick;
    EACH_FUNCTION_INSN (insn, function)
        if (match_pick(function, insn, &pick)) PUSH(function->scratch, picks, insn);
        else
            EACH_USE (use, insn) is_read_whole[use->reg] = true;
    uint32_t known = function->registers.count;
    EACH (insn, picks) {
        if (!match_pick(function, insn, &pick) || pick.value >= known ||
            !gains_by_moving(function, is_read_whole, pick))
            continue;
        Builder builder = builder_before(function, insn);
        insn_replace(function, insn, build_pick(&builder, pick));
    }
}
