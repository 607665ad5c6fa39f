/* Puts any lanes together in one vector register, and takes one lane out. */
#include "lower/lowering.h"
#include "lower/vector/vectors.h"

enum { MOST_DIRECT_INSERTS = 2 };

Reg build_as_lanes(Builder *builder, Reg part, Type element) {
    const Insn *cast = reg_def_if(builder->function, part, OP_BITCAST);
    return build_convert(builder, OP_BITCAST, native_type(builder->function->machine->vectors, element),
                         cast ? insn_input(cast, 0) : part);
}

static Reg build_across(Builder *builder, Opcode op, Type type, const Operand *inputs, uint32_t count) {
    Operand operands[MAX_VECTOR_BYTES + 1] = {operand_def(reg_create(builder->function, type))};
    memcpy(operands + 1, inputs, count * sizeof *inputs);
    return insn_result(build_insn(builder, op, operands, count + 1));
}

static Reg mask_as_lanes(Builder *builder, Reg mask) {
    unsigned lanes = type_lanes(built_type(builder, mask));
    Type type = type_vector(type_integer(builder->function->machine->vectors->bits / lanes), lanes);
    return build_select(builder, mask, reg_constant(builder->function, type, -1),
                        reg_constant(builder->function, type, 0));
}

static MemoryFacts buffer_facts(const Function *function, Reg buffer) {
    uint32_t slot = reg_def(function, buffer)->operands[1].index;
    return (MemoryFacts){.object_kind = OBJECT_PRIVATE,
                         .object = slot,
                         .has_offset = true,
                         .size = function->frame.slots.items[slot].size,
                         .align = function->frame.slots.items[slot].align};
}

static Reg new_buffer(Lowerer *lowerer) {
    return build_slot(&lowerer->builder, lowerer->unit->bits / 8, greatest_slot_align(lowerer->function));
}

/* The register is stored once for all the lanes that a block reads, since only the first of them has to wait. */
static Reg lane_from_memory(Lowerer *lowerer, Reg part, Type element, unsigned byte) {
    Function *function = lowerer->function;
    Block *block = lowerer->builder.block;
    uint64_t *buffer = map_at(function->scratch, &lowerer->buffers, key_of_pair(part, block->id));
    if (!*buffer) {
        Insn *def = reg_def(function, part), *body = block_body(block);
        Builder builder = builder_before(function, def->block == block && def->op != OP_PHI         ? def->next
                                                   : body->op == OP_ENTRY || body->op == OP_RECEIVE ? body->next
                                                                                                    : body);
        *buffer = new_buffer(lowerer);
        build_store(&builder, OP_STORE, type_is_mask(reg_type(function, part)) ? mask_as_lanes(&builder, part) : part,
                    *buffer, buffer_facts(function, *buffer));
    }
    MemoryFacts facts = buffer_facts(function, *buffer);
    Type loaded = type_is_float(element) ? element : type_integer(container_bits(element));
    Reg lane = build_load(&lowerer->builder, OP_LOAD, loaded, build_with(&lowerer->builder, OP_ADD, *buffer, byte),
                          memory_piece(&facts, byte, type_bytes(loaded)));
    return build_convert(&lowerer->builder, OP_TRUNC, element, lane);
}

Reg extract_lane(Lowerer *lowerer, Reg part, Type element, unsigned byte) {
    Builder *builder = &lowerer->builder;
    Type type = built_type(builder, part);
    if (type_is_mask(type) && target_supports(lowerer->function, OP_MASK_BITS, TYPE_I32, type))
        return build_convert(builder, OP_TRUNC, TYPE_I1,
                             build_with(builder, OP_LSHR,
                                        build_across(builder, OP_MASK_BITS, TYPE_I32, OPERANDS(operand_use(part))),
                                        byte));
    if (core_of(lowerer->function)->lane_delay) return lane_from_memory(lowerer, part, element, byte);
    bool is_direct = type_is_float(element) &&
                     target_supports(lowerer->function, OP_EXTRACT, element, native_type(lowerer->unit, element));
    unsigned bits = is_direct ? type_bits(element) : MIN(container_bits(element), 32);
    Reg lane = build_across(builder, OP_EXTRACT, is_direct ? element : TYPE_I32,
                            OPERANDS(operand_use(build_as_lanes(builder, part, is_direct ? element : bits)),
                                     operand_use(build_word(builder, byte * 8 / bits))));
    if (is_direct) return lane;
    if (type_bits(element) > 32) lane = build_pair(builder, lane, extract_lane(lowerer, part, TYPE_I32, byte + 4));
    return build_convert(builder, OP_BITCAST, element,
                         build_convert(builder, OP_TRUNC, type_as_integer(element), lane));
}

