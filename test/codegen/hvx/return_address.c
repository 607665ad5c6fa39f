// The tail call takes the usual scratch register, so the link register helps to move the fifth mask. The return address must
// then come from the frame.
// RUN: %build/lindy-cc -mv67 -mhvx -O2 -S %s -o - | FileCheck %s
// CHECK: r31 = #-1
// CHECK: jumpr r28
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

void pass_caller(void (*next)(void *), HVX_Vector *total, HVX_Vector a, HVX_Vector b) {
    HVX_VectorPred words = Q6_Q_vcmp_gt_VwVw(a, b), halves = Q6_Q_vcmp_gt_VhVh(a, b), bytes = Q6_Q_vcmp_gt_VbVb(a, b),
                   same_words = Q6_Q_vcmp_eq_VwVw(a, b), same_halves = Q6_Q_vcmp_eq_VhVh(a, b);
    HVX_Vector sum = *total;
    for (int round = 0; round < 2; round++) {
        sum = Q6_Vw_condacc_QVwVw(halves, Q6_V_vmux_QVV(words, sum, a), b);
        sum = Q6_Vw_condacc_QVwVw(same_words, Q6_Vw_condacc_QVwVw(bytes, sum, a), b);
        sum = Q6_Vw_condacc_QVwVw(same_halves, sum, a);
    }
    *total = sum;
    next(__builtin_return_address(0));
}
