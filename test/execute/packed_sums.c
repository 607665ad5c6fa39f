// Sums over neighbouring bytes and halfwords, at every alignment of both arrays and with the extreme values.
// RUN: %cases %switches --lane hexagon %s
// RUN: %clang_hexagon -O2 -I%root/bench/runtime %s | %hexagon -O2 -o - | FileCheck %s
// CHECK-DAG: vrmpyh
// CHECK-DAG: vrmpybu
// CHECK-DAG: vrmpybsu
// CHECK-DAG: vrsadub
#include "cases.h"

enum { LENGTH = 160, MOST_TRIPS = 27 };

#define SUM(name, Sum, A, B, ...)                                                                                      \
    KERNEL Sum name(const A *a, const B *b, int count, int bias) {                                                     \
        (void)b, (void)bias;                                                                                           \
        Sum sum = 5;                                                                                                   \
        for (int i = 0; i < count; i++) sum += __VA_ARGS__;                                                            \
        return sum;                                                                                                    \
    }                                                                                                                  \
    CASE(name) {                                                                                                       \
        static A a[LENGTH];                                                                                            \
        static B b[LENGTH];                                                                                            \
        for (int round = 0; round < 64; round++) {                                                                     \
            fill_random(a, sizeof a), fill_random(b, sizeof b);                                                        \
            for (int i = 0; i < LENGTH && round % 7 == 3; i++)                                                         \
                a[i] = (A)(1u << (8 * sizeof(A) - 1)), b[i] = (B)(1u << (8 * sizeof(B) - 1));                          \
            for (int count = round % 3; count <= MOST_TRIPS; count += 3)                                               \
                record(name(a + round % 8, b + MOST_TRIPS + round / 8, count, (int16_t)random_word()));                \
        }                                                                                                              \
    }

#define DISTANCE(a, b) ((a) > (b) ? (a) - (b) : (b) - (a))
#define FOUR(term) term(0) + term(1) + term(2) + term(3)
#define ODD_STRIDE(k) (uint32_t)(a[5 * i + k] * b[3 * i + k])
#define MIRRORED(k) (uint32_t)(a[4 * i + k] * a[4 * i + 7 - k])
#define MIRRORED_PAIRS(k) (uint32_t)(k < 2 ? a[4 * i + k] * a[4 * i + 3 - k] : 0)
#define MIRRORED_DISTANCE(k) __builtin_abs(a[4 * i + k] - a[4 * i + 7 - k])

SUM(halfwords, uint32_t, int16_t, int16_t, a[i] * b[i])
SUM(halfwords_wide, int64_t, int16_t, int16_t, a[i] * b[i])
SUM(halfwords_reversed, int64_t, int16_t, int16_t, (int64_t)a[i] * b[-i])
SUM(squares, uint32_t, int16_t, int16_t, a[i] * a[i])
SUM(neighbours, uint32_t, int16_t, int16_t, a[i] * a[i + 1])
SUM(unsigned_halfwords, uint32_t, uint16_t, int16_t, a[i] * b[i])
SUM(bytes, uint32_t, uint8_t, uint8_t, a[i] * b[i])
SUM(bytes_wide, int64_t, uint8_t, int8_t, a[i] * b[i])
SUM(bytes_reversed, int32_t, int8_t, uint8_t, a[i] * b[-i])
SUM(signed_bytes, int32_t, int8_t, int8_t, a[i] * b[i])
SUM(mixed_bytes, int32_t, uint8_t, int8_t, a[i] * b[i])
SUM(mixed_widths, int32_t, uint8_t, int16_t, a[i] * b[-i])
SUM(biased, int32_t, int8_t, int8_t, (a[i] + bias) * b[i])
SUM(biased_unsigned, int32_t, uint8_t, int8_t, (a[i] + bias) * b[i])
SUM(biased_signed, int32_t, uint8_t, int8_t, a[i] * (b[i] + bias))
SUM(distances, uint32_t, uint8_t, uint8_t, __builtin_abs(a[i] - b[i]))
SUM(signed_distances, uint32_t, int8_t, int8_t, DISTANCE(a[i], b[i]))
SUM(totals, int32_t, uint8_t, int8_t, a[i] + b[i])
SUM(halfword_total, int32_t, int16_t, int16_t, a[i])
SUM(changing_alignment, uint32_t, int16_t, int16_t, FOUR(ODD_STRIDE))
SUM(crossing_halfwords, uint32_t, int16_t, int16_t, FOUR(MIRRORED))
SUM(crossing_pairs, uint32_t, int16_t, int16_t, FOUR(MIRRORED_PAIRS))
SUM(crossing_bytes, uint32_t, uint8_t, uint8_t, FOUR(MIRRORED))
SUM(crossing_distances, uint32_t, uint8_t, uint8_t, FOUR(MIRRORED_DISTANCE))
