// A simd loop promises only that its trips can run in lock step.
// RUN: %loop_cases %s
// flags: -fopenmp-simd
#include "cases.h"

#define FORWARD_CASE(name, pragma)                                                                                     \
    KERNEL void name(int *line, const int *in, int *out, int count, int delay) {                                       \
        _Pragma(pragma) for (int at = 0; at < count; at++) {                                                           \
            line[at + delay] = in[at] * in[at] * in[at];                                                               \
            out[at] = line[at];                                                                                        \
        }                                                                                                              \
    }                                                                                                                  \
    CASE(name) {                                                                                                       \
        int in[40], line[44] = {0}, out[40];                                                                           \
        for (int at = 0; at < 40; at++) in[at] = 7 * at + 1;                                                           \
        for (int delay = 1; delay < 4; delay++)                                                                        \
            name(line, in, out, opaque(40), opaque(delay)), record_bytes(out, sizeof out);                             \
    }

FORWARD_CASE(simd, "omp simd")
FORWARD_CASE(safe, "clang loop vectorize(assume_safety)")

KERNEL void private_table(const int *in, int *out, int count) {
#pragma omp simd
    for (int at = 0; at < count; at++) {
        int table[2] = {in[at] * in[at] * in[at], at};
        out[at] = table[in[at] & 1];
    }
}

CASE(private_table) {
    int in[30], out[30];
    for (int at = 0; at < 30; at++) in[at] = (int)(random_word() & 255);
    private_table(in, out, opaque(30));
    record_bytes(out, sizeof out);
}
