/* Finds the sums, hands them to the packers, and builds them again. */
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/pack/packer.h"
#include "opt/passes.h"

enum { LEAST_PRODUCTS_TO_ORDER = 3 };

typedef bool (*PackStep)(Packer *packer);

/* An `or` is a sum of its own kind, since words are put together so. */
static Opcode kind_of_sum(const Insn *insn) {
    return insn->op == OP_SUB ? OP_ADD : insn->op == OP_ADD || insn->op == OP_OR ? insn->op : 0;
}
static bool is_product(const Insn *insn) { return insn->op == OP_MUL || insn->op == OP_SMUL_WIDE; }

Insn *private_def(const Packer *packer, Reg reg, Opcode op) {
    Insn *def = reg_def_if(packer->function, reg, op);
    return def && reg < packer->counted && packer->uses[reg] == 1 && def->block == packer->root->block ? def : NULL;
}

KnownBits bits_known(Packer *packer, Reg reg) {
    if (!packer->known.function) packer->known = known_bits_analyse(packer->function);
    return known_bits(&packer->known, reg);
}

Reg placed_before(Packer *packer, Reg reg, const Insn *place) {
    Insn *def = reg_def(packer->function, reg);
    if (def->block && !position_of(packer, def))
        insn_table_set(packer->function, &packer->positions, def, position_of(packer, place));
    return reg;
}

/* ---- Taking a sum apart ---- */

/* `room` counts the sums that may yet be opened. */
static void collect_from(Packer *packer, Insn *sum, bool is_negative, uint32_t *room) {
    --*room;
    if (position_of(packer, sum) < position_of(packer, packer->first)) packer->first = sum;
    for (unsigned side = 0; side < 2; side++) {
        Addend addend = {insn_input(sum, side), .is_negative = is_negative != (side && sum->op == OP_SUB)};
        Insn *def = private_def(packer, addend.value, reg_def(packer->function, addend.value)->op);
        if (def && kind_of_sum(def) == kind_of_sum(sum) && *room) {
            collect_from(packer, def, addend.is_negative, room);
            continue;
        }
        if (def && def->op == (sum_type(packer) == TYPE_I32 ? OP_MUL : OP_SMUL_WIDE))
            addend.factors[0] = insn_input(def, 0), addend.factors[1] = insn_input(def, 1);
        PUSH(packer->function->scratch, packer->addends, addend);
    }
}

void collect_addends(Packer *packer, Insn *root) {
    packer->root = packer->first = root;
    packer->addends.count = 0;
    collect_from(packer, root, false, &(uint32_t){MOST_ADDENDS - 1});
}

/* ---- Building it again ---- */

static uint32_t readiness_of(const Packer *packer, Reg reg) {
    const Insn *def = reg_def(packer->function, reg);
    return def->block == packer->root->block && def->op != OP_PHI ? position_of(packer, def) : 0;
}

/* A plain addend goes before a product that is ready as soon, since it can start the sum. */
static uint64_t rank_of(const Addend *addend) {
    return key_of_pair(addend->ready, 2 * addend->is_negative + (addend->factors[0] || addend->run));
}

static void order_addends(Packer *packer) {
    EACH_POINTER (addend, packer->addends) {
        const Reg *factors = addend->factors;
        addend->ready = addend->run     ? position_of(packer, packer->root)
                        : factors[0]    ? MAX(readiness_of(packer, factors[0]), readiness_of(packer, factors[1]))
                        : addend->value ? readiness_of(packer, addend->value)
                                        : 0;
        for (Addend *at = addend; at > packer->addends.items && rank_of(at - 1) > rank_of(at); at--)
            SWAP(at[-1], at[0]);
    }
}

static Reg add_addend(Packer *packer, Reg sum, const Addend *addend, bool subtracts) {
    Builder *builder = &packer->site.builder;
    Type type = sum_type(packer);
    if (addend->run) return packer->rules->add_run(&packer->site, addend->run, type, sum);
    if (addend->dual) return packer->rules->add_dual(builder, addend->dual, type, sum);
    Reg value = addend->factors[0] ? build_typed(builder, type == TYPE_I32 ? OP_MUL : OP_SMUL_WIDE, type,
                                                 addend->factors[0], addend->factors[1], 0)
                                   : addend->value;
    if (!sum && !subtracts) return value;
    return build_binary(builder, subtracts ? OP_SUB : kind_of_sum(packer->root),
                        sum ? sum : reg_constant(builder->function, type, 0), value);
}

