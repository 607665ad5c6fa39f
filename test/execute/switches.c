// Switches that become tables, trees and bit tests, on selectors of every kind.
// RUN: %cases %s
// RUN: %run --cases --via-assembly --levels 0:0,2:2 %s
#include "cases.h"

// Each arm does something of its own, or clang would make a table of results.
#define ARM(value)                                                                                                     \
    case value: record(__COUNTER__); return opaque(__COUNTER__);
#define ARMS_4(first, step) ARM(first) ARM(first + step) ARM(first + 2 * step) ARM(first + 3 * step)
#define ARMS_16(first, step)                                                                                           \
    ARMS_4(first, step) ARMS_4(first + 4 * step, step) ARMS_4(first + 8 * step, step) ARMS_4(first + 12 * step, step)
#define ARMS_64(first) ARMS_16(first, 1) ARMS_16(first + 16, 1) ARMS_16(first + 32, 1) ARMS_16(first + 48, 1)

// Tries the edge values of the type, and everything near each centre.
#define SWITCH(name, T, width, arms, ...)                                                                              \
    KERNEL int switch_##name(T selector) {                                                                             \
        switch (selector) { arms }                                                                                     \
        return -1;                                                                                                     \
    }                                                                                                                  \
    INTEGER_CASE(name##_edges, T, width, 1, switch_##name(a))                                                          \
    CASE(name) {                                                                                                       \
        static const uint64_t centres[] = {__VA_ARGS__};                                                               \
        for (int i = 0; i < COUNT(centres); i++)                                                                       \
            for (int offset = -70; offset <= 70; offset++) record(switch_##name((T)(centres[i] + offset)));            \
    }

SWITCH(single, int, 32, ARM(5), 0)
SWITCH(dense, int, 32, ARMS_16(0, 1), 0)
SWITCH(holes, unsigned, 32, ARMS_16(3, 2) ARMS_4(40, 3), 0)
SWITCH(negative, int, 32, ARMS_16(-9, 1) ARMS_4(-60, 1), 0)
SWITCH(large, int, 32, ARMS_64(1000) ARMS_64(1064) ARMS_64(1128) ARMS_64(1192) ARMS_16(1256, 1), 1050, 1150, 1250)
SWITCH(sparse, int, 32, ARMS_4(-70000, 35000) ARMS_4(1, 4099) ARM(INT32_MIN) ARM(INT32_MAX), -70000, -35000, 0, 4100,
       8199, 12298, 35000, INT32_MAX)
SWITCH(clusters, unsigned, 32, ARMS_16(0u, 1) ARMS_16(0x7ffffff8u, 1) ARMS_16(0xfffffff0u, 1) ARM(5000), 0, 0x80000000,
       5000)
SWITCH(ranges, int, 32, ARM(-50 ... - 20) ARM(0 ... 9) ARM(100 ... 100000), 0, 100, 100000)
SWITCH(bit_test, int, 32, case 1 : case 9 : case 10 : case 13 : ARM(32) case 2 : case 20 : ARM(31), 0)
SWITCH(signed_byte, int8_t, 8, ARMS_16(-128, 1) ARMS_16(112, 1) ARMS_4(-2, 1), 0, 128)
SWITCH(whole_byte, uint8_t, 8, ARMS_64(0) ARMS_64(64) ARMS_64(128) ARMS_64(192), 0, 128)
SWITCH(half, int16_t, 16, ARMS_16(-32768, 1) ARMS_4(32764, 1) ARMS_4(-300, 200), 0, 32768, -300, 300)
SWITCH(three_bits, unsigned _BitInt(3), 3, ARMS_4(2, 1) ARM(7), 0)
SWITCH(odd_wide, _BitInt(35), 35, ARMS_16(-8, 1) ARMS_4(0x3fffffffc, 1), 0, 1ull << 32, 1ull << 34)
SWITCH(wide_dense, uint64_t, 64, ARMS_16(0, 1), 0, 1ull << 32, 1ull << 63)
SWITCH(wide_across_words, int64_t, 64, ARMS_16(0xfffffff8ll, 1) ARMS_16(-8, 1), 0, 1ull << 32, 1ull << 33,
       -(1ull << 32))
SWITCH(wide_sparse, int64_t, 64, ARMS_4(1, (1ll << 32)) ARM(INT64_MIN) ARM(INT64_MAX) ARM(-1), 0, 1ull << 32,
       2ull << 32, 3ull << 32, 1ull << 63)

// Arms fall through, and several edges carry values into one block.
KERNEL uint32_t fall_through(uint32_t selector, uint32_t x, uint32_t y) {
    switch (selector % 8) {
    case 0: x += y; __attribute__((fallthrough));
    case 1: y ^= x; __attribute__((fallthrough));
    case 2: x *= 3; break;
    case 3:
    case 4: break;
    case 5: return y;
    case 6: x = y, y = selector; break;
    case 7: y = opaque(x); break;
    default: __builtin_unreachable();
    }
    return x - 2 * y;
}
INTEGER_CASE(fall_through, uint32_t, 32, 3, fall_through(a + b, b, c))

KERNEL int lookup(int selector) {
    switch (selector) {
    case 1: return 10;
    case 2: return -7;
    case 3: return 300;
    case 4: return 12;
    case 6: return 70000;
    default: return 0;
    }
}
INTEGER_CASE(table_of_results, int, 32, 1, lookup(a & 7))
