// Frames too large for any offset field, over-aligned locals and arrays of variable length.
// RUN: %cases %s
// RUN: %run --cases --via-assembly %s
#include "cases.h"

KERNEL uint64_t sum_of_nine(uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e, uint32_t f, uint32_t g,
                            uint64_t h, uint8_t i) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
}

// Locals of every size lie on both sides of the array, with stack arguments above it and below it.
#define FRAME(name, alignment, length)                                                                                 \
    KERNEL void frame_##name(int a, int b, int c, int d, int e, int f, int size, int64_t wide, double real) {          \
        volatile uint8_t byte = a;                                                                                     \
        volatile int64_t pair = wide;                                                                                  \
        volatile float single = b;                                                                                     \
        ALIGNED(alignment) uint8_t array[length];                                                                      \
        volatile int16_t half = c;                                                                                     \
        volatile double twice = real;                                                                                  \
        fill_random(array, 16);                                                                                        \
        fill_random(array + size - 16, 16);                                                                            \
        array[sizeof array / 2] = d, array[sizeof array - 1] = e;                                                      \
        record(sum_of_nine(a, b, c, d, e, f, size, wide, byte));                                                       \
        record((uintptr_t)opaque_pointer(array) % alignment);                                                          \
        record_bytes(array, 16);                                                                                       \
        record_bytes(array + size / 2, 1);                                                                             \
        record_bytes(array + size - 16, 16);                                                                           \
        record(byte + pair + half + wide + size);                                                                      \
        record_real(single + twice + real);                                                                            \
    }
#define CALL_FRAME(name, size) frame_##name(opaque(1), -2, -3, 4, 5, 6, size, opaque_wide(7ull << 40), 8.5)
#define FIXED(size, alignment)                                                                                         \
    FRAME(size##_##alignment, alignment, size)                                                                         \
    CASE(fixed_##size##_##alignment) { CALL_FRAME(size##_##alignment, size); }
#define VARIABLE(alignment)                                                                                            \
    FRAME(variable_##alignment, alignment, size)                                                                       \
    CASE(variable_##alignment) {                                                                                       \
        for (int size = 33; size < 9000; size = size * 3 + 1) CALL_FRAME(variable_##alignment, size);                  \
    }

FIXED(40, 1)
FIXED(250, 1)
FIXED(480, 4)
FIXED(1000, 8)
FIXED(2040, 1)
FIXED(4060, 1)
FIXED(5000, 8)
FIXED(16380, 4)
FIXED(70001, 1)
FIXED(1100000, 8)
FIXED(40, 16)
FIXED(100, 128)
FIXED(70000, 64)
VARIABLE(1)
VARIABLE(8)

// Each round frees its array, or the stack would overflow.
CASE(variable_in_loop) {
    for (int round = 0; round < 300; round++) {
        uint32_t words[opaque(200000 + round)];
        words[round] = round;
        record(((uint32_t *)opaque_pointer(words))[round]);
    }
}

// No call, so nothing forces a frame record.
KERNEL uint32_t large_leaf(uint32_t x, int index) {
    volatile uint32_t words[20000];
    words[0] = x, words[19999] = ~x, words[index] = 3 * x;
    return words[0] + 2 * words[19999] + words[index];
}
INTEGER_CASE(large_leaf, uint32_t, 32, 2, large_leaf(a, b % 20000))

typedef struct {
    int words[5];
} ALIGNED(32) Aligned;

// va_arg finds the struct by rounding its address up, so the caller must have aligned its copy.
KERNEL int last_word(int skipped, ...) {
    __builtin_va_list list;
    __builtin_va_start(list, skipped);
    while (skipped--) __builtin_va_arg(list, int);
    Aligned value = __builtin_va_arg(list, Aligned);
    __builtin_va_end(list);
    return value.words[4];
}

CASE(over_aligned_argument) {
    for (int depth = 1; depth <= 4; depth++) {
        char padding[8 * opaque(depth)];
        opaque_pointer(padding);
        record(last_word(1, 5, (Aligned){{0, 1, 2, 3, depth}}));
    }
}