/* The lanes of one register, sorted by where they come from. */
typedef struct {
    Lowerer *lowerer;
    Builder *builder;
    Type element, type;
    unsigned size, slots; /* the bytes of a container, and how many there are */
    Extension extension;
    ByteMap map;
    Reg parts[MAX_VECTOR_BYTES + 1], scalars[MAX_VECTOR_BYTES];
    unsigned part_count, scalar_count, constant_count;
} Picker;

static void take_bytes(Picker *picker, unsigned slot, Place place, unsigned count) {
    unsigned index = 0;
    while (index < picker->part_count && picker->parts[index] != place.part) index++;
    picker->parts[index] = place.part;
    picker->part_count = MAX(picker->part_count, index + 1);
    for (unsigned at = 0; at < count; at++)
        picker->map.from[slot * picker->size + at] = (int16_t)(index * picker->slots * picker->size + place.byte + at);
}

static bool is_constant(const Picker *picker, unsigned slot, int64_t *value) {
    Reg scalar = picker->scalars[slot];
    if (!scalar || !reg_is_constant(picker->builder->function, scalar, value)) return false;
    if (picker->extension == EXTEND_ZERO) *value = (int64_t)zero_extend(*value, type_bits(picker->element));
    return true;
}

static void sort_lane(Picker *picker, unsigned slot, Source source) {
    Lowerer *lowerer = picker->lowerer;
    const Form *home =
        type_lanes(reg_type(lowerer->function, source.value)) ? lowerer->values[source.value].home : NULL;
    if (home && home->layout.bits) {
        take_bytes(
            picker, slot, place_of_lane(lowerer, source),
            MIN(type_bits(picker->element) == 1 ? home->layout.bits / 8u : type_bytes(picker->element), picker->size));
        return;
    }
    int64_t value;
    picker->scalars[slot] = lane_of(lowerer, source.value, source.lane);
    *(is_constant(picker, slot, &value) ? &picker->constant_count : &picker->scalar_count) += 1;
}

static Reg pooled(Builder *builder, const uint8_t *bytes, unsigned count) {
    Reg address = build_address_of(
        builder, module_constant(builder->function->module, bytes, count, section_for_constants(builder->function)));
    return build_across(builder, OP_POOLED, type_vector(TYPE_I8, count), OPERANDS(operand_use(address)));
}

Reg build_vector_constant(Builder *builder, const uint8_t *bytes) {
    const VectorUnit *unit = builder->function->machine->vectors;
    for (unsigned size = 1; size <= 8; size *= 2) {
        if (memcmp(bytes, bytes + size, unit->bits / 8 - size) != 0) continue;
        uint64_t value = 0;
        for (unsigned at = size; at-- > 0;) value = value << 8 | bytes[at];
        return reg_constant(builder->function, native_type(unit, type_integer(8 * size)), (int64_t)value);
    }
    Reg special = unit->build_constant ? unit->build_constant(builder, bytes) : 0;
    return special ? special : pooled(builder, bytes, unit->bits / 8);
}

/* The other lanes repeat the constant before them. */
static Reg constant_lanes(const Picker *picker) {
    uint8_t bytes[MAX_VECTOR_BYTES];
    int64_t value = 0, next;
    bool is_uniform = true;
    for (unsigned slot = 0; !is_constant(picker, slot, &value);) slot++;
    for (unsigned slot = 0; slot < picker->slots; slot++) {
        if (is_constant(picker, slot, &next)) is_uniform &= next == value, value = next;
        for (unsigned at = 0; at < picker->size; at++) bytes[slot * picker->size + at] = (uint8_t)(value >> 8 * at);
    }
    return is_uniform ? reg_constant(picker->builder->function, picker->type, value)
                      : build_vector_constant(picker->builder, bytes);
}

/* A scalar as an i32 or an i64. A truth value fills it. */
static Reg scalar_bits(const Picker *picker, Reg scalar) {
    Extension extension = picker->element == TYPE_I1 ? EXTEND_SIGN : picker->extension;
    return build_resize(picker->builder, extension, picker->size > 4 ? TYPE_I64 : TYPE_I32,
                        build_bits(picker->builder, scalar));
}

static Reg blend_lane(const Picker *picker, Reg vector, unsigned slot, Reg bits) {
    Builder *builder = picker->builder;
    Type element = type_integer(8 * picker->size);
    uint8_t bytes[MAX_VECTOR_BYTES] = {0};
    bytes[slot * picker->size] = 1;
    Reg mask = build_with(builder, OP_NE, build_as_lanes(builder, build_vector_constant(builder, bytes), element), 0);
    Reg copies = build_typed(builder, OP_SPLAT, native_type(picker->lowerer->unit, element), bits, 0, 0);
    return build_select(builder, mask, copies, build_as_lanes(builder, vector, element));
}

