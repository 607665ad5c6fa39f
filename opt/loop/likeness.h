/* opt/loop/likeness.h: whether runs of instructions are copies of one trip of a loop, each a trip further on.
 *
 * Arithmetic on counters is compared by its value, and all else instruction by instruction, in order. The first copy is the
 * template. Requires: generic code. */
#ifndef LINDY_OPT_LOOP_LIKENESS_H
#define LINDY_OPT_LOOP_LIKENESS_H

#include "analysis/affine.h"

typedef struct {
    AffineLoop loop; /* as it is, unrolled */
    uint32_t copies;
    const Insn *counter, *countdown; /* a phi that only ends the loop, and its step; or NULL. They are in no copy */
    Map forms;                       /* of the words that step: Affine forms over the header's phis */
    Map steps;                       /* by a phi that steps: what one copy adds to it */
    Map standing;                    /* by a value outside the loop: the header's phi that it stands for */
    Map places;                      /* by result: the number of its copy, and its index there */
    Map carriers;                    /* by a phi that does not step: 1 + the index of what makes its next value */
    InsnVector template;
    InsnVector matched; /* pairs: an instruction of the template, and its like */
} Likeness;

/* Notes the forms of a block's values, and adds its other instructions to `list`, but for phis, branches and `left_out`. */
void likeness_read(Likeness *likeness, const Block *block, const Insn *left_out, InsnVector *list);
/* Whether the loop's list is this many copies. */
bool likeness_divide(Likeness *likeness, InsnVector list, uint32_t copies);

/* The same test for a copy outside the loop. It follows `earlier` others, which have the numbers just before its own. */
bool likeness_matches(Likeness *likeness, InsnVector list, uint32_t number, uint32_t earlier);
/* Lets a value outside the loop stand for a phi of its header. */
void likeness_let_stand(Likeness *likeness, Reg value, Reg phi);
/* Whether `value`, after such a copy, is what `last` is after the loop's last copy. */
bool likeness_ends_alike(const Likeness *likeness, Reg value, uint32_t number, uint32_t earlier, Reg last);

Affine likeness_form(const Likeness *likeness, Reg reg);
static inline const Affine *likeness_step(const Likeness *likeness, Reg phi) {
    return (const Affine *)(uintptr_t)map_get(&likeness->steps, phi);
}
/* The template's result that a result of the loop's last copy is like, or 0. */
Reg likeness_template_of(const Likeness *likeness, Reg last);

#endif
