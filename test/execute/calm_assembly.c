// Assembly that only computes is hoisted, copied and pipelined, and still keeps clear of the flags and the mask.
// RUN: %run --cases --levels 0:0,2:2 --lane hexagon --lane thumb --lane mve --variant= --variant=-force-pipeliner \
// RUN:     --variant=-force-loop-copies=4 %s
//
// RUN: %clang_hexagon -O1 %s | %hexagon -force-pipeliner -loop-report -o /dev/null 2>&1 | FileCheck %s
// RUN: %clang_thumb -O1 %s | %thumb -force-pipeliner -loop-report -o /dev/null 2>&1 | FileCheck %s
// RUN: %clang_mve -O1 %s | %mve -force-pipeliner -loop-report -o /dev/null 2>&1 | FileCheck %s
#include "Inputs/loops.h"

#if defined __hexagon__
#define MULTIPLY(qualifier, product, a, b) __asm__ qualifier("%0 = mpyi(%1,%2)" : "=r"(product) : "r"(a), "r"(b))
#elif defined __arm__
#define MULTIPLY(qualifier, product, a, b) __asm__ qualifier("mul %0, %1, %2" : "=r"(product) : "r"(a), "r"(b))
#else
#define MULTIPLY(qualifier, product, a, b) product = (a) * (b)
#endif

static inline uint32_t is_less(float a, float b) {
#ifdef __arm__
    uint32_t flags;
    __asm__("vcmp.f32 %1, %2\n\tvmrs %0, fpscr" : "=r"(flags) : "t"(a), "t"(b));
    return flags >> 31;
#else
    return a < b;
#endif
}

// CHECK-LABEL: function 'products'
// CHECK: Pipelined {{ *[2-9]}} stages
LOOP(products, uint32_t) {
    for (int i = 0; i < count; i++) {
        uint32_t square, cube;
        MULTIPLY(, square, in[i], in[i]);
        MULTIPLY(, cube, square, in[i]);
        out[i] = cube;
    }
}

// CHECK-LABEL: function 'volatile_products'
// CHECK: Pipelined {{ *}}no: it holds inline assembly
LOOP(volatile_products, uint32_t) {
    for (int i = 0; i < count; i++) MULTIPLY(volatile, out[i], in[i], other[i]);
}

LOOP(among_comparisons, float) {
    for (int i = 0; i < count; i++) {
        uint32_t less = is_less(in[i], other[i]) + is_less(in[i + 1], 3);
        out[i] = in[i] * 3 > other[i + 1] ? (float)less : other[i] < 0 ? in[i] : 7;
    }
}
