/* Sums of products. Two products of neighbouring halfwords become one instruction of the `smlad` family, on words that
 * are loaded whole. The terms are then added in the order in which they become ready, so that sums can overlap. */
#include "analysis/affine.h"
#include "analysis/alias.h"
#include "analysis/known_bits.h"
#include "ir/cfg.h"
#include "ir/insn_table.h"
#include "opt/passes.h"
#include "targets/thumb/thumb.h"

enum { MOST_TERMS = 32, FARTHEST_APART = 96, HALF_SIGNS = 17 };

typedef struct {
    Reg value;      /* 0 once another term has taken it in */
    Reg factors[2]; /* of a product, or the two words of a dual one; else 0 */
    bool is_negative, is_dual, subtracts, is_crossed;
    Insn *ready; /* the last instruction of the block that it needs, or NULL */
} Addend;

typedef struct {
    Function *function;
    KnownBitsTable known; /* empty until a term needs it */
    uint32_t *uses, counted;
    bool *has_other_reader; /* than a multiply */
    Map words;              /* by the two halves */
    InsnTable positions;

    Insn *root, *first; /* of the sum's instructions */
    Addend terms[MOST_TERMS];
    uint32_t count, promised, products;
} Summer;

static bool is_sum(const Insn *insn) { return insn->op == OP_ADD || insn->op == OP_SUB; }
static bool is_product(const Insn *insn) { return insn->op == OP_MUL || insn->op == OP_SMUL_WIDE; }
static Type sum_type(const Summer *summer) { return reg_type(summer->function, insn_result(summer->root)); }

static uint32_t position_of(const Summer *summer, const Insn *insn) { return insn_table_get(&summer->positions, insn); }

static Insn *private_def(const Summer *summer, Reg reg) {
    Insn *def = reg_def(summer->function, reg);
    return reg < summer->counted && summer->uses[reg] == 1 && def->block == summer->root->block ? def : NULL;
}

static void collect_terms(Summer *summer, Insn *sum, bool is_negative) {
    summer->promised++;
    if (position_of(summer, sum) < position_of(summer, summer->first)) summer->first = sum;
    for (unsigned side = 0; side < 2; side++) {
        Addend term = {.value = insn_input(sum, side), .is_negative = is_negative != (side && sum->op == OP_SUB)};
        Insn *def = private_def(summer, term.value);
        if (def && is_sum(def) && summer->promised < MOST_TERMS) {
            collect_terms(summer, def, term.is_negative);
            continue;
        }
        if (def && def->op == (sum_type(summer) == TYPE_I32 ? OP_MUL : OP_SMUL_WIDE)) {
            term.factors[0] = insn_input(def, 0), term.factors[1] = insn_input(def, 1);
            summer->products++;
        }
        summer->terms[summer->count++] = term;
    }
}

/* ---- Two halves as a word ---- */

static Insn *half_load(const Summer *summer, Reg reg) {
    Insn *load = reg_def_if(summer->function, reg, OP_LOAD_S16);
    return load && load->block == summer->root->block && !insn_guard(load) && !load->memory->is_volatile &&
                   reg < summer->counted && !summer->has_other_reader[reg]
               ? load
               : NULL;
}

/* The word is loaded where the later half was, so the earlier must not change on the way. */
static bool stays_until(const Summer *summer, const Insn *load, const Insn *end) {
    if (position_of(summer, end) - position_of(summer, load) > FARTHEST_APART) return false;
    for (const Insn *insn = load; insn != end; insn = insn->next)
        if (insn_is(insn, HAS_EFFECTS) || (insn_is(insn, WRITES_MEMORY) && facts_may_alias(load->memory, insn->memory)))
            return false;
    return true;
}