static Reg insert_lane(const Picker *picker, Reg vector, unsigned slot, Reg scalar) {
    Builder *builder = picker->builder;
    Type type = picker->type;
    if (type_is_float(type) && target_supports(builder->function, OP_INSERT, type, type))
        return build_typed(builder, OP_INSERT, type, build_as_lanes(builder, vector, type), scalar,
                           build_word(builder, slot));
    Reg bits = scalar_bits(picker, scalar);
    Type words = native_type(picker->lowerer->unit, type_integer(MIN(8 * picker->size, 32)));
    if (!target_supports(builder->function, OP_INSERT, words, words)) return blend_lane(picker, vector, slot, bits);
    vector = build_as_lanes(builder, vector, type_integer(MIN(8 * picker->size, 32)));
    if (picker->size <= 4)
        return build_typed(builder, OP_INSERT, built_type(builder, vector), vector, bits, build_word(builder, slot));
    for (unsigned half = 0; half < 2; half++)
        vector = build_typed(builder, OP_INSERT, built_type(builder, vector), vector,
                             build_half(builder, half ? OP_HIGH : OP_LOW, bits), build_word(builder, 2 * slot + half));
    return vector;
}

static unsigned occurrences(const Picker *picker, Reg scalar) {
    unsigned count = 0;
    for (unsigned slot = 0; slot < picker->slots; slot++) count += picker->scalars[slot] == scalar;
    return count;
}

/* The scalar that is worth a splat, or 0. */
static Reg commonest_scalar(const Picker *picker) {
    for (unsigned slot = 0; picker->size <= 4 && slot < picker->slots; slot++) {
        unsigned count = picker->scalars[slot] ? occurrences(picker, picker->scalars[slot]) : 0;
        if (count > 1 && 2 * count > picker->scalar_count + picker->constant_count &&
            !reg_def_if(picker->builder->function, picker->scalars[slot], OP_CONSTANT))
            return picker->scalars[slot];
    }
    return 0;
}

/* All the lanes at once, where the unit can; or 0. Lanes of 64 bits that are no floats go as two words. */
static Reg from_all_scalars(const Picker *picker) {
    Builder *builder = picker->builder;
    bool is_float = type_is_float(picker->type), is_split = !is_float && picker->size == 8;
    Type type = is_split ? native_type(picker->lowerer->unit, TYPE_I32) : picker->type;
    Operand lanes[MAX_VECTOR_BYTES];
    if (occurrences(picker, 0) || 2 * picker->scalar_count <= picker->slots - is_split ||
        !target_supports(builder->function, OP_VECTOR, type, type_element(type)))
        return 0;
    for (unsigned at = 0; at < type_lanes(type); at++) {
        Reg lane = is_float ? picker->scalars[at] : scalar_bits(picker, picker->scalars[at >> is_split]);
        lanes[at] = operand_use(is_split ? build_half(builder, at % 2 ? OP_HIGH : OP_LOW, lane) : lane);
    }
    return build_across(builder, OP_VECTOR, type, lanes, type_lanes(type));
}

/* What the scalars are inserted into. Those that it holds already are crossed off. */
static Reg background(Picker *picker) {
    Builder *builder = picker->builder;
    Reg common = picker->part_count ? 0 : commonest_scalar(picker), whole = common ? 0 : from_all_scalars(picker);
    bool has_constants =
        !common && !whole && picker->constant_count && (picker->constant_count > 2 || !picker->part_count);
    Reg constants = has_constants ? constant_lanes(picker) : 0;
    for (unsigned slot = 0; slot < picker->slots; slot++) {
        int64_t value;
        bool is_held = has_constants && is_constant(picker, slot, &value);
        if (is_held) take_bytes(picker, slot, (Place){constants, slot * picker->size}, picker->size);
        if (is_held || whole || picker->scalars[slot] == common) picker->scalars[slot] = 0;
    }
    if (common)
        return build_across(builder, OP_SPLAT, picker->type, OPERANDS(operand_use(scalar_bits(picker, common))));
    if (whole || (constants && picker->part_count == 1)) return whole ? whole : constants;
    /* Even an undefined lane has its upper bits set by an extension. */
    if (!picker->part_count && picker->extension) return reg_constant(builder->function, picker->type, 0);
    if (!picker->part_count)
        return insn_result(
            build_insn(builder, OP_UNDEFINED, OPERANDS(operand_def(reg_create(builder->function, picker->type)))));
    for (unsigned at = 0; at < picker->part_count; at++)
        if (type_is_mask(built_type(builder, picker->parts[at])))
            picker->parts[at] = mask_as_lanes(builder, picker->parts[at]);
    return picker->lowerer->unit->permute(builder, picker->parts, &picker->map);
}

