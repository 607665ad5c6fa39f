/* Gives a vector's lanes, or its registers in any layout. */
#include "ir/cfg.h"
#include "lower/lowering.h"
#include "lower/vector/vectors.h"

Type part_type(const Lowerer *lowerer, Type type, Layout layout) {
    Type element =
        type_bits(type) == 1 || type_bits(type) == layout.bits ? type_element(type) : type_integer(layout.bits);
    return type_vector(element, slots_of(lowerer, layout));
}

void set_home(Lowerer *lowerer, Reg reg, Layout layout, const Reg *regs) {
    lowerer->values[reg].home =
        arena_copy(lowerer->function->scratch, &(Form){.layout = layout, .regs = regs}, sizeof(Form));
}

static uint32_t lane_at(const Lowerer *lowerer, Layout layout, uint32_t part, uint32_t slot) {
    return (part / layout.ways * slots_of(lowerer, layout) + slot) * layout.ways + part % layout.ways;
}

Place place_of_lane(const Lowerer *lowerer, Source source) {
    const Form *home = lowerer->values[source.value].home;
    uint32_t ways = home->layout.ways, slots = slots_of(lowerer, home->layout), turn = source.lane / ways;
    return (Place){home->regs[turn / slots * ways + source.lane % ways], turn % slots * home->layout.bits / 8};
}

Reg lanes_on(Builder *builder, const Insn *mask) {
    Reg base = insn_input(mask, 0), count = insn_input(mask, 1);
    return reg_equals(builder->function, base, 0) ? count : build_unsigned_saturated(builder, OP_USUB_SAT, count, base);
}

Reg lane_of(Lowerer *lowerer, Reg reg, uint32_t lane) {
    Function *function = lowerer->function;
    Type type = reg_type(function, reg);
    if (!type_lanes(type)) return reg;
    Source source = source_of_lane(function, reg, lane);
    if (!source.value) return reg_constant(function, type_element(type), 0);
    if (!type_lanes(reg_type(function, source.value))) return source.value;
    const Form *home = lowerer->values[source.value].home;
    if (!home)
        return build_with(&lowerer->builder, OP_UGT, lanes_on(&lowerer->builder, reg_def(function, source.value)),
                          source.lane);
    if (!home->layout.bits) return home->regs[source.lane];
    Place place = place_of_lane(lowerer, source);
    return extract_lane(lowerer, place.part, type_element(type), place.byte);
}

/* Compares the count with each lane's number. */
static Reg compared_lane_mask(Lowerer *lowerer, const Insn *mask, Layout layout, uint32_t part) {
    Builder *builder = &lowerer->builder;
    Type element = type_integer(MIN(layout.bits, 32));
    uint32_t first = lane_at(lowerer, layout, part, 0), size = type_bytes(element), slots = slots_of(lowerer, layout);
    uint8_t numbers[MAX_VECTOR_BYTES] = {0};
    for (uint32_t at = 0; at < lowerer->unit->bits / 8; at += size) numbers[at] = at / (layout.bits / 8);
    Reg count = build_unsigned_saturated(builder, OP_USUB_SAT, lanes_on(builder, mask), build_word(builder, first));
    count = build_with(builder, OP_ADD, build_with(builder, OP_UMIN, count, slots * layout.ways), layout.ways - 1);
    Reg counts = build_typed(builder, OP_SPLAT, native_type(lowerer->unit, element),
                             build_with(builder, OP_LSHR, count, trailing_zeros(layout.ways)), 0, 0);
    Reg is_on = build_binary(builder, OP_UGT, counts,
                             build_as_lanes(builder, build_vector_constant(builder, numbers), element));
    return build_convert(builder, OP_BITCAST, type_vector(TYPE_I1, slots), is_on);
}

