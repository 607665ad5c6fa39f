// Gathers and scatters that step their addresses, by amounts that each need another form of constant.
// RUN: %run --cases --lane mve --levels 2:0,2:2 --variant= --variant=-force-pipeliner %s
// flags: -fno-unroll-loops
#include "cases.h"

enum { MOST_TRIPS = 13, MIDDLE = 33 * MOST_TRIPS };

#define STRIDE_CASE(name, stride)                                                                                      \
    KERNEL void gather_##name(uint32_t *restrict out, const uint32_t *in, int count) {                                 \
        _Pragma("clang loop vectorize(enable)") for (int at = 0; at < count; at++) out[at] = in[stride * at] + 1;      \
    }                                                                                                                  \
    KERNEL void scatter_##name(uint32_t *restrict out, const uint32_t *in, int count) {                                \
        _Pragma("clang loop vectorize(enable)") for (int at = 0; at < count; at++) out[stride * at] = in[at] + 1;      \
    }                                                                                                                  \
    CASE(name) {                                                                                                       \
        for (int count = 0; count <= MOST_TRIPS; count++) {                                                            \
            uint32_t sparse[2 * MIDDLE], dense[MOST_TRIPS] = {0};                                                      \
            fill_random(sparse, sizeof sparse);                                                                        \
            gather_##name(dense, sparse + MIDDLE, count);                                                              \
            scatter_##name(sparse + MIDDLE + 1, dense, count);                                                         \
            record_bytes(sparse, sizeof sparse), record_bytes(dense, sizeof dense);                                    \
        }                                                                                                              \
    }

STRIDE_CASE(one_byte, 3)
STRIDE_CASE(second_byte, 16)
STRIDE_CASE(two_bytes, 31)
STRIDE_CASE(out_of_reach, 32)
STRIDE_CASE(inverted_byte, -3)
STRIDE_CASE(inverted_ones, -16)
STRIDE_CASE(inverted_two_bytes, -31)
