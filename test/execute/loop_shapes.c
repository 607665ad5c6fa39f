// Nests that are jammed or interchanged, with every number of trips left over, and nests whose order must stay.
// flags: -mllvm -unroll-runtime=false -mllvm -unroll-allow-partial=false
// RUN: %run --cases --levels 2:2 --lane hexagon --lane thumb --lane mve --variant= --variant=-force-loop-copies=2 \
// RUN:     --variant=-force-loop-copies=4 %s
//
// RUN: %clang_thumb -O2 -mllvm -unroll-runtime=false -mllvm -unroll-allow-partial=false %s -o %t.ll
// RUN: %thumb -force-loop-copies=2 -loop-report -o /dev/null %t.ll 2>&1 | FileCheck %s
// RUN: %thumb -force-loop-copies=2 -enable-loop-reshaping=false -loop-report -o /dev/null %t.ll 2>&1 \
// RUN:     | FileCheck %s --check-prefix=OFF
// OFF-NOT: {{jammed|Interchanged}}
#include "Inputs/loops.h"

// CHECK-LABEL: function 'filter'
// CHECK: unrolled and jammed 2 times
// CHECK: runs the trips that an unrolled or jammed loop leaves over
KERNEL void filter(int16_t *out, const int16_t *in, const int16_t *taps, int count, int tap_count) {
    for (int i = 0; i < count; i++) {
        int32_t sum = 0;
        for (int tap = 0; tap < tap_count; tap++) sum += in[i + tap] * (taps[tap] >> 8);
        out[i] = (int16_t)(sum >> 3);
    }
}
EACH_TRIP_COUNT(filter_apart, int16_t, filter(out, in, other, count, count % 7))
EACH_TRIP_COUNT(filter_in_place, int16_t, filter(out + 2, out, other, count, 5))
EACH_TRIP_COUNT(filter_over_taps, int16_t, filter(out, in, out + 3, count, 4))

// CHECK-LABEL: function 'product'
// CHECK: unrolled and jammed 2 times
KERNEL void product(uint32_t *restrict out, const uint32_t *left, const uint32_t *right, int rows, int columns,
                    int depth) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            uint32_t sum = 0;
            for (int k = 0; k < depth; k++) sum += left[row * depth + k] * right[k * columns + column];
            out[row * columns + column] = sum;
        }
}
EACH_TRIP_COUNT(products, uint32_t, product(out, in, other, count % 3 + 1, count % 8, count % 5))

// CHECK-LABEL: function 'down_columns'
// CHECK: Interchanged
KERNEL void down_columns(uint8_t *restrict out, const uint8_t *in, int rows, int columns) {
    for (int column = 0; column < columns; column++)
        for (int row = 0; row < rows; row++)
            out[row * columns + column] = (uint8_t)(in[row * columns + column] * 3 + row);
}
EACH_TRIP_COUNT(columns, uint8_t, down_columns(out, in, count % 5, count % 17))

// Each element needs the one below and to its left, which the other order would not have made yet.
// CHECK-LABEL: function 'slanting'
// CHECK-NOT: {{Interchanged|and jammed}}
KERNEL void slanting(uint8_t (*out)[16], int rows, int columns) {
    for (int column = 1; column < columns; column++)
        for (int row = 0; row < rows; row++) out[row][column] = (uint8_t)(out[row + 1][column - 1] * 3 + 1);
}
EACH_TRIP_COUNT(slants, uint8_t, slanting((void *)out, count % 4, count % 17))
