// A vectorised loop of saturating intrinsics sets the Q flag just if one of the source's trips does.
// RUN: %run %s --lane mve --levels 1:2 --variant=-vectorize --variant='-vectorize -force-vector-shape=2'
// RUN: %clang_mve -O1 %s | %mve -vectorize -filetype=null -pass-remarks=loop-vectorize 2>&1 | FileCheck %s
// CHECK-DAG: vectorized loop{{.*}}'clamp'
// CHECK-DAG: vectorized loop{{.*}}'clamp_natural'
// CHECK-DAG: vectorized loop{{.*}}'add'
// CHECK-DAG: vectorized loop{{.*}}'add_halves'
#include "program.h"

enum { LENGTH = 21 };
typedef void Kernel(int *restrict to, const int *from, int count);

KERNEL void clamp(int *restrict to, const int *from, int count) {
    for (int at = 0; at < count; at++) to[at] = __builtin_arm_ssat(from[at], 12);
}

KERNEL void clamp_natural(int *restrict to, const int *from, int count) {
    for (int at = 0; at < count; at++) to[at] = (int)__builtin_arm_usat(from[at], 8);
}

// A lane that is off holds 0, and would saturate if it counted.
KERNEL void add(int *restrict to, const int *from, int count) {
    for (int at = 0; at < count; at++) to[at] = __builtin_arm_qadd(INT32_MAX - 5, from[at] ^ 7);
}

KERNEL void add_halves(int *restrict to, const int *from, int count) {
    for (int at = 0; at < count; at++) to[at] = __builtin_arm_ssat((int16_t)from[at] + (int16_t)(from[at] >> 1), 16);
}

static int saturates(Kernel *kernel, const int *from, int count) {
    static int to[LENGTH];
    unsigned word;
    __asm__ volatile("msr apsr_nzcvq, %0" : : "r"(0) : "cc", "memory");
    kernel(to, from, count);
    __asm__ volatile("mrs %0, apsr" : "=r"(word) : : "memory");
    return word >> 27 & 1;
}

int main(void) {
    Kernel *const kernels[] = {clamp, clamp_natural, add, add_halves};
    int from[LENGTH];
    for (int kind = 0; kind < 4; kind++)
        for (int large = 0; large < LENGTH; large++) {
            for (int at = 0; at < LENGTH; at++) from[at] = at == large ? 30000 : 3;
            for (int count = 0; count <= LENGTH; count++)
                if (saturates(kernels[kind], from, count) != (large < count)) return 1 + kind;
        }
    return 0;
}
