/* Vectors as arguments and results. */
#include "ir/print.h"
#include "lower/convention.h"
#include "lower/transfer.h"
#include "lower/vector/vectors.h"

typedef struct {
    Lowerer *lowerer;
    bool uses_float_registers;
} Passer;

static VectorPassing passing_of(const Function *function, Type type) {
    VectorPassing passing = target_of(function)->calls.vector_passing(function->machine, type);
    if (!passing.part)
        fail(function->diagnostics, "unsupported argument or result of type '%s'", type_text(function, type));
    return passing;
}

/* The lanes that a vector gains are zero. */
static const Reg *widened_lanes(Lowerer *lowerer, Reg vector, Type widened) {
    Builder *builder = &lowerer->builder;
    Reg *lanes = new_registers(lowerer, type_lanes(widened));
    Type type = built_type(builder, vector), element = type_element(widened);
    for (uint32_t at = 0; at < type_lanes(widened); at++)
        lanes[at] = at < type_lanes(type) ? build_convert(builder, OP_ZEXT, element, lane_of(lowerer, vector, at))
                                          : reg_constant(builder->function, element, 0);
    return lanes;
}

static void receive_scalars(Lowerer *lowerer, Reg vector, Type widened, const Reg *parts) {
    Builder *builder = &lowerer->builder;
    Type type = built_type(builder, vector);
    if (type == widened) {
        define_from_bits(lowerer, vector, parts);
        return;
    }
    Reg *lanes = new_registers(lowerer, type_lanes(type));
    for (uint32_t at = 0; at < type_lanes(type); at++)
        lanes[at] =
            build_convert(builder, OP_TRUNC, type_element(type), repack(builder, parts, type_element(widened), at));
    set_home(lowerer, vector, (Layout){0}, lanes);
}

static void pass_as_scalars(Lowerer *lowerer, Transfer *transfer, Operand operand, VectorPassing passing) {
    Reg vector = operand.reg;
    uint32_t count = type_total_bits(passing.widened) / type_bits(passing.part);
    bool receives = operand_is_def(&operand);
    const Reg *source = receives ? NULL
                        : reg_type(lowerer->function, vector) == passing.widened
                            ? bits_of(lowerer, vector)
                            : widened_lanes(lowerer, vector, passing.widened);
    Reg *parts = new_registers(lowerer, count);
    for (uint32_t at = 0; at < count; at++) {
        operand.reg = parts[at] = receives ? reg_create(lowerer->function, passing.part)
                                           : repack(&lowerer->builder, source, passing.part, at);
        transfer_add(transfer, operand, at % passing.period ? (ArgumentFacts){0} : passing.facts);
    }
    if (receives) receive_scalars(lowerer, vector, passing.widened, parts);
}

/* Where the convention has no use for a whole register, its parts go one by one. */
static Reg pass_register(const Passer *passer, Transfer *transfer, Reg value, Type type, VectorPassing passing) {
    Builder *builder = &passer->lowerer->builder;
    Function *function = builder->function;
    if (passer->uses_float_registers) {
        passing.facts.block_length /= passing.period;
        Operand whole = value ? operand_use(value) : operand_def(reg_create(function, type));
        transfer_add(transfer, whole, passing.facts);
        return whole.reg;
    }
    Operand made[5] = {operand_def(reg_create(function, native_type(passer->lowerer->unit, passing.part)))};
    for (uint32_t at = 0; at < passing.period; at++) {
        Reg part = value ? extract_lane(passer->lowerer, value, passing.part, at * type_bytes(passing.part))
                         : reg_create(function, passing.part);
        transfer_add(transfer, value ? operand_use(part) : operand_def(part), at ? (ArgumentFacts){0} : passing.facts);
        made[at + 1] = operand_use(part);
    }
    return value ? value
                 : build_convert(builder, OP_BITCAST, type,
                                 insn_result(build_insn(builder, OP_VECTOR, made, passing.period + 1)));
}

/* The convention's parts are registers or pairs. A mask goes as lanes that are 1 where it is on. */
static void pass_in_groups(Lowerer *lowerer, Transfer *transfer, Operand operand, VectorPassing passing) {
    Builder *builder = &lowerer->builder;
    Type type = reg_type(lowerer->function, operand.reg), part = native_type(lowerer->unit, passing.part);
    Layout layout = {type_bits(part), 1};
    uint32_t count = type_total_bits(passing.widened) / lowerer->unit->bits,
             ways = type_total_bits(passing.part) / lowerer->unit->bits, filled = parts_in(lowerer, type, layout);
    Reg value = operand.reg, *parts = new_registers(lowerer, count), one = reg_constant(lowerer->function, part, 1),
        zero = reg_constant(lowerer->function, part, 0);
    const Reg *given = operand_is_def(&operand) ? NULL : parts_of(lowerer, value, 0, layout, EXTEND_NONE);
    for (uint32_t at = 0; given && at < count; at++)
        parts[at] = at >= filled ? zero : type_is_mask(type) ? build_select(builder, given[at], one, zero) : given[at];
    for (uint32_t at = 0; at < count; at += ways) {
        operand.reg =
            given ? build_join(builder, passing.part, parts + at, ways) : reg_create(lowerer->function, passing.part);
        transfer_add(transfer, operand, passing.facts);
        if (!given) build_split(builder, operand.reg, part, parts + at, ways);
    }
    for (uint32_t at = 0; !given && type_is_mask(type) && at < filled; at++)
        parts[at] = build_with(builder, OP_NE, build_binary(builder, OP_AND, parts[at], one), 0);
    if (!given) set_home(lowerer, value, layout, parts);
}

static void pass_in_vectors(const Passer *passer, Transfer *transfer, Operand operand, VectorPassing passing) {
    Lowerer *lowerer = passer->lowerer;
    Type type = reg_type(lowerer->function, operand.reg);
    Layout layout = {type_bits(passing.widened), 1};
    const Reg *given = operand_is_def(&operand) ? NULL : parts_of(lowerer, operand.reg, 0, layout, EXTEND_NONE);
    Reg *parts = new_registers(lowerer, parts_in(lowerer, type, layout));
    for (uint32_t at = 0; at < parts_in(lowerer, type, layout); at++)
        parts[at] = pass_register(passer, transfer, given ? given[at] : 0, part_type(lowerer, type, layout), passing);
    if (!given) set_home(lowerer, operand.reg, layout, parts);
}

static void pass_vector(void *context, Transfer *transfer, Operand operand, ArgumentFacts facts) {
    const Passer *passer = context;
    Lowerer *lowerer = passer->lowerer;
    Type type = reg_type(lowerer->function, operand.reg);
    if (!type_lanes(type)) {
        transfer_add(transfer, operand, facts);
        return;
    }
    VectorPassing passing = passing_of(lowerer->function, type);
    passing.facts.block_length *= MAX(facts.block_length, 1);
    lowerer->builder = operand_is_def(&operand) ? transfer->after : transfer->before;
    if (type_lanes(passing.part)) pass_in_groups(lowerer, transfer, operand, passing);
    else if (passing.is_in_vectors && lowerer->unit && !type_is_mask(type))
        pass_in_vectors(passer, transfer, operand, passing);
    else pass_as_scalars(lowerer, transfer, operand, passing);
}

void lower_transfer(Lowerer *lowerer, Insn *insn) {
    const Signature *signature = insn->op == OP_CALL ? insn->signature : &lowerer->function->signature;
    Passer passer = {lowerer, assigner_for_arguments(lowerer->function, signature).uses_float_registers};
    split_transfer(lowerer->function, insn, pass_vector, &passer);
}
