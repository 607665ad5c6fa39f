// Two conditional jumps share a full packet, and then the second needs an extender.
// RUN: %run --cases --lane hexagon %s
// RUN: %run --cases --lane hexagon --via-assembly %s
// RUN: %clang_hexagon -O2 %s | %hexagon | FileCheck %s
#include "cases.h"

#ifdef __hexagon__
#define PAD __asm__ volatile("jump 1f\n .space 70000\n1:")
#else
#define PAD (void)0
#endif

// CHECK-LABEL: {{^}}choose:
// CHECK: if ({{.*}}) jump:{{n?t}} .L
// CHECK-NEXT: if ({{.*}}) jump:{{n?t}} ##.L
KERNEL uint32_t choose(volatile uint32_t *cells, uint32_t a, uint32_t b, uint32_t c) {
    cells[0] = a * b, cells[1] = a * c, cells[2] = b + c;
    cells[3] = a = a * a + b;
    if (a <= b) {
        if (__builtin_expect(b > c, 0)) goto far;
        cells[1] = a;
    }
    cells[2] = b;
    PAD;
    return cells[0];
far:
    cells[3] = a;
    return cells[1];
}

CASE(each_way) {
    for (uint32_t bits = 0; bits < 8; bits++) {
        uint32_t cells[4] = {5, 6, 7, 8};
        record(choose(cells, opaque(bits & 1), opaque(bits >> 1 & 1), opaque(bits >> 2)));
        record_bytes(cells, sizeof cells);
    }
}
