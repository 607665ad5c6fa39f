/* Vector accesses that are short or masked. Each touches the one or two aligned blocks that hold a byte which the
 * source touches, and so no other page. */
#include "lower/lowering.h"
#include "targets/hexagon/hexagon.h"

#define WORD_VECTOR VECTOR_TYPE(TYPE_I32, VECTOR_BYTES / 4)
#define BYTE_MASK VECTOR_TYPE(TYPE_I1, VECTOR_BYTES)

/* An address in the block of the first byte and in that of the last, and which of their bytes are meant. */
typedef struct {
    Reg addresses[2], bytes[2];
    unsigned count;
} Blocks;

/* All ones in each byte that is accessed. */
static Reg accessed_bytes(Builder *builder, const PartAccess *access) {
    uint8_t bytes[VECTOR_BYTES] = {0};
    memset(bytes, 0xff, access->facts.size);
    Reg first = build_convert(builder, OP_BITCAST, BYTE_VECTOR, build_vector_constant(builder, bytes));
    return access->mask ? build_select(builder, build_convert(builder, OP_BITCAST, BYTE_MASK, access->mask), first,
                                       build_constant_like(builder, first, 0))
                        : first;
}

/* A word with bit N set in some byte if block N has a byte on. */
static Reg blocks_in_use(Builder *builder, const Blocks *blocks) {
    Reg all = 0;
    for (unsigned at = 0; at < blocks->count; at++) {
        Reg marks =
            build_convert(builder, OP_BITCAST, WORD_VECTOR, build_with(builder, OP_AND, blocks->bytes[at], 1 << at));
        all = all ? build_binary(builder, OP_OR, all, marks) : marks;
    }
    for (unsigned step = VECTOR_BYTES / 2; step >= 4; step /= 2)
        all = build_binary(builder, OP_OR, all,
                           hexagon_build_hvx(builder, "vror", WORD_VECTOR, all, build_word(builder, step), 0));
    Reg word = reg_create(builder->function, TYPE_I32);
    build_named_intrinsic(builder, "llvm.hexagon.V6.extractw.128B",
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
    blocks.bytes[0] = access->facts.align >= VECTOR_BYTES
                          ? bytes
                          : hexagon_build_hvx(builder, "vlalignb", BYTE_VECTOR, bytes, none, access->address);
    blocks.bytes[1] = hexagon_build_hvx(builder, "vlalignb", BYTE_VECTOR, none, bytes, access->address);
    if (access->mask) avoid_unused(builder, access, &blocks);
    return blocks;
}

static Reg load_part(Builder *builder, const PartAccess *access, const Blocks *blocks) {
    Reg loaded[2];
    for (unsigned at = 0; at < blocks->count; at++)
        loaded[at] = build_load(builder, OP_LOAD_BLOCK, BYTE_VECTOR, blocks->addresses[at], access->facts);
    Reg value =
        access->facts.align >= VECTOR_BYTES
            ? loaded[0]
            : hexagon_build_hvx(builder, "valignb", BYTE_VECTOR, loaded[blocks->count - 1], loaded[0], access->address);
    return access->mask ? build_select(builder, build_convert(builder, OP_BITCAST, BYTE_MASK, access->mask), value,
                                       build_constant_like(builder, value, 0))
                        : value;
}

Reg hexagon_build_vector_access(Builder *builder, const PartAccess *access) {
    Blocks blocks = blocks_of(builder, access);
    if (!access->value) return load_part(builder, access, &blocks);
    Reg value = access->facts.align >= VECTOR_BYTES ? access->value
                                                    : hexagon_build_hvx(builder, "vlalignb", BYTE_VECTOR, access->value,
                                                                        access->value, access->address);
    for (unsigned at = 0; at < blocks.count; at++) {
        Reg mask = build_with(builder, OP_NE, blocks.bytes[at], 0);
        Insn *store = build_insn(builder, OP_STORE_BLOCK,
                                 OPERANDS(operand_use(value), operand_use(blocks.addresses[at]), operand_use(mask)));
        store->memory = arena_copy(builder->function->arena, &access->facts, sizeof access->facts);
    }
    return 0;
}
