// Kernels that are unrolled, with every number of rounds left over, and kernels that need no prologue.
// clang is kept from acting on the hints itself.
// flags: -mllvm -opt-disable=loop-unroll,loop-unroll-full -Wno-pass-failed
// RUN: %run --cases --levels 1:2 %switches --variant=-enable-pipeliner=false %s
// RUN: %run --cases --levels 1:2 --lane hexagon-v55 --lane thumb-m85 --via-assembly %s
//
// Those forms are among what runs.
// RUN: %clang_hexagon -O1 -mllvm -opt-disable=loop-unroll,loop-unroll-full -Wno-pass-failed %s | %hexagon > %t.s
// RUN: FileCheck %s < %t.s
// CHECK-DAG: unrolled=2
// CHECK-DAG: unrolled=3
// CHECK-DAG: unrolled=8
// CHECK-DAG: sp1loop0
// CHECK-DAG: sp2loop0
// CHECK-DAG: sp3loop0
#include "Inputs/loops.h"

#define PRAGMA(words) _Pragma(#words)

// A long-lived value, a chain of carried values, a dependence through memory, a guarded store and strict sums.
#define KERNELS(name, trips, hint)                                                                                     \
    LOOP(long_life_##name, uint32_t) {                                                                                 \
        uint32_t last = 0;                                                                                             \
        hint for (int i = 0; i < trips; i++) {                                                                         \
            uint32_t x = last = in[i];                                                                                 \
            out[i] = ((x * x + 1) * x + 3) * x ^ x;                                                                    \
        }                                                                                                              \
        result = last;                                                                                                 \
    }                                                                                                                  \
    LOOP(delay_line_##name, uint16_t) {                                                                                \
        uint32_t first = other[0], second = other[1], third = other[2];                                                \
        hint for (int i = 0; i < trips; i++) {                                                                         \
            out[i] = (first * 3 + second * third) >> 4;                                                                \
            third = second, second = first, first = in[i];                                                             \
        }                                                                                                              \
        result = first + 2 * second + 3 * third;                                                                       \
    }                                                                                                                  \
    LOOP(distance_##name, uint32_t) { hint for (int i = 0; i < trips; i++) out[i + 3] = out[i] * in[i] + out[i + 5]; } \
    LOOP(guarded_##name, uint32_t) { hint for (int i = 0; i < trips; i++) if (in[i] * other[i] & 4) out[i] = i; }      \
    LOOP(sum_##name, float) {                                                                                          \
        float sum = 0x1p24f;                                                                                           \
        hint for (int i = 0; i < trips; i++) sum += out[i] = in[i] * other[i];                                         \
        result = real_bits(sum);                                                                                       \
    }

KERNELS(unasked, count, )
KERNELS(by_2, count, PRAGMA(clang loop unroll_count(2)))
KERNELS(by_4, count, PRAGMA(clang loop unroll_count(4)))
KERNELS(by_8, count, PRAGMA(clang loop unroll_count(8)))
KERNELS(interval_9, count, PRAGMA(clang loop pipeline_initiation_interval(9)))
KERNELS(in_order_by_4, count, PRAGMA(clang loop pipeline(disable) unroll_count(4)))
KERNELS(18_by_3, 18, PRAGMA(clang loop unroll_count(3)))
KERNELS(19_by_3, 19, PRAGMA(clang loop unroll_count(3)))
KERNELS(20_by_3, 20, PRAGMA(clang loop unroll_count(3)))
KERNELS(3_by_4, 3, PRAGMA(clang loop unroll_count(4)))
KERNELS(7_fully, 7, PRAGMA(clang loop unroll(full)))

// Only the store is late, so Hexagon can fill these with spNloop0. The nest sets its predicate afresh for each row.
#define FILLED(name, trips)                                                                                            \
    LOOP(copy_##name, uint32_t) {                                                                                      \
        for (int i = 0; i < trips; i++) out[i] = in[i] * 5;                                                            \
    }                                                                                                                  \
    LOOP(cube_##name, uint32_t) {                                                                                      \
        for (int i = 0; i < trips; i++) result = out[i] = in[i] * in[i] * in[i];                                       \
    }                                                                                                                  \
    LOOP(chain_##name, uint32_t) {                                                                                     \
        for (int i = 0; i < trips; i++) out[i] = ((in[i] * 77 ^ 1) * 91) >> 3;                                         \
    }                                                                                                                  \
    LOOP(rows_##name, uint32_t) {                                                                                      \
        for (int row = 0; row < count % 4; row++)                                                                      \
            for (int i = 0; i < trips; i++) out[row + i] = in[i] * in[i] * other[row];                                 \
    }

FILLED(any, count)
FILLED(2, 2)
FILLED(3, 3)
FILLED(4, 4)
FILLED(40, 40)
