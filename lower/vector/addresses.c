/* The addresses of a gather or a scatter are a scalar base, plus offsets that differ from lane to lane. Whatever is
 * common to the lanes goes into the base, the steps of an induction among it, so that the offsets are narrow and
 * often do not change in the loop. */
#include "ir/cfg.h"
#include "lower/vector/vectors.h"

enum { SEARCH_DEPTH = 10 };

/* common + constants + scale * varying, modulo 2^32 */
typedef struct {
    Reg common, varying; /* the second may be 0 */
    uint32_t scale, *constants;
} Sum;

typedef struct {
    Builder builder;
    uint32_t lanes;
    Map counters; /* for a vector induction: a scalar one that starts from 0 */
} Splitter;

static Sum split(Splitter *splitter, Reg reg, unsigned depth);

static Sum sum_of(Splitter *splitter, Reg common, Reg varying) {
    return (Sum){common ? common : build_word(&splitter->builder, 0), varying, 1,
                 NEW_ARRAY(splitter->builder.function->scratch, uint32_t, splitter->lanes)};
}

static Reg build_constants(Splitter *splitter, const uint32_t *constants, unsigned bits) {
    Function *function = splitter->builder.function;
    Operand *operands = NEW_ARRAY(function->scratch, Operand, splitter->lanes + 1);
    operands[0] = operand_def(reg_create(function, type_vector(type_integer(bits), splitter->lanes)));
    for (uint32_t at = 0; at < splitter->lanes; at++)
        operands[at + 1] = operand_use(reg_constant(function, type_integer(bits), constants[at]));
    return insn_result(build_insn(&splitter->builder, OP_VECTOR, operands, splitter->lanes + 1));
}

static uint32_t bits_of_constants(const Splitter *splitter, const Sum *sum) {
    uint32_t bits = 0;
    for (uint32_t at = 0; at < splitter->lanes; at++) bits |= sum->constants[at];
    return bits;
}

static Reg scaled_varying(Splitter *splitter, const Sum *sum) {
    return sum->scale == 1 ? sum->varying : build_with(&splitter->builder, OP_MUL, sum->varying, sum->scale);
}

/* All but the common part, as a vector of words. */
static Reg build_offsets(Splitter *splitter, const Sum *sum) {
    if (!sum->varying) return build_constants(splitter, sum->constants, 32);
    Reg varying = scaled_varying(splitter, sum);
    return bits_of_constants(splitter, sum)
               ? build_binary(&splitter->builder, OP_ADD, varying, build_constants(splitter, sum->constants, 32))
               : varying;
}

static Sum times(Splitter *splitter, Sum sum, Reg factor) {
    Builder *builder = &splitter->builder;
    int64_t constant;
    if (!reg_is_constant(builder->function, factor, &constant)) {
        bool is_uniform = !sum.varying && !bits_of_constants(splitter, &sum);
        Reg varying = is_uniform ? 0 : build_binary(builder, OP_MUL, build_offsets(splitter, &sum), factor);
        return sum_of(splitter, build_binary(builder, OP_MUL, sum.common, factor), varying);
    }
    for (uint32_t at = 0; at < splitter->lanes; at++) sum.constants[at] *= (uint32_t)constant;
    return (Sum){build_binary(builder, OP_MUL, sum.common, factor), sum.varying, sum.scale * (uint32_t)constant,
                 sum.constants};
}

static Sum plus(Splitter *splitter, Sum sum, Sum other) {
    for (uint32_t at = 0; at < splitter->lanes; at++) sum.constants[at] += other.constants[at];
    sum.common = build_binary(&splitter->builder, OP_ADD, sum.common, other.common);
    if (!sum.varying || !other.varying)
        return sum.varying ? sum : (Sum){sum.common, other.varying, other.scale, sum.constants};
    Reg first = scaled_varying(splitter, &sum);
    return (Sum){sum.common, build_binary(&splitter->builder, OP_ADD, first, scaled_varying(splitter, &other)), 1,
                 sum.constants};
}

/* The scalar that is in every lane, or 0. */
static Reg uniform(Function *function, Reg reg) {
    const Insn *def = reg_def(function, reg);
    if (!type_lanes(reg_type(function, reg))) return reg;
    if (def->op == OP_SPLAT) return insn_input(def, 0);
    return def->op == OP_CONSTANT ? source_of_lane(function, reg, 0).value : 0;
}

/* Its step may be made of uniform values, in the loop or before it. */
static Sum split_induction(Splitter *splitter, const Insn *phi, unsigned depth) {
    Function *function = splitter->builder.function;
    Block *header = phi->block,
          *latch = header->loop && header->loop->header == header && phi->count == 5 ? loop_latch(header->loop) : NULL;
    Insn *next = latch ? reg_def_if(function, phi_input(phi, latch)->reg, OP_ADD) : NULL;
    Reg step = next && insn_input(next, 0) == insn_result(phi) ? uniform(function, insn_input(next, 1)) : 0;
    if (!step || reg_type(function, step) != TYPE_I32) return sum_of(splitter, 0, insn_result(phi));
    const Operand *start = &phi->operands[phi->operands[2].block == latch ? 3 : 1];
    uint64_t *counter = map_at(function->scratch, &splitter->counters, insn_result(phi));
    if (!*counter) {
        Insn *scalar = phi_create(function, header, *counter = reg_create(function, TYPE_I32));
        Builder builder = builder_before(function, next);
        phi_add(function, scalar, build_word(&builder, 0), start[1].block);
        phi_add(function, scalar, build_binary(&builder, OP_ADD, *counter, step), latch);
    }
    Sum travelled = sum_of(splitter, *counter, 0);
    return plus(splitter, split(splitter, start->reg, depth), travelled);
}

