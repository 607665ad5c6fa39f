#include "analysis/nest.h"

#include "ir/cfg.h"
#include "ir/opcode_kinds.h"
#include "machine/target.h"

static const Affine unknown;

static bool is_inside(const Nest *nest, Reg reg) { return loop_defines(nest->outer.function, nest->outer.loop, reg); }

#define EACH_NEST_INSN(name, nest)                                                                                     \
    EACH_LOOP_BLOCK (name##_block, (nest)->outer.function, (nest)->outer.loop)                                         \
        EACH_INSN (name, name##_block)

/* ---- What varies ---- */

/* Whether trips may come to a block by different ways. */
static bool joins_varying_ways(const Nest *nest, const Block *block) {
    if (block->loop->header == block || block->predecessors.count == 1) return false;
    for (uint32_t at = block->dominator->order; at < block->order; at++) {
        const Block *earlier = nest->outer.function->blocks.items[at];
        if (earlier->loop == block->loop)
            EACH_USE (use, block_terminator(earlier))
                if (!nest_is_uniform(nest, use->reg)) return true;
    }
    return false;
}

static bool varies(const Nest *nest, const Insn *insn) {
    const Loop *loop = nest->outer.loop;
    if (insn->op == OP_PHI ? insn->block == loop->header || joins_varying_ways(nest, insn->block)
                           : insn_is_anchored(nest->outer.function, insn))
        return true;
    if (insn_accesses_memory(insn) && insn->block->loop == loop) return true;
    EACH_USE (use, insn)
        if (!nest_is_uniform(nest, use->reg)) return true;
    return false;
}

static void find_varying(Nest *nest) {
    for (bool changed = true; changed;) {
        changed = false;
        EACH_NEST_INSN(insn, nest) {
            if (!insn->result_count || !nest_is_uniform(nest, insn_result(insn)) || !varies(nest, insn)) continue;
            EACH_DEF (def, insn) *map_at(nest->outer.function->scratch, &nest->varying, def->reg) = true;
            changed = !nest->outer.loop->is_innermost;
        }
    }
}

/* ---- Forms ---- */

Affine nest_form(const Nest *nest, Reg reg) {
    if (!is_inside(nest, reg)) return affine_of(&nest->outer, reg);
    const Affine *form = (const Affine *)(uintptr_t)map_get(&nest->forms, reg);
    if (form) return *form;
    return nest_is_uniform(nest, reg) && reg_type(nest->outer.function, reg) == TYPE_I32 ? affine_of_factor(reg)
                                                                                         : unknown;
}

bool nest_is_fixed(const Nest *nest, Affine form) {
    for (const Term *term = form.terms; term < form.terms + form.count; term++)
        for (unsigned at = 0; at < COUNT_OF(term->factors); at++)
            if (term->factors[at] && is_inside(nest, term->factors[at])) return false;
    return form.is_known;
}

Affine nest_stride_in(const Nest *nest, const Loop *loop, Reg reg) {
    Affine form = nest_form(nest, reg), stride = {.is_known = form.is_known};
    for (uint32_t at = 0; at < form.count; at++) {
        Term term = form.terms[at];
        if (term.variable != trip_number(loop)) continue;
        term.variable = 0;
        if (term.factors[0]) stride.terms[stride.count++] = term;
        else stride.constant = term.scale;
    }
    return nest_is_fixed(nest, stride) ? stride : unknown;
}

static Affine form_of_counter(const Nest *nest, const AffineLoop *loop, const Insn *phi) {
    Affine step = affine_step(loop, affine_of(loop, insn_result(phi)));
    if (!nest_is_fixed(nest, step)) return unknown;
    Affine trips = {.is_known = true, .count = 1, .terms = {{.variable = trip_number(loop->loop), .scale = 1}}};
    return affine_add(nest_form(nest, phi_input(phi, loop->preheader)->reg), affine_apply(OP_MUL, step, trips), 1);
}

static Affine form_of_insn(const Nest *nest, const Insn *insn) {
    if (insn->op == OP_COPY || (insn->op == OP_PHI && insn->count == 3)) return nest_form(nest, insn_input(insn, 0));
    if (insn->count != 3 || insn->op < OP_ADD || insn->op > OP_SHL) return unknown;
    return affine_apply(insn->op, nest_form(nest, insn_input(insn, 0)), nest_form(nest, insn_input(insn, 1)));
}

static bool find_forms(Nest *nest, const Block *block) {
    Function *function = nest->outer.function;
    AffineLoop loop = nest->outer;
    bool is_header = block->loop->header == block;
    if (is_header && block->loop != loop.loop && !affine_analyse(function, block->loop, &loop)) return false;
    EACH_INSN (insn, block) {
        if (insn->result_count != 1 || reg_type(function, insn_result(insn)) != TYPE_I32) continue;
        Affine form = is_header && insn->op == OP_PHI ? form_of_counter(nest, &loop, insn) : form_of_insn(nest, insn);
        if (form.is_known)
            *map_at(function->scratch, &nest->forms, insn_result(insn)) =
                (uintptr_t)arena_copy(function->scratch, &form, sizeof form);
    }
    return true;
}

/* Two pointers that move in step are equal on every trip or on none. */
static bool compares_in_step(const Nest *nest, const Insn *insn) {
    if (insn->op != OP_EQ && insn->op != OP_NE) return false;
    Affine drift = affine_subtract(nest_stride(nest, insn_input(insn, 0)), nest_stride(nest, insn_input(insn, 1)));
    return affine_is_zero(drift);
}

static bool find_all(Nest *nest) {
    nest->forms = (Map){0};
    find_varying(nest);
    EACH_LOOP_BLOCK (block, nest->outer.function, nest->outer.loop)
        if (!find_forms(nest, block)) return false;
    return true;
}

/* Marks each uniform load beside a store to its own array. Returns whether there is one. */
static bool find_updates(Nest *nest) {
    InsnVector stores = {0};
    EACH_NEST_INSN(insn, nest)
    if (is_store_opcode(insn->op)) PUSH(nest->outer.function->scratch, stores, insn);
    EACH_NEST_INSN(load, nest)
    for (uint32_t at = 0; is_load_opcode(load->op) && nest_is_uniform(nest, insn_result(load)) && at < stores.count;
         at++)
        if (affine_same_terms(nest_form(nest, insn_input(load, 0)), nest_form(nest, insn_input(stores.items[at], 1))))
            nest->has_updates = *map_at(nest->outer.function->scratch, &nest->varying, insn_result(load)) = true;
    return nest->has_updates;
}

bool nest_analyse(Function *function, const Loop *loop, Nest *out) {
    *out = (Nest){0};
    if (!affine_analyse(function, loop, &out->outer) || !find_all(out) || (find_updates(out) && !find_all(out)))
        return false;
    EACH_NEST_INSN(insn, out)
    if (compares_in_step(out, insn)) *map_at(function->scratch, &out->varying, insn_result(insn)) = false;
    return true;
}

static bool is_carried(const Nest *nest, Reg reg) {
    const Insn *phi = reg_def_if(nest->outer.function, reg, OP_PHI);
    return phi && phi->block == nest->outer.loop->header && !nest_stride(nest, reg).is_known;
}

bool nest_runs_in_step(const Nest *nest) {
    EACH_NEST_INSN(insn, nest) {
        /* A phi of the latch reads on the way in, before the copies' latches have run. */
        if (insn->block == (insn->op == OP_PHI ? nest->outer.loop->header : nest->outer.latch)) continue;
        if (insn_is(insn, IS_TERMINATOR) && insn->op != OP_JUMP) return false;
        EACH_USE (use, insn)
            if (is_carried(nest, use->reg) || (insn->op == OP_JUMP && !nest_is_uniform(nest, use->reg))) return false;
    }
    return true;
}

static Reg made_outside(const Nest *nest, Reg reg, unsigned depth) {
    Function *function = nest->outer.function;
    const Insn *def = reg_def(function, reg);
    if (!loop_contains(nest->outer.loop, def->block)) return reg;
    bool is_safe =
        insn_may_speculate(function, def) || (def->op == OP_UDIV && !reg_def(function, insn_input(def, 1))->block);
    if (!depth || !is_safe || def->result_count != 1) return 0;
    Insn *copy = insn_clone(function, def);
    EACH_USE (use, copy)
        if (!(use->reg = made_outside(nest, use->reg, depth - 1))) return 0;
    insn_set_result(function, copy, 0, reg_create_like(function, reg));
    insn_insert(nest->outer.preheader, block_terminator(nest->outer.preheader), copy);
    return insn_result(copy);
}

Reg nest_make_outside(const Nest *nest, Reg reg) {
    enum { DEEPEST = 8 };
    return made_outside(nest, reg, DEEPEST);
}
