// Counts that take a division, or that the counter may step over.
// flags: -fno-unroll-loops
// RUN: %loop_cases %s
// RUN: %clang_hexagon -O2 -fno-unroll-loops %s | %hexagon -loop-report -o /dev/null 2>&1 | FileCheck %s
#include "Inputs/loops.h"

// CHECK-LABEL: function 'groups_left'
// CHECK: Hardware form {{ *}}{{(sp.)?}}loop0
LOOP(groups_left, uint16_t) {
    unsigned left = (unsigned)count * 2;
    for (; left >= 3; left -= 3) *out++ = *in++ + (uint16_t)left;
    result = left;
}

// CHECK-LABEL: function 'pointers_in_order'
// CHECK: Hardware form {{ *}}{{(sp.)?}}loop0
LOOP(pointers_in_order, uint32_t) {
    for (const uint32_t *end = in + count; in < end; in += 3) *out++ = *in;
}

// CHECK-LABEL: function 'variable_step'
// CHECK: Hardware form {{ *}}{{(sp.)?}}loop0
KERNEL void variable_step(uint32_t *restrict out, const uint32_t *in, int limit, int step) {
    for (int i = 0; i < limit; i += step) out[i] = in[i] * in[i] + 1;
}
EACH_TRIP_COUNT(variable_steps, uint32_t, variable_step(out, in, count * 2, count % 6 + 1))

// The step is zero, so only the other exit ends the loop.
KERNEL int search(const uint8_t *in, int limit, int step) {
    int seen = 0;
    for (int i = 0; i < limit; i += step)
        if (in[seen++] > 200 || seen > 50) break;
    return seen;
}
EACH_TRIP_COUNT(standing_still, uint8_t, record((uint64_t)search(in, count, count % 3)))
