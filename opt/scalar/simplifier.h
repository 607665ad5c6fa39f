/* opt/scalar/simplifier.h: what the simplify*.c files share. Private to them.
 *
 * A rule, simplify_NAME(), gives the register that replaces the instruction in hand, or 0. It builds before that
 * instruction, and what it builds is simplified in turn, so no two rules may undo each other. */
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
    unsigned width; /* of the result, or of what a comparison compares */
    Reg left, right;
    bool has_constant; /* on the right */
    int64_t constant;
} Simplifier;

static inline bool has_one_use(const Simplifier *s, Reg reg) { return reg >= s->counted || s->uses[reg] <= 1; }

/* The load that gives the left input, if another may take its place; or NULL. */
static inline Insn *replaceable_load(const Simplifier *s) {
    Insn *load = reg_def(s->function, s->left);
    bool is_private = is_load_opcode(load->op) && s->left < s->counted && s->uses[s->left] == 1;
    return is_private && !insn_guard(load) && !load->memory->is_volatile ? load : NULL;
}

static inline Reg number(Simplifier *s, int64_t value) { return reg_constant(s->function, s->type, value); }

static inline bool holds_pairs_apart(const Simplifier *s) { return !target_of(s->function)->double_word_class; }

static inline bool fits_signed_half(Simplifier *s, Reg reg) { return known_bits(&s->known, reg).signs > 32; }

static inline bool fits_unsigned_half(Simplifier *s, Reg reg) { return known_maximum(&s->known, reg) <= UINT32_MAX; }

static inline Reg on_low_halves(Simplifier *s, Opcode op, Type type, Reg left, Reg right) {
    Reg low = build_half(&s->builder, OP_LOW, left);
    return build_typed(&s->builder, op, type, low, build_half(&s->builder, OP_LOW, right), 0);
}

/* Steps over an extension within a register, if only the low `bits` of the value matter. */
static inline Reg without_extension(const Simplifier *s, Reg value, unsigned bits) {
    Reg x, y;
    int64_t first, second;
    if (reg_matches(s->function, value, OP_AND, &x, &first) && !(~first & low_mask(bits))) return x;
    bool extends = reg_matches(s->function, value, OP_ASHR, &x, &first) &&
                   reg_matches(s->function, x, OP_SHL, &y, &second) && first == second;
    return extends && first >= 0 && first + bits <= type_bits(reg_type(s->function, value)) ? y : value;
}

/* ---- simplify_arithmetic.c ---- */

Reg simplify_add(Simplifier *s);
Reg simplify_sub(Simplifier *s);
Reg simplify_mul(Simplifier *s);
Reg simplify_division(Simplifier *s);
/* Fuses a product with the sum or the difference that reads it. */
Reg simplify_float_sum(Simplifier *s);
/* Makes one operation of (x op a) op b, for constants a and b; or gives 0. */
Reg merge_constants(Simplifier *s);

/* ---- simplify_bits.c ---- */

Reg simplify_and(Simplifier *s);
Reg simplify_or(Simplifier *s);
Reg simplify_xor(Simplifier *s);
Reg simplify_shift(Simplifier *s);
Reg simplify_rotate(Simplifier *s);
/* Matches a test of one bit, and gives the word and that bit. */
bool match_bit_test(const Simplifier *s, Reg reg, Reg *word, int64_t *bit, bool *wants_set);

/* ---- simplify_conversions.c ---- */

Reg simplify_sext(Simplifier *s);
Reg simplify_zext(Simplifier *s);
Reg simplify_half(Simplifier *s);
Reg simplify_pair(Simplifier *s);
Reg simplify_bitcast(Simplifier *s);
Reg simplify_bits_mask(Simplifier *s);
Reg simplify_splat(Simplifier *s);
/* The upper half of a pair whose lower half is zero, or 0. */
Reg only_high_half(Simplifier *s, Reg reg);

/* ---- simplify_conditions.c ---- */

Reg simplify_comparison(Simplifier *s);
Reg simplify_select(Simplifier *s);

#endif
