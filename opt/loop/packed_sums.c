#include "opt/loop/packed_sums.h"

#include "ir/cfg.h"
#include "opt/passes.h"

enum { MOST_LOAD_USES = 8 };

static Insn *sole_def(const Packer *packer, Reg reg, Opcode op) {
    Insn *def = reg_def_if(packer->function, reg, op);
    return def && def->block == packer->builder.block && packer->uses[reg] == 1 ? def : NULL;
}

static bool match_element(const Packer *packer, Reg reg, Element *out) {
    Insn *load = reg_def(packer->function, reg);
    if ((load->op != OP_LOAD_S16 && load->op != OP_LOAD_S8 && load->op != OP_LOAD_U8) || insn_guard(load) ||
        load->block != packer->builder.block || load->memory->is_volatile || packer->uses[reg] > MOST_LOAD_USES)
        return false;
    *out = (Element){load, affine_of(&packer->loop, insn_input(load, 0)), 0};
    return out->address.is_known;
}

static bool match_factor(const Packer *packer, Reg reg, Element *out) {
    const Insn *sum = sole_def(packer, reg, OP_ADD);
    for (unsigned side = 0; sum && side < 2; side++) {
        Reg bias = insn_input(sum, side);
        if (loop_defines(packer->function, packer->loop.loop, bias) ||
            !match_element(packer, insn_input(sum, !side), out))
            continue;
        out->bias = bias;
        return true;
    }
    return match_element(packer, reg, out);
}

static bool match_both(const Packer *packer, const Insn *insn, Element *sides) {
    return insn && match_element(packer, insn_input(insn, 0), sides) &&
           match_element(packer, insn_input(insn, 1), sides + 1);
}

static TermKind match_term(const Packer *packer, Reg value, Element *sides) {
    const Insn *extension = sole_def(packer, value, OP_SEXT), *product = sole_def(packer, value, OP_MUL),
               *magnitude = sole_def(packer, value, OP_ABS);
    if (match_both(packer, sole_def(packer, value, OP_SMUL_WIDE), sides) ||
        (extension && match_both(packer, sole_def(packer, insn_input(extension, 0), OP_MUL), sides)))
        return TERM_PRODUCT;
    if (reg_type(packer->function, value) != TYPE_I32) return TERM_OTHER;
    if (product && match_factor(packer, insn_input(product, 0), sides) &&
        match_factor(packer, insn_input(product, 1), sides + 1) && !(sides[0].bias && sides[1].bias))
        return TERM_PRODUCT;
    if (magnitude && match_both(packer, sole_def(packer, insn_input(magnitude, 0), OP_SUB), sides) &&
        sides[0].load->op == OP_LOAD_U8 && sides[1].load->op == OP_LOAD_U8)
        return TERM_DISTANCE;
    if (packer->uses[value] != 1 || !match_element(packer, value, sides)) return TERM_OTHER;
    sides[1] = sides[0];
    return TERM_ELEMENT;
}

static void collect_terms(Packer *packer, const Insn *root) {
    IndexVector waiting = {0};
    packer->terms.count = 0;
    PUSH(packer->function->scratch, waiting, insn_result(root));
    while (waiting.count) {
        Summand term = {.value = POP(waiting)};
        const Insn *sum = term.value == insn_result(root) ? root : sole_def(packer, term.value, OP_ADD);
        if (sum && packer->terms.count + waiting.count + 2 <= MOST_TERMS) {
            for (unsigned side = 0; side < 2; side++) PUSH(packer->function->scratch, waiting, insn_input(sum, side));
            continue;
        }
        term.kind = match_term(packer, term.value, term.sides);
        PUSH(packer->function->scratch, packer->terms, term);
    }
}

static bool lies_at(const Element *element, const Element *origin, int steps) {
    return element->load->op == origin->load->op && element->bias == origin->bias &&
           affine_same_terms(element->address, origin->address) &&
           element->address.constant - origin->address.constant == steps * element_bytes(origin);
}

/* The term that many elements on from `origin`. The second side may run the other way. */
static Summand *term_at(Packer *packer, const Summand *origin, int steps, int direction) {
    EACH_POINTER (term, packer->terms)
        for (unsigned side = 0; side < 2 && term->kind == origin->kind; side++) {
            if (!lies_at(&term->sides[side], &origin->sides[0], steps) ||
                !lies_at(&term->sides[!side], &origin->sides[1], steps * direction))
                continue;
            if (side) SWAP(term->sides[0], term->sides[1]);
            return term;
        }
    return NULL;
}

