// What the vectoriser takes, and what it says of the rest. test/campaigns/vector-nests runs such loops.
// DEFINE: %{rolled} = -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -gline-tables-only -fno-discard-value-names
// DEFINE: %{remarks} = -filetype=null -pass-remarks=loop-vectorize -pass-remarks-missed=loop-vectorize
// RUN: %clang_mve %{rolled} %s > %t.mve.ll && %clang_hvx %{rolled} %s > %t.hvx.ll
// RUN: %mve -vectorize %{remarks} %t.mve.ll 2>&1 | FileCheck %s --check-prefixes=CHECK,MVE
// RUN: %hvx -vectorize %{remarks} %t.hvx.ll 2>&1 | FileCheck %s --check-prefixes=CHECK,HVX
//
// RUN: %mve -vectorize -filetype=null -loop-report %t.mve.ll 2>&1 | FileCheck %s --check-prefix=TEXT
// TEXT: Vectorised 8 of the source's trips at once, and the last few under a mask, for an estimated {{[0-9]+}}% of the modelled cycles
// TEXT: Vectorised no: it runs the trips that the vector loop beside it cannot take
// TEXT: function 'two_ranges'
// TEXT: Divided it does
// TEXT: Vectorised no: each trip needs a result of the one before
//
// Without the flag, or with noimplicitfloat, the unit is not touched.
// RUN: %mve %t.mve.ll -o - | not grep -E '\bq[0-7]\b'
// RUN: %hvx %t.hvx.ll -o - | not grep -E '\bv[0-9]+\b'
// RUN: %clang_mve %{rolled} -mno-implicit-float %s | %mve -vectorize -o - | not grep -E '\bq[0-7]\b'
#include <stdint.h>

// MVE: :[[#@LINE+3]]:5: vectorized loop, vectorization width: 8
// HVX: :[[#@LINE+2]]:5: vectorized loop, vectorization width: {{64|128}}
void scale(int16_t *to, const int16_t *from, int count) {
    for (int at = 0; at < count; at++) to[at] = from[at] * 3;
}

// MVE: :[[#@LINE+4]]:5: vectorized loop, vectorization width: 16
// HVX: :[[#@LINE+3]]:5: vectorized loop, vectorization width: 128
int dot(const int8_t *left, const int8_t *right, int count) {
    int sum = 0;
    for (int at = 0; at < count; at++) sum += left[at] * right[at];
    return sum;
}

// CHECK: :[[#@LINE+2]]:5: vectorized outer loop, vectorization width: {{[0-9]+}}
void product(int *restrict to, const int *row, const int *matrix, int columns, int rows) {
    for (int column = 0; column < columns; column++) {
        int sum = 0;
        for (int at = 0; at < rows; at++) sum += row[at] * matrix[at * columns + column];
        to[column] = sum;
    }
}

// CHECK: :[[#@LINE+3]]:5: vectorized loop, vectorization width: {{[0-9]+}}
int place_of_greatest(const int *values, int count) {
    int best = values[0], place = 0;
    for (int at = 1; at < count; at++)
        if (values[at] > best) best = values[at], place = at;
    return place;
}

// CHECK: :[[#@LINE+2]]:5: vectorized loop, vectorization width: {{[0-9]+}}
void raise_negatives(int *values, int count) {
    for (int at = 0; at < count; at++)
        if (values[at] < 0) values[at] += 7;
}

// CHECK: :[[#@LINE+2]]:5: vectorized loop, vectorization width: {{[0-9]+}}
void swap_parts(int16_t *restrict to, const int16_t *from, int count) {
    for (int at = 0; at < count; at++) to[2 * at] = from[2 * at + 1] + 1, to[2 * at + 1] = from[2 * at];
}

// CHECK: :[[#@LINE+2]]:5: vectorized loop, vectorization width: {{[0-9]+}}
int find(const uint8_t *bytes, int count) {
    for (int at = 0; at < count; at++)
        if (bytes[at] == '\n') return at;
    return -1;
}

// CHECK: :[[#@LINE+2]]:5: vectorized loop, vectorization width: {{[0-9]+}}
void two_ranges(uint8_t *restrict to, const uint8_t *from, int count, int edge) {
    for (int at = 0; at < count; at++) to[at] = at < edge ? from[at] * 3 + 1 : from[at - edge] ^ 5;
}

// CHECK: :[[#@LINE+2]]:5: loop not vectorized: each trip needs a result of the one before
void running_sum(int *values, int count) {
    for (int at = 1; at < count; at++) values[at] = values[at] * 3 + values[at - 1];
}

// CHECK: :[[#@LINE+3]]:5: loop not vectorized: its floating sum would be rounded in another order
float strict_sum(const float *terms, int count) {
    float sum = 0;
    for (int at = 0; at < count; at++) sum += terms[at];
    return sum;
}

// CHECK: :[[#@LINE+2]]:5: loop not vectorized: it has a volatile or atomic access
void to_port(volatile int *port, const int *from, int count) {
    for (int at = 0; at < count; at++) port[at] = from[at];
}

// CHECK: :[[#@LINE+3]]:5: loop not vectorized: a hint forbids it
void forbidden(int *values, int count) {
#pragma clang loop vectorize(disable)
    for (int at = 0; at < count; at++) values[at] += 2;
}
