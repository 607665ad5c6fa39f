/* Portable fixed-point code multiplies a word by a halfword in two parts, to do without 64 bits:
 * `(a >> 16) * b + ((a & 0xffff) * b >> 16)`. One wide product gives the same. */
#include "opt/pack/packer.h"

enum { HALF = 16, LEAST_SHIFT = 12 };

typedef struct {
    Reg word, factor;
    int64_t shift;
} LowerPart;

/* The product must be exact, as its shift reads it. */
static bool match_lower_part(Packer *packer, Reg value, LowerPart *out) {
    const Function *function = packer->function;
    Opcode op = reg_def(function, value)->op;
    Reg shifted;
    int64_t mask;
    if ((op != OP_ASHR && op != OP_LSHR) || !private_def(packer, value, op) ||
        !reg_matches(function, value, op, &shifted, &out->shift) || out->shift < LEAST_SHIFT || out->shift > HALF)
        return false;
    const Insn *product = private_def(packer, shifted, OP_MUL);
    for (unsigned side = 0; product && side < 2; side++) {
        if (!reg_matches(function, insn_input(product, side), OP_AND, &out->word, &mask) || mask != UINT16_MAX)
            continue;
        KnownBits known = bits_known(packer, out->factor = insn_input(product, !side));
        if (op == OP_ASHR ? known.signs > HALF : (uint32_t)~known.zeros <= UINT16_MAX) return true;
    }
    return false;
}

/* LLVM moves the shift that makes up for a shorter one into either factor, so the two are compared as sums. */
static bool is_upper_part(const Function *function, Reg value, const LowerPart *lower) {
    Affine form = affine_expanded(function, value);
    for (unsigned side = 0; side < 2 && form.is_known && form.count == 1; side++) {
        Reg upper = form.terms[0].factors[side], word;
        int64_t by;
        if (!upper || !reg_matches(function, upper, OP_ASHR, &word, &by) || word != lower->word || by != HALF) continue;
        Affine product = affine_apply(OP_MUL, affine_of_factor(upper), affine_expanded(function, lower->factor)),
               rest = affine_add(form, product, -(1u << (HALF - lower->shift)));
        if (affine_is_zero(rest)) return true;
    }
    return false;
}

static bool join_with_upper_part(Packer *packer, Addend *own, const LowerPart *lower) {
    EACH_POINTER (other, packer->addends) {
        if (!other->value || other->is_negative != own->is_negative ||
            !is_upper_part(packer->function, other->value, lower))
            continue;
        Insn *place = reg_def(packer->function, own->value);
        Builder builder = builder_before(packer->function, place);
        Reg wide = build_typed(&builder, OP_SMUL_WIDE, TYPE_I64, lower->word, lower->factor, 0);
        own->value = placed_before(
            packer, build_half(&builder, OP_LOW, build_with(&builder, OP_ASHR, wide, lower->shift)), place);
        *other = (Addend){0};
        return true;
    }
    return false;
}

bool pack_split_products(Packer *packer) {
    bool changed = false;
    LowerPart lower;
    if (packer->root->op != OP_OR && sum_type(packer) == TYPE_I32)
        EACH_POINTER (addend, packer->addends)
            changed |= addend->value && match_lower_part(packer, addend->value, &lower) &&
                       join_with_upper_part(packer, addend, &lower);
    return changed;
}