/* Takes the terms of a run that starts with `first` out of the sum, as far as they fill whole groups. */
static bool take_run(Packer *packer, Summand first, Type type, int direction, Run *run) {
    unsigned granule = packer->rules->group(&first, type, direction), length = 0;
    if (!granule || term_at(packer, &first, -1, direction)) return false;
    /* Each is taken at once: where the two sides cross, a term would fit a second time with its factors exchanged. */
    Summand *taken[MOST_TERMS];
    for (Summand *term; (term = term_at(packer, &first, length, direction)); term->kind = TERM_PACKED)
        taken[length++] = term;
    while (length % granule) taken[--length]->kind = first.kind;
    if (length) *run = (Run){first, *taken[length - 1], length, direction};
    return length;
}

/* The multiplier's second input is the unsigned one. Of two signed ones, the biased is the cheaper to make so. */
static bool goes_second(const Element *sides) {
    return sides[1].load->op == OP_LOAD_S8 && (sides[0].load->op == OP_LOAD_U8 || sides[0].bias);
}

typedef VECTOR(Run) RunVector;

static RunVector take_runs(Packer *packer, Insn *root) {
    RunVector runs = {0};
    packer->builder = builder_before(packer->function, root);
    collect_terms(packer, root);
    EACH_POINTER (term, packer->terms)
        for (int direction = 1; direction >= -1; direction -= 2) {
            Run run;
            if (term->kind == TERM_OTHER || term->kind == TERM_PACKED) continue;
            if (goes_second(term->sides)) SWAP(term->sides[0], term->sides[1]);
            if (take_run(packer, *term, reg_type(packer->function, insn_result(root)), direction, &run))
                PUSH(packer->function->scratch, runs, run);
        }
    return runs;
}

/* Packing pays only if the narrow loads go. */
static bool replaces_loads(Packer *packer, InsnVector sums) {
    InsnVector loads = {0};
    EACH (sum, sums) {
        take_runs(packer, sum);
        EACH (term, packer->terms)
            for (unsigned side = 0; term.kind == TERM_PACKED && side < 2; side++)
                if (!side || term.value != insn_result(term.sides[0].load))
                    PUSH(packer->function->scratch, loads, term.sides[side].load);
    }
    Map reads = {0};
    EACH (load, loads) ++*map_at(packer->function->scratch, &reads, load->id);
    EACH (load, loads)
        if (map_get(&reads, load->id) != packer->uses[insn_result(load)]) return false;
    return loads.count;
}

static void pack_sum(Packer *packer, Insn *root) {
    RunVector runs = take_runs(packer, root);
    if (!runs.count) return;
    Reg sum = 0;
    EACH (term, packer->terms)
        if (term.kind != TERM_PACKED) sum = add_to(&packer->builder, sum, term.value);
    EACH_POINTER (run, runs)
        sum = packer->rules->add_run(packer, run, reg_type(packer->function, insn_result(root)), sum);
    insn_replace(packer->function, root, sum);
}

/* The new loads stand where the sum ends, so nothing in the block may write. */
static InsnVector find_sums(const Packer *packer, const Block *block) {
    Function *function = packer->function;
    InsnVector adds = {0}, sums = {0};
    Map is_inner = {0};
    EACH_INSN (insn, block) {
        if (insn_is(insn, WRITES_MEMORY | HAS_EFFECTS)) return sums;
        if (insn->op != OP_ADD || insn_result(insn) >= packer->counted ||
            type_lanes(reg_type(function, insn_result(insn))))
            continue;
        PUSH(function->scratch, adds, insn);
        EACH_USE (use, insn)
            if (sole_def(packer, use->reg, OP_ADD)) *map_at(function->scratch, &is_inner, use->reg) = true;
    }
    EACH (add, adds)
        if (!map_get(&is_inner, insn_result(add))) PUSH(function->scratch, sums, add);
    return sums;
}

void pack_sums(Function *function, const SumRules *rules) {
    if (!function->loops.count || function->optimise_size) return;
    cfg_add_preheaders(function);
    uint32_t *uses = count_uses(function), counted = function->registers.count;
    bool changed = false;
    EACH (loop, function->loops) {
        Packer packer = {.function = function, .rules = rules, .uses = uses, .counted = counted};
        if (!loop->is_innermost || !affine_analyse(function, loop, &packer.loop)) continue;
        EACH_LOOP_BLOCK (block, function, loop) {
            packer.builder.block = block;
            InsnVector sums = find_sums(&packer, block);
            if (!replaces_loads(&packer, sums)) continue;
            EACH (sum, sums) pack_sum(&packer, sum);
            changed = true;
        }
    }
    if (changed) merge_values(function);
}