static Sum split_constants(Splitter *splitter, Reg reg) {
    Sum sum = sum_of(splitter, 0, 0);
    for (uint32_t at = 0; at < splitter->lanes; at++) {
        Source source = source_of_lane(splitter->builder.function, reg, at);
        int64_t value = 0;
        if (source.value && !reg_is_constant(splitter->builder.function, source.value, &value))
            return sum_of(splitter, 0, reg);
        sum.constants[at] = (uint32_t)value;
    }
    return sum;
}

static Sum split(Splitter *splitter, Reg reg, unsigned depth) {
    Function *function = splitter->builder.function;
    const Insn *def = reg_def(function, reg);
    int64_t by;
    if (uniform(function, reg)) return sum_of(splitter, uniform(function, reg), 0);
    if (def->op == OP_VECTOR) return split_constants(splitter, reg);
    if (!depth--) return sum_of(splitter, 0, reg);
    if (def->op == OP_PHI) return split_induction(splitter, def, depth);
    if (def->op == OP_ADD || def->op == OP_SUB) {
        Sum first = split(splitter, insn_input(def, 0), depth), second = split(splitter, insn_input(def, 1), depth);
        return plus(splitter, first,
                    def->op == OP_SUB ? times(splitter, second, build_word(&splitter->builder, -1)) : second);
    }
    for (unsigned side = 0; side < 2 && def->op == OP_MUL; side++)
        if (uniform(function, insn_input(def, side)))
            return times(splitter, split(splitter, insn_input(def, !side), depth),
                         uniform(function, insn_input(def, side)));
    if (def->op == OP_SHL && reg_is_constant(function, insn_input(def, 1), &by) && (uint64_t)by < 32)
        return times(splitter, split(splitter, insn_input(def, 0), depth),
                     build_word(&splitter->builder, INT64_C(1) << by));
    return sum_of(splitter, 0, reg);
}

/* Constant offsets are counted from the least of them. */
static void rebase(Splitter *splitter, Sum *sum) {
    int32_t least = INT32_MAX;
    for (uint32_t at = 0; at < splitter->lanes; at++) least = MIN(least, (int32_t)sum->constants[at]);
    for (uint32_t at = 0; at < splitter->lanes; at++) sum->constants[at] -= (uint32_t)least;
    sum->common = build_with(&splitter->builder, OP_ADD, sum->common, least);
}

static void split_address(Splitter *splitter, Insn *access) {
    Builder *builder = &splitter->builder;
    Function *function = builder->function;
    unsigned bits = type_bits(reg_type(function, access->operands[0].reg));
    Sum sum = split(splitter, access->operands[2].reg, SEARCH_DEPTH);
    if (!sum.varying) rebase(splitter, &sum);
    bool is_scaled = (bits == 16 || bits == 32) &&
                     (bits_of_constants(splitter, &sum) | (sum.varying ? sum.scale : 0)) % (bits / 8) == 0;
    unsigned shift = is_scaled ? bits / 16 : 0;
    for (uint32_t at = 0; at < splitter->lanes; at++) sum.constants[at] >>= shift;
    sum.scale = (uint32_t)((int32_t)sum.scale >> shift);
    Reg offsets = sum.varying ? build_offsets(splitter, &sum)
                              : build_constants(splitter, sum.constants,
                                                MAX(container_bits(bit_length(bits_of_constants(splitter, &sum) | 1)),
                                                    MIN(container_bits(bits), 32)));
    const Insn *extension = reg_def_if(function, offsets, OP_ZEXT);
    access->operands[1].reg = sum.common;
    access->operands[2].reg =
        extension && !type_is_mask(reg_type(function, insn_input(extension, 0))) ? insn_input(extension, 0) : offsets;
    access->operands[4].reg = build_word(builder, shift);
}

static void split_extraction(Splitter *splitter, Insn *insn) {
    Function *function = splitter->builder.function;
    Type type = reg_type(function, insn_input(insn, 0));
    int64_t lane;
    if (type_element(type) != TYPE_I32 || !insn->block->loop ||
        !reg_is_constant(function, insn_input(insn, 1), &lane) || (uint64_t)lane >= type_lanes(type))
        return;
    splitter->builder = builder_before(function, insn);
    splitter->lanes = type_lanes(type);
    Sum sum = split(splitter, insn_input(insn, 0), SEARCH_DEPTH);
    if (!sum.varying)
        insn_replace(function, insn, build_with(&splitter->builder, OP_ADD, sum.common, (int32_t)sum.constants[lane]));
}

void split_vector_addresses(Function *function) {
    Splitter splitter = {.builder.function = function};
    EACH_FUNCTION_INSN (insn, function) {
        if (insn->op == OP_EXTRACT) split_extraction(&splitter, insn);
        if ((insn->op != OP_GATHER && insn->op != OP_SCATTER) || !reg_equals(function, insn->operands[1].reg, 0) ||
            !reg_equals(function, insn->operands[4].reg, 0))
            continue;
        Type type = reg_type(function, insn->operands[2].reg);
        if (type_element(type) != TYPE_I32 ||
            !reg_equals(function, insn->operands[3].reg, type_bits(reg_type(function, insn->operands[0].reg))))
            continue;
        splitter.builder = builder_before(function, insn);
        splitter.lanes = type_lanes(type);
        split_address(&splitter, insn);
    }
}
