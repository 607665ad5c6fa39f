#include "opt/loop/likeness.h"

#include "ir/cfg.h"
#include "machine/target.h"

enum { DEEPEST_INVARIANT = 3 };

static const Affine unknown;

static void note_form(Likeness *likeness, Map *forms, Reg reg, Affine form) {
    Arena *scratch = likeness->loop.function->scratch;
    *map_at(scratch, forms, reg) = (uintptr_t)arena_copy(scratch, &form, sizeof form);
}

static uint64_t place_of(uint32_t number, uint32_t index) { return key_of_pair(1 + number, index); }

/* It is the same in every copy, wherever it is computed. */
static bool is_fixed(const Likeness *likeness, Reg reg) {
    return !map_get(&likeness->forms, reg) && !map_get(&likeness->places, reg) && !map_get(&likeness->standing, reg);
}

/* An inner loop's own values may be gone once it is rolled up. */
static bool is_at_hand(const Likeness *likeness, Reg factor) {
    const Block *home = factor ? reg_def(likeness->loop.function, factor)->block : NULL;
    return !home || !home->loop || !home->loop->is_innermost;
}

Affine likeness_form(const Likeness *likeness, Reg reg) {
    const Affine *form = (const Affine *)(uintptr_t)map_get(&likeness->forms, reg);
    if (form) return *form;
    const Function *function = likeness->loop.function;
    if (!is_fixed(likeness, reg) || reg_type(function, reg) != TYPE_I32) return unknown;
    Affine expanded = affine_expanded(function, reg);
    for (const Term *term = expanded.terms; term < expanded.terms + expanded.count; term++)
        if (!is_at_hand(likeness, term->factors[0]) || !is_at_hand(likeness, term->factors[1]))
            return loop_defines(function, likeness->loop.loop, reg) ? unknown : affine_of_factor(reg);
    return expanded;
}

static Affine form_of_insn(const Likeness *likeness, const Insn *insn) {
    if (insn->result_count != 1 || reg_type(likeness->loop.function, insn_result(insn)) != TYPE_I32) return unknown;
    if (insn->op == OP_COPY) return likeness_form(likeness, insn_input(insn, 0));
    if (insn->count != 3 || insn->op < OP_ADD || insn->op > OP_SHL) return unknown;
    bool adds = insn->op == OP_OR && insn->flags & (INSN_NO_SIGNED_WRAP | INSN_NO_UNSIGNED_WRAP);
    return affine_apply(adds ? OP_ADD : insn->op, likeness_form(likeness, insn_input(insn, 0)),
                        likeness_form(likeness, insn_input(insn, 1)));
}

static bool reads_only_fixed(const Likeness *likeness, const Insn *insn) {
    EACH_USE (use, insn)
        if (!is_fixed(likeness, use->reg)) return false;
    return insn_may_speculate(likeness->loop.function, insn);
}

static Affine variable_form(Reg phi) { return (Affine){true, 1, 0, {{.variable = phi, .scale = 1}}}; }

void likeness_let_stand(Likeness *likeness, Reg value, Reg phi) {
    *map_at(likeness->loop.function->scratch, &likeness->standing, value) = phi;
    if (map_get(&likeness->forms, phi)) note_form(likeness, &likeness->forms, value, variable_form(phi));
}

void likeness_read(Likeness *likeness, const Block *block, const Insn *left_out, InsnVector *list) {
    Arena *scratch = likeness->loop.function->scratch;
    EACH_INSN (insn, block) {
        if (insn == likeness->counter || insn == likeness->countdown) {
            *map_at(scratch, &likeness->places, insn_result(insn)) = UINT64_MAX;
            continue;
        }
        if (insn->op == OP_PHI && block == likeness->loop.loop->header) {
            Reg phi = insn_result(insn);
            if (affine_step(&likeness->loop, affine_of(&likeness->loop, phi)).is_known)
                note_form(likeness, &likeness->forms, phi, variable_form(phi));
            likeness_let_stand(likeness, phi, phi);
        }
        if (insn->op == OP_PHI || insn_is(insn, IS_TERMINATOR) || reads_only_fixed(likeness, insn)) continue;
        Affine form = form_of_insn(likeness, insn);
        if (form.is_known) {
            note_form(likeness, &likeness->forms, insn_result(insn), form);
            continue;
        }
        EACH_DEF (def, insn) *map_at(scratch, &likeness->places, def->reg) = UINT64_MAX;
        if (insn != left_out) PUSH(scratch, *list, insn);
    }
}

