// Without fast-math, the kinds of loop that clang's vectoriser leaves alone keep their denormals, which MVE would flush.
// RUN: %run --cases %s --lane mve --levels 1:2 --variant=-vectorize --variant='-vectorize -force-vector-shape=2'
#include "cases.h"

enum { LENGTH = 80, PLACE = 61 };
static float values[LENGTH], results[LENGTH];

KERNEL int first_positive(const float *from, int count) {
    for (int at = 0; at < count; at++)
        if (from[at] > 0) return at;
    return -1;
}

KERNEL float sum_and_scale(float *restrict to, const float *from, int count) {
    float sum = 0;
    for (int at = 0; at < count; at++) sum += from[at], to[at] = from[at] * 3 + from[at] * from[at];
    return sum;
}

KERNEL void greatest_of_columns(float *restrict to, const float *from, int columns, int rows) {
    for (int column = 0; column < columns; column++) {
        float most = 0;
        for (int row = 0; row < rows; row++) most = __builtin_fmaxf(most, from[row * columns + column]);
        to[column] = most;
    }
}

static void record_bits(float value) {
    record((union {
               float value;
               uint32_t bits;
           }){value}
               .bits);
}

CASE(denormals) {
    values[PLACE] = 0x1p-140f;
    record(first_positive(values, opaque(LENGTH)));
    record_bits(sum_and_scale(results, values, opaque(LENGTH)));
    record_bits(results[PLACE]);
    greatest_of_columns(results, values, opaque(LENGTH / 2), opaque(2));
    record_bits(results[PLACE - LENGTH / 2]);
}
