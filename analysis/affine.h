/* analysis/affine.h: the 32-bit values of a loop as sums of its induction variables and invariants.
 *
 * All arithmetic is modulo 2^32, so a form is exact whether or not anything wraps. */
#ifndef LINDY_ANALYSIS_AFFINE_H
#define LINDY_ANALYSIS_AFFINE_H

#include "ir/builder.h"

enum { MAX_TERMS = 6 };

/* scale * variable * factors; a 0 stands for 1. The variable is a phi of the header, and the factors are invariant. */
typedef struct {
    Reg variable, factors[2];
    uint32_t scale;
} Term;

typedef struct {
    bool is_known;
    uint32_t count, constant;
    Term terms[MAX_TERMS]; /* sorted, so equal forms are equal in memory */
} Affine;

typedef struct {
    Function *function;
    const Loop *loop;
    Block *preheader, *latch;
    Map forms;
} AffineLoop;

/* False unless the loop has a preheader and one latch. The result lives in the scratch arena. */
bool affine_analyse(Function *function, const Loop *loop, AffineLoop *out);
/* The same, but works out no forms. */
bool affine_find_ends(Function *function, const Loop *loop, AffineLoop *out);

Affine affine_of(const AffineLoop *loop, Reg reg);
/* A word as a sum of the registers that it is made from, a few instructions back. It needs no loop. */
Affine affine_expanded(const Function *function, Reg reg);
Affine affine_constant(uint32_t value);
/* An invariant register as it is, whatever it is made from. */
Affine affine_of_factor(Reg reg);
/* first + scale * second */
Affine affine_add(Affine first, Affine second, uint32_t scale);
static inline Affine affine_subtract(Affine first, Affine second) { return affine_add(first, second, UINT32_MAX); }
/* Unknown unless the opcode is linear in these. */
Affine affine_apply(Opcode op, Affine left, Affine right);
/* The value on the first trip, and the change on each. Both are invariant, or unknown. */
Affine affine_start(const AffineLoop *loop, Affine form);
Affine affine_step(const AffineLoop *loop, Affine form);

static inline bool affine_is_constant(Affine form) { return form.is_known && !form.count; }
static inline bool affine_is_zero(Affine form) { return affine_is_constant(form) && !form.constant; }
bool affine_is_invariant(Affine form);
/* Whether two forms differ by a constant at most. */
bool affine_same_terms(Affine first, Affine second);

/* Builds an invariant form at the end of the preheader. */
Reg affine_build(const AffineLoop *loop, Affine form);

#endif
