#include "analysis/affine.h"

#include "ir/cfg.h"

enum { INVARIANT_DEPTH = 3, EXPANSION_DEPTH = 5 };

static const Affine unknown;

Affine affine_constant(uint32_t value) { return (Affine){.is_known = true, .constant = value}; }
static Affine single_term(Term term) { return (Affine){.is_known = true, .count = 1, .terms = {term}}; }
Affine affine_of_factor(Reg reg) { return single_term((Term){.factors = {reg}, .scale = 1}); }

static int compare_terms(const Term *first, const Term *second) {
    if (first->variable != second->variable) return COMPARE(first->variable, second->variable);
    return COMPARE(key_of_pair(first->factors[0], first->factors[1]),
                   key_of_pair(second->factors[0], second->factors[1]));
}

static void add_term(Affine *form, Term term) {
    uint32_t at = 0;
    while (at < form->count && compare_terms(&form->terms[at], &term) < 0) at++;
    Term *place = form->terms + at;
    if (at < form->count && !compare_terms(place, &term)) {
        place->scale += term.scale;
        if (!place->scale) memmove(place, place + 1, (--form->count - at) * sizeof term);
    } else if (form->count == MAX_TERMS) {
        form->is_known = false;
    } else if (term.scale) {
        memmove(place + 1, place, (form->count++ - at) * sizeof term);
        *place = term;
    }
}

Affine affine_add(Affine first, Affine second, uint32_t scale) {
    first.is_known &= second.is_known;
    first.constant += scale * second.constant;
    for (uint32_t at = 0; at < second.count; at++) {
        second.terms[at].scale *= scale;
        add_term(&first, second.terms[at]);
    }
    return first;
}

static Affine multiply_terms(Term first, Term second) {
    if (first.variable && second.variable) return unknown;
    first.variable |= second.variable;
    first.scale *= second.scale;
    for (unsigned at = 0; at < 2 && second.factors[at]; at++) {
        if (first.factors[1]) return unknown;
        first.factors[1] = second.factors[at];
        if (first.factors[1] > first.factors[0]) SWAP(first.factors[0], first.factors[1]);
    }
    return first.variable || first.factors[0] ? single_term(first) : affine_constant(first.scale);
}

/* The constant counts as a last term. */
static Term term_at(const Affine *form, uint32_t at) {
    return at < form->count ? form->terms[at] : (Term){.scale = form->constant};
}

static Affine multiply(Affine first, Affine second) {
    Affine product = {.is_known = first.is_known && second.is_known};
    for (uint32_t left = 0; left <= first.count && product.is_known; left++)
        for (uint32_t right = 0; right <= second.count; right++)
            product = affine_add(product, multiply_terms(term_at(&first, left), term_at(&second, right)), 1);
    return product;
}

static bool is_linear(Opcode op) { return op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_SHL; }

Affine affine_apply(Opcode op, Affine left, Affine right) {
    switch (op) {
    case OP_ADD: return affine_add(left, right, 1);
    case OP_SUB: return affine_subtract(left, right);
    case OP_MUL: return multiply(left, right);
    case OP_XOR:
        return affine_is_constant(right) && right.constant == UINT32_MAX ? affine_subtract(right, left) : unknown;
    case OP_SHL:
        return affine_is_constant(right) && right.constant < 32 ? multiply(left, affine_constant(1u << right.constant))
                                                                : unknown;
    default: return unknown;
    }
}

/* Only constants are peeled from an invariant: taking its sums apart would compute them a second time. */
static Affine invariant_form(const Function *function, Reg reg, unsigned depth) {
    const Insn *def = reg_def(function, reg);
    int64_t value;
    if (reg_is_constant(function, reg, &value)) return affine_constant(value);
    bool peels = def->op == OP_ADD || def->op == OP_MUL || def->op == OP_SHL;
    if (depth && peels && reg_is_constant(function, insn_input(def, 1), &value))
        return affine_apply(def->op, invariant_form(function, insn_input(def, 0), depth - 1), affine_constant(value));
    return affine_of_factor(reg);
}

static Affine expand(const Function *function, Reg reg, unsigned depth) {
    const Insn *def = reg_def(function, reg);
    int64_t value;
    if (reg_is_constant(function, reg, &value)) return affine_constant(value);
    Affine form = unknown;
    if (depth && is_linear(def->op))
        form = affine_apply(def->op, expand(function, insn_input(def, 0), depth - 1),
                            expand(function, insn_input(def, 1), depth - 1));
    return form.is_known ? form : affine_of_factor(reg);
}

Affine affine_expanded(const Function *function, Reg reg) { return expand(function, reg, EXPANSION_DEPTH); }

Affine affine_of(const AffineLoop *loop, Reg reg) {
    if (reg_type(loop->function, reg) != TYPE_I32) return unknown;
    if (!loop_defines(loop->function, loop->loop, reg)) return invariant_form(loop->function, reg, INVARIANT_DEPTH);
    const Affine *form = (const Affine *)(uintptr_t)map_get(&loop->forms, reg);
    return form ? *form : unknown;
}

