/* Reductions in vector registers. */
#include "lower/vector/vectors.h"

enum { SCALAR_LANES = 4 };

static Reg build_scalar(Builder *builder, Opcode op, Type type, const Reg *inputs, uint32_t count, Reg mask) {
    Operand operands[4] = {operand_def(reg_create(builder->function, type))};
    for (uint32_t at = 0; at < count; at++) operands[at + 1] = operand_use(inputs[at]);
    Insn *insn = build_insn(builder, op, operands, count + 1);
    if (mask) insn_add_operand(builder->function, insn, operand_mask(mask));
    return insn_result(insn);
}

/* Where the unit has no long sum of such narrow lanes, a word cannot overflow either. */
static Reg lower_sum(Lowerer *lowerer, const Insn *insn, Layout layout) {
    Builder *builder = &lowerer->builder;
    Extension extension = container_extension(insn->op);
    uint32_t count = insn->op == OP_SDOT || insn->op == OP_UDOT ? 2 : 1;
    const Reg *parts[2],
        *masks = insn_mask(insn) ? parts_of(lowerer, insn_mask(insn)->reg, 0, layout, EXTEND_NONE) : NULL;
    for (uint32_t at = 0; at < count; at++)
        parts[at] = parts_of(lowerer, insn_input(insn, at + 1), 0, layout, extension);
    Type wanted = built_type(builder, insn_result(insn));
    bool is_widened = wanted == TYPE_I64 && count * layout.bits <= 16;
    Reg sum = is_widened ? build_word(builder, 0) : insn_input(insn, 0);
    for (uint32_t at = 0; at < parts_in(lowerer, built_type(builder, insn_input(insn, 1)), layout); at++)
        sum = build_scalar(builder, insn->op, built_type(builder, sum),
                           (Reg[]){sum, parts[0][at], parts[count - 1][at]}, count + 1, masks ? masks[at] : 0);
    return is_widened
               ? build_binary(builder, OP_ADD, insn_input(insn, 0), build_resize(builder, extension, wanted, sum))
               : sum;
}

static Reg in_one_instruction(Lowerer *lowerer, Opcode op, Reg part) {
    Builder *builder = &lowerer->builder;
    Opcode across = op == OP_ADD ? OP_USUM : op >= OP_SMIN && op <= OP_UMAX ? OP_REDUCE_SMIN + op - OP_SMIN : 0;
    if (!across ||
        !target_supports(lowerer->function, across, TYPE_I32, op == OP_ADD ? TYPE_I32 : built_type(builder, part)))
        return 0;
    return op == OP_ADD ? build_scalar(builder, across, TYPE_I32, (Reg[]){build_word(builder, 0), part}, 2, 0)
                        : build_scalar(builder, across, TYPE_I32, &part, 1, 0);
}

/* Neighbours are joined first, as llc joins them: the order decides how floats are rounded. */
static Reg by_halving(Lowerer *lowerer, Operation operation, Type element, Reg part, unsigned size, unsigned bytes) {
    Builder *builder = &lowerer->builder;
    for (; bytes / size > SCALAR_LANES; size *= 2) {
        ByteMap map = empty_byte_map(lowerer->unit->bits / 8);
        for (unsigned at = 0; at < bytes; at++) map.from[at] = (int16_t)(at & size ? ANY_BYTE : at + size);
        Reg swapped =
            build_convert(builder, OP_BITCAST, built_type(builder, part), lowerer->unit->permute(builder, &part, &map));
        part = build_in_containers(builder, operation, element, (Reg[]){part, swapped, 0});
        if (!part) return 0;
    }
    Reg lanes[SCALAR_LANES];
    for (unsigned at = 0; at < SCALAR_LANES; at++) lanes[at] = extract_lane(lowerer, part, element, at * size);
    Reg low = build_binary(builder, operation.op, lanes[0], lanes[1]);
    return build_binary(builder, operation.op, low, build_binary(builder, operation.op, lanes[2], lanes[3]));
}

static Reg any_or_all(Lowerer *lowerer, Opcode op, Reg mask, Layout layout, unsigned bytes) {
    Builder *builder = &lowerer->builder;
    Type element = type_integer(layout.bits), type = native_type(lowerer->unit, element);
    if (!target_supports(lowerer->function, OP_MASK_BITS, TYPE_I32, built_type(builder, mask))) {
        Reg lanes = build_select(builder, mask, reg_constant(lowerer->function, type, -1),
                                 reg_constant(lowerer->function, type, 0));
        return build_convert(builder, OP_TRUNC, TYPE_I1,
                             by_halving(lowerer, (Operation){op, 0}, element, lanes, layout.bits / 8, bytes));
    }
    int64_t firsts = (int64_t)(low_mask(bytes) / low_mask(layout.bits / 8));
    Reg bits = build_with(builder, OP_AND, build_scalar(builder, OP_MASK_BITS, TYPE_I32, &mask, 1, 0), firsts);
    return op == OP_OR    ? build_with(builder, OP_NE, bits, 0)
           : op == OP_AND ? build_with(builder, OP_EQ, bits, firsts)
                          : 0;
}

static Reg lower_reduce(Lowerer *lowerer, const Insn *insn, Layout layout) {
    Builder *builder = &lowerer->builder;
    Reg vector = insn_input(insn, 0);
    Type type = built_type(builder, vector), element = type_element(type);
    const Form *home = lowerer->values[vector].home;
    int64_t op;
    reg_is_constant(lowerer->function, insn_input(insn, 1), &op);
    if (home) layout = home->layout;
    if (element == TYPE_I1 && op != OP_OR && op != OP_AND && op != OP_XOR) return 0;
    if (!layout.bits || layout.bits > 32 || !is_power_of_two(type_lanes(type)) || type_lanes(type) < SCALAR_LANES)
        return 0;
    if (type_lanes(type) < slots_of(lowerer, layout) * layout.ways) layout.ways = 1;
    unsigned bytes = MIN(type_lanes(type), slots_of(lowerer, layout)) * layout.bits / 8;
    uint32_t count = parts_in(lowerer, type, layout);
    Reg *parts = arena_copy(lowerer->function->scratch, parts_of(lowerer, vector, 0, layout, container_extension(op)),
                            count * sizeof(Reg));
    while (count /= 2)
        for (uint32_t at = 0; at < count; at++) {
            Reg inputs[3] = {parts[at], parts[at + count]};
            parts[at] = build_in_containers(builder, (Operation){op, insn->flags}, element, inputs);
            if (!parts[at]) return 0;
        }
    if (element == TYPE_I1) return any_or_all(lowerer, op, parts[0], layout, bytes);
    Reg word = 8 * bytes == lowerer->unit->bits ? in_one_instruction(lowerer, op, parts[0]) : 0;
    return word ? build_convert(builder, OP_TRUNC, element, word)
                : by_halving(lowerer, (Operation){op, insn->flags}, element, parts[0], layout.bits / 8, bytes);
}

bool lower_reduction(Lowerer *lowerer, const Insn *insn, Layout layout) {
    Reg result = (insn->op == OP_REDUCE ? lower_reduce : lower_sum)(lowerer, insn, layout);
    if (result) build_copy(&lowerer->builder, insn_result(insn), result);
    return result;
}
