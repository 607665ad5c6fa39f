/* inspect/stack/bounds.h: the most stack that each routine needs, with all that it calls.
 *
 * Recursion that no annotation bounds is counted once, and becomes a doubt of one of its routines. */
#ifndef LINDY_INSPECT_STACK_BOUNDS_H
#define LINDY_INSPECT_STACK_BOUNDS_H

#include "inspect/stack/routines.h"

typedef struct {
    uint64_t bytes;
    uint64_t by_recursion; /* the part that an annotation has added to its deepest path */
    const Call *deepest;   /* or NULL if its own frame is deeper than any call */
    bool is_lower;         /* it, or a routine that it leads to, has a doubt */
} Bound;

/* For each routine. */
Bound *find_bounds(const Image *image, const Annotations *annotations, Routines routines);

#endif
