/* opt/scalar/simplifier.h: what the simplifier's files, and the code generated from simplifications.txt, share.
 *
 * A simplification gives the register that replaces the instruction in hand, and builds before that instruction. */
#ifndef LINDY_OPT_SCALAR_SIMPLIFIER_H
#define LINDY_OPT_SCALAR_SIMPLIFIER_H

#include "analysis/known_bits.h"
#include "ir/builder.h"
#include "ir/opcode_kinds.h"
#include "machine/target.h"

typedef struct {
    Function *function;
    KnownBitsTable known;
    uint32_t *uses, counted; /* as they were at the start: a guide to profit, never to correctness */

    /* Of the instruction in hand. */
    Builder builder;
    Insn *insn;
    Type type;
    Reg left, right;
} Simplifier;

static inline Reg number(Simplifier *s, int64_t value) { return reg_constant(s->function, s->type, value); }

/* Generated. Returns whether a rule has matched. */
bool simplify_by_rule(Simplifier *s, const Insn *root, Reg *result);

/* simplify_specially.c. Each gives 0 if it does not apply. */
extern Reg (*const special_simplifications[OP_FIRST_TARGET])(Simplifier *s);
/* Steps over an extension within a register, if only the low `bits` of the value matter. */
Reg without_extension(const Simplifier *s, Reg value, unsigned bits);

/* ---- What guards may ask. Proofs take the first three as true, and the rest as a matter of profit. ---- */

static inline unsigned fact_bits(const Simplifier *s, Reg reg) { return type_bits(reg_type(s->function, reg)); }
/* It has every bit that the value may have. */
static inline uint64_t fact_maximum(Simplifier *s, Reg reg) { return known_maximum(&s->known, reg); }
static inline unsigned fact_signs(Simplifier *s, Reg reg) { return known_bits(&s->known, reg).signs; }

static inline bool fact_has_flags(const Simplifier *s) { return target_of(s->function)->flags; }
static inline bool fact_holds_pairs_apart(const Simplifier *s) { return !target_of(s->function)->double_word_class; }
static inline bool fact_has_one_use(const Simplifier *s, Reg reg) { return reg >= s->counted || s->uses[reg] <= 1; }
static inline bool fact_is_constant(const Simplifier *s, Reg reg) { return reg_def_if(s->function, reg, OP_CONSTANT); }
static inline bool fact_is_load(const Simplifier *s, Reg reg) { return is_load_opcode(reg_def(s->function, reg)->op); }

/* The pass found it in this block, with one reader. */
static inline bool fact_is_private(const Simplifier *s, Reg reg) {
    return reg < s->counted && s->uses[reg] <= 1 && reg_def(s->function, reg)->block == s->insn->block;
}

static inline bool fact_is_in_loop(const Simplifier *s) { return s->insn->block->loop; }

static inline bool fact_is_in_same_loop(const Simplifier *s, Reg reg) {
    return reg_def(s->function, reg)->block->loop == s->insn->block->loop;
}

static inline bool fact_is_from_outside(const Simplifier *s, Reg reg) {
    return reg_def(s->function, reg)->block && !fact_is_in_same_loop(s, reg);
}

static inline bool fact_can_test_under_mask(const Simplifier *s, Reg reg) {
    const Insn *def = reg_def(s->function, reg);
    const VectorUnit *unit = s->function->machine->vectors;
    return type_is_mask(s->type) && unit && unit->tests_under_masks && def->op >= OP_EQ && def->op <= OP_FGE &&
           fact_has_one_use(s, reg);
}

#endif
