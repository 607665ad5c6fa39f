// Bodies that put each short branch out of range: cbz (126 bytes), loop0 and the 16-bit conditional branch (256),
// compare-and-jump (1 KB), the 16-bit branch (2 KB), and wls and le (4 KB).
// RUN: %run --cases --levels 0:0,2:0,2:2 %s
// RUN: %run --cases --variant=-force-pipeliner --variant=-force-loop-fallback %s
// RUN: %run --cases --via-assembly %s
#include "Inputs/repeat.h"
#include "cases.h"

// Three or four instructions that nothing can fold.
#define STEP x += cells[1], cells[0] = x ^ 0x55;

static volatile uint32_t shared_cells[2] = {0, 0x9e3779b9};

#define TRY(name)                                                                                                      \
    CASE(name) {                                                                                                       \
        for (int count = 0; count < 5; count++) record(name(shared_cells, opaque(count), random_word()));              \
    }

#define BRANCHES(name, body)                                                                                           \
    KERNEL uint32_t skip_##name(volatile uint32_t *cells, int count, uint32_t x) {                                     \
        if (__builtin_expect(count, 1)) {                                                                              \
            body                                                                                                       \
        }                                                                                                              \
        return x + cells[0];                                                                                           \
    }                                                                                                                  \
    KERNEL uint32_t loop_##name(volatile uint32_t *cells, int count, uint32_t x) {                                     \
        _Pragma("nounroll") for (int i = 0; i < count; i++) { body }                                                   \
        return x;                                                                                                      \
    }                                                                                                                  \
    TRY(skip_##name)                                                                                                   \
    TRY(loop_##name)

// Sizes close together, so that some branch lands near each limit.
BRANCHES(12, TIMES_4(STEP STEP STEP))
BRANCHES(13, TIMES_4(STEP STEP STEP) STEP)
BRANCHES(16, TIMES_16(STEP))
BRANCHES(25, TIMES_16(STEP) TIMES_4(STEP STEP) STEP)
BRANCHES(26, TIMES_16(STEP) TIMES_4(STEP STEP) STEP STEP)
BRANCHES(64, TIMES_64(STEP))
BRANCHES(80, TIMES_64(STEP) TIMES_16(STEP))
BRANCHES(208, TIMES_64(STEP STEP STEP) TIMES_16(STEP))
BRANCHES(400, TIMES_256(STEP) TIMES_64(STEP STEP) TIMES_16(STEP))
BRANCHES(768, TIMES_256(STEP STEP STEP))

KERNEL uint32_t nest(volatile uint32_t *cells, int count, uint32_t x) {
    for (int i = 0; i < count; i++) {
        TIMES_256(STEP STEP)
#pragma nounroll
        for (int j = 0; j < i; j++) {
            TIMES_64(STEP)
        }
        if (x % 7 == 0) break;
    }
    return x;
}
TRY(nest)

// Each arm is further from the table than the last.
#define ARM(value, body)                                                                                               \
    case value: body return x + value
KERNEL uint32_t far_arms(volatile uint32_t *cells, int count, uint32_t x) {
    switch (count) {
        ARM(0, TIMES_64(STEP));
        ARM(1, x++; TIMES_16(STEP));
        ARM(2, x--; TIMES_256(STEP));
        ARM(3, x *= 3; TIMES_4(STEP));
        ARM(4, x = ~x; STEP);
    }
    return 0;
}
TRY(far_arms)

// Constants must be reachable from the whole of a long function.
KERNEL uint32_t far_constants(volatile uint32_t *cells, int count, uint32_t x) {
    double real = count * 1.2345;
    TIMES_4(TIMES_64(STEP STEP) cells[0] = x += (uint32_t)(real += 3.14159);)
    return x;
}
TRY(far_constants)
