/* Two products of neighbouring halfwords become one dual product, on words that are loaded whole. */
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/pack/packer.h"

enum { HALF_SIGNS = 17 };

/* ---- Two halves as a word ---- */

static bool match_half(const Packer *packer, Reg reg, Element *out) {
    return reg_def_if(packer->function, reg, OP_LOAD_S16) && reg < packer->counted && !packer->has_other_reader[reg] &&
           match_element(packer, reg, out);
}

static bool match_neighbours(const Packer *packer, Reg low, Reg high, Element *halves) {
    return match_half(packer, low, halves) && match_half(packer, high, halves + 1) && lies_at(halves + 1, halves, 1) &&
           (packer->function->machine->allows_unaligned || halves->load->memory->align >= 4) &&
           meeting_point(packer, halves, 2);
}

static Reg shifted_by_half(const Function *function, Reg reg, Opcode op) {
    const Insn *def = reg ? reg_def_if(function, reg, op) : NULL;
    return def && reg_equals(function, insn_input(def, 1), 16) ? insn_input(def, 0) : 0;
}

/* The word that the two were taken from, or 0. */
static Reg common_word(const Function *function, Reg low, Reg high) {
    Reg word = shifted_by_half(function, high, OP_ASHR);
    return word == shifted_by_half(function, shifted_by_half(function, low, OP_ASHR), OP_SHL) ? word : 0;
}

static bool are_one_word(const Packer *packer, Reg low, Reg high) {
    Element halves[2];
    return common_word(packer->function, low, high) || match_neighbours(packer, low, high, halves);
}

/* Such a half is packed outside the loop. */
static bool is_fixed_half(Packer *packer, Reg reg) {
    const Loop *loop = packer->root->block->loop;
    return loop && !loop_defines(packer->function, loop, reg) && bits_known(packer, reg).signs >= HALF_SIGNS;
}

static Reg build_word_of(Packer *packer, Reg low, Reg high) {
    Function *function = packer->function;
    Reg word = common_word(function, low, high);
    if (word) return word;
    Element halves[2];
    if (!match_neighbours(packer, low, high, halves)) {
        Builder builder = builder_before(function, block_body(packer->root->block));
        Reg bottom = build_with(&builder, OP_AND, low, UINT16_MAX);
        return build_binary(&builder, OP_OR, bottom, build_with(&builder, OP_SHL, high, 16));
    }
    uint64_t *known = map_at(function->scratch, &packer->words, key_of_pair(low, high));
    if (!*known) *known = build_joint_load(packer, halves, 2);
    return (Reg)*known;
}

/* ---- Dual products ---- */

/* The factor `side` of `low` and the factor `other` of `high` would be the halves of the first word. */
static bool try_dual(Packer *packer, Addend *low, Addend *high, unsigned side, unsigned other) {
    Reg second_low = low->factors[!side], second_high = high->factors[!other];
    if (!are_one_word(packer, low->factors[side], high->factors[other])) return false;
    bool is_straight = are_one_word(packer, second_low, second_high) ||
                       (is_fixed_half(packer, second_low) && is_fixed_half(packer, second_high));
    if (!is_straight && !are_one_word(packer, second_high, second_low)) return false;
    /* Only the product with the first word's upper half can be the one that is subtracted. */
    bool changes_words = low->is_negative && !high->is_negative;
    if (changes_words ? is_straight : low->is_negative) return false;
    Dual *dual = NEW(packer->function->scratch, Dual);
    *dual = (Dual){.subtracts = low->is_negative || high->is_negative, .is_crossed = !is_straight};
    dual->words[changes_words] = build_word_of(packer, low->factors[side], high->factors[other]);
    dual->words[!changes_words] =
        is_straight ? build_word_of(packer, second_low, second_high) : build_word_of(packer, second_high, second_low);
    *low = (Addend){low->value, {dual->words[0], dual->words[1]}, .dual = dual};
    *high = (Addend){0};
    return true;
}

static bool is_single_product(const Addend *addend) { return addend->factors[0] && !addend->dual; }

static bool find_partner(Packer *packer, Addend *low) {
    EACH_POINTER (high, packer->addends)
        for (unsigned sides = 0; sides < 4 && high != low && is_single_product(high); sides++)
            if (try_dual(packer, low, high, sides & 1, sides >> 1)) return true;
    return false;
}

bool pack_duals(Packer *packer) {
    const PackRules *rules = packer->rules;
    bool changed = false;
    if (rules->add_dual && !(rules->dual_features & ~packer->function->machine->features) && packer->root->op != OP_OR)
        EACH_POINTER (addend, packer->addends) changed |= is_single_product(addend) && find_partner(packer, addend);
    return changed;
}
