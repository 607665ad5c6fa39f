/* HVX as a vector unit. */
#include "targets/hexagon/hexagon.h"

const VectorUnit hexagon_vector_unit = {
    .bits = 8 * VECTOR_BYTES,
    .classes = {CLASS_VECTOR, CLASS_VECTOR_PAIR},
    .mask_class = CLASS_MASK,
    .slot_align = VECTOR_BYTES,
    .scratch = R28,
    .aliases = (const IntrinsicAlias[]){{.name = NULL}},
    .permute = hexagon_permute,
    .build_access = hexagon_build_vector_access,
};

Reg hexagon_build_hvx(Builder *builder, const char *name, Type type, Reg first, Reg second, Reg third) {
    Operand operands[] = {operand_def(reg_create(builder->function, type)), operand_use(first), operand_use(second),
                          operand_use(third)};
    build_named_intrinsic(builder, arena_format(builder->function->scratch, "llvm.hexagon.V6.%s.128B", name), operands,
                          1 + !!first + !!second + !!third);
    return operands[0].reg;
}
