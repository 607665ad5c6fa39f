// Values that only the code after a loop reads, and trip counts that a test before the loop shows to be positive.
// RUN: %loop_cases %s
#include "cases.h"

#define ROLLED _Pragma("clang loop unroll(disable)")
enum { WORDS = 64 };

// The kernel leaves pointers in `ends`.
#define FINAL_CASE(name)                                                                                               \
    KERNEL void name(uint32_t *p, uint32_t **ends, int count, int stride);                                             \
    CASE(name) {                                                                                                       \
        for (int count = -1; count <= 9; count++) {                                                                    \
            uint32_t words[WORDS], *middle = words + WORDS / 2, *ends[3] = {middle, middle, middle};                   \
            fill_random(words, sizeof words);                                                                          \
            name(middle, ends, count, opaque(2));                                                                      \
            record_bytes(words, sizeof words);                                                                         \
            for (int at = 0; at < COUNT(ends); at++) record(ends[at] - words);                                         \
        }                                                                                                              \
    }                                                                                                                  \
    KERNEL void name(uint32_t *p, uint32_t **ends, int count, __attribute__((unused)) int stride)

// clang-format off
FINAL_CASE(before_and_after_step) {
    uint32_t *last = p;
    ROLLED for (; count > 0; count--) last = p, *p++ += 3;
    ends[0] = p, ends[1] = last;
}

FINAL_CASE(falling_with_offsets) {
    uint32_t *near = p;
    ROLLED for (; count > 0; count--, p -= 3) p[1] ^= p[-1], near = p + 2;
    ends[0] = p, ends[1] = near;
}

FINAL_CASE(variable_stride) {
    ROLLED for (; count > 0; count--, p += stride) *p += 5;
    ends[0] = p;
}

// One moves in step with the pointer, at a distance that is not a constant, and one at another pace.
FINAL_CASE(beside_the_pointer) {
    uint32_t *ahead = p + stride, *faster = p;
    ROLLED for (; count > 0; count--, ahead++, faster += 2) *p++ *= 3;
    ends[0] = p, ends[1] = ahead, ends[2] = faster;
}

FINAL_CASE(one_after_another) {
    ROLLED for (int left = count; left > 0; left--) *p++ += 1;
    ends[0] = p;
    ROLLED for (int left = count + stride; left > 0; left--) *--p *= 5;
    ends[1] = p;
}

FINAL_CASE(into_the_outer_loop) {
    ROLLED for (int row = 0; row <= stride; row++) {
        int left = count;
        ROLLED do *p++ += row; while (--left > 0);
    }
    ends[0] = p;
}

FINAL_CASE(guarded_access) {
    ROLLED for (; count > 0; count--, p++) if (*p & 1) p[1] = 7;
    ends[0] = p;
}

// The test before the loop is as strong as the count needs, just too weak, or of the other signedness.
#define ORDER_CASE(name, Type, guard, step, goes_on)                                                                   \
    KERNEL void name(uint32_t *p, Type at, __attribute__((unused)) Type limit) {                                       \
        if (guard) ROLLED do *p++ = at; while (at += step, goes_on);                                                   \
    }                                                                                                                  \
    CASE(name) {                                                                                                       \
        for (int at = -3; at <= 6; at++)                                                                               \
            for (int limit = -3; limit <= 6; limit++) {                                                                \
                uint32_t words[WORDS] = {0};                                                                           \
                if ((Type)-1 < 1 || (at >= 0 && limit >= 0)) name(words, at, limit);                                   \
                record_bytes(words, sizeof words);                                                                     \
            }                                                                                                          \
    }
// clang-format on

ORDER_CASE(below, int, at < limit, 1, at < limit)
ORDER_CASE(not_above, int, at <= limit, 1, at < limit)
ORDER_CASE(below_with_room, int, at < limit + 1, 1, at < limit)
ORDER_CASE(below_unsigned, int, (unsigned)at < (unsigned)limit, 1, at < limit)
ORDER_CASE(unsigned_below, unsigned, at < limit, 1, at < limit)
ORDER_CASE(unsigned_differs, unsigned, at != limit, 1, at < limit)
ORDER_CASE(positive, int, at > 0, -1, at > 0)
ORDER_CASE(positive_by_threes, int, at > 0, -3, at > 0)
ORDER_CASE(above_more, int, at > 4, -2, at > 1)
ORDER_CASE(above_less, int, at > -2, -2, at > 1)
ORDER_CASE(not_zero, int, at != 0, -1, at > 0)
