/* Loads, stores, gathers and scatters in vector registers. */
#include "lower/vector/vectors.h"

static bool has_whole_parts(const Lowerer *lowerer, Type type, Layout layout) {
    return type_bits(type) == container_bits(type) && type_lanes(type) % (slots_of(lowerer, layout) * layout.ways) == 0;
}

static const Reg *masks_of(Lowerer *lowerer, const Insn *insn, Layout layout) {
    return insn_mask(insn) ? parts_of(lowerer, insn_mask(insn)->reg, 0, layout, EXTEND_NONE) : NULL;
}

static Insn *build_access(Lowerer *lowerer, Opcode op, const Operand *operands, uint32_t count, Reg mask,
                          MemoryFacts facts) {
    Insn *access = build_insn(&lowerer->builder, op, operands, count);
    if (mask) insn_add_operand(lowerer->function, access, operand_mask(mask));
    access->memory = arena_copy(lowerer->function->arena, &facts, sizeof facts);
    return access;
}

/* ---- Neighbouring lanes ---- */

static Opcode access_opcode(const Lowerer *lowerer, const Insn *insn, Layout layout) {
    static const Opcode widening[2][2] = {{OP_LOAD_U8, OP_LOAD_S8}, {OP_LOAD_U16, OP_LOAD_S16}};
    Reg value = insn->operands[0].reg;
    unsigned bits = type_bits(reg_type(lowerer->function, value));
    if (layout.ways > 1) return insn->op == OP_LOAD ? OP_LOAD_DEALT : OP_STORE_DEALT;
    if (bits == layout.bits) return insn->op;
    return insn->op == OP_LOAD ? widening[bits > 8][lowerer->values[value].sign_votes > 0]
           : bits > 8          ? OP_STORE_16
                               : OP_STORE_8;
}

/* What one access moves: a register, or the group that lanes are dealt to. */
static Type moved_type(const Lowerer *lowerer, Type type, Layout layout) {
    return layout.ways > 1 ? type_vector(type_integer(layout.bits), slots_of(lowerer, layout) * layout.ways)
                           : part_type(lowerer, type, layout);
}

static bool can_access(const Lowerer *lowerer, const Insn *insn, Layout layout) {
    Type type = reg_type(lowerer->function, insn->operands[0].reg), moved = moved_type(lowerer, type, layout);
    bool is_plain = layout.ways == 1 && layout.bits == type_bits(type);
    if (is_plain && lowerer->unit->build_access && !insn->memory->is_volatile) return true;
    if (!has_whole_parts(lowerer, type, layout) || (!is_plain && insn->memory->align < type_bits(type) / 8))
        return false;
    if (layout.ways > 1 ? layout.bits != type_bits(type) || insn_mask(insn) || insn->memory->is_volatile
                        : !is_plain && type_bits(type) > 16)
        return false;
    return target_supports(lowerer->function, access_opcode(lowerer, insn, layout), moved,
                           insn->op == OP_LOAD ? TYPE_I32 : moved);
}

/* If the stored lanes are taken in turn from 2 or 4 runs of lanes, or from registers that lanes were dealt to, that number; else 1. */
static unsigned interleaving_of(const Lowerer *lowerer, Reg value) {
    const Function *function = lowerer->function;
    uint32_t lanes = type_lanes(reg_type(function, value));
    for (unsigned ways = 2; ways <= 4 && reg_def_if(function, value, OP_VECTOR); ways *= 2) {
        bool runs = lanes > ways;
        for (uint32_t at = ways; runs && at < lanes; at++) {
            Source earlier = source_of_lane(function, value, at - ways), source = source_of_lane(function, value, at);
            const Form *home = source.value && type_lanes(reg_type(function, source.value))
                                   ? lowerer->values[source.value].home
                                   : NULL;
            runs = source.value == earlier.value &&
                   (!source.value || !type_lanes(reg_type(function, source.value)) || source.lane == earlier.lane + 1 ||
                    (home && home->layout.ways == ways && source.lane == earlier.lane + ways));
        }
        if (runs) return ways;
    }
    return 1;
}

static Layout access_layout(const Lowerer *lowerer, const Insn *insn, Layout planned) {
    Reg value = insn->operands[0].reg;
    unsigned bits = container_bits(reg_type(lowerer->function, value));
    unsigned ways = insn->op == OP_LOAD ? lowerer->values[value].stride : interleaving_of(lowerer, value);
    const Layout choices[] = {ways > 1 ? (Layout){bits, ways} : planned, planned, {planned.bits, 1}, {bits, 1}};
    for (size_t at = 0; at < COUNT_OF(choices); at++)
        if (can_access(lowerer, insn, choices[at])) return choices[at];
    return (Layout){0};
}

