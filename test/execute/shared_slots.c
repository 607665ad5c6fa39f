// Locals whose lives never meet share their bytes, and keep their values.
// RUN: %cases %s
// RUN: %clang_thumb -O2 -Wframe-larger-than=1100 -DARMS_ONLY %s | %thumb -Werror -filetype=null
// RUN: %clang_hexagon -Oz -Wframe-larger-than=1100 -DARMS_ONLY %s | %hexagon -Werror -filetype=null
// RUN: %clang_thumb -O2 %s | %thumb -o - | FileCheck %s
#include "cases.h"

#define ARM(number)                                                                                                    \
    case number: {                                                                                                     \
        char text[1000];                                                                                               \
        fill_random(text, sizeof text - number);                                                                       \
        record_bytes(text, sizeof text - number);                                                                      \
        break;                                                                                                         \
    }

KERNEL void dispatch(int kind) {
    switch (kind) { ARM(0) ARM(1) ARM(2) ARM(3) ARM(4) ARM(5) ARM(6) ARM(7) }
}

CASE(arms) {
    for (int kind = 0; kind < 8; kind++) dispatch(kind);
}

// C starts all these lives together, but only one array is ever used.
KERNEL void declared_first(int kind) {
    char first[1000], second[1000];
    if (kind) fill_random(first, sizeof first), record_bytes(first, sizeof first);
    else fill_random(second, 7), record_bytes(second, 7), record(1);
}

CASE(declared_first) { declared_first(opaque(0)), declared_first(opaque(1)); }

#ifndef ARMS_ONLY
// The types differ, so only the reuse of the bytes orders the second scope's stores after the first one's loads.
CASE(in_turn) {
    int index = opaque(3), sum = 0;
    for (int round = 0; round < opaque(4); round++) {
        {
            float reals[8];
            for (int at = 0; at < 8; at++) reals[at] = (float)(at * round);
            sum += (int)reals[index] + (int)reals[index + round];
        }
        {
            short halves[16];
            for (int at = 0; at < 16; at++) halves[at] = (short)(at + round);
            sum += halves[index] * halves[index + round];
        }
    }
    record(sum);
}

CASE(outer_outlives_inner) {
    char outer[40];
    fill_random(outer, sizeof outer);
    for (int round = 0; round < 3; round++) {
        char inner[64];
        fill_random(inner, sizeof inner);
        record_bytes(inner, sizeof inner);
    }
    record_bytes(outer, sizeof outer);
}

// The busy counter lies in reach of the stack pointer, though the array is declared first.
// CHECK-LABEL: run_large_frame:
// CHECK: push
// CHECK-NOT: push
// CHECK: .size run_large_frame
CASE(large_frame) {
    volatile int table[3000], counter = 0, far[1200];
    fill_random(table, sizeof table), fill_random(far, sizeof far);
    for (int at = 0; at < 50; at++) counter += table[2999] ^ table[2500] ^ far[1199], far[1100] = counter;
    record(counter + far[1100]);
}
#endif
