// Each core's own resources, and what else only newer Hexagons have.
// DEFINE: %{compile} = %build/lindy-cc -O2 -Xlindy -validate %s
// DEFINE: %{report} = %{compile} -S -o %t.s -Xlindy -loop-report
// RUN: %{report} -mv68 -mhvx 2>&1 | FileCheck %s --check-prefix=BOUND -DCYCLES=16
// RUN: %{report} -mv73 -mhvx 2>&1 | FileCheck %s --check-prefix=BOUND -DCYCLES=8
// RUN: FileCheck %s < %t.s
// RUN: %{report} -mv67 2>&1 | FileCheck %s --check-prefix=BOUND -DCYCLES=2
// RUN: %{report} -mv67t 2>&1 | FileCheck %s --check-prefix=BOUND -DCYCLES=4
// BOUND: Resource bound {{ *}}[[CYCLES]] cycles

// The attributes are clang's, whether the object is written at once or assembled.
// RUN: clang-22 --target=hexagon -mv73 -mhvx -mhvx-qfloat -O2 -c %s -o %t.clang.o
// RUN: llvm-readelf-22 -x .hexagon.attributes %t.clang.o > %t.clang
// RUN: %{compile} -mv73 -mhvx -mhvx-qfloat -c -o %t.o && llvm-readelf-22 -x .hexagon.attributes %t.o | diff - %t.clang
// RUN: %{compile} -mv73 -mhvx -mhvx-qfloat -S -o %t.s && llvm-mc-22 -triple=hexagon -mcpu=hexagonv73 -mhvx -filetype=obj %t.s -o %t.o
// RUN: llvm-readelf-22 -x .hexagon.attributes %t.o | diff - %t.clang

// What only the vendor's assembler reads is passed on as it is, and is an error otherwise.
// RUN: %{compile} -mv73 -mhvx -mhmx -fno-integrated-as -DMATRIX -S -o - | FileCheck %s --check-prefix=MATRIX
// RUN: not %{compile} -mv73 -mhvx -mhmx -DMATRIX -c -o %t.o 2>&1 | FileCheck %s --check-prefix=UNREAD
// MATRIX: activation.hf = mxmem(r0, r1)
// UNREAD: error:
#ifdef MATRIX
void matrix(void *tile, int limit) { __asm__ volatile("activation.hf = mxmem(%0, %1)" : : "r"(tile), "r"(limit)); }
#endif

#ifdef __HVX__
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

void products(HVX_Vector *restrict sums, const HVX_Vector *weights, const HVX_Vector *restrict inputs, int count) {
#pragma clang loop unroll(disable)
    for (int trip = 0; trip < count; trip++, weights += 4)
#pragma unroll
        for (int at = 0; at < 16; at++) sums[at] = Q6_Vw_vrmpyacc_VwVbVb(sums[at], weights[at % 4], inputs[at / 4]);
}

// CHECK-LABEL: streams:
// CHECK: = vmem({{.*}}):nt
// CHECK: vmem({{.*}}):nt =
void streams(HVX_Vector *from, HVX_Vector *to) {
    __builtin_nontemporal_store(__builtin_nontemporal_load(from) + 1, to);
}

// The descriptor is written before the engine starts, and read after it has stopped.
// CHECK-LABEL: transfer:
// CHECK: memw(r0+#0) =
// CHECK: dmstart(r0)
// CHECK: = dmwait
// CHECK: = memw(
int transfer(int *descriptor) {
    *descriptor = 0;
    __builtin_HEXAGON_Y6_dmstart(descriptor);
    __builtin_HEXAGON_Y6_dmwait();
    return *descriptor;
}
#else
// A tiny core has one slot for memory.
int gathered(const volatile int *from, int count) {
    int last = 0;
#pragma clang loop unroll(disable)
    for (int trip = 0; trip < count; trip++) last = (from[0], from[1], from[2], from[3]);
    return last;
}
#endif
