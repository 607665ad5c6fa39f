/* Arithmetic and comparisons on fp128. */
#define WORD_BITS 128
#include "runtime/power.h"
#include "runtime/soft_arithmetic.h"

Quad ROUTINE(__addtf3)(Quad a, Quad b) { return add(QUAD, a, b); }
Quad ROUTINE(__subtf3)(Quad a, Quad b) { return __addtf3(a, negated(QUAD, b)); }
Quad ROUTINE(__multf3)(Quad a, Quad b) { return multiply(QUAD, a, b); }
Quad ROUTINE(__divtf3)(Quad a, Quad b) { return divide(QUAD, a, b); }
POWER_ROUTINE(__powitf2, Quad, one(QUAD), __multf3, __divtf3)

/* The caller compares the result with 0 in the way that the name says. A NaN must make all but "ne" false. */
int ROUTINE(__letf2)(Quad a, Quad b) { return compare(QUAD, a, b, 1); }
int ROUTINE(__getf2)(Quad a, Quad b) { return compare(QUAD, a, b, -1); }
int ROUTINE(__unordtf2)(Quad a, Quad b) { return are_quietly_unordered(QUAD, a, b); }
int ROUTINE(__eqtf2)(Quad a, Quad b) { return are_quietly_unordered(QUAD, a, b) || (a != b && !is_zero(QUAD, a | b)); }
int __lttf2(Quad a, Quad b) ALIAS_OF(__letf2);
int __netf2(Quad a, Quad b) ALIAS_OF(__eqtf2);
int __gttf2(Quad a, Quad b) ALIAS_OF(__getf2);
