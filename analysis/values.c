#include "analysis/values.h"

#include "ir/cfg.h"
#include "machine/target.h"

enum { TWINS_TRIED = 4 };

/* The operand that holds what `use` reads, one step back, or NULL. */
static const Operand *source_of(const Function *function, const Operand *use, Part *part) {
    const Insn *def = reg_def(function, use->reg);
    bool is_joined = (def->op == OP_PAIR || def->op == OP_JOIN) && use->part && part_count(use->part) == def->count - 1;
    const Operand *source = &def->operands[1 + (is_joined ? part_index(use->part) : 0)];
    if (!is_joined && (def->op != OP_COPY || !operand_is_virtual(source) || (source->part && use->part))) return NULL;
    if (!is_joined && function->is_selected && operand_class(function, source) != reg_class(function, use->reg))
        return NULL;
    /* A part of a part has no name. */
    if (source->part && target_of(function)->classes[operand_class(function, source)].unit_count > 1) return NULL;
    *part = source->part | (is_joined ? PART_WHOLE : use->part);
    return source;
}

void read_through_copies(const Function *function, Insn *insn) {
    const Operand *end = insn->operands + insn->count;
    for (Operand *use = insn->operands + insn->result_count; use < end; use++) {
        if (!operand_is_virtual(use)) continue;
        while (use->part || reg_def(function, use->reg)->op == OP_COPY) {
            Part part;
            const Operand *source = source_of(function, use, &part);
            if (!source) break;
            use->reg = source->reg;
            use->part = part;
        }
    }
}

static void fold_trivial_phi(Function *function, Insn *phi) {
    const Operand *only = NULL;
    EACH_PHI_INPUT (input, phi) {
        if (input->reg == insn_result(phi)) continue;
        if (only && !operands_equal(only, input)) return;
        only = input;
    }
    if (!only) return;
    insn_replace(function, phi, only->reg);
    phi->operands[1].part = only->part;
}

static uint64_t hash_insn(const Function *function, const Insn *insn) {
    uint64_t hash = key_of_pair(insn->op, reg_type(function, insn_result(insn)));
    for (uint32_t at = insn->result_count; at < insn->count; at++) {
        const Operand *operand = &insn->operands[at];
        hash = hash_mix(hash_mix(hash, operand->index),
                        operand->kind == OPERAND_REG && insn->op != OP_VECTOR ? operand->part : operand->value);
    }
    /* A short constant is cheaper to make again than to keep in a register from block to block. */
    return function->is_selected && insn_is_constant(insn) && !insn_needs_extension(insn)
               ? hash_mix(hash, insn->block->id)
               : hash;
}

static bool are_twins(const Function *function, const Insn *first, const Insn *second) {
    if (first->op != second->op || first->count != second->count) return false;
    for (uint32_t at = 0; at < first->count; at++)
        if (at < first->result_count
                ? reg_type(function, first->operands[at].reg) != reg_type(function, second->operands[at].reg)
                : !operands_equal(&first->operands[at], &second->operands[at]) ||
                      (first->op == OP_VECTOR && first->operands[at].value != second->operands[at].value))
            return false;
    return true;
}

/* A generic instruction with several results regroups registers, and the allocator places each such one by itself.
 * A target's own flag may say that the operands are not all that decides the result. */
static bool may_have_twin(const Function *function, const Insn *insn) {
    if (insn->op == OP_COPY || insn->op == OP_UNDEFINED || insn->flags >= INSN_FIRST_TARGET_FLAG) return false;
    return (insn_is_generic(insn) ? insn->result_count == 1 : insn->result_count) && insn_is_pure(insn) &&
           !insn_is_anchored(function, insn);
}

static void copy_results(Function *function, Insn *insn, const Insn *twin) {
    for (uint32_t at = 1; at < insn->result_count; at++)
        insn_insert(insn->block, insn,
                    insn_create(function, OP_COPY,
                                OPERANDS(operand_def(insn->operands[at].reg), operand_use(twin->operands[at].reg))));
    insn_replace(function, insn, insn_result(twin));
}

/* Joining the parts of one register, each in its place, gives that register. */
static void fold_trivial_join(Function *function, Insn *join) {
    for (uint32_t at = 1; at < join->count; at++)
        if (join->operands[at].reg != insn_input(join, 0) ||
            join->operands[at].part != part_at(at - 1, join->count - 1))
            return;
    insn_replace(function, join, insn_input(join, 0));
}

void number_value(Function *function, Map *seen, Insn *insn) {
    if (insn->op == OP_JOIN) fold_trivial_join(function, insn);
    if (insn->op == OP_PHI) fold_trivial_phi(function, insn);
    if (!may_have_twin(function, insn)) return;
    uint64_t key = hash_insn(function, insn), *entry = NULL;
    for (unsigned tries = 0; tries < TWINS_TRIED; tries++) {
        entry = map_at(function->scratch, seen, key + tries);
        if (!*entry) break;
        Insn *twin = reg_def(function, *entry);
        if (twin == insn) return;
        if (!block_dominates(twin->block, insn->block) || !are_twins(function, twin, insn)) continue;
        twin->flags &= insn->flags;
        copy_results(function, insn, twin);
        return;
    }
    *entry = insn_result(insn);
}

bool may_split_lanes(const Function *function, Reg mask) {
    IndexVector sources = {0};
    Map seen = {0};
    PUSH(function->scratch, sources, mask);
    EACH (source, sources) {
        const Insn *def = reg_def(function, source);
        if (def->op == OP_BITS_MASK || def->op == OP_INTRINSIC) return true;
        EACH_USE (use, def)
            if (type_is_mask(reg_type(function, use->reg)) && !(*map_at(function->scratch, &seen, use->reg))++)
                PUSH(function->scratch, sources, use->reg);
    }
    return false;
}
