/* Replaces each vector by its lanes. A scalar input of a vector operation counts for every lane. */
#include "ir/print.h"
#include "isel/passes.h"
#include "isel/transfer.h"
#include "targets/target.h"

typedef struct {
    Function *function;
    Builder builder;
    Reg **lanes; /* by register; made on first mention, and given their values by copies */
    Reg *whole;  /* by register: the one scalar that its lanes were cut from, or 0 */
} Scalariser;

static Reg lane_of(Scalariser *scalariser, Reg reg, uint32_t lane) {
    Function *function = scalariser->function;
    Type type = reg_type(function, reg);
    int64_t value;
    if (!type_lanes(type)) return reg;
    if (reg_is_constant(function, reg, &value)) return reg_constant(function, type_element(type), value);
    if (!scalariser->lanes[reg]) scalariser->lanes[reg] = NEW_ARRAY(function->scratch, Reg, type_lanes(type));
    if (!scalariser->lanes[reg][lane]) scalariser->lanes[reg][lane] = reg_create(function, type_element(type));
    return scalariser->lanes[reg][lane];
}

static const Reg *lanes_of(Scalariser *scalariser, Reg reg) {
    uint32_t count = type_lane_count(reg_type(scalariser->function, reg));
    Reg *lanes = NEW_ARRAY(scalariser->function->scratch, Reg, count);
    for (uint32_t lane = 0; lane < count; lane++) lanes[lane] = lane_of(scalariser, reg, lane);
    return lanes;
}

/* Scalars that make the value's bits when laid end to end. */
static const Reg *bits_of(Scalariser *scalariser, Reg reg) {
    return scalariser->whole[reg] ? &scalariser->whole[reg] : lanes_of(scalariser, reg);
}

static void define(Scalariser *scalariser, Builder *builder, Reg reg, uint32_t lane, Reg value) {
    build_copy(builder, lane_of(scalariser, reg, lane), value);
}

/* Piece number `index`, of this type, of the bits that `parts` make when laid end to end. */
static Reg repack(Builder *builder, const Reg *parts, Type type, uint32_t index) {
    unsigned from = type_bits(built_type(builder, parts[0])), start = index * type_bits(type);
    Reg piece = 0;
    for (unsigned part = start / from; part * from < start + type_bits(type); part++) {
        Reg bits = build_with(builder, OP_LSHR, build_bits(builder, parts[part]),
                              part * from < start ? start - part * from : 0);
        bits = build_with(builder, OP_SHL, build_resize(builder, EXTEND_ZERO, type_as_integer(type), bits),
                          part * from > start ? part * from - start : 0);
        piece = piece ? build_binary(builder, OP_OR, piece, bits) : bits;
    }
    return build_convert(builder, OP_BITCAST, type, piece);
}

static void define_from_parts(Scalariser *scalariser, Builder *builder, Reg reg, const Reg *parts) {
    Type type = reg_type(scalariser->function, reg);
    for (uint32_t lane = 0; lane < type_lane_count(type); lane++)
        define(scalariser, builder, reg, lane, repack(builder, parts, type_element(type), lane));
    if (type_bits(built_type(builder, parts[0])) == type_total_bits(type)) scalariser->whole[reg] = parts[0];
}

/* Lanes that are no whole bytes are packed, so they go as one integer. */
static void split_access(Scalariser *scalariser, const Insn *insn) {
    Builder *builder = &scalariser->builder;
    Reg vector = insn->operands[0].reg;
    Type type = built_type(builder, vector),
         part = type_bits(type) % 8 ? type_integer(type_total_bits(type)) : type_element(type);
    uint32_t count = type_total_bits(type) / type_bits(part), size = type_bytes(part);
    const Reg *lanes = lanes_of(scalariser, vector);
    Reg *parts = NEW_ARRAY(scalariser->function->scratch, Reg, count);
    for (uint32_t at = 0; at < count; at++) {
        Reg address = build_with(builder, OP_ADD, insn->operands[1].reg, at * size);
        MemoryFacts facts = memory_piece(insn->memory, at * size, size);
        if (insn->op == OP_STORE) build_store(builder, OP_STORE, repack(builder, lanes, part, at), address, facts);
        else parts[at] = build_load(builder, OP_LOAD, part, address, facts);
    }
    if (insn->op == OP_LOAD) define_from_parts(scalariser, builder, vector, parts);
}

static Reg select_by_index(Builder *builder, Reg index, uint32_t lane, Reg if_equal, Reg otherwise) {
    int64_t constant;
    if (reg_is_constant(builder->function, index, &constant)) return constant == lane ? if_equal : otherwise;
    return build_select(builder, build_with(builder, OP_EQ, index, lane), if_equal, otherwise);
}

static Reg extract(Scalariser *scalariser, Reg vector, Reg index) {
    Reg value = lane_of(scalariser, vector, 0);
    for (uint32_t lane = 1; lane < type_lanes(reg_type(scalariser->function, vector)); lane++)
        value = select_by_index(&scalariser->builder, index, lane, lane_of(scalariser, vector, lane), value);
    return value;
}