static Reg insert_through_memory(Picker *picker, Reg vector) {
    Builder *builder = picker->builder;
    Reg buffer = new_buffer(picker->lowerer);
    MemoryFacts facts = buffer_facts(builder->function, buffer);
    if (!reg_def_if(builder->function, vector, OP_UNDEFINED)) build_store(builder, OP_STORE, vector, buffer, facts);
    for (unsigned slot = 0; slot < picker->slots; slot++) {
        if (!picker->scalars[slot]) continue;
        Reg lane = build_convert(builder, OP_TRUNC, type_integer(8 * picker->size),
                                 scalar_bits(picker, picker->scalars[slot]));
        build_store(builder, OP_STORE, lane, build_with(builder, OP_ADD, buffer, slot * picker->size),
                    memory_piece(&facts, slot * picker->size, picker->size));
    }
    return build_load(builder, OP_LOAD, picker->type, buffer, facts);
}

static Reg assemble(Picker *picker) {
    Reg vector = background(picker);
    if (core_of(picker->lowerer->function)->lane_delay && picker->slots - occurrences(picker, 0) > MOST_DIRECT_INSERTS)
        return insert_through_memory(picker, vector);
    for (unsigned slot = 0; slot < picker->slots; slot++)
        if (picker->scalars[slot]) vector = insert_lane(picker, vector, slot, picker->scalars[slot]);
    return build_as_lanes(picker->builder, vector, picker->type);
}

/* A mask of scalars is made from a word of bits, where the unit can; or 0. */
static Reg mask_from_bits(const Picker *picker, Type type) {
    Builder *builder = picker->builder;
    if (picker->part_count || !target_supports(builder->function, OP_BITS_MASK, type, TYPE_I32)) return 0;
    Reg bits = build_word(builder, 0);
    for (unsigned slot = 0; slot < picker->slots; slot++) {
        Reg scalar = picker->scalars[slot];
        uint64_t places = 0;
        for (unsigned other = 0; scalar && other < picker->slots; other++)
            if (picker->scalars[other] == scalar) places |= low_mask(picker->size) << other * picker->size;
        if (trailing_zeros(places) == slot * picker->size)
            bits = build_binary(
                builder, OP_OR, bits,
                build_with(builder, OP_AND, build_convert(builder, OP_SEXT, TYPE_I32, scalar), (int64_t)places));
    }
    return build_across(builder, OP_BITS_MASK, type, OPERANDS(operand_use(bits)));
}

/* Only the low byte of each container is sure to be set. Containers of 64 bits are tested as two words. */
static Reg pick_mask(Picker *picker) {
    Builder *builder = picker->builder;
    Type type = type_vector(TYPE_I1, picker->slots);
    Reg direct = mask_from_bits(picker, type);
    if (direct) return direct;
    bool is_full = true;
    for (unsigned at = 0; at < picker->slots * picker->size; at++) {
        int16_t first = picker->map.from[at - at % picker->size];
        if (picker->size == 8 && picker->map.from[at] == ANY_BYTE) picker->map.from[at] = first;
        is_full &= first == ANY_BYTE || picker->map.from[at] != ANY_BYTE;
    }
    Reg lanes = build_as_lanes(builder, assemble(picker), type_integer(MIN(8 * picker->size, 32)));
    return build_convert(builder, OP_BITCAST, type,
                         build_with(builder, OP_NE, is_full ? lanes : build_with(builder, OP_AND, lanes, 0xff), 0));
}

Reg pick_lanes(Lowerer *lowerer, const Source *sources, Type element, unsigned bits, Extension extension) {
    Picker picker = {.lowerer = lowerer,
                     .builder = &lowerer->builder,
                     .element = element,
                     .size = bits / 8,
                     .slots = lowerer->unit->bits / bits,
                     .extension = extension,
                     .type = native_type(lowerer->unit, type_bits(element) == bits ? element : type_integer(bits))};
    picker.map = empty_byte_map(lowerer->unit->bits / 8);
    for (unsigned slot = 0; slot < picker.slots; slot++)
        if (sources[slot].value) sort_lane(&picker, slot, sources[slot]);
    return element == TYPE_I1 ? pick_mask(&picker) : assemble(&picker);
}
