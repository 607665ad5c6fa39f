/* Vector accesses that are short or masked. Each touches the one or two aligned blocks that hold a byte which the
 * source touches, and so no other page. */
#include "lower/lowering.h"
#include "targets/hexagon/hexagon.h"

static Reg as_byte_mask(Builder *builder, Reg mask) {
    return build_convert(builder, OP_BITCAST, type_vector(TYPE_I1, vector_bytes(builder->function)), mask);
}

static bool is_aligned(const Builder *builder, const PartAccess *access) {
    return (int)access->facts.align >= vector_bytes(builder->function);
}

/* An address in the block of the first byte and in that of the last, and which of their bytes are meant. */
typedef struct {
    Reg addresses[2], bytes[2];
    unsigned count;
} Blocks;

/* All ones in each byte that is accessed. */
static Reg accessed_bytes(Builder *builder, const PartAccess *access) {
    uint8_t bytes[MAX_VECTOR_BYTES] = {0};
    memset(bytes, 0xff, access->facts.size);
    Reg first =
        build_convert(builder, OP_BITCAST, byte_vector(builder->function), build_vector_constant(builder, bytes));
    return access->mask ? build_select(builder, as_byte_mask(builder, access->mask), first,
                                       build_constant_like(builder, first, 0))
                        : first;
}

/* A word with bit N set in some byte if block N has a byte on. */
static Reg blocks_in_use(Builder *builder, const Blocks *blocks) {
    Reg all = 0;
    for (unsigned at = 0; at < blocks->count; at++) {
        Reg marks = build_as_lanes(builder, build_with(builder, OP_AND, blocks->bytes[at], 1 << at), TYPE_I32);
        all = all ? build_binary(builder, OP_OR, all, marks) : marks;
    }
    for (unsigned step = vector_bytes(builder->function) / 2; step >= 4; step /= 2)
        all = build_binary(
            builder, OP_OR, all,
            hexagon_build_hvx(builder, "vror", built_type(builder, all), all, build_word(builder, step), 0));
    Reg word = reg_create(builder->function, TYPE_I32);
    build_named_intrinsic(builder, "llvm.hexagon.V6.extractw",
                          OPERANDS(operand_def(word), operand_use(all), operand_use(build_word(builder, 0))));
    return word;
}

/* A block in which a mask has no byte on may not exist, so a spare one stands in for it. */
static void avoid_unused(Builder *builder, const PartAccess *access, Blocks *blocks) {
    Reg spare = build_slot(builder, 1, 1), in_use = access->length ? 0 : blocks_in_use(builder, blocks);
    for (unsigned at = 0; at < blocks->count; at++) {
        Reg is_used = build_with(builder, OP_NE,
                                 in_use ? build_with(builder, OP_AND, in_use, 0x01010101 << at) : access->length, 0);
        blocks->addresses[at] = build_select(builder, is_used, blocks->addresses[at], spare);
    }
}

static Blocks blocks_of(Builder *builder, const PartAccess *access) {
    Blocks blocks = {.count = access->facts.align >= access->facts.size ? 1 : 2};
    Reg length = access->length ? access->length : build_word(builder, access->facts.size);
    blocks.addresses[0] = access->address;
    blocks.addresses[1] = build_binary(builder, OP_ADD, access->address, build_with(builder, OP_ADD, length, -1));
    Reg bytes = accessed_bytes(builder, access), none = build_constant_like(builder, bytes, 0);
    blocks.bytes[0] =
        is_aligned(builder, access) ? bytes : hexagon_build_bytes(builder, "vlalignb", bytes, none, access->address);
    blocks.bytes[1] = hexagon_build_bytes(builder, "vlalignb", none, bytes, access->address);
    if (access->mask) avoid_unused(builder, access, &blocks);
    return blocks;
}

static Reg load_part(Builder *builder, const PartAccess *access, const Blocks *blocks) {
    Reg loaded[2];
    for (unsigned at = 0; at < blocks->count; at++)
        loaded[at] =
            build_load(builder, OP_LOAD_BLOCK, byte_vector(builder->function), blocks->addresses[at], access->facts);
    Reg value = is_aligned(builder, access)
                    ? loaded[0]
                    : hexagon_build_bytes(builder, "valignb", loaded[blocks->count - 1], loaded[0], access->address);
    return access->mask ? build_select(builder, as_byte_mask(builder, access->mask), value,
                                       build_constant_like(builder, value, 0))
                        : value;
}

Reg hexagon_build_vector_access(Builder *builder, const PartAccess *access) {
    Blocks blocks = blocks_of(builder, access);
    if (!access->value) return load_part(builder, access, &blocks);
    Reg value = is_aligned(builder, access)
                    ? access->value
                    : hexagon_build_bytes(builder, "vlalignb", access->value, access->value, access->address);
    for (unsigned at = 0; at < blocks.count; at++) {
        Reg mask = build_with(builder, OP_NE, blocks.bytes[at], 0);
        Insn *store = build_insn(builder, OP_STORE_BLOCK,
                                 OPERANDS(operand_use(value), operand_use(blocks.addresses[at]), operand_use(mask)));
        store->memory = arena_copy(builder->function->arena, &access->facts, sizeof access->facts);
    }
    return 0;
}
