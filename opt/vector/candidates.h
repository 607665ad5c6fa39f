/* opt/vector/candidates.h: finds the loops that are worth planning, and puts them in the form that plans require. Private to the
 * vectoriser. The records of the others say what stands in their way. */
#ifndef LINDY_OPT_VECTOR_CANDIDATES_H
#define LINDY_OPT_VECTOR_CANDIDATES_H

#include "opt/vector/plan.h"

typedef struct {
    Function *function;
    Block **exits;  /* by the id of a header; NULL if its loop is no candidate */
    bool *searches; /* likewise: it has several ways out */
    KnownBitsTable known;
    const uint32_t *uses;
    uint32_t first_new; /* instruction */
} Candidates;

/* Of the loops that hold others, or of the innermost ones. False if there is none. */
bool find_candidates(Function *function, bool takes_nests, Candidates *out);

/* A plan that is yet to be made, for a copy of the loop in an excerpt, which is taken to make this many trips. */
Plan *excerpt_plan(const Candidates *candidates, const Plan *plan, float trips);

#endif
