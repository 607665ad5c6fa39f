// Trip counts and induction variables of every shape, and nests.
// RUN: %loop_cases %s
// RUN: %run --cases --via-assembly %switches %s
#include "Inputs/loops.h"

// The body counts its own runs, and uses the counter's value.
#define COUNTED(name, header, value)                                                                                   \
    LOOP(name, uint32_t) {                                                                                             \
        uint32_t *next = out;                                                                                          \
        header {                                                                                                       \
            *next = in[next - out] * 3 + (uint32_t)(value);                                                            \
            next++;                                                                                                    \
        }                                                                                                              \
        result = next - out;                                                                                           \
    }

COUNTED(up, for (int i = 0; i < count; i++), i)
COUNTED(up_inclusive, for (int i = 1; i <= count; i++), i)
COUNTED(up_from_negative, for (int i = -7; i < count - 9; i++), i)
COUNTED(up_unequal, for (unsigned i = 0; i != (unsigned)count; i++), i)
COUNTED(negative_bound, for (int i = 0; i < count - 10; i++), i)
COUNTED(down, for (int i = count; i > 0; i--), i)
COUNTED(down_to_zero, for (int i = count - 1; i >= 0; i--), i)
COUNTED(post_decrement, while (count--), count)
COUNTED(stride_2, for (int i = 0; i < count; i += 2), i)
COUNTED(stride_3_inclusive, for (int i = 1; i <= 2 * count; i += 3), i)
COUNTED(stride_down_4, for (int i = 3 * count; i > 2; i -= 4), i)
COUNTED(stride_large, for (unsigned i = 0; i < count * 100000u; i += 70001), i)
COUNTED(stride_variable, int step = opaque(count % 4 + 1); for (int i = 0; i < 2 * count; i += step), i)
COUNTED(stride_3_unequal, for (unsigned i = 0; i != 3u * count; i += 3), i)
COUNTED(two_counters, for (int i = 0, j = 2 * count; i < j; i++, j--), i *j)
COUNTED(halving, for (unsigned i = (1u << count) - 1; i; i >>= 1), i)
COUNTED(pointer, for (uint32_t *p = other; p < other + count; p++), *p)
COUNTED(pointer_down, for (uint32_t *p = other + 2 * count; p != other; p -= 2), *p)

// Counters that wrap, or stop just short of wrapping.
COUNTED(up_to_maximum, for (int i = INT32_MAX - count; i < INT32_MAX; i++), i)
COUNTED(down_to_minimum, for (int i = INT32_MIN + count; i > INT32_MIN; i--), i)
COUNTED(across_sign, for (unsigned i = 0x7ffffff8; i < 0x7ffffff8u + count; i++), i)
COUNTED(across_zero, for (unsigned i = -5; i != count - 5u; i++), i)
COUNTED(whole_range, for (int i = INT32_MIN + count; i < 0x70000000; i += 0x10000000), i)
COUNTED(byte_wraps, for (uint8_t i = 250; i != (uint8_t)(250 + count); i++), i)
COUNTED(signed_byte_wraps, for (int8_t i = 120; i != (int8_t)(120 + count); i++), i)
COUNTED(half_down, for (uint16_t i = 3; i != (uint16_t)(3 - count); i--), i)
COUNTED(wide_up, for (int64_t i = 0; i < count; i++), i)
COUNTED(wide_down, for (uint64_t i = opaque_wide(count); i; i--), i)
COUNTED(wide_across_words, uint64_t first = opaque_wide(0xfffffff8);
        for (uint64_t i = first; i < first + count; i++), i >> 32)
COUNTED(wide_stride, for (int64_t i = 0; i < (int64_t)count << 33; i += 1ll << 33), i >> 30)

// The count does not fit 32 bits, so only the early exit ends these.
LOOP(wide_count, uint32_t) {
    for (uint64_t i = 0, end = opaque_wide((1ull << 32) + 2); i < end; i++) {
        out[i] += 3;
        if (&out[i] == opaque_pointer(out + count)) break;
    }
}

LOOP(early_exit, uint32_t) {
    for (int i = 0; i < count; i++) {
        if (in[i] % 8 == 0) {
            result = i;
            return;
        }
        out[i] = in[i] + 1;
    }
}

LOOP(until_sentinel, uint8_t) {
    int i = 0;
    in[count] = 0;
    while (in[i]) out[i] = in[i] ^ 1, i++;
    in[count] = 1;
    result = i;
}

LOOP(at_least_once, uint32_t) {
    int i = 0;
    do out[i] = in[i] * 3;
    while (++i < count);
    result = i;
}

LOOP(byte_count_of_256, uint32_t) {
    uint32_t sum = 0;
    uint8_t left = count;
    do sum = sum * 3 + in[left % 64];
    while (--left);
    result = sum;
}

LOOP(with_call, uint32_t) {
    for (int i = 0; i < count; i++) out[i] = opaque(in[i]) + i;
}

LOOP(with_division_helper, uint64_t) {
    for (int i = 0; i < count; i++) out[i] = in[i] / (other[i] >> 20 | 1);
}

LOOP(with_copy, uint32_t) {
    for (int i = 0; i < count; i++) __builtin_memcpy(out + i, in + 2 * i, 80);
}

LOOP(with_branches, uint32_t) {
    for (int i = 0; i < count; i++) {
        if (in[i] & 1) out[i] = other[i];
        else if (in[i] & 2) out[i + 1]++;
    }
}

// Constant counts near the number of stages, and past the immediate of loop0.
#define CONSTANT(trips)                                                                                                \
    LOOP(constant_##trips, uint32_t) {                                                                                 \
        uint32_t sum = 0;                                                                                              \
        _Pragma("nounroll") for (int i = 0; i < trips; i++) sum += out[i % 32] = in[i % 64] * other[i % 64] >> 1;      \
        result = sum;                                                                                                  \
    }
CONSTANT(2)
CONSTANT(3)
CONSTANT(4)
CONSTANT(5)
CONSTANT(1023)
CONSTANT(1025)

// The inner function's own hardware loop must not disturb the caller's.
LOOP(loop_in_callee, uint32_t) {
    for (int i = 0; i < count; i++) up(out + i, in, other, i % 5);
}

LOOP(one_after_another, uint32_t) {
    for (int i = 0; i < count; i++) out[i] = in[i] * 3;
    for (int i = 0; i < count; i++) out[i + 21] = out[i] * other[i];
}

LOOP(rectangle, uint32_t) {
    for (int i = 0; i < count % 5; i++)
        for (int j = 0; j < count / 2; j++) out[i * 10 + j] += in[j] * other[i];
}

LOOP(triangle, uint32_t) {
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++) out[i] += in[j] * other[i - j];
}

LOOP(running_pointer, uint16_t) {
    uint16_t *from = in;
    for (int i = 0; i < count; i++) {
        uint32_t sum = 0;
        for (int j = 0; j < i % 4; j++) sum += *from++ * 3;
        out[i] = sum;
    }
}

LOOP(three_deep, uint32_t) {
    int n = count % 6;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < count / 3; k++) out[i * n + j] += in[i * n + k] * other[k * n + j];
}

LOOP(two_inner_loops, uint32_t) {
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < i % 3; j++) out[j] ^= in[i + j];
        for (int j = i; j < count; j++) out[j] += other[j] * i;
    }
}
