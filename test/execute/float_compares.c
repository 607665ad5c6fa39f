// All 14 fcmp predicates, with NaNs, infinities and both zeros. C cannot spell them all, so they come as IR.
// RUN: %python %S/Inputs/fcmp_ir.py > %t.ll
// RUN: %cases %t.ll --clang %s %all_abis
// RUN: %run --cases --via-assembly %t.ll --clang %s
#include "cases.h"

void note(uint32_t value) { record(value); }

#define PREDICATE(name)                                                                                                \
    int name##_float(float, float);                                                                                    \
    int name##_double(double, double);                                                                                 \
    REAL_TO_INTEGER_CASES(name, int, 2, _Generic(a, float: name##_float, double: name##_double)(a, b))
#define ORDERED_AND_NOT(relation)                                                                                      \
    PREDICATE(o##relation)                                                                                             \
    PREDICATE(u##relation)

ORDERED_AND_NOT(eq)
ORDERED_AND_NOT(ne)
ORDERED_AND_NOT(gt)
ORDERED_AND_NOT(ge)
ORDERED_AND_NOT(lt)
ORDERED_AND_NOT(le)
PREDICATE(ord)
PREDICATE(uno)