static Reg lane_mask_part(Lowerer *lowerer, const Insn *mask, Layout layout, uint32_t part) {
    Builder *builder = &lowerer->builder;
    Type type = type_vector(TYPE_I1, slots_of(lowerer, layout));
    uint32_t first = lane_at(lowerer, layout, part, 0), ways = layout.ways;
    if (!target_supports(lowerer->function, OP_LANE_MASK, type, TYPE_I32))
        return compared_lane_mask(lowerer, mask, layout, part);
    if (!first && ways == 1)
        return build_typed(builder, OP_LANE_MASK, type, insn_input(mask, 0), insn_input(mask, 1), 0);
    Reg count = lanes_on(builder, mask);
    if (ways == 1) return build_typed(builder, OP_LANE_MASK, type, build_word(builder, first), count, 0);
    count = build_with(builder, OP_UMIN, count, type_lanes(built_type(builder, insn_result(mask))));
    count =
        build_with(builder, OP_LSHR, build_with(builder, OP_ADD, count, ways - 1 - first % ways), trailing_zeros(ways));
    return build_typed(builder, OP_LANE_MASK, type, build_word(builder, first / ways), count, 0);
}

static const Reg *build_parts(Lowerer *lowerer, Reg reg, Type type, Layout layout, Extension extension) {
    const Insn *lane_mask = reg_def_if(lowerer->function, reg, OP_LANE_MASK);
    Reg *parts = new_registers(lowerer, parts_in(lowerer, type, layout));
    for (uint32_t part = 0; part < parts_in(lowerer, type, layout); part++) {
        Source sources[MAX_VECTOR_BYTES] = {0};
        for (uint32_t slot = 0; slot < slots_of(lowerer, layout); slot++)
            if (lane_at(lowerer, layout, part, slot) < type_lanes(type))
                sources[slot] = source_of_lane(lowerer->function, reg, lane_at(lowerer, layout, part, slot));
        parts[part] = lane_mask ? lane_mask_part(lowerer, lane_mask, layout, part)
                                : pick_lanes(lowerer, sources, type_element(type), layout.bits, extension);
    }
    return parts;
}

static bool has_layout(const Form *form, Layout layout) {
    return form->layout.bits == layout.bits && form->layout.ways == layout.ways;
}

/* It is built next to the definition, for all readers; but not inside a loop that the reader has left. */
static const Reg *remembered_parts(Lowerer *lowerer, Reg reg, Type type, Layout layout, Extension extension) {
    VectorValue *value = &lowerer->values[reg];
    for (const Form *form = value->others; form; form = form->next)
        if (has_layout(form, layout) && form->extension == extension) return form->regs;
    const Block *block = value->anchor ? value->anchor->block : NULL;
    if (!block || (block->loop && !loop_contains(block->loop, lowerer->builder.block)))
        return build_parts(lowerer, reg, type, layout, extension);
    Builder reader = lowerer->builder;
    lowerer->builder =
        builder_before(lowerer->function, value->anchor->op == OP_PHI ? block_body(block) : value->anchor->next);
    Form form = {layout, extension, build_parts(lowerer, reg, type, layout, extension), value->others};
    lowerer->builder = reader;
    value->others = arena_copy(lowerer->function->scratch, &form, sizeof form);
    return form.regs;
}

static bool is_made_of_scalars(const Function *function, Reg reg, Type type) {
    for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
        Source source = source_of_lane(function, reg, lane);
        if (source.value && type_lanes(reg_type(function, source.value))) return false;
    }
    return true;
}

const Reg *parts_of(Lowerer *lowerer, Reg reg, uint32_t lanes, Layout layout, Extension extension) {
    Type type = reg_type(lowerer->function, reg);
    if (type_bits(type) == 1 || type_bits(type) >= layout.bits || type_is_float(type)) extension = EXTEND_NONE;
    if (!type_lanes(type)) return build_parts(lowerer, reg, type_vector(type, lanes), layout, extension);
    if (is_made_of_scalars(lowerer->function, reg, type))
        return remembered_parts(lowerer, reg, type, layout, extension);
    const Form *home = lowerer->values[reg].home;
    const Reg *plain =
        home && has_layout(home, layout) ? home->regs : remembered_parts(lowerer, reg, type, layout, EXTEND_NONE);
    if (!extension) return plain;
    Reg *extended = new_registers(lowerer, parts_in(lowerer, type, layout));
    for (uint32_t at = 0; at < parts_in(lowerer, type, layout); at++)
        extended[at] = build_extend_within(&lowerer->builder, extension, plain[at], type_bits(type));
    return extended;
}
