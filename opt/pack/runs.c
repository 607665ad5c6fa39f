/* Runs of like terms over neighbouring bytes or halfwords, as unrolled loops have them: dot products, absolute differences and
 * plain totals. */
#include "ir/cfg.h"
#include "opt/pack/packer.h"

enum { MOST_LOAD_USES = 8 };

/* By the addends of the sum. */
typedef struct {
    Packer *packer;
    Summand terms[MOST_ADDENDS];
    const Run *runs[MOST_ADDENDS]; /* at their first terms */
} RunFinder;

/* A target may ask how the address steps, so it is given in the loop's terms. */
static bool match_stepping(const Packer *packer, Reg reg, Element *out) {
    if (!match_element(packer, reg, out) || out->load->op == OP_LOAD_U16 || packer->uses[reg] > MOST_LOAD_USES)
        return false;
    out->address = affine_of(&packer->site.loop, insn_input(out->load, 0));
    return out->address.is_known;
}

static bool match_factor(const Packer *packer, Reg reg, Element *out) {
    const Insn *sum = private_def(packer, reg, OP_ADD);
    for (unsigned side = 0; sum && side < 2; side++) {
        Reg bias = insn_input(sum, side);
        if (loop_defines(packer->function, packer->site.loop.loop, bias) ||
            !match_stepping(packer, insn_input(sum, !side), out))
            continue;
        out->bias = bias;
        return true;
    }
    return match_stepping(packer, reg, out);
}

static bool match_both(const Packer *packer, const Insn *insn, Element *sides) {
    return insn && match_stepping(packer, insn_input(insn, 0), sides) &&
           match_stepping(packer, insn_input(insn, 1), sides + 1);
}

static TermKind match_term(const Packer *packer, Reg value, Element *sides) {
    const Insn *extension = private_def(packer, value, OP_SEXT), *product = private_def(packer, value, OP_MUL),
               *magnitude = private_def(packer, value, OP_ABS);
    if (match_both(packer, private_def(packer, value, OP_SMUL_WIDE), sides) ||
        (extension && match_both(packer, private_def(packer, insn_input(extension, 0), OP_MUL), sides)))
        return TERM_PRODUCT;
    if (reg_type(packer->function, value) != TYPE_I32) return TERM_OTHER;
    if (product && match_factor(packer, insn_input(product, 0), sides) &&
        match_factor(packer, insn_input(product, 1), sides + 1) && !(sides[0].bias && sides[1].bias))
        return TERM_PRODUCT;
    if (magnitude && match_both(packer, private_def(packer, insn_input(magnitude, 0), OP_SUB), sides) &&
        sides[0].load->op == OP_LOAD_U8 && sides[1].load->op == OP_LOAD_U8)
        return TERM_DISTANCE;
    if (!match_stepping(packer, value, sides) || packer->uses[value] != 1) return TERM_OTHER;
    sides[1] = sides[0];
    return TERM_ELEMENT;
}

/* The term that many elements on from `origin`. The second side may run the other way. */
static Summand *term_at(RunFinder *finder, const Summand *origin, int steps, int direction) {
    for (Summand *term = finder->terms; term < finder->terms + finder->packer->addends.count; term++)
        for (unsigned side = 0; side < 2 && term->kind == origin->kind; side++) {
            if (!lies_at(&term->sides[side], &origin->sides[0], steps) ||
                !lies_at(&term->sides[!side], &origin->sides[1], steps * direction))
                continue;
            if (side) SWAP(term->sides[0], term->sides[1]);
            return term;
        }
    return NULL;
}

/* Takes the terms of a run that starts with `first`, as far as they fill whole groups. */
static void take_run(RunFinder *finder, Summand first, int direction) {
    const Packer *packer = finder->packer;
    unsigned granule = packer->rules->group(packer->function, &first, sum_type(packer), direction), length = 0;
    if (!granule || term_at(finder, &first, -1, direction)) return;
    /* Each is taken at once: where the two sides cross, a term would fit a second time with its factors exchanged. */
    Summand *taken[MOST_ADDENDS];
    for (Summand *term; (term = term_at(finder, &first, length, direction)); term->kind = TERM_PACKED)
        taken[length++] = term;
    while (length % granule) taken[--length]->kind = first.kind;
    if (length)
        finder->runs[taken[0] - finder->terms] =
            arena_copy(packer->function->scratch, &(Run){first, *taken[length - 1], length, direction}, sizeof(Run));
}

/* The multiplier's second input is the unsigned one. Of two signed ones, the biased is the cheaper to make so. */
static bool goes_second(const Element *sides) {
    return sides[1].load->op == OP_LOAD_S8 && (sides[0].load->op == OP_LOAD_U8 || sides[0].bias);
}

static void find_runs(RunFinder *finder, Packer *packer) {
    finder->packer = packer;
    EACH (addend, packer->addends) {
        Summand *term = &finder->terms[addend_at];
        term->kind = addend.is_negative || packer->root->op == OP_OR ? TERM_OTHER
                                                                     : match_term(packer, addend.value, term->sides);
        finder->runs[addend_at] = NULL;
    }
    for (Summand *term = finder->terms; term < finder->terms + packer->addends.count; term++)
        for (int direction = 1; direction >= -1 && term->kind != TERM_OTHER && term->kind != TERM_PACKED;
             direction -= 2) {
            if (goes_second(term->sides)) SWAP(term->sides[0], term->sides[1]);
            take_run(finder, *term, direction);
        }
}

/* The new loads stand where the sum ends, so nothing in the block may write. */
static bool may_hold_runs(Packer *packer, const Block *block) {
    uint32_t narrow_loads = 0;
    if (!block->loop || !block->loop->is_innermost || packer->function->optimise_size) return false;
    EACH_INSN (insn, block) {
        if (insn_is(insn, WRITES_MEMORY | HAS_EFFECTS)) return false;
        narrow_loads += insn->op >= OP_LOAD_U8 && insn->op <= OP_LOAD_S16;
    }
    return narrow_loads > 1 && affine_analyse(packer->function, block->loop, &packer->site.loop);
}

bool runs_replace_loads(Packer *packer, InsnVector roots) {
    if (!roots.count || !may_hold_runs(packer, roots.items[0]->block)) return false;
    InsnVector loads = {0};
    RunFinder finder;
    EACH (root, roots) {
        collect_addends(packer, root);
        find_runs(&finder, packer);
        EACH (addend, packer->addends) {
            const Summand *term = &finder.terms[addend_at];
            for (unsigned side = 0; term->kind == TERM_PACKED && side < 2; side++)
                if (!side || addend.value != insn_result(term->sides[0].load))
                    PUSH(packer->function->scratch, loads, term->sides[side].load);
        }
    }
    Map reads = {0};
    EACH (load, loads) ++*map_at(packer->function->scratch, &reads, load->id);
    EACH (load, loads)
        if (map_get(&reads, load->id) != packer->uses[insn_result(load)]) return false;
    return loads.count;
}

bool pack_runs(Packer *packer) {
    if (!packer->packs_runs) return false;
    RunFinder finder;
    bool changed = false;
    find_runs(&finder, packer);
    for (uint32_t at = 0; at < packer->addends.count; at++) {
        if (finder.terms[at].kind != TERM_PACKED) continue;
        Addend *addend = &packer->addends.items[at];
        *addend = (Addend){finder.runs[at] ? addend->value : 0, .run = finder.runs[at]};
        changed = true;
    }
    return changed;
}
