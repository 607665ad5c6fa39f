#include "lower/vector/narrow_lanes.h"

#include "lower/vector/vectors.h"

static bool is_made_of_constants(const Function *function, const Insn *vector) {
    EACH_USE (lane, vector)
        if (!reg_def_if(function, lane->reg, OP_CONSTANT)) return false;
    return true;
}

bool is_free_to_resize(const Function *function, const Insn *def) {
    return def->op == OP_SPLAT || def->op == OP_CONSTANT ||
           (def->op == OP_VECTOR && is_made_of_constants(function, def));
}

/* The fewest bits that the value is plainly an extension of. */
static unsigned bits_needed(const Function *function, Reg reg, Extension extension) {
    const Insn *def = reg_def(function, reg);
    unsigned bits = type_bits(reg_type(function, reg)), is_signed = extension == EXTEND_SIGN;
    int64_t value;
    if (reg_is_constant(function, reg, &value))
        return value >= 0 ? bit_length(value) + is_signed : is_signed ? bit_length(~value) + 1 : bits;
    if (def->op == OP_SPLAT) return bits_needed(function, insn_input(def, 0), extension);
    if (def->op == OP_ZEXT) return type_bits(reg_type(function, insn_input(def, 0))) + is_signed;
    if (def->op == OP_SEXT && is_signed) return type_bits(reg_type(function, insn_input(def, 0)));
    if (def->op != OP_VECTOR || !is_made_of_constants(function, def)) return bits;
    unsigned most = 0;
    EACH_USE (lane, def) most = MAX(most, bits_needed(function, lane->reg, extension));
    return most;
}

bool find_narrow(const Function *function, Reg first, Reg second, Narrow *out) {
    *out = (Narrow){{first, second}, type_bits(reg_type(function, first)), EXTEND_NONE};
    for (Extension extension = EXTEND_ZERO; extension <= EXTEND_SIGN; extension++) {
        unsigned one = bits_needed(function, first, extension), other = bits_needed(function, second, extension),
                 bits = container_bits(MAX(MAX(one, other), 1));
        if (bits < out->bits) out->bits = bits, out->extension = extension;
    }
    return out->extension && out->bits <= WIDEST_LANE;
}

bool match_narrow_product(const Function *function, Reg reg, Narrow *narrow) {
    const Insn *product = reg_def_if(function, reg, OP_MUL);
    return product && find_narrow(function, insn_input(product, 0), insn_input(product, 1), narrow) &&
           2 * narrow->bits <= type_bits(reg_type(function, reg));
}

Reg build_resized_lanes(Builder *builder, Reg reg, unsigned bits, Extension extension) {
    Function *function = builder->function;
    Insn *def = reg_def(function, reg);
    Type type = type_vector(type_integer(bits), type_lanes(reg_type(function, reg)));
    if (type == reg_type(function, reg)) return reg;
    if (type_bits(reg_type(function, reg)) > 64 || bits > 64) return build_resize(builder, extension, type, reg);
    if (def->op == OP_CONSTANT)
        return reg_constant(function, type,
                            extension == EXTEND_SIGN
                                ? def->operands[1].value
                                : (int64_t)zero_extend(def->operands[1].value, type_bits(reg_type(function, reg))));
    if (def->op == OP_SPLAT)
        return build_typed(builder, OP_SPLAT, type, build_resized_lanes(builder, insn_input(def, 0), bits, extension),
                           0, 0);
    if (def->op == OP_VECTOR && is_made_of_constants(function, def)) {
        Insn *again = insn_clone(function, def);
        insn_set_result(function, again, 0, reg_create(function, type));
        EACH_USE (lane, again) lane->reg = build_resized_lanes(builder, lane->reg, bits, extension);
        insn_insert(builder->block, builder->position, again);
        return insn_result(again);
    }
    if (is_extension(def) && bits < type_bits(reg_type(function, reg)))
        return build_resized_lanes(builder, insn_input(def, 0), bits, def->op == OP_SEXT ? EXTEND_SIGN : EXTEND_ZERO);
    return build_resize(builder, extension, type, reg);
}
