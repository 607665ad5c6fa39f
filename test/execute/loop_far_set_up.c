// A loop's set-up that needs an extender may find its packet full. spNloop0 writes P3, whose old value that packet may read.
// RUN: %run --cases --lane hexagon --levels 1:2 %s
// RUN: %run --cases --lane hexagon --levels 1:2 --via-assembly %s
// RUN: %clang_hexagon -O1 %s | %hexagon | FileCheck %s
// CHECK-COUNT-3: p3 = sp{{[123]}}loop0(##
#include "Inputs/loops.h"
#include "Inputs/repeat.h"

// The set-up is ready as soon as the selects have read all four predicates, which is long before the loop.
#define FAR_SET_UP(name, selects, step)                                                                                \
    LOOP(name, uint32_t) {                                                                                             \
        uint32_t a = other[0], b = other[1], c = other[2], d = other[3], at = 0;                                       \
        _Bool p = a > b, q = b > c, r = c > d, s = d > a;                                                              \
        selects, selects;                                                                                              \
        TIMES_16(step;)                                                                                                \
        _Pragma("nounroll") for (int i = 0; i < 40; i++) out[i] = in[i] * (a + b + c + d);                             \
    }

FAR_SET_UP(among_stores, (d = r ? d + c : a, c = p ? c + b : d, c = s ? c + d : a, a = q ? a + d : c),
           (other[at++] = c, other[at++] = a, a += in[at++]))
FAR_SET_UP(among_other_stores, (a = r ? a + c : d, d = s ? d + b : a, a = p ? a + b : d, d = q ? d + c : a),
           (other[at++] = c, other[at++] = a, a += in[at++]))
FAR_SET_UP(among_loads, (c = s ? c + b : d, d = r ? d + b : a, d = q ? d + b : c, b = p ? b + c : a),
           (a += in[at++], a = a * b + (a >> 3), d += in[at++]))
