// Far more live values than registers, in straight code, in loops, across calls and in large frames.
// RUN: %loop_cases %s
// RUN: %run --cases --lane thumb-soft %s
// flags: -ffp-contract=off
#include "cases.h"

// DO(index, index of the next value)
// clang-format off
#define RING(DO) \
    DO(0, 1) DO(1, 2) DO(2, 3) DO(3, 4) DO(4, 5) DO(5, 6) DO(6, 7) DO(7, 8) DO(8, 9) \
    DO(9, 10) DO(10, 11) DO(11, 12) DO(12, 13) DO(13, 14) DO(14, 15) DO(15, 16) DO(16, 17) DO(17, 18) \
    DO(18, 19) DO(19, 20) DO(20, 21) DO(21, 22) DO(22, 23) DO(23, 24) DO(24, 25) DO(25, 26) DO(26, 27) \
    DO(27, 28) DO(28, 29) DO(29, 30) DO(30, 31) DO(31, 32) DO(32, 33) DO(33, 34) DO(34, 35) DO(35, 0)
// clang-format on
enum { VALUE_COUNT = 36 };

// With mixed types, single registers and pairs compete.
#define LOAD(i, next)                                                                                                  \
    __typeof_unqual__(__builtin_choose_expr(i % 3, *first, *second)) v##i = i % 3 ? first[i] : second[i];
#define STORE(i, next) i % 3 ? (void)(first[i] = v##i) : (void)(second[i] = v##i);
#define STEP(i, next) v##i = v##i * 3 + v##next;
#define ROTATE(i, next) v##i = next ? v##next : saved;

#define KERNEL_OF(name, First, Second, ...)                                                                            \
    KERNEL void name(volatile First *first, volatile Second *second, int count) {                                      \
        RING(LOAD);                                                                                                    \
        __VA_ARGS__;                                                                                                   \
        RING(STORE);                                                                                                   \
    }                                                                                                                  \
    CASE(name) {                                                                                                       \
        static First first[VALUE_COUNT];                                                                               \
        static Second second[VALUE_COUNT];                                                                             \
        for (int count = 0; count < 5; count++) {                                                                      \
            for (int i = 0; i < VALUE_COUNT; i++) first[i] = random_word() >> 8, second[i] = random_word() >> 8;       \
            name(first, second, opaque(count));                                                                        \
            record_bytes(first, sizeof first);                                                                         \
            record_bytes(second, sizeof second);                                                                       \
        }                                                                                                              \
    }

#define TYPES(name, First, Second)                                                                                     \
    KERNEL_OF(loop_##name, First, Second, while (count--) { RING(STEP); })                                             \
    KERNEL_OF(                                                                                                         \
        calls_##name, First, Second, while (opaque(count--)) if (count & 1) { RING(STEP) } else {                      \
            Second saved = v0;                                                                                         \
            RING(ROTATE)                                                                                               \
        })
TYPES(words, uint32_t, uint32_t)
TYPES(words_and_pairs, uint32_t, uint64_t)
TYPES(pairs_and_bytes, uint64_t, uint8_t)
TYPES(floats, float, float)
TYPES(floats_and_doubles, float, double)

// Reaching a far spill slot takes a register, when none is free.
#define BESIDE_ARRAY(size)                                                                                             \
    uint8_t array[size];                                                                                               \
    fill_random(array + size - 4, 4);                                                                                  \
    while (count--) {                                                                                                  \
        RING(STEP);                                                                                                    \
        v1 += array[size - 1 - count];                                                                                 \
    }
KERNEL_OF(large_frame, uint32_t, uint64_t, BESIDE_ARRAY(5000))
KERNEL_OF(huge_frame, uint32_t, uint64_t, BESIDE_ARRAY(70000))
KERNEL_OF(huge_frame_reals, float, double, BESIDE_ARRAY(70000))