/* ---- Values ---- */

static bool have_one_value(const Function *function, Reg first, Reg second, unsigned depth) {
    const Insn *one = reg_def(function, first), *other = reg_def(function, second);
    if (first == second) return true;
    if (!depth || one->op != other->op || one->count != other->count || one->result_count != 1 || !one->block ||
        !insn_may_speculate(function, one) || one->op == OP_PHI || one->op == OP_UNDEFINED || one->op == OP_FREEZE ||
        reg_type(function, first) != reg_type(function, second))
        return false;
    for (uint32_t at = 1; at < one->count; at++)
        if (one->operands[at].kind != OPERAND_REG || other->operands[at].kind != OPERAND_REG ||
            one->operands[at].value != other->operands[at].value ||
            !have_one_value(function, one->operands[at].reg, other->operands[at].reg, depth - 1))
            return false;
    return true;
}

static Affine moved_on(const Likeness *likeness, Affine form, uint32_t copies) {
    Affine result = form;
    for (uint32_t at = 0; at < form.count; at++) {
        Term rest = form.terms[at];
        if (!rest.variable) continue;
        const Affine *step = likeness_step(likeness, rest.variable);
        rest.variable = 0;
        result = affine_add(
            result,
            affine_apply(OP_MUL, *step, rest.factors[0] ? (Affine){true, 1, 0, {rest}} : affine_constant(rest.scale)),
            copies);
    }
    return result;
}

static bool are_equal(Affine first, Affine second) {
    return affine_same_terms(first, second) && first.constant == second.constant;
}

/* Whether a value of a copy plays the part that `model` does in the template. */
static bool is_like(const Likeness *likeness, Reg model, Reg value, uint32_t number, uint32_t earlier) {
    Affine form = likeness_form(likeness, model);
    if (form.is_known && are_equal(moved_on(likeness, form, earlier), likeness_form(likeness, value))) return true;
    if (is_fixed(likeness, model))
        return is_fixed(likeness, value) && have_one_value(likeness->loop.function, model, value, DEEPEST_INVARIANT);
    uint32_t carried = map_get(&likeness->carriers, model);
    if (carried)
        return earlier ? map_get(&likeness->places, value) == place_of(number - 1, carried - 1)
                       : map_get(&likeness->standing, value) == model;
    uint64_t place = map_get(&likeness->places, model);
    return place >> 32 == 1 && map_get(&likeness->places, value) == place_of(number, (uint32_t)place);
}

Reg likeness_template_of(const Likeness *likeness, Reg last) {
    uint64_t place = map_get(&likeness->places, last);
    return place >> 32 == likeness->copies ? insn_result(likeness->template.items[(uint32_t)place]) : 0;
}

bool likeness_ends_alike(const Likeness *likeness, Reg value, uint32_t number, uint32_t earlier, Reg last) {
    Reg model = likeness_template_of(likeness, last);
    if (model || is_fixed(likeness, last)) return is_like(likeness, model ? model : last, value, number, earlier);
    Affine form = likeness_form(likeness, last);
    return form.is_known &&
           are_equal(moved_on(likeness, form, earlier + 1 - likeness->copies), likeness_form(likeness, value));
}

/* ---- Instructions ---- */

