/* opt/vector/division.h: divides an innermost loop into two scalar ones, of which the vectoriser may make more. Private to it. */
#ifndef LINDY_OPT_VECTOR_DIVISION_H
#define LINDY_OPT_VECTOR_DIVISION_H

#include "opt/vector/plan.h"

typedef struct {
    Plan *plan;
    const Insn *test; /* the condition on the counter that divides the trips; or NULL */
    Reg factor;       /* or the stride that may be 1; or 0 */
    Map left_out[2];  /* or else the stores that each part of the work lacks */
} Division;

/* Requires: plan_loop() has been tried. */
bool plan_division(Division *division);
/* The CFG analysis is stale afterwards, but other loops can still be divided. */
void divide_loop(const Division *division);
/* Must follow, once for all of them. A part that has nothing left to do goes. */
void tidy_divided_loops(Function *function);

#endif