static Affine form_of_insn(const AffineLoop *loop, const Insn *insn) {
    if (insn->op == OP_PHI)
        return insn->block == loop->loop->header ? single_term((Term){.variable = insn_result(insn), .scale = 1})
                                                 : unknown;
    if (insn->op == OP_COPY) return affine_of(loop, insn_input(insn, 0));
    if ((!is_linear(insn->op) && insn->op != OP_XOR) || !insn_is_pure(insn)) return unknown;
    return affine_apply(insn->op, affine_of(loop, insn_input(insn, 0)), affine_of(loop, insn_input(insn, 1)));
}

bool affine_find_ends(Function *function, const Loop *loop, AffineLoop *out) {
    *out =
        (AffineLoop){.function = function, .loop = loop, .preheader = loop_preheader(loop), .latch = loop_latch(loop)};
    return out->preheader && out->latch && out->latch->loop == loop;
}

bool affine_analyse(Function *function, const Loop *loop, AffineLoop *out) {
    if (!affine_find_ends(function, loop, out)) return false;
    EACH_LOOP_BLOCK (block, function, loop)
        if (block->loop == loop)
            EACH_INSN (insn, block) {
                if (insn->result_count != 1 || reg_type(function, insn_result(insn)) != TYPE_I32) continue;
                Affine form = form_of_insn(out, insn);
                if (form.is_known)
                    *map_at(function->scratch, &out->forms, insn_result(insn)) =
                        (uintptr_t)arena_copy(function->scratch, &form, sizeof form);
            }
    return true;
}

bool affine_is_invariant(Affine form) { return form.is_known && (!form.count || !form.terms[form.count - 1].variable); }

bool affine_same_terms(Affine first, Affine second) {
    return first.is_known && second.is_known && first.count == second.count &&
           !memcmp(first.terms, second.terms, first.count * sizeof(Term));
}

static Affine variable_input(const AffineLoop *loop, Reg variable, const Block *from) {
    return affine_of(loop, phi_input(reg_def(loop->function, variable), from)->reg);
}

static Affine substitute(const AffineLoop *loop, Affine form, bool with_step) {
    if (!form.is_known) return unknown;
    Affine result = affine_constant(with_step ? 0 : form.constant);
    for (uint32_t at = 0; at < form.count; at++) {
        Term rest = form.terms[at];
        Reg variable = rest.variable;
        if (!variable) {
            if (!with_step) add_term(&result, rest);
            continue;
        }
        Affine value = variable_input(loop, variable, with_step ? loop->latch : loop->preheader);
        if (with_step) value = affine_subtract(value, affine_of(loop, variable));
        if (!affine_is_invariant(value)) return unknown;
        rest.variable = 0;
        result = rest.factors[0] ? affine_add(result, multiply(value, single_term(rest)), 1)
                                 : affine_add(result, value, rest.scale);
    }
    return result;
}

Affine affine_start(const AffineLoop *loop, Affine form) { return substitute(loop, form, false); }
Affine affine_step(const AffineLoop *loop, Affine form) { return substitute(loop, form, true); }

static uint32_t factor_depth(const Function *function, Reg factor) {
    const Block *block = factor ? reg_def(function, factor)->block : NULL;
    return block ? block_depth(block) : 0;
}

static uint32_t term_depth(const Function *function, const Term *term) {
    return MAX(factor_depth(function, term->factors[0]), factor_depth(function, term->factors[1]));
}

/* Terms are added from the outermost loop inwards, so that the first sums can be hoisted. */
Reg affine_build(const AffineLoop *loop, Affine form) {
    Function *function = loop->function;
    Builder builder = builder_at_end(function, loop->preheader);
    Reg sum = reg_constant(function, TYPE_I32, 0);
    for (uint32_t depth = 0; depth < loop->loop->depth; depth++) {
        for (const Term *term = form.terms; term < form.terms + form.count; term++) {
            if (MIN(term_depth(function, term), loop->loop->depth - 1) != depth) continue;
            Reg product = term->factors[1] ? build_binary(&builder, OP_MUL, term->factors[0], term->factors[1])
                                           : term->factors[0];
            bool negative = (int32_t)term->scale < 0;
            if (magnitude((int32_t)term->scale) != 1)
                product = build_with(&builder, OP_MUL, product, negative ? -term->scale : term->scale);
            sum = !negative && reg_equals(function, sum, 0)
                      ? product
                      : build_binary(&builder, negative ? OP_SUB : OP_ADD, sum, product);
        }
        if (!depth && (!reg_equals(function, sum, 0) || !form.count)) {
            sum = form.count ? build_with(&builder, OP_ADD, sum, form.constant)
                             : reg_constant(function, TYPE_I32, form.constant);
            form.constant = 0;
        }
    }
    return build_with(&builder, OP_ADD, sum, form.constant);
}
