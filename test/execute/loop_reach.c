// Loops whose start, end or exit lies at or beyond the reach of its instruction, and loops that have no count.
// RUN: %run --cases --levels 1:2 %switches %s
// RUN: %run --cases --levels 1:2 --via-assembly %s
// RUN: %clang_thumb -O1 %s | %thumb -enable-pipeliner=false | FileCheck %s
#include "Inputs/loops.h"
#include "Inputs/repeat.h"

#define TEXT(words) #words
#if defined(__arm__)
#define PAD(bytes) __asm__ volatile("b.w 1f\n .space " TEXT(bytes) "\n1:")
#elif defined(__hexagon__)
#define PAD(bytes) __asm__ volatile("jump 1f\n .space " TEXT(bytes) "\n .p2align 2\n1:")
#else
#define PAD(bytes) (void)0
#endif

// The padding lies in a counted body, in an uncounted one, between a guard and its loop, and in an outer loop.
#define PADDED(bytes)                                                                                                  \
    LOOP(body_##bytes, uint32_t) {                                                                                     \
        while (count--) {                                                                                              \
            PAD(bytes);                                                                                                \
            *out++ += 3;                                                                                               \
        }                                                                                                              \
    }                                                                                                                  \
    LOOP(uncounted_##bytes, uint32_t) {                                                                                \
        for (uint32_t bits = 1u << count; bits; bits >>= 1) {                                                          \
            PAD(bytes);                                                                                                \
            *out++ += bits;                                                                                            \
        }                                                                                                              \
    }                                                                                                                  \
    LOOP(entry_##bytes, uint32_t) {                                                                                    \
        if (!count) return;                                                                                            \
        PAD(bytes);                                                                                                    \
        do *out++ += 3;                                                                                                \
        while (--count);                                                                                               \
    }                                                                                                                  \
    LOOP(outer_##bytes, uint32_t) {                                                                                    \
        for (int row = 0; row < count; row++) {                                                                        \
            PAD(bytes);                                                                                                \
            for (int i = 0; i != row; i++) out[i] += in[row];                                                          \
        }                                                                                                              \
    }

// CHECK-LABEL: {{^}}body_256:
// CHECK: wls lr,
// CHECK: le lr,
// CHECK-LABEL: .size body_256
// CHECK-LABEL: {{^}}uncounted_256:
// CHECK: le .L
// CHECK-LABEL: .size uncounted_256
PADDED(256)

// The loops go out of reach one by one in this run of sizes.
// CHECK-LABEL: {{^}}body_4056:
// CHECK: wls lr,
// CHECK: le lr,
// CHECK-LABEL: .size body_4056
PADDED(4056)
PADDED(4058)
PADDED(4060)
PADDED(4062)
PADDED(4064)
PADDED(4066)
PADDED(4068)

// CHECK-LABEL: {{^}}body_4096:
// CHECK-NOT: {{[[:space:]](wls|dls|le)[[:space:]]}}
// CHECK: subs.w lr, lr, #1
// CHECK-NEXT: bne
// CHECK-LABEL: {{^}}entry_4096:
// CHECK-NOT: wls
// CHECK: le lr,
// CHECK-LABEL: .size entry_4096
PADDED(4096)

// A pipelined loop of this length has its start far ahead of its kernel.
LOOP(long_prologue, uint32_t) {
    for (int i = 0; i < count; i++) {
        uint32_t x = in[i];
        TIMES_64(x = x * x + (x >> 3);)
        out[i] = x;
    }
}

// The loops are cold, so they would be placed after the code that a count of zero goes to.
// CHECK-LABEL: {{^}}cold_loop:
// CHECK: wls lr, {{[a-z0-9]+}}, [[EXIT:[.A-Za-z0-9_]+]]
// CHECK: [[EXIT]]:
// CHECK-LABEL: .size cold_loop
LOOP(cold_loop, uint32_t) {
    if (__builtin_expect(in[count] & 1, 0))
        for (uint32_t *next = out; count; count--) *next++ += 3;
    out[30] = opaque(out[0]);
}

// A count of zero goes straight back to the top of the outer loop.
LOOP(zero_count_continues, uint32_t) {
    for (uint32_t bits = (1u << count) - 1; bits >>= 1;) {
        uint32_t left = *in++ % 4;
        if (__builtin_expect(*other++ & 1, 0))
            for (uint32_t *next = out; left; left--) *next++ += bits;
    }
}

// CHECK-LABEL: {{^}}string_length:
// CHECK: le .L
// CHECK-LABEL: .size string_length
LOOP(string_length, uint8_t) {
    uint8_t saved = in[count], *next = in;
    in[count] = 0;
    while (*next) *out++ = *next++;
    in[count] = saved;
    result = next - in;
}

LOOP(uncounted_with_branches, uint32_t) {
    for (uint32_t x = count + 1; x != 1; result++) {
        if (x & 1) x = 3 * x + 1, out[x % 32] += in[x % 64] / x;
        else x /= 2;
        if (x == 160) break;
    }
}