static bool inputs_are_like(const Likeness *likeness, const Insn *model, const Insn *insn, uint32_t number,
                            uint32_t earlier, bool swaps) {
    for (uint32_t at = model->result_count; at < model->count; at++) {
        const Operand *wanted = &model->operands[at];
        Operand found = insn->operands[swaps && at < 3 ? 3 - at : at];
        if (wanted->kind == OPERAND_REG && found.kind == OPERAND_REG) {
            if (found.value != wanted->value || !is_like(likeness, wanted->reg, found.reg, number, earlier))
                return false;
            found.reg = wanted->reg;
        }
        if (!operands_equal(wanted, &found) || wanted->flags != found.flags) return false;
    }
    return true;
}

static bool is_same_access(const MemoryFacts *first, const MemoryFacts *second) {
    return first->size == second->size && first->is_volatile == second->is_volatile &&
           first->living == second->living && first->object_kind == second->object_kind &&
           first->object == second->object;
}

static bool insn_is_like(const Likeness *likeness, const Insn *model, const Insn *insn, uint32_t number,
                         uint32_t earlier) {
    const Function *function = likeness->loop.function;
    if (model->op != insn->op || model->count != insn->count || model->result_count != insn->result_count ||
        model->result_count > 1 || insn_is(model, HAS_EFFECTS) || insn_is_assembly(model) ||
        (model->result_count && reg_type(function, insn_result(model)) != reg_type(function, insn_result(insn))) ||
        (insn_accesses_memory(model) && !is_same_access(model->memory, insn->memory)))
        return false;
    return inputs_are_like(likeness, model, insn, number, earlier, false) ||
           (insn_is(model, IS_COMMUTATIVE) && inputs_are_like(likeness, model, insn, number, earlier, true));
}

static void note_places(Likeness *likeness, InsnVector list, uint32_t number) {
    EACH (insn, list)
        if (insn->result_count)
            *map_at(likeness->loop.function->scratch, &likeness->places, insn_result(insn)) = place_of(number, insn_at);
}

bool likeness_matches(Likeness *likeness, InsnVector list, uint32_t number, uint32_t earlier) {
    Arena *scratch = likeness->loop.function->scratch;
    if (list.count != likeness->template.count) return false;
    note_places(likeness, list, number);
    EACH (model, likeness->template) {
        if (!insn_is_like(likeness, model, list.items[model_at], number, earlier)) return false;
        PUSH(scratch, likeness->matched, model);
        PUSH(scratch, likeness->matched, list.items[model_at]);
    }
    return true;
}

static bool divide_step(Likeness *likeness, Reg phi, Reg next) {
    Affine step = affine_subtract(likeness_form(likeness, next), variable_form(phi));
    int32_t copies = (int32_t)likeness->copies;
    bool divides = affine_is_invariant(step) && (int32_t)step.constant % copies == 0;
    step.constant = (int32_t)step.constant / copies;
    for (Term *term = step.terms; term < step.terms + step.count; term++) {
        divides &= (int32_t)term->scale % copies == 0;
        term->scale = (int32_t)term->scale / copies;
    }
    note_form(likeness, &likeness->steps, phi, step);
    return divides;
}

bool likeness_divide(Likeness *likeness, InsnVector list, uint32_t copies) {
    uint32_t length = list.count / copies;
    if (!length || list.count % copies) return false;
    likeness->copies = copies, likeness->matched.count = 0;
    likeness->template = (InsnVector){list.items, length, length};
    for (uint32_t copy = 0; copy < copies; copy++)
        note_places(likeness, (InsnVector){list.items + copy * length, length, length}, copy);
    EACH_PHI (phi, likeness->loop.loop->header) {
        if (phi == likeness->counter) continue;
        Reg own = insn_result(phi), next = phi_input(phi, likeness->loop.latch)->reg;
        if (map_get(&likeness->forms, own) ? !divide_step(likeness, own, next) : !likeness_template_of(likeness, next))
            return false;
        if (!map_get(&likeness->forms, own))
            *map_at(likeness->loop.function->scratch, &likeness->carriers, own) =
                1 + (uint32_t)map_get(&likeness->places, next);
    }
    for (uint32_t copy = 1; copy < copies; copy++)
        if (!likeness_matches(likeness, (InsnVector){list.items + copy * length, length, length}, copy, copy))
            return false;
    return true;
}