static Reg compute_lane(Scalariser *scalariser, const Insn *insn, uint32_t lane) {
    Builder *builder = &scalariser->builder;
    if (insn->op == OP_VECTOR) return insn_input(insn, lane);
    if (insn->op == OP_EXTRACT) return extract(scalariser, insn_input(insn, 0), insn_input(insn, 1));
    Reg inputs[3] = {0};
    for (uint32_t at = 0; at + 1 < insn->count; at++) inputs[at] = lane_of(scalariser, insn_input(insn, at), lane);
    if (insn->op == OP_INSERT) return select_by_index(builder, inputs[2], lane, inputs[1], inputs[0]);
    Reg result = build_typed(builder, insn->op, type_element(built_type(builder, insn_result(insn))), inputs[0],
                             inputs[1], inputs[2]);
    reg_def(builder->function, result)->flags = insn->flags;
    return result;
}

static void split_vector_phi(Scalariser *scalariser, const Insn *phi) {
    for (uint32_t lane = 0; lane < type_lanes(reg_type(scalariser->function, insn_result(phi))); lane++) {
        Insn *part = phi_create(scalariser->function, phi->block, lane_of(scalariser, insn_result(phi), lane));
        EACH_PHI_INPUT (from, phi)
            phi_add(scalariser->function, part, lane_of(scalariser, from->reg, lane), from[1].block);
    }
}

static VectorPassing passing_of(const Function *function, Type type) {
    VectorPassing passing = target_of(function)->vector_passing(function->machine, type);
    if (!passing.part)
        fail(function->diagnostics, "unsupported argument or result of type '%s'", type_text(function, type));
    return passing;
}

/* The lanes that a vector gains are zero. */
static const Reg *widened_lanes(Scalariser *scalariser, Builder *builder, Reg vector, Type widened) {
    Reg *lanes = NEW_ARRAY(builder->function->scratch, Reg, type_lanes(widened));
    Type type = built_type(builder, vector), element = type_element(widened);
    for (uint32_t at = 0; at < type_lanes(widened); at++)
        lanes[at] = at < type_lanes(type) ? build_convert(builder, OP_ZEXT, element, lane_of(scalariser, vector, at))
                                          : reg_constant(builder->function, element, 0);
    return lanes;
}

static void receive_vector(Scalariser *scalariser, Builder *builder, Reg vector, Type widened, const Reg *parts) {
    Type type = built_type(builder, vector);
    if (type == widened) define_from_parts(scalariser, builder, vector, parts);
    else
        for (uint32_t at = 0; at < type_lanes(type); at++)
            define(scalariser, builder, vector, at,
                   build_convert(builder, OP_TRUNC, type_element(type),
                                 repack(builder, parts, type_element(widened), at)));
}

static void pass_vector(void *context, Transfer *transfer, Operand operand, ArgumentFacts facts) {
    Scalariser *scalariser = context;
    Function *function = scalariser->function;
    Reg vector = operand.reg;
    Type type = reg_type(function, vector);
    if (!type_lanes(type)) {
        transfer_add(transfer, operand, facts);
        return;
    }
    VectorPassing passing = passing_of(function, type);
    uint32_t count = type_total_bits(passing.widened) / type_bits(passing.part);
    bool receives = operand_is_def(&operand);
    const Reg *source = receives ? NULL
                        : type == passing.widened
                            ? bits_of(scalariser, vector)
                            : widened_lanes(scalariser, &transfer->before, vector, passing.widened);
    passing.facts.block_length *= MAX(facts.block_length, 1);
    Reg *parts = NEW_ARRAY(function->scratch, Reg, count);
    for (uint32_t at = 0; at < count; at++) {
        operand.reg = parts[at] =
            receives ? reg_create(function, passing.part) : repack(&transfer->before, source, passing.part, at);
        transfer_add(transfer, operand, at % passing.period ? (ArgumentFacts){0} : passing.facts);
    }
    if (receives) receive_vector(scalariser, &transfer->after, vector, passing.widened, parts);
}

static void split_insn(Scalariser *scalariser, Insn *insn) {
    Function *function = scalariser->function;
    Builder *builder = &scalariser->builder;
    *builder = builder_before(function, insn);
    if (is_transfer(insn)) {
        split_transfer(function, insn, pass_vector, scalariser);
        return;
    }
    if (insn->op == OP_PHI) split_vector_phi(scalariser, insn);
    else if (insn_accesses_memory(insn)) split_access(scalariser, insn);
    else if (insn->op == OP_BITCAST)
        define_from_parts(scalariser, builder, insn_result(insn), bits_of(scalariser, insn_input(insn, 0)));
    else if (!insn_is_pure(insn) || insn->op == OP_INTRINSIC)
        fail(function->diagnostics, "unsupported vector operand of inline assembly or a target's intrinsic");
    else
        for (uint32_t lane = 0; lane < type_lane_count(reg_type(function, insn_result(insn))); lane++)
            define(scalariser, builder, insn_result(insn), lane, compute_lane(scalariser, insn, lane));
    insn_remove(insn);
}

static bool names_vector(const Function *function, const Insn *insn) {
    EACH_REGISTER (operand, insn)
        if (type_lanes(reg_type(function, operand->reg))) return true;
    return false;
}

void scalarise_vectors(Function *function) {
    Scalariser scalariser = {.function = function,
                             .lanes = NEW_ARRAY(function->scratch, Reg *, function->registers.count),
                             .whole = NEW_ARRAY(function->scratch, Reg, function->registers.count)};
    EACH_FUNCTION_INSN (insn, function)
        if (names_vector(function, insn)) split_insn(&scalariser, insn);
}
