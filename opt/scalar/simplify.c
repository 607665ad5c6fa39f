/* Algebraic simplification: folds constants, and hands every other pure instruction to its opcode's rule. */
#include "analysis/values.h"
#include "ir/fold.h"
#include "opt/passes.h"
#include "opt/scalar/simplifier.h"

static bool is_number(const Simplifier *s, Reg reg) { return reg_def_if(s->function, reg, OP_CONSTANT); }

static Reg (*const rules[OP_FIRST_TARGET])(Simplifier *) = {
    [OP_ADD] = simplify_add,        [OP_SUB] = simplify_sub,
    [OP_MUL] = simplify_mul,        [OP_SDIV] = simplify_division,
    [OP_UDIV] = simplify_division,  [OP_SREM] = simplify_division,
    [OP_UREM] = simplify_division,  [OP_AND] = simplify_and,
    [OP_OR] = simplify_or,          [OP_XOR] = simplify_xor,
    [OP_SHL] = simplify_shift,      [OP_LSHR] = simplify_shift,
    [OP_ASHR] = simplify_shift,     [OP_ROTATE_RIGHT] = simplify_rotate,
    [OP_SEXT] = simplify_sext,      [OP_ZEXT] = simplify_zext,
    [OP_LOW] = simplify_half,       [OP_HIGH] = simplify_half,
    [OP_PAIR] = simplify_pair,      [OP_BITCAST] = simplify_bitcast,
    [OP_EQ] = simplify_comparison,  [OP_NE] = simplify_comparison,
    [OP_SGT] = simplify_comparison, [OP_SLE] = simplify_comparison,
    [OP_UGT] = simplify_comparison, [OP_ULE] = simplify_comparison,
    [OP_SELECT] = simplify_select,  [OP_FADD] = simplify_float_sum,
    [OP_FSUB] = simplify_float_sum, [OP_BITS_MASK] = simplify_bits_mask,
    [OP_SPLAT] = simplify_splat,
};

static Reg simplify_value(Simplifier *s, Insn *insn) {
    Function *function = s->function;
    if (insn_is(insn, IS_COMMUTATIVE) && is_number(s, insn_input(insn, 0))) SWAP(insn->operands[1], insn->operands[2]);
    s->builder = builder_before(function, insn);
    s->insn = insn;
    s->type = reg_type(function, insn_result(insn));
    s->left = insn_input(insn, 0);
    s->right = insn->count > 2 ? insn_input(insn, 1) : 0;
    s->width = type_bits(insn_is(insn, IS_COMPARISON) ? reg_type(function, s->left) : s->type);
    s->has_constant = s->right && reg_is_constant(function, s->right, &s->constant);
    int64_t first, folded;
    bool regroups = insn->op == OP_BITCAST && type_lanes(s->type) != type_lanes(reg_type(function, s->left));
    if (!regroups && reg_is_constant(function, s->left, &first) && (s->has_constant || !s->right) &&
        fold_constants(insn->op, type_bits(reg_type(function, s->left)), first, s->constant, &folded))
        return number(s, folded);
    if (!known_maximum(&s->known, insn_result(insn))) return number(s, 0);
    return rules[insn->op] ? rules[insn->op](s) : 0;
}

/* The changes that need no new instruction. */
static void simplify_in_place(Simplifier *s, Insn *insn) {
    Operand *guard = insn_guard(insn);
    Reg plain;
    int64_t mask;
    if (guard && reg_matches(s->function, guard->reg, OP_XOR, &plain, &mask) && mask)
        *guard = operand_guard(plain, guard->condition ^ 1);
    if (insn->op == OP_STORE_8 || insn->op == OP_STORE_16)
        insn->operands[0].reg = without_extension(s, insn_input(insn, 0), insn->op == OP_STORE_8 ? 8 : 16);
    for (unsigned at = 1; insn->op == OP_WEAVE && at <= 2; at++)
        insn->operands[at].reg =
            without_extension(s, insn->operands[at].reg, type_bits(reg_type(s->function, insn_result(insn))) / 2);
    if (insn->op == OP_INSERT)
        insn->operands[2].reg =
            without_extension(s, insn_input(insn, 1), type_bits(reg_type(s->function, insn_result(insn))));
    if (insn_mask(insn) && reg_equals(s->function, insn_mask(insn)->reg, -1))
        insn_remove_operand(insn, insn_mask(insn));
}

/* Returns the next instruction to look at. */
static Insn *simplify_insn(Simplifier *s, Map *seen, Insn *insn) {
    Insn *previous = insn->previous, *next = insn->next;
    read_through_copies(s->function, insn);
    simplify_in_place(s, insn);
    Reg value = insn_is_pure(insn) && insn->result_count == 1 && insn->op != OP_COPY && insn->op != OP_UNDEFINED
                    ? simplify_value(s, insn)
                    : 0;
    if (value) {
        insn_replace(s->function, insn, value);
        return previous ? previous->next : insn->block->first;
    }
    number_value(s->function, seen, insn);
    if (insn->op == OP_COPY && MAX(insn_result(insn), insn_input(insn, 0)) < s->counted)
        s->uses[insn_input(insn, 0)] += s->uses[insn_result(insn)] - 1;
    return next;
}

void simplify(Function *function) {
    Simplifier s = {.function = function,
                    .known = known_bits_analyse(function),
                    .uses = count_uses(function),
                    .counted = function->registers.count};
    Map seen = {0};
    map_reserve(function->scratch, &seen, function->registers.count / 4);
    EACH (block, function->blocks)
        for (Insn *insn = block->first; insn;) insn = simplify_insn(&s, &seen, insn);
    EACH (block, function->blocks)
        EACH_PHI (phi, block) read_through_copies(function, phi);
    remove_dead_code(function);
}
