/* HVX as a vector unit, and which vectors the calling convention puts in its registers. */
#include "targets/hexagon/hexagon.h"

const VectorUnit hexagon_vector_unit = {
    .bits = 8 * VECTOR_BYTES,
    .classes = {CLASS_VECTOR, CLASS_VECTOR_PAIR},
    .mask_class = CLASS_MASK,
    .slot_align = VECTOR_BYTES,
    .scratch = R28,
    .scalar_delay = 45,
    .aliases = (const IntrinsicAlias[]){{.name = NULL}},
    .permute = hexagon_permute,
    .build_access = hexagon_build_vector_access,
    .shape_loops = hexagon_align_streams,
};

/* A vector of half a register or more gains lanes until it fills one, or pairs. A mask becomes the lanes that it
 * stands for, and lanes of an odd width grow until they fill one. */
VectorPassing hexagon_passing_in_vectors(const Machine *machine, Type vector) {
    unsigned bits = type_bits(vector), lanes = 1u << bit_length(type_lanes(vector) - 1), full = 8 * VECTOR_BYTES;
    bool has_floats =
        machine->features & (FEATURE_HVX_QFLOAT | FEATURE_HVX_IEEE) && machine->features & FEATURE_HVX_V68;
    unsigned grown = MAX(1u << bit_length(bits - 1), MIN(MAX(full / lanes, 8), 32));
    bool is_odd = bits < 8 || !is_power_of_two(bits);
    if (bits == 1 || (is_odd && type_lanes(vector) == lanes && grown * lanes >= full && grown * lanes <= 2 * full))
        bits = grown;
    if (!machine->vectors || (bits != 8 && bits != 16 && bits != 32) ||
        (type_is_float(vector) && (!has_floats || vector & TYPE_BRAIN)) || bits * type_lanes(vector) < full / 2 ||
        (type_lanes(vector) != lanes && bits * lanes > 2 * full))
        return (VectorPassing){0};
    Type element = (vector & TYPE_FLOATING) | bits, widened = type_vector(element, MAX(lanes, full / bits));
    return (VectorPassing){.widened = widened,
                           .part = type_vector(element, MIN(type_lanes(widened), 2 * full / bits)),
                           .period = 1,
                           .stored = type_is_mask(vector) ? vector : TYPE_NONE,
                           .is_in_vectors = true};
}

Reg build_hvx(Builder *builder, const char *name, Type type, Reg first, Reg second, Reg third) {
    Operand operands[] = {operand_def(reg_create(builder->function, type)), operand_use(first), operand_use(second),
                          operand_use(third)};
    build_named_intrinsic(builder, arena_format(builder->function->scratch, "llvm.hexagon.V6.%s.128B", name), operands,
                          1 + !!first + !!second + !!third);
    return operands[0].reg;
}
