/* Algebraic simplification: folds constants, and tries the rules of simplifications.txt on other pure instructions. */
#include "analysis/values.h"
#include "ir/fold.h"
#include "opt/passes.h"
#include "opt/scalar/simplifier.h"

static Reg folded(Simplifier *s) {
    Type from = reg_type(s->function, s->left);
    int64_t first, second = 0, result;
    bool regroups = s->insn->op == OP_BITCAST && type_lanes(s->type) != type_lanes(from);
    if (!regroups && reg_is_constant(s->function, s->left, &first) &&
        (!s->right || reg_is_constant(s->function, s->right, &second)) &&
        fold_constants(s->insn->op, type_bits(from), first, second, &result))
        return number(s, result);
    return fact_maximum(s, insn_result(s->insn)) ? 0 : number(s, 0);
}

static Reg simplify_value(Simplifier *s, Insn *insn) {
    if (insn_is(insn, IS_COMMUTATIVE) && fact_is_constant(s, insn_input(insn, 0)))
        SWAP(insn->operands[1], insn->operands[2]);
    s->builder = builder_before(s->function, insn);
    s->insn = insn;
    s->type = reg_type(s->function, insn_result(insn));
    s->left = insn_input(insn, 0);
    s->right = insn->count > 2 ? insn_input(insn, 1) : 0;
    Reg value = folded(s);
    if (!value && special_simplifications[insn->op]) value = special_simplifications[insn->op](s);
    return value || simplify_by_rule(s, insn, &value) ? value : 0;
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
