/* The simplifications that no rule can state, since they move an access, walk a chain, regroup lanes or change rounding. */
#include "analysis/cost.h"
#include "opt/scalar/simplifier.h"

enum { LONGEST_SUM = 32 };

/* Steps over an extension within a register, if only the low `bits` of the value matter. */
Reg without_extension(const Simplifier *s, Reg value, unsigned bits) {
    Reg x, y;
    int64_t first, second;
    if (reg_matches(s->function, value, OP_AND, &x, &first) && !(~first & low_mask(bits))) return x;
    bool extends = reg_matches(s->function, value, OP_ASHR, &x, &first) &&
                   reg_matches(s->function, x, OP_SHL, &y, &second) && first == second;
    return extends && first >= 0 && first + bits <= type_bits(reg_type(s->function, value)) ? y : value;
}

/* The load that gives the left input, if another may take its place; or NULL. */
static Insn *replaceable_load(const Simplifier *s) {
    Insn *load = reg_def(s->function, s->left);
    bool is_private = is_load_opcode(load->op) && s->left < s->counted && s->uses[s->left] == 1;
    return is_private && !insn_guard(load) && !load->memory->is_volatile ? load : NULL;
}

/* A sum of lanes that starts from 0 may as well start from what it is added to. */
static Reg start_sum_from(Simplifier *s, Reg sum, Reg start, unsigned depth) {
    const Insn *def = reg_def(s->function, sum);
    if (!depth || def->op < OP_SSUM || def->op > OP_UDOT || def->block != s->insn->block || !fact_has_one_use(s, sum))
        return 0;
    Reg inner = reg_equals(s->function, insn_input(def, 0), 0)
                    ? start
                    : start_sum_from(s, insn_input(def, 0), start, depth - 1);
    if (!inner) return 0;
    Insn *started = insn_clone(s->function, def);
    insn_insert(s->builder.block, s->builder.position, started);
    insn_set_result(s->function, started, 0, reg_create(s->function, s->type));
    started->operands[1].reg = inner;
    return insn_result(started);
}

static Reg join_sums(Simplifier *s) {
    Reg started = start_sum_from(s, s->right, s->left, LONGEST_SUM);
    return started ? started : start_sum_from(s, s->left, s->right, LONGEST_SUM);
}

static Reg fuse_product(Simplifier *s) {
    if (!(s->insn->flags & INSN_CONTRACTS) || !cost_favours_fusing(s->function, s->type)) return 0;
    for (unsigned side = 2; side-- > 0;) {
        const Insn *product = reg_def_if(s->function, insn_input(s->insn, side), OP_FMUL);
        if (!product || !(product->flags & INSN_CONTRACTS) || product->block != s->insn->block ||
            !fact_has_one_use(s, insn_result(product)))
            continue;
        Reg factor = insn_input(product, 0), addend = insn_input(s->insn, !side);
        if (s->insn->op == OP_FSUB && side) factor = build_unary(&s->builder, OP_FNEG, factor);
        if (s->insn->op == OP_FSUB && !side) addend = build_unary(&s->builder, OP_FNEG, addend);
        return build_typed(&s->builder, OP_FMA, s->type, factor, insn_input(product, 1), addend);
    }
    return 0;
}

/* A load whose low byte is all that is wanted loads just that. */
static Reg low_byte_of_load(Simplifier *s) {
    Insn *load = reg_equals(s->function, s->right, UINT8_MAX) && s->type == TYPE_I32 ? replaceable_load(s) : NULL;
    if (!load) return 0;
    Builder builder = builder_before(s->function, load);
    return build_load(&builder, OP_LOAD_U8, TYPE_I32, insn_input(load, 0), memory_piece(load->memory, 0, 1));
}

/* A float that is only loaded for its bits is loaded as an integer. */
static Reg bits_of_load(Simplifier *s) {
    Insn *load = replaceable_load(s);
    if (s->type != TYPE_I32 || !load || load->op != OP_LOAD) return 0;
    Builder builder = builder_before(s->function, load);
    return build_load(&builder, load->memory->size == 2 ? OP_LOAD_U16 : OP_LOAD, TYPE_I32, insn_input(load, 0),
                      *load->memory);
}

static Reg simplify_bitcast(Simplifier *s) {
    const Insn *inner = reg_def_if(s->function, s->left, OP_BITCAST);
    if (inner) return build_convert(&s->builder, OP_BITCAST, s->type, insn_input(inner, 0));
    Type from = reg_type(s->function, s->left);
    int64_t value;
    if (type_lanes(from) && reg_is_constant(s->function, s->left, &value) && (!value || value == -1))
        return number(s, value);
    return from == s->type ? s->left : bits_of_load(s);
}

static Reg simplify_bits_mask(Simplifier *s) {
    const Insn *bits = reg_def_if(s->function, s->left, OP_MASK_BITS);
    unsigned width = s->function->machine->vectors->bits / 8;
    int64_t value;
    if (bits) return build_convert(&s->builder, OP_BITCAST, s->type, insn_input(bits, 0));
    if (reg_is_constant(s->function, s->left, &value) && (!zero_extend(value, width) || !zero_extend(~value, width)))
        return number(s, value);
    Reg plain = without_extension(s, s->left, width);
    return plain != s->left ? build_typed(&s->builder, OP_BITS_MASK, s->type, plain, 0, 0) : 0;
}

static Reg simplify_splat(Simplifier *s) {
    int64_t value;
    if (reg_is_constant(s->function, s->left, &value)) return number(s, value);
    Reg plain = without_extension(s, s->left, type_bits(s->type));
    return plain != s->left ? build_typed(&s->builder, OP_SPLAT, s->type, plain, 0, 0) : 0;
}

Reg (*const special_simplifications[OP_FIRST_TARGET])(Simplifier *s) = {
    [OP_ADD] = join_sums,        [OP_AND] = low_byte_of_load,     [OP_FADD] = fuse_product,
    [OP_FSUB] = fuse_product,    [OP_BITCAST] = simplify_bitcast, [OP_BITS_MASK] = simplify_bits_mask,
    [OP_SPLAT] = simplify_splat,
};
