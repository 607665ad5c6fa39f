// A loop body beyond the longest conditional branch: 64 KB on Hexagon and 1 MB on Thumb.
// RUN: %run --native --lane hexagon --levels 0:0,2:2 -DSMALLER %s
// RUN: %run --native --lane thumb --levels 2:0 %s
#include "program.h"

uint32_t total;

KERNEL void consume(uint64_t a, uint64_t b, uint64_t c, uint64_t d) { total = total * 3 + ((a + b + c + d) >> 16); }

// Distinct large constants make much code of little IR.
#define LARGE(n) (0x9e3779b97f4a7c15u * (n))
#define CALLS_1(n) consume(LARGE(4 * (n) + 1), LARGE(4 * (n) + 2), LARGE(4 * (n) + 3), LARGE(4 * (n) + 4));
#define CALLS_4(n) CALLS_1(4 * (n)) CALLS_1(4 * (n) + 1) CALLS_1(4 * (n) + 2) CALLS_1(4 * (n) + 3)
#define CALLS_16(n) CALLS_4(4 * (n)) CALLS_4(4 * (n) + 1) CALLS_4(4 * (n) + 2) CALLS_4(4 * (n) + 3)
#define CALLS_64(n) CALLS_16(4 * (n)) CALLS_16(4 * (n) + 1) CALLS_16(4 * (n) + 2) CALLS_16(4 * (n) + 3)
#define CALLS_256(n) CALLS_64(4 * (n)) CALLS_64(4 * (n) + 1) CALLS_64(4 * (n) + 2) CALLS_64(4 * (n) + 3)
#define CALLS_1024(n) CALLS_256(4 * (n)) CALLS_256(4 * (n) + 1) CALLS_256(4 * (n) + 2) CALLS_256(4 * (n) + 3)
#define CALLS_4096(n) CALLS_1024(4 * (n)) CALLS_1024(4 * (n) + 1) CALLS_1024(4 * (n) + 2) CALLS_1024(4 * (n) + 3)

KERNEL void huge(int count) {
    for (int i = 0; i < count; i++) {
#ifdef SMALLER
        CALLS_1024(0) CALLS_256(4) CALLS_256(5)
#else
        CALLS_4096(0) CALLS_4096(1) CALLS_4096(2) CALLS_4096(3)
#endif
    }
    print_hex(total);
}

int main(void) {
    huge(opaque(0));
    huge(opaque(2));
    return 0;
}
