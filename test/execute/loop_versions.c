// Loops that get a test for overlap are right at every distance, from well apart through just touching to the same.
// RUN: %run --cases --levels 1:2,2:2 --variant= --variant=-force-pipeliner %s
// RUN: %clang_hexagon -O1 -fno-strict-aliasing %s | %hexagon -filetype=null -loop-report 2>&1 | FileCheck %s
// CHECK-COUNT-6: Version {{ *}}runs if a test finds its arrays apart
// flags: -fno-strict-aliasing
#include "cases.h"

enum { FARTHEST = 90, MIDDLE = 600 };

static ALIGNED(8) uint16_t memory[2 * MIDDLE];

#define SWEPT(name)                                                                                                    \
    KERNEL void name(uint16_t *out, uint16_t *in, int count);                                                          \
    CASE(name##_swept) {                                                                                               \
        for (int count = 1; count < 40; count += count < 3 ? 1 : 16)                                                   \
            for (int distance = -FARTHEST; distance <= FARTHEST; distance++) {                                         \
                for (int i = MIDDLE - 2 * FARTHEST; i < MIDDLE + 4 * FARTHEST; i++) memory[i] = random_word();         \
                name(opaque_pointer(memory + MIDDLE), opaque_pointer(memory + MIDDLE + distance), count);              \
                record_bytes(memory + MIDDLE - 2 * FARTHEST, 12 * FARTHEST);                                           \
            }                                                                                                          \
    }                                                                                                                  \
    KERNEL void name(uint16_t *out, uint16_t *in, int count)

SWEPT(upwards) {
    for (int i = 0; i < count; i++) out[i] = (uint32_t)in[i] * in[i + 2] >> 3;
}

SWEPT(against_each_other) {
    for (int i = 0; i < count; i++) out[-i] = (uint32_t)in[i] * in[i] >> 3;
}

SWEPT(both_downwards) {
    for (int i = 0; i < count; i++) out[-2 * i] = (uint32_t)in[-i] * in[-i - 1] >> 3;
}

SWEPT(fixed_factor) {
    for (int i = 0; i < count; i++) out[i] = (uint32_t)out[i] * in[3] >> 3;
}

SWEPT(fixed_sum) {
    for (int i = 0; i < count; i++) out[1] += (uint32_t)in[i] * in[i] >> 3;
}

SWEPT(looked_up) {
    for (int i = 0; i < count; i++) out[i] = (uint32_t)in[out[i] & 31] * 77 >> 3;
}
