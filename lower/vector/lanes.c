/* Does a vector operation lane by lane, in scalars. */
#include "lower/lowering.h"
#include "lower/vector/vectors.h"

const Reg *lanes_of(Lowerer *lowerer, Reg reg) {
    uint32_t count = type_lane_count(reg_type(lowerer->function, reg));
    Reg *lanes = new_registers(lowerer, count);
    for (uint32_t lane = 0; lane < count; lane++) lanes[lane] = lane_of(lowerer, reg, lane);
    return lanes;
}

const Reg *bits_of(Lowerer *lowerer, Reg reg) {
    return lowerer->values[reg].whole ? &lowerer->values[reg].whole : lanes_of(lowerer, reg);
}

static void define(Lowerer *lowerer, Reg reg, const Reg *lanes) {
    if (type_lanes(reg_type(lowerer->function, reg))) set_home(lowerer, reg, (Layout){0}, lanes);
    else build_copy(&lowerer->builder, reg, lanes[0]);
}

Reg repack(Builder *builder, const Reg *parts, Type type, uint32_t index) {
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

void define_from_bits(Lowerer *lowerer, Reg reg, const Reg *parts) {
    Type type = reg_type(lowerer->function, reg);
    Reg *lanes = new_registers(lowerer, type_lane_count(type));
    for (uint32_t lane = 0; lane < type_lane_count(type); lane++)
        lanes[lane] = repack(&lowerer->builder, parts, type_element(type), lane);
    define(lowerer, reg, lanes);
    if (type_bits(reg_type(lowerer->function, parts[0])) == type_total_bits(type))
        lowerer->values[reg].whole = parts[0];
}

/* ---- Accesses ---- */

/* Lanes that are no whole bytes are packed, so they go as one integer. */
static void split_access(Lowerer *lowerer, const Insn *insn) {
    Builder *builder = &lowerer->builder;
    Reg vector = insn->operands[0].reg;
    Type type = built_type(builder, vector),
         part = type_bits(type) % 8 ? type_integer(type_total_bits(type)) : type_element(type);
    uint32_t count = type_total_bits(type) / type_bits(part), size = type_bytes(part);
    const Reg *lanes = insn->op == OP_STORE ? lanes_of(lowerer, vector) : NULL;
    Reg *parts = new_registers(lowerer, count);
    for (uint32_t at = 0; at < count; at++) {
        Reg address = build_with(builder, OP_ADD, insn->operands[1].reg, at * size);
        MemoryFacts facts = memory_piece(insn->memory, at * size, size);
        if (lanes) build_store(builder, OP_STORE, repack(builder, lanes, part, at), address, facts);
        else parts[at] = build_load(builder, OP_LOAD, part, address, facts);
    }
    if (!lanes) define_from_bits(lowerer, vector, parts);
}

static bool is_scattered(const Insn *insn) { return insn->op == OP_GATHER || insn->op == OP_SCATTER; }

static Reg lane_address(Lowerer *lowerer, const Insn *insn, uint32_t lane, uint32_t size) {
    Builder *builder = &lowerer->builder;
    if (!is_scattered(insn)) return build_with(builder, OP_ADD, insn->operands[1].reg, lane * size);
    Reg offset = build_resize(builder, EXTEND_ZERO, TYPE_I32, lane_of(lowerer, insn->operands[2].reg, lane));
    return build_binary(builder, OP_ADD, insn->operands[1].reg,
                        build_binary(builder, OP_SHL, offset, insn->operands[4].reg));
}

/* A lane that is off accesses a spare stack slot, so no branch is needed. */
static void split_irregular_access(Lowerer *lowerer, const Insn *insn) {
    Builder *builder = &lowerer->builder;
    Reg vector = insn->operands[0].reg;
    Type type = built_type(builder, vector), element = type_element(type);
    uint32_t size = type_bytes(element);
    Reg spare = insn_mask(insn) ? build_slot(builder, size, 8) : 0, *lanes = new_registers(lowerer, type_lanes(type));
    for (uint32_t at = 0; at < type_lanes(type); at++) {
        Reg address = lane_address(lowerer, insn, at, size),
            is_on = spare ? lane_of(lowerer, insn_mask(insn)->reg, at) : 0;
        if (spare) address = build_select(builder, is_on, address, spare);
        MemoryFacts facts = {.size = size,
                             .align = align_at(MIN(insn->memory->align, 8), is_scattered(insn) ? 0 : at * size)};
        if (!insn->result_count) build_store(builder, OP_STORE, lane_of(lowerer, vector, at), address, facts);
        else lanes[at] = build_load(builder, OP_LOAD, element, address, facts);
        if (insn->result_count && spare)
            lanes[at] = build_select(builder, is_on, lanes[at], reg_constant(lowerer->function, element, 0));
    }
    if (insn->result_count) define(lowerer, vector, lanes);
}

/* ---- Arithmetic ---- */

static Reg select_by_index(Builder *builder, Reg index, uint32_t lane, Reg if_equal, Reg otherwise) {
    return build_select(builder, build_with(builder, OP_EQ, index, lane), if_equal, otherwise);
}

static Reg extract(Lowerer *lowerer, Reg vector, Reg index) {
    uint32_t count = type_lanes(reg_type(lowerer->function, vector));
    int64_t constant;
    if (reg_is_constant(lowerer->function, index, &constant))
        return lane_of(lowerer, vector, (uint64_t)constant < count ? constant : 0);
    Reg value = lane_of(lowerer, vector, 0);
    for (uint32_t lane = 1; lane < count; lane++)
        value = select_by_index(&lowerer->builder, index, lane, lane_of(lowerer, vector, lane), value);
    return value;
}

static Reg reduce(Lowerer *lowerer, const Insn *insn) {
    Reg vector = insn_input(insn, 0), result = lane_of(lowerer, vector, 0);
    int64_t op;
    reg_is_constant(lowerer->function, insn_input(insn, 1), &op);
    for (uint32_t lane = 1; lane < type_lanes(reg_type(lowerer->function, vector)); lane++)
        result = build_binary(&lowerer->builder, op, result, lane_of(lowerer, vector, lane));
    return result;
}

static Reg compute_lane(Lowerer *lowerer, const Insn *insn, uint32_t lane) {
    Builder *builder = &lowerer->builder;
    if (insn->op == OP_EXTRACT) return extract(lowerer, insn_input(insn, 0), insn_input(insn, 1));
    if (insn->op == OP_REDUCE) return reduce(lowerer, insn);
    Reg inputs[3] = {0};
    for (uint32_t at = 0; at + 1 < insn->count; at++) inputs[at] = lane_of(lowerer, insn_input(insn, at), lane);
    if (insn->op == OP_INSERT) return select_by_index(builder, inputs[2], lane, inputs[1], inputs[0]);
    if (insn->op == OP_UADD_SAT || insn->op == OP_USUB_SAT)
        return build_unsigned_saturated(builder, insn->op, inputs[0], inputs[1]);
    if (opcode_shifts(insn->op)) inputs[1] = build_resize(builder, EXTEND_ZERO, TYPE_I32, inputs[1]);
    Reg result = build_typed(builder, insn->op, type_element(built_type(builder, insn_result(insn))), inputs[0],
                             inputs[1], inputs[2]);
    reg_def(builder->function, result)->flags = insn->flags;
    return result;
}

void lower_by_lanes(Lowerer *lowerer, const Insn *insn) {
    if (insn_accesses_memory(insn)) {
        (is_scattered(insn) || insn_mask(insn) ? split_irregular_access : split_access)(lowerer, insn);
    } else if (insn->op == OP_BITCAST) {
        define_from_bits(lowerer, insn_result(insn), bits_of(lowerer, insn_input(insn, 0)));
    } else {
        uint32_t count = type_lane_count(reg_type(lowerer->function, insn_result(insn)));
        Reg *lanes = new_registers(lowerer, count);
        REQUIRE(lowerer->function, !needs_vector_unit(insn->op), "'%s' has no scalar form", insn->info->name);
        for (uint32_t lane = 0; lane < count; lane++) lanes[lane] = compute_lane(lowerer, insn, lane);
        define(lowerer, insn_result(insn), lanes);
    }
}
