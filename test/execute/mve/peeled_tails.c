// A loop that gains by pipelining runs its full trips with no mask, and then the last under it.
// RUN: %run --cases --lane mve --levels 1:2,2:2 %switches %s
// RUN: %clang_mve -O2 %s | %mve -O2 -o - | FileCheck %s
// flags: -fwrapv
#include "../Inputs/mve.h"

enum { ELEMENTS = 96 };

// The arrays lie apart, in one place, and a vector apart each way.
#define PEELED_CASE(name)                                                                                              \
    KERNEL int32_t name(int32_t *out, const int32_t *in, int n);                                                       \
    CASE(name) {                                                                                                       \
        static const int places[] = {ELEMENTS, 8, 4, 12};                                                              \
        for (int n = -5; n <= 45; n++)                                                                                 \
            for (int at = 0; at < COUNT(places); at++) {                                                               \
                _Alignas(8) int32_t memory[2 * ELEMENTS];                                                              \
                fill_random(memory, sizeof memory);                                                                    \
                record(name(memory + places[at], memory + 8, n));                                                      \
                record_bytes(memory, sizeof memory);                                                                   \
            }                                                                                                          \
    }                                                                                                                  \
    KERNEL int32_t name(int32_t *out, const int32_t *in, int n)

#define ROLLED _Pragma("clang loop unroll(disable)")

// CHECK-LABEL: chain:
// CHECK: le lr
// CHECK: vctp
PEELED_CASE(chain) {
    ROLLED for (; n > 0; n -= 4, in += 4, out += 4) {
        mve_pred16_t tail = vctp32q(n);
        int32x4_t x = vld1q_z_s32(in, tail);
        vst1q_p_s32(out, ((x * x) >> 3) ^ x, tail);
    }
    return n;
}

PEELED_CASE(at_least_one_trip) {
    int32x4_t last;
    ROLLED do {
        mve_pred16_t tail = vctp32q(n);
        int32x4_t x = vld1q_z_s32(in, tail);
        last = (x * x * x) >> 2;
        vst1q_p_s32(out, last, tail);
        in += 4, out += 4, n -= 4;
    }
    while (n > 0);
    return last[3];
}
