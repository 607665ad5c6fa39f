// Loops that clang has unrolled are rolled up, and loops that only look so are not.
// RUN: %run --cases --levels 2:2 --lane hexagon --lane thumb --variant= --variant=-enable-loop-reshaping=false %s
//
// RUN: %clang_thumb -O2 %s -o %t.ll
// RUN: %thumb -loop-report -o /dev/null %t.ll 2>&1 | FileCheck %s
// RUN: %thumb -loop-report -enable-loop-rerolling=false -o /dev/null %t.ll 2>&1 | FileCheck %s --check-prefix=OFF
// OFF-NOT: Rolled up
#include "Inputs/loops.h"

// CHECK-LABEL: function 'scale'
// CHECK: Rolled up {{ *}}from the 4 copies
LOOP(scale, uint16_t) {
    for (int i = 0; i < count; i++) out[i] = (uint16_t)(in[i] * 5 + other[i]);
}

// CHECK-LABEL: function 'carried'
// CHECK: Rolled up
LOOP(carried, uint32_t) {
    uint32_t state = 1;
    for (int i = 0; i < count; i++) out[i] = state = state * 33 ^ in[i];
    result = state;
}

LOOP(downwards, uint8_t) {
    for (int i = count; i > 0; i--) out[i] = in[count - i] ^ (uint8_t)i;
}

LOOP(until_found, uint8_t) {
    int i = 0;
    for (; i < count && in[i] > 40; i++) out[i] = in[i];
    result = (uint64_t)i;
}

// CHECK-LABEL: function 'unlike_copies'
// CHECK-NOT: Rolled up
LOOP(unlike_copies, uint32_t) {
#pragma clang loop unroll(disable)
    for (int i = 0; i < count * 2; i += 2) out[i] = in[i] + 3, out[i + 1] = in[i + 1] + 4;
}

LOOP(uneven_steps, uint32_t) {
#pragma clang loop unroll(disable)
    for (int i = 0; i < count * 3; i += 3) out[i] = in[i] + 3, out[i + 1] = in[i + 1] + 3;
}