/* Wide addends that are taken away have a sum of their own, since few instructions subtract a wide product. */
static void rebuild(Packer *packer) {
    Builder *builder = &packer->site.builder;
    *builder = builder_before(packer->function, packer->root);
    builder->position = packer->first;
    Reg sums[2] = {0};
    order_addends(packer);
    EACH_POINTER (addend, packer->addends) {
        if (!addend->value) continue;
        while (builder->position != packer->root && position_of(packer, builder->position) <= addend->ready)
            builder->position = builder->position->next;
        bool is_apart = addend->is_negative && sum_type(packer) == TYPE_I64;
        sums[is_apart] = add_addend(packer, sums[is_apart], addend, addend->is_negative && !is_apart);
    }
    if (sums[1]) sums[0] = add_addend(packer, sums[0], &(Addend){.value = sums[1]}, true);
    insn_replace(packer->function, packer->root, sums[0]);
}

static bool gains_by_ordering(Packer *packer) {
    uint32_t products = 0;
    EACH (addend, packer->addends) products += !!addend.factors[0];
    return packer->rules->orders_products && packer->root->block->loop && products >= LEAST_PRODUCTS_TO_ORDER;
}

/* ---- The pass ---- */

/* Numbers the instructions. Returns, by register, whether it is a part of a larger sum. */
static bool *survey(Packer *packer) {
    Function *function = packer->function;
    bool *is_inner = NEW_ARRAY(function->scratch, bool, packer->counted);
    uint32_t position = 0;
    EACH_FUNCTION_INSN (insn, function) {
        insn_table_set(function, &packer->positions, insn, ++position);
        EACH_USE (use, insn) {
            const Insn *def = reg_def(function, use->reg);
            packer->has_other_reader[use->reg] |= !is_product(insn);
            is_inner[use->reg] =
                kind_of_sum(def) == kind_of_sum(insn) && packer->uses[use->reg] == 1 && def->block == insn->block;
        }
    }
    return is_inner;
}

static InsnVector find_roots(const Packer *packer, const Block *block, const bool *is_inner) {
    InsnVector roots = {0};
    EACH_INSN (insn, block) {
        if (!kind_of_sum(insn) || insn_result(insn) >= packer->counted || is_inner[insn_result(insn)]) continue;
        Type type = reg_type(packer->function, insn_result(insn));
        if (type == TYPE_I32 || type == TYPE_I64) PUSH(packer->function->scratch, roots, insn);
    }
    return roots;
}

static bool has_terms_to_pack(const Function *function, bool in_loops) {
    uint32_t products = 0, narrow_loads = 0;
    EACH_FUNCTION_INSN (insn, function) {
        products += is_product(insn);
        narrow_loads += insn->op == OP_LOAD_U8 ||
                        (in_loops && insn->block->loop && (insn->op == OP_LOAD_S8 || insn->op == OP_LOAD_S16));
    }
    return products > 1 || narrow_loads > 1;
}

static bool pack(Function *function, const PackStep *steps, bool in_loops) {
    if (!has_terms_to_pack(function, in_loops)) return false;
    if (in_loops && function->loops.count) cfg_add_preheaders(function);
    Packer packer = {function,
                     target_of(function)->packing,
                     count_uses(function),
                     function->registers.count,
                     NEW_ARRAY(function->scratch, bool, function->registers.count),
                     .positions = insn_table_create(function)};
    const bool *is_inner = survey(&packer);
    bool changed = false;
    EACH (block, function->blocks) {
        InsnVector roots = find_roots(&packer, block, is_inner);
        packer.packs_runs = in_loops && runs_replace_loads(&packer, roots);
        EACH (root, roots) {
            bool is_packed = false;
            collect_addends(&packer, root);
            for (const PackStep *step = steps; *step; step++) is_packed |= (*step)(&packer);
            if (is_packed) rebuild(&packer), changed = true;
        }
    }
    return changed;
}

void pack_parts(Function *function) {
    if (pack(function, (const PackStep[]){pack_words, pack_split_products, NULL}, false)) simplify(function);
}

void pack_terms(Function *function) {
    if (pack(function, (const PackStep[]){pack_runs, pack_duals, gains_by_ordering, NULL}, true))
        merge_values(function);
}
