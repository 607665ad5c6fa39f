// Products of neighbouring halfwords, in each order and with each sign, and neighbours that are accessed in pairs.
// RUN: %loop_cases %s
// RUN: %run --cases --lane mve --levels 2:2 %s
// RUN: %clang_thumb -O2 %s | %thumb -O2 -o - | FileCheck %s
// RUN: %clang_thumb -O2 %s | %thumb -O2 -mattr=+strict-align -o - | FileCheck %s --check-prefix=ALIGNED
// ALIGNED-NOT: smlad
#include "Inputs/loops.h"

#define PRODUCT(a, b) (uint32_t)(in[2 * i + (a)] * other[2 * i + (b)])
#define WIDE(a, b) (int64_t)(in[2 * i + (a)] * other[2 * i + (b)])
#define SUM(name, T, terms)                                                                                            \
    LOOP(name, int16_t) {                                                                                              \
        T sum = 77;                                                                                                    \
        for (int i = 0; i < count; i++) sum = sum terms;                                                               \
        result = sum;                                                                                                  \
    }

// CHECK-LABEL: straight:
// CHECK: smlad r
SUM(straight, uint32_t, +PRODUCT(0, 0) + PRODUCT(1, 1))
SUM(crossed, uint32_t, +PRODUCT(0, 1) + PRODUCT(1, 0))
SUM(upper_taken, uint32_t, +PRODUCT(0, 0) - PRODUCT(1, 1))
SUM(lower_taken, uint32_t, -PRODUCT(0, 0) + PRODUCT(1, 1))
SUM(crossed_upper_taken, uint32_t, +PRODUCT(0, 1) - PRODUCT(1, 0))
SUM(crossed_lower_taken, uint32_t, -PRODUCT(0, 1) + PRODUCT(1, 0))
SUM(both_taken, uint32_t, -PRODUCT(0, 0) - PRODUCT(1, 1))
SUM(odd_addresses, uint32_t, +PRODUCT(1, 0) + PRODUCT(2, 1) + PRODUCT(3, 2))
// CHECK-LABEL: wide:
// CHECK: smlald r
SUM(wide, int64_t, +WIDE(0, 0) + WIDE(1, 1))
SUM(wide_crossed, int64_t, +WIDE(0, 1) - WIDE(1, 0))
SUM(wide_lower_taken, int64_t, -WIDE(0, 0) + WIDE(1, 1) - WIDE(2, 5))

LOOP(fixed_factors, int16_t) {
    int first = other[0], second = other[1];
    for (int i = 0; i < count; i++)
        out[i] =
            (int16_t)((in[i * 2] * first + 0u - in[i * 2 + 1] * second + in[i * 2 + 8] * -300 + in[i * 2 + 9] * 77) >>
                      9);
}

/* A store between the two halves changes the first. */
KERNEL uint32_t sum_around_store(int16_t *from, int16_t *to, const int16_t *factors) {
    uint32_t sum = from[0] * factors[0];
    *to = 5;
    return sum + from[1] * factors[1];
}
EACH_TRIP_COUNT(store_between, int16_t, record(sum_around_store(out + count, out + (count | 1), in)))

/* Vectorised, this is done in the narrow lanes. */
LOOP(truncated, int16_t) {
    const int8_t *bytes = (const int8_t *)in;
    int first = other[0] * 77777, second = other[1] * 3;
    for (int i = 0; i < 2 * count; i++)
        out[i] = (int16_t)((unsigned)bytes[i] * first - (unsigned)bytes[i + 50] * second);
}

LOOP(words_in_pairs, uint32_t) {
    for (int i = 0; i < count; i++) {
        out[2 * i] = in[2 * i] ^ in[2 * i + 1];
        out[2 * i + 1] = in[2 * i + 1] + other[i];
    }
}

// CHECK-LABEL: floats_in_pairs:
// CHECK: vldmia {{.*}}!, {d
LOOP(floats_in_pairs, float) {
    for (int i = 0; i < count; i++) {
        out[2 * i] = in[2 * i + 1];
        out[2 * i + 1] = in[2 * i] + other[i];
    }
}

#define OVERLAPPING(name, T)                                                                                           \
    KERNEL void name(T *to, const T *from, int count) {                                                                \
        for (int i = 0; i < count; i++) {                                                                              \
            to[2 * i] = from[2 * i] + 1;                                                                               \
            to[2 * i + 1] = from[2 * i + 1] + 2;                                                                       \
        }                                                                                                              \
    }                                                                                                                  \
    EACH_TRIP_COUNT(name, T, name(out + 2, out + count % 5, count))
OVERLAPPING(overlapping_words, uint32_t)
OVERLAPPING(overlapping_floats, float)
