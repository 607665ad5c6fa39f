/* isel/facts.h: what the guards of selection rules may ask. `bits(a)` in a guard is fact_bits() here. */
#ifndef LINDY_ISEL_FACTS_H
#define LINDY_ISEL_FACTS_H

#include "ir/cfg.h"
#include "isel/selector.h"
#include "support/numbers.h"

/* Of a lane. */
static inline unsigned fact_bits(const Selector *selector, Reg reg) {
    return type_bits(reg_type(selector->function, reg));
}

static inline unsigned fact_signs(const Selector *selector, Reg reg) {
    return selector->known ? known_bits(selector->known, reg).signs : 1;
}

/* A comparison, or its negation, that can be made just for the root. */
static inline bool fact_is_fresh_test(const Selector *selector, Reg reg) {
    const Insn *def = match_operation(selector, reg, reg_def(selector->function, reg)->op, false);
    if (def && def->op == OP_XOR && reg_equals(selector->function, insn_input(def, 1), -1))
        return fact_is_fresh_test(selector, insn_input(def, 0));
    return def && def->op >= OP_EQ && def->op <= OP_FUNORDERED &&
           reg_type(selector->function, insn_input(def, 0)) != TYPE_I64;
}

/* Of the access that is being selected. */
static inline uint32_t fact_align(const Selector *selector) { return selector->root->memory->align; }
static inline bool fact_is_vector_aligned(const Selector *selector) {
    return 8 * fact_align(selector) >= selector->function->machine->vectors->bits;
}
static inline bool fact_is_masked(const Selector *selector) { return insn_mask(selector->root); }

static inline bool fact_is_slot(const Selector *selector, Reg reg) {
    Operand slot;
    return match_address(selector, reg, true, &slot);
}

static inline bool fact_is_in_loop(const Selector *selector) { return selector->builder.block->loop; }

static inline bool fact_is_table_in_loop(const Selector *selector, Reg address) {
    return reg_def(selector->function, address)->operands[1].kind == OPERAND_TABLE && selector->builder.block->loop;
}

static inline bool fact_is_invariant_here(const Selector *selector, Reg reg) {
    const Loop *loop = selector->builder.block->loop;
    return loop && loop->is_innermost && !loop_defines(selector->function, loop, reg);
}

static inline bool fact_chains_products(const Selector *selector) {
    return core_of(selector->function)->chains_products;
}

static inline bool fact_issues_singly(const Selector *selector) {
    return core_of(selector->function)->issue_slots == 1;
}

static inline bool fact_is_smallest(const Selector *selector) { return selector->function->minimise_size; }

#endif
