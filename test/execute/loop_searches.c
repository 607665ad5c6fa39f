// A search makes its first loads a trip early, but never past its last element.
// flags: -fno-unroll-loops
// RUN: %loop_cases %s
// RUN: %clang_hexagon -O2 %s -mllvm -unroll-runtime=false -mllvm -unroll-allow-partial=false \
// RUN:     | %hexagon -loop-report -o /dev/null 2>&1 | FileCheck %s
#include "Inputs/loops.h"

// CHECK-LABEL: function 'first_above'
// CHECK: Early loads {{ *}}1, at the end of the trip before
LOOP(first_above, uint8_t) {
    int i = 0;
    while (i < count && in[i] < 240) i++;
    result = (uint64_t)i;
}

// CHECK-LABEL: function 'first_alike'
// CHECK: Early loads {{ *}}2,
LOOP(first_alike, uint16_t) {
    uint32_t sum = 0;
    for (int i = 0; i < count; i++) {
        if (((in[i] ^ other[i]) & 7) == 0) break;
        sum += in[i];
    }
    result = sum;
}

// CHECK-LABEL: function 'watched'
// CHECK-NOT: Early loads
LOOP(watched, uint8_t) {
    const volatile uint8_t *port = in;
    int i = 0;
    while (i < count && port[i] < 240) i++;
    result = (uint64_t)i;
}

// Three streams with one variable step share a pointer.
KERNEL void down_a_column(int16_t *out, const int16_t *in, const int16_t *other, int rows, int stride) {
    for (int row = 0; row < rows; row++) out[row * stride] = (int16_t)(in[row * stride + 1] - other[row * stride]);
}
EACH_TRIP_COUNT(columns, int16_t, down_a_column(out, in, other, count, count % 3 + 1))
EACH_TRIP_COUNT(one_column, int16_t, down_a_column(out + 2, out, out + 1, count, 2))
