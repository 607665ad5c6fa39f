// Updates of memory in place, and near misses.
// RUN: %run --cases %s --levels 2:2,s:2
#include "cases.h"

#define APART __attribute__((noinline))
#define UPDATES(type)                                                                                                  \
    APART void update_##type(type *p, type *alias, int x) {                                                            \
        p[0] += x, p[1] -= x, p[2] &= x, p[3] |= x, p[4] = x - p[4];                                                   \
        p[5] += 31, p[6] -= 31, p[7] += 32, p[8] -= 32, p[63]++, p[64]--, p[-1]++;                                     \
        type old = p[9];                                                                                               \
        *alias = 5;                                                                                                    \
        p[9] = old + 1;                                                                                                \
        p[10] = p[11] + 1;                                                                                             \
        p[12] += p[12];                                                                                                \
    }                                                                                                                  \
    CASE(in_place_##type) {                                                                                            \
        type values[66];                                                                                               \
        for (int at = 0; at < 66; at++) values[at] = opaque(at * 0x01234567 - 2);                                      \
        update_##type(values + 1, values + 10, opaque(0x7654abcd));                                                    \
        for (int at = 0; at < 66; at++) record(values[at]);                                                            \
    }
UPDATES(int8_t) UPDATES(uint16_t) UPDATES(uint32_t)
