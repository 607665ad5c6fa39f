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
