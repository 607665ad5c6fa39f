/* analysis/nest.h: how the values of a loop, and of the loops inside it, change from one of its trips to the next.
 *
 * A value is uniform if every trip computes the same, strided if each adds an invariant to it, and else varying. Here the
 * variables of an Affine are the loops' trip numbers, which count from 0, and a factor may be any uniform value.
 * Requires: generic code. */
#ifndef LINDY_ANALYSIS_NEST_H
#define LINDY_ANALYSIS_NEST_H

#include "analysis/affine.h"

typedef struct {
    AffineLoop outer;
    Map forms, varying;
    bool has_updates; /* an inner loop loads and stores the same elements on every outer trip */
} Nest;

/* False unless each loop has a preheader and one latch. A load in an inner loop whose address is uniform counts as
 * uniform too, unless a store's address differs from it by a constant. The caller must see that no other store meets it. */
bool nest_analyse(Function *function, const Loop *loop, Nest *out);

static inline Reg trip_number(const Loop *loop) { return 1 + loop->header->order; }
static inline const Loop *numbered_loop(const Function *function, Reg number) {
    return function->blocks.items[number - 1]->loop;
}

Affine nest_form(const Nest *nest, Reg reg);
static inline bool nest_is_uniform(const Nest *nest, Reg reg) { return !map_get(&nest->varying, reg); }
/* The change on each trip of one of the loops: an invariant form, or unknown. */
Affine nest_stride_in(const Nest *nest, const Loop *loop, Reg reg);
static inline Affine nest_stride(const Nest *nest, Reg reg) { return nest_stride_in(nest, nest->outer.loop, reg); }
/* The same value, made before the nest; or 0. It may be anything where the nest would not have computed it. */
Reg nest_make_outside(const Nest *nest, Reg reg);
/* Whether a form is known, and all its factors are made before the nest. */
bool nest_is_fixed(const Nest *nest, Affine form);

/* Whether all trips take one way through the body, and each needs the one before only in its last block. Several can
 * then go through the blocks side by side. */
bool nest_runs_in_step(const Nest *nest);

#endif
