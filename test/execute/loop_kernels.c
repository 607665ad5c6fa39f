// A FIR, a dot product and a load-compute-store loop are pipelined, and right for every trip count.
// RUN: %loop_cases %s
// RUN: %run --cases --via-assembly %switches %s
// RUN: %run --cases --lane hexagon-v55 --lane thumb-soft %switches %s
#include "Inputs/loops.h"

// Each is checked in the form in which it runs, so clang must not unroll it.
#define ROLLED _Pragma("nounroll")

// RUN: %clang_hexagon -O2 %s | %hexagon -force-pipeliner | FileCheck %s --check-prefixes=CHECK,HEXAGON
// RUN: %clang_thumb -O2 %s | %thumb -force-pipeliner | FileCheck %s --check-prefixes=CHECK,THUMB

// CHECK-LABEL: {{^}}fir:
// CHECK: pipelined loop: ii={{[0-9]+}}, stages={{[2-9]|[1-9][0-9]}}
// HEXAGON: :endloop0
// THUMB: le{{[[:space:]]+}}lr,
KERNEL void fir(int16_t *restrict out, const int16_t *in, const int16_t *taps, int count, int tap_count) {
    ROLLED for (int i = 0; i < count; i++) {
        uint32_t sum = 0;
        ROLLED for (int k = 0; k < tap_count; k++) sum += in[i + k] * taps[k];
        out[i] = (int16_t)(sum >> 15);
    }
}

// CHECK-LABEL: {{^}}dot_product:
// CHECK: pipelined loop: ii={{[0-9]+}}, stages={{[2-9]|[1-9][0-9]}}
// HEXAGON: :endloop0
// THUMB: le{{[[:space:]]+}}lr,
KERNEL uint32_t dot_product(const uint32_t *x, const uint32_t *y, int count) {
    uint32_t sum = 0;
    ROLLED for (int i = 0; i < count; i++) sum += x[i] * y[i];
    return sum;
}

// CHECK-LABEL: {{^}}load_compute_store:
// CHECK: pipelined loop: ii={{[0-9]+}}, stages={{[2-9]|[1-9][0-9]}}
// HEXAGON: :endloop0
// THUMB: le{{[[:space:]]+}}lr,
KERNEL void load_compute_store(uint32_t *restrict out, const uint32_t *in, uint32_t gain, int count) {
    ROLLED for (int i = 0; i < count; i++) out[i] = (in[i] * gain >> 3) + 7;
}

// CHECK-LABEL: {{^}}run_fir_taps:
EACH_TRIP_COUNT(fir_taps, int16_t, fir(out, in, other, 3, count))
EACH_TRIP_COUNT(fir_samples, int16_t, fir(out, in, other, count, 5))
EACH_TRIP_COUNT(dot_product, uint32_t, record(dot_product(in, other, count)))
EACH_TRIP_COUNT(load_compute_store, uint32_t, load_compute_store(out, in, random_word(), count))

// The same three on other types, for clang to unroll as it likes.
#define KERNELS(name, T, Sum)                                                                                          \
    LOOP(fir_##name, T) {                                                                                              \
        for (int i = 0; i < count; i++)                                                                                \
            out[i] = (T)((Sum)in[i] * other[0] + (Sum)in[i + 1] * other[1] + (Sum)in[i + 2] * other[2] + 1);           \
    }                                                                                                                  \
    LOOP(dot_product_##name, T) {                                                                                      \
        Sum sum = 0;                                                                                                   \
        for (int i = 0; i < count; i++) sum += (Sum)in[i] * other[i];                                                  \
        result = (int64_t)sum;                                                                                         \
    }                                                                                                                  \
    LOOP(load_compute_store_##name, T) {                                                                               \
        for (int i = 0; i < count; i++) out[i] = (T)((Sum)in[i] * 3 + other[i]);                                       \
    }
KERNELS(bytes, int8_t, int32_t)
KERNELS(halves, int16_t, int64_t)
KERNELS(words, int32_t, uint64_t)
KERNELS(pairs, uint64_t, uint64_t)
KERNELS(floats, float, float)
KERNELS(doubles, double, double)
