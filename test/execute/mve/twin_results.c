// Like instructions with two results are merged, and each result still reaches its readers.
// RUN: %cases --lane mve %s
// RUN: %clang_mve -O2 %s | %mve | FileCheck %s
#include "../Inputs/mve.h"

// Each column's gather has the same offsets, which one vidup makes.
// CHECK-LABEL: sum_columns:
// CHECK: vidup
// CHECK-NOT: vidup
// CHECK: .fnend
KERNEL void sum_columns(int32_t *restrict sums, const int16_t rows[][8], int count) {
#pragma clang loop vectorize_width(4) interleave_count(1)
    for (int at = 0; at < 4 * count; at++) sums[at] = rows[at][0] * 3 + rows[at][2] - rows[at][7];
}

CASE(columns) {
    int16_t rows[12][8];
    int32_t sums[12];
    fill_random(rows, sizeof rows);
    sum_columns(sums, rows, opaque(3));
    record_bytes(sums, sizeof sums);
}

// The two halves are selected apart, as two long multiplications.
KERNEL uint32_t both_halves(uint32_t a, uint32_t b, uint64_t *whole) {
    uint32_t high = (uint64_t)a * b >> 32;
    if (a & 1) *whole = (uint64_t)a * b;
    return high + a / 7 + b / 7;
}

CASE(halves) {
    uint64_t whole = 0;
    for (uint32_t a = 0xfffffff0; a; a++) record(both_halves(a, opaque(0x89abcdef), &whole)), record(whole);
}
