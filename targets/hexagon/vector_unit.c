/* HVX as a vector unit. */

#include "targets/hexagon/hexagon.h"

static Reg add_products(Builder *builder, Reg sums, const Reg factors[2], unsigned signs) {
    static const char *const names[] = {"vrmpyubv.acc", "vrmpybusv.acc", "vrmpybv.acc"};
    return hexagon_build_hvx(builder, names[signs], built_type(builder, sums), sums, factors[0], factors[1]);
}

/* Each instruction serves the indices of one segment, from a register whose halves are interleaved. */
static Reg look_up(Builder *builder, const Reg *table, uint32_t size, Reg indices) {
    Reg result = 0;
    for (uint32_t first = 0; first < size; first += TABLE_SEGMENT) {
        Reg source = hexagon_build_bytes(builder, "vshuffb", table[first / vector_bytes(builder->function)], 0, 0);
        result = hexagon_look_up_segment(builder, result, indices, source, first / TABLE_SEGMENT);
    }
    return result;
}

const VectorUnit hexagon_vector_unit = {
    .bits = 8 * LONG_VECTOR_BYTES,
    .classes = {CLASS_VECTOR, CLASS_VECTOR_PAIR},
    .mask_class = CLASS_MASK,
    .slot_align = LONG_VECTOR_BYTES,
    .scratch = R28,
    .forwards_loads = true,
    .emulates_floats = true,
    .aliases = (const IntrinsicAlias[]){{.name = NULL}},
    .permute = hexagon_permute,
    .build_access = hexagon_build_vector_access,
    .add_products = add_products,
    .look_up = look_up,
};

Reg hexagon_build_hvx(Builder *builder, const char *name, Type type, Reg first, Reg second, Reg third) {
    Operand operands[] = {operand_def(reg_create(builder->function, type)), operand_use(first), operand_use(second),
                          operand_use(third)};
    build_named_intrinsic(builder, arena_format(builder->function->scratch, "llvm.hexagon.V6.%s", name), operands,
                          1 + !!first + !!second + !!third);
    return operands[0].reg;
}

/* LLVM has each HVX intrinsic under two names, one for each length. */
const char *hexagon_intrinsic_key(Arena *arena, const Machine *machine, const char *name) {
    static const char prefix[] = "llvm.hexagon.V6.";
    if (strncmp(name, prefix, strlen(prefix)) != 0) return name;
    const char *suffix = strstr(name, ".128B");
    if (machine->vectors && !suffix != (machine->vectors->bits == 8 * SHORT_VECTOR_BYTES))
        fail(arena->diagnostics, "the CPU lacks '%s', which needs +hvx-length%s", name, suffix ? "128b" : "64b");
    return suffix ? arena_format(arena, "%.*s", (int)(suffix - name), name) : name;
}