/* How many bytes of a part are on, if the mask has its first lanes on; or 0. */
static Reg bytes_on(Lowerer *lowerer, const Insn *insn, uint32_t offset, uint32_t size) {
    Builder *builder = &lowerer->builder;
    const Insn *mask = insn_mask(insn) ? reg_def_if(lowerer->function, insn_mask(insn)->reg, OP_LANE_MASK) : NULL;
    if (!mask) return 0;
    uint32_t lane = type_bits(built_type(builder, insn->operands[0].reg)) / 8;
    Reg left =
        build_unsigned_saturated(builder, OP_USUB_SAT, lanes_on(builder, mask), build_word(builder, offset / lane));
    return build_with(builder, OP_MUL, build_with(builder, OP_UMIN, left, size / lane), lane);
}

static void lower_neighbours(Lowerer *lowerer, const Insn *insn, Layout layout) {
    Reg value = insn->operands[0].reg;
    Type type = reg_type(lowerer->function, value), moved = moved_type(lowerer, type, layout);
    uint32_t count = parts_in(lowerer, type, layout), size = slots_of(lowerer, layout) * type_bits(type) / 8;
    const Reg *masks = masks_of(lowerer, insn, layout),
              *stored = insn->op == OP_STORE ? parts_of(lowerer, value, 0, layout, EXTEND_NONE) : NULL;
    Reg *loaded = new_registers(lowerer, count);
    for (uint32_t at = 0; at < count; at += layout.ways) {
        Operand address = operand_use(build_with(&lowerer->builder, OP_ADD, insn->operands[1].reg, at * size));
        MemoryFacts facts =
            memory_piece(insn->memory, at * size, MIN(layout.ways * size, type_bytes(type) - at * size));
        if (lowerer->unit->build_access && (masks || facts.size < size)) {
            PartAccess access = {stored ? stored[at] : 0, address.reg, masks ? masks[at] : 0,
                                 bytes_on(lowerer, insn, at * size, facts.size), facts};
            loaded[at] = lowerer->unit->build_access(&lowerer->builder, &access);
            if (!stored) loaded[at] = build_convert(&lowerer->builder, OP_BITCAST, moved, loaded[at]);
            continue;
        }
        Operand data = stored ? operand_use(build_join(&lowerer->builder, moved, stored + at, layout.ways))
                              : operand_def(reg_create(lowerer->function, moved));
        build_access(lowerer, access_opcode(lowerer, insn, layout), OPERANDS(data, address), masks ? masks[at] : 0,
                     facts);
        if (!stored)
            build_split(&lowerer->builder, data.reg, part_type(lowerer, type, layout), loaded + at, layout.ways);
    }
    if (!stored) set_home(lowerer, value, layout, loaded);
}

/* ---- Scattered lanes ---- */

/* A later lane of a scatter overwrites an earlier one, so its lanes stay in order. */
static bool lower_scattered(Lowerer *lowerer, const Insn *insn, Layout layout) {
    Function *function = lowerer->function;
    Reg value = insn->operands[0].reg;
    Type type = reg_type(function, value), part = part_type(lowerer, type, layout);
    int64_t bits;
    reg_is_constant(function, insn->operands[3].reg, &bits);
    if (insn->op == OP_SCATTER) layout.ways = 1;
    if (!has_whole_parts(lowerer, type, layout) || insn->memory->align < MIN(bits / 8, 4) ||
        !target_supports(function, insn->op, part, insn->op == OP_GATHER ? TYPE_I32 : part) ||
        (layout.bits == 64 && type_bits(reg_type(function, insn->operands[2].reg)) != 64))
        return false;
    const Reg *offsets = parts_of(lowerer, insn->operands[2].reg, 0, layout, EXTEND_ZERO),
              *masks = masks_of(lowerer, insn, layout);
    const Reg *stored = insn->op == OP_SCATTER ? parts_of(lowerer, value, 0, layout, EXTEND_NONE) : NULL;
    Reg *loaded = new_registers(lowerer, parts_in(lowerer, type, layout));
    Operand operands[6];
    memcpy(operands, insn->operands, (stored ? 5 : 6) * sizeof *operands);
    if (!stored && bits == type_bits(type))
        operands[5].reg = build_word(&lowerer->builder, lowerer->values[value].sign_votes <= 0);
    for (uint32_t at = 0; at < parts_in(lowerer, type, layout); at++) {
        operands[0].reg = stored ? stored[at] : (loaded[at] = reg_create(function, part));
        operands[2].reg = offsets[at];
        build_access(lowerer, insn->op, operands, stored ? 5 : 6, masks ? masks[at] : 0, *insn->memory);
    }
    if (!stored) set_home(lowerer, value, layout, loaded);
    return true;
}

bool lower_access(Lowerer *lowerer, const Insn *insn, Layout layout) {
    const Form *home = insn->op == OP_STORE ? lowerer->values[insn->operands[0].reg].home : NULL;
    if (type_is_mask(reg_type(lowerer->function, insn->operands[0].reg)) ||
        (home && !home->layout.bits && !insn_mask(insn)))
        return false;
    if (insn->op == OP_GATHER || insn->op == OP_SCATTER) return lower_scattered(lowerer, insn, layout);
    layout = access_layout(lowerer, insn, layout);
    if (layout.bits) lower_neighbours(lowerer, insn, layout);
    return layout.bits;
}