static bool are_neighbours(const Summer *summer, Reg low, Reg high) {
    const Insn *first = half_load(summer, low), *second = half_load(summer, high);
    if (!first || !second || (!summer->function->machine->allows_unaligned && first->memory->align < 4)) return false;
    Affine gap = affine_add(affine_expanded(summer->function, insn_input(second, 0)),
                            affine_expanded(summer->function, insn_input(first, 0)), UINT32_MAX);
    if (!affine_is_constant(gap) || gap.constant != 2) return false;
    return position_of(summer, first) < position_of(summer, second) ? stays_until(summer, first, second)
                                                                    : stays_until(summer, second, first);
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

static bool are_one_word(const Summer *summer, Reg low, Reg high) {
    return common_word(summer->function, low, high) || are_neighbours(summer, low, high);
}

/* Such a half is packed outside the loop. */
static bool is_fixed_half(Summer *summer, Reg reg) {
    const Loop *loop = summer->root->block->loop;
    if (!loop || loop_defines(summer->function, loop, reg)) return false;
    if (!summer->known.function) summer->known = known_bits_analyse(summer->function);
    return known_bits(&summer->known, reg).signs >= HALF_SIGNS;
}

static Reg load_word(Summer *summer, Insn *low, Insn *high) {
    MemoryFacts facts = *low->memory;
    facts.size = 4;
    facts_keep_shared(&facts, high->memory);
    Insn *later = position_of(summer, low) < position_of(summer, high) ? high : low;
    Builder builder = builder_before(summer->function, later);
    Reg word = build_load(&builder, OP_LOAD, TYPE_I32, insn_input(low, 0), facts);
    insn_table_set(summer->function, &summer->positions, reg_def(summer->function, word), position_of(summer, later));
    return word;
}

static Reg build_word_of(Summer *summer, Reg low, Reg high) {
    Function *function = summer->function;
    Reg word = common_word(function, low, high);
    if (word) return word;
    if (is_fixed_half(summer, low)) {
        Builder builder = builder_before(function, block_body(summer->root->block));
        Reg bottom = build_with(&builder, OP_AND, low, UINT16_MAX);
        return build_binary(&builder, OP_OR, bottom, build_with(&builder, OP_SHL, high, 16));
    }
    uint64_t *known = map_at(function->scratch, &summer->words, key_of_pair(low, high));
    if (!*known) *known = load_word(summer, reg_def(function, low), reg_def(function, high));
    return (Reg)*known;
}

/* ---- Dual products ---- */

/* The factor `side` of `low` and the factor `other` of `high` would be the halves of the first word. */
static bool try_dual(Summer *summer, Addend *low, Addend *high, unsigned side, unsigned other) {
    Reg second_low = low->factors[!side], second_high = high->factors[!other];
    if (!are_one_word(summer, low->factors[side], high->factors[other])) return false;
    bool is_straight = are_one_word(summer, second_low, second_high) ||
                       (is_fixed_half(summer, second_low) && is_fixed_half(summer, second_high));
    if (!is_straight && !are_one_word(summer, second_high, second_low)) return false;
    /* Only the product with the first word's upper half can be the one that is subtracted. */
    bool changes_words = low->is_negative && !high->is_negative;
    if (changes_words ? is_straight : low->is_negative) return false;
    Reg first = build_word_of(summer, low->factors[side], high->factors[other]);
    Reg second =
        is_straight ? build_word_of(summer, second_low, second_high) : build_word_of(summer, second_high, second_low);
    if (changes_words) SWAP(first, second);
    *low = (Addend){.value = low->value,
                    .factors = {first, second},
                    .is_dual = true,
                    .subtracts = low->is_negative || high->is_negative,
                    .is_crossed = !is_straight};
    *high = (Addend){0};
    return true;
}

static bool is_single_product(const Addend *term) { return term->factors[0] && !term->is_dual; }

static bool find_partner(Summer *summer, Addend *low) {
    for (Addend *high = summer->terms; high < summer->terms + summer->count; high++)
        for (unsigned sides = 0; sides < 4 && high != low && is_single_product(high); sides++)
            if (try_dual(summer, low, high, sides & 1, sides >> 1)) return true;
    return false;
}

/* ---- The new sum ---- */

static Insn *later_def(const Summer *summer, Insn *latest, Reg reg) {
    Insn *def = reg_def(summer->function, reg);
    return def->block == summer->root->block && def->op != OP_PHI &&
                   (!latest || position_of(summer, def) > position_of(summer, latest))
               ? def
               : latest;
}

/* A plain term goes before a product that is ready as soon, since it can start the sum. */
static uint64_t rank_of(const Summer *summer, const Addend *term) {
    return key_of_pair(term->ready ? position_of(summer, term->ready) : 0, 2 * term->is_negative + !!term->factors[0]);
}

static void order_terms(Summer *summer) {
    for (Addend *term = summer->terms; term < summer->terms + summer->count; term++) {
        if (term->factors[0])
            term->ready = later_def(summer, later_def(summer, NULL, term->factors[0]), term->factors[1]);
        else if (term->value) term->ready = later_def(summer, NULL, term->value);
        for (Addend *at = term; at > summer->terms && rank_of(summer, at - 1) > rank_of(summer, at); at--)
            SWAP(at[-1], at[0]);
    }
}

static Reg add_dual(Builder *builder, Type type, Reg sum, const Addend *term) {
    const char *kind = type == TYPE_I64  ? (term->subtracts ? "lsld" : "lald")
                       : sum             ? (term->subtracts ? "lsd" : "lad")
                       : term->subtracts ? "usd"
                                         : "uad";
    Function *function = builder->function;
    if (!sum && type == TYPE_I64) sum = reg_constant(function, type, 0);
    Operand operands[] = {operand_def(reg_create(function, type)), operand_use(term->factors[0]),
                          operand_use(term->factors[1]), operand_use(sum)};
    const char *name = arena_format(function->scratch, "llvm.arm.sm%s%s", kind, term->is_crossed ? "x" : "");
    return insn_result(build_named_intrinsic(builder, name, operands, sum ? 4 : 3));
}

static Reg add_term(Builder *builder, Type type, Reg sum, const Addend *term, bool subtracts) {
    if (term->is_dual) return add_dual(builder, type, sum, term);
    Reg value = term->factors[0] ? build_typed(builder, type == TYPE_I32 ? OP_MUL : OP_SMUL_WIDE, type,
                                               term->factors[0], term->factors[1], 0)
                                 : term->value;
    if (!sum && !subtracts) return value;
    return build_binary(builder, subtracts ? OP_SUB : OP_ADD, sum ? sum : reg_constant(builder->function, type, 0),
                        value);
}

/* No instruction subtracts a wide product, so those have a sum of their own. */
static void rebuild(Summer *summer) {
    Type type = sum_type(summer);
    Builder builder = builder_before(summer->function, summer->root);
    builder.position = summer->first;
    uint32_t reached = position_of(summer, summer->first);
    Reg sums[2] = {0};
    for (const Addend *term = summer->terms; term < summer->terms + summer->count; term++) {
        if (!term->value) continue;
        if (term->ready && position_of(summer, term->ready) >= reached) {
            reached = position_of(summer, term->ready) + 1;
            while (builder.position != summer->root && position_of(summer, builder.position) < reached)
                builder.position = builder.position->next;
        }
        bool is_apart = term->is_negative && type == TYPE_I64;
        sums[is_apart] = add_term(&builder, type, sums[is_apart], term, term->is_negative && !is_apart);
    }
    if (sums[1]) sums[0] = add_term(&builder, type, sums[0], &(Addend){.value = sums[1]}, true);
    insn_replace(summer->function, summer->root, sums[0]);
}

static bool rewrite_sum(Summer *summer, Insn *root) {
    summer->root = summer->first = root;
    summer->count = summer->products = 0;
    summer->promised = 1;
    collect_terms(summer, root, false);
    if (summer->products < 2) return false;
    bool has_dual = false;
    for (Addend *term = summer->terms; term < summer->terms + summer->count; term++)
        has_dual |=
            summer->function->machine->features & FEATURE_DSP && is_single_product(term) && find_partner(summer, term);
    if (!has_dual && (summer->products < 3 || !root->block->loop)) return false;
    order_terms(summer);
    rebuild(summer);
    return true;
}

/* Numbers the instructions, and gives the outermost of each tree of sums. */
static InsnVector survey(Summer *summer) {
    Function *function = summer->function;
    bool *is_inner = NEW_ARRAY(function->scratch, bool, summer->counted);
    uint32_t position = 0;
    EACH_FUNCTION_INSN (insn, function) {
        insn_table_set(function, &summer->positions, insn, ++position);
        EACH_USE (use, insn) {
            summer->has_other_reader[use->reg] |= !is_product(insn);
            is_inner[use->reg] =
                is_sum(insn) && summer->uses[use->reg] == 1 && reg_def(function, use->reg)->block == insn->block;
        }
    }
    InsnVector roots = {0};
    EACH_FUNCTION_INSN (insn, function)
        if (is_sum(insn) && !is_inner[insn_result(insn)] && !type_lanes(reg_type(function, insn_result(insn))))
            PUSH(function->scratch, roots, insn);
    return roots;
}

void thumb_combine_sums(Function *function) {
    uint32_t products = 0;
    EACH_FUNCTION_INSN (insn, function) products += is_product(insn);
    if (products < 2) return;
    Summer summer = {.function = function,
                     .uses = count_uses(function),
                     .counted = function->registers.count,
                     .positions = insn_table_create(function),
                     .has_other_reader = NEW_ARRAY(function->scratch, bool, function->registers.count)};
    InsnVector roots = survey(&summer);
    bool has_changed = false;
    EACH (root, roots) has_changed |= rewrite_sum(&summer, root);
    if (has_changed) merge_values(function);
}
