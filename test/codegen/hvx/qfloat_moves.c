// From v79 a plain move drops a qfloat's extended bits, so a spill or a copy converts it. A checker holds every function to that.
// DEFINE: %{compile} = %build/lindy-cc -mhvx -fno-unroll-loops -Xlindy -validate -S %s -o -
// RUN: %{compile} -mv79 -O2 | FileCheck %s
// RUN: %{compile} -mv81 -O2 | FileCheck %s
// RUN: %{compile} -mv79 -O0 | FileCheck %s
// RUN: %{compile} -mv79 -O2 -Xlindy -force-pipeliner | FileCheck %s
// RUN: %{compile} -mv75 -O2 | FileCheck %s --check-prefix=EARLIER
// flags: -mv79 -mhvx-ieee-fp
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

void other(void);

// CHECK-LABEL: spilled:
// CHECK: .qf32 = vmpy(
// CHECK: .sf = v{{[0-9]+}}.qf32
// CHECK: call other
// EARLIER-LABEL: spilled:
// EARLIER-NOT: .sf = v
// EARLIER: call other
void spilled(HVX_Vector *values) {
    HVX_Vector product = Q6_Vqf32_vmpy_VsfVsf(values[0], values[1]);
    other();
    values[3] = Q6_Vsf_equals_Vqf32(Q6_Vqf32_vadd_Vqf32Vqf32(product, product));
}

// The two sums change places on each trip, which takes copies.
// CHECK-LABEL: exchanged:
// CHECK: .hf = v{{[0-9]+}}.qf16
HVX_Vector exchanged(const HVX_Vector *values, int count) {
    HVX_Vector one = Q6_Vqf16_vmpy_VhfVhf(values[0], values[0]), two = Q6_Vqf16_vadd_VhfVhf(values[0], values[0]);
    for (int at = 1; at < count; at++) {
        HVX_Vector next = Q6_Vqf16_vadd_Vqf16Vhf(one, values[at]);
        one = two, two = next;
    }
    return Q6_Vhf_equals_Vqf16(Q6_Vqf16_vmpy_Vqf16Vqf16(one, two));
}

// The IEEE intrinsics, which v79 has no encoding for, go by way of qfloat.
#if __HVX_ARCH__ >= 79
// CHECK-LABEL: translated:
// CHECK: .qf32 = vadd(
HVX_Vector translated(HVX_Vector a, HVX_Vector b) { return Q6_Vsf_vadd_VsfVsf(a, b); }
#endif

// With no flag set, this copies integers. Only the source's own conversion may touch them.
// CHECK-LABEL: sometimes:
// CHECK-NOT: vmpy(
// CHECK: .sf = v{{[0-9]+}}.qf32
// CHECK-NOT: {{vmpy\(|\.sf = v}}
// CHECK: .size sometimes
void sometimes(HVX_Vector *values, const int *flag) {
    HVX_Vector value = values[0];
    if (*flag) other(), value = Q6_Vqf32_vadd_VsfVsf(values[1], values[2]);
    other();
    if (*flag) other(), value = Q6_Vsf_equals_Vqf32(value);
    values[3] = value;
}

// The selection takes the argument as a qfloat, and the sum still needs its very bits.
// CHECK-LABEL: selected:
// CHECK: vmem
HVX_Vector selected(HVX_Vector either, HVX_Vector a, HVX_Vector b) {
    HVX_Vector chosen = Q6_V_vmux_QVV(Q6_Q_vcmp_gt_VwVw(a, b), either, Q6_Vqf32_vadd_VsfVsf(a, b));
    return Q6_Vw_vadd_VwVw(either, Q6_Vsf_equals_Vqf32(chosen));
}

// One zero starts sums of both kinds.
// CHECK-LABEL: either_kind:
HVX_Vector either_kind(const HVX_Vector *values, int is_half) {
    HVX_Vector sum = Q6_V_vzero();
    if (is_half) return Q6_Vhf_equals_Vqf16(Q6_Vqf16_vadd_Vqf16Vhf(sum, *values));
    return Q6_Vsf_equals_Vqf32(Q6_Vqf32_vadd_Vqf32Vsf(sum, *values));
}

// CHECK-LABEL: saved_whole:
void saved_whole(HVX_Vector *values) {
    HVX_Vector sum = Q6_Vqf32_vadd_VsfVsf(values[0], values[1]);
    values[2] = sum;
    other();
    values[3] = Q6_Vsf_equals_Vqf32(sum);
}

// Without optimisation, the selection's result shares a variable with a sum that is converted.
// CHECK-LABEL: shares_variable:
void shares_variable(HVX_Vector *values, int flag) {
    HVX_Vector value = Q6_Vqf32_vadd_VsfVsf(values[0], values[1]);
    values[2] = Q6_Vsf_equals_Vqf32(value);
    if (flag) value = Q6_V_vmux_QVV(Q6_Q_vcmp_gt_VwVw(values[0], values[1]), value, value);
    values[3] = value;
}

// Both inputs of the selection are needed again as they were.
// CHECK-LABEL: both_needed:
HVX_Vector both_needed(HVX_Vector one, HVX_Vector two) {
    HVX_Vector chosen = Q6_V_vmux_QVV(Q6_Q_vcmp_gt_VwVw(one, two), one, two);
    return Q6_Vw_vadd_VwVw(Q6_Vw_vsub_VwVw(Q6_Vsf_equals_Vqf32(chosen), one), two);
}
