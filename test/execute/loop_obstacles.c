// What may disturb a loop counter: inline assembly, and calls that the source does not show.
// RUN: %run --cases --levels 1:2 %switches %s
// RUN: %run --cases --levels z:2 %s
// RUN: %run --cases --levels 1:2 --lane thumb-soft --lane thumb-m85 --lane hexagon-v5 %s
#include "Inputs/loops.h"
#include "Inputs/pick.h"

// The statement changes `x`. It runs in a nest, so that both of Hexagon's counters are at stake.
#define IN_NEST(name, T, ...)                                                                                          \
    LOOP(name, T) {                                                                                                    \
        for (int row = 0; row < count % 4; row++)                                                                      \
            for (int i = 0; i < count; i++) {                                                                          \
                T x = in[i + row];                                                                                     \
                __VA_ARGS__;                                                                                           \
                out[i + row] = x;                                                                                      \
            }                                                                                                          \
    }

// clang-format off
IN_NEST(harmless_assembly, uint32_t,
        PICK(__asm__("add %0, %0, #5" : "+r"(x)), __asm__("%0 = add(%0, #5)" : "+r"(x)), x += 5))

IN_NEST(clobbered_counter, uint32_t,
        PICK(__asm__("mov lr, #1; add %0, lr" : "+r"(x) : : "lr"),
             __asm__("lc0 = %1; lc1 = %1; %0 = add(%0, %1)" : "+r"(x) : "r"(1) : "lc0", "lc1"), x += 1))

IN_NEST(counter_by_other_name, uint32_t,
        PICK(__asm__("mov R14, #1; add %0, R14" : "+r"(x) : : "r14"),
             __asm__("C1:0 = %1; C3:2 = %1; %0 = add(%0, #1)" : "+r"(x) : "r"(0ull)), x += 1))

IN_NEST(counter_as_operand, uint32_t,
        PICK(register uint32_t one __asm__("lr") = 1; __asm__("add %0, %1" : "+r"(x) : "r"(one)),
             register uint32_t one __asm__("r31") = 1; __asm__("%0 = add(%0, %1)" : "+r"(x) : "r"(one)), x += 1))

IN_NEST(loop_in_assembly, uint32_t,
        PICK(__asm__("dls lr, %1; 1: add %0, %0, #2; le lr, 1b" : "+r"(x) : "r"(3) : "lr"),
             __asm__("loop0(1f, #3)\n1: { %0 = add(%0, #2) }:endloop0" : "+r"(x)), x += 6))

IN_NEST(outer_loop_in_assembly, uint32_t,
        PICK(__asm__("wls lr, %1, 2f; 1: add %0, %0, #2; le lr, 1b; 2:" : "+r"(x) : "r"(3) : "lr"),
             __asm__("loop1(1f, #3)\n1: { %0 = add(%0, #2) }:endloop1" : "+r"(x)), x += 6))

// On Thumb, the operands need every register there is, the counter too.
IN_NEST(assembly_with_every_register, uint32_t,
        uint32_t a, b, c, d, e, f, g, h, j, k, l, m, n;
        PICK(__asm__("mov %1, #1; mov %7, #1; mov %13, #1; add %0, %13"
                     : "+r"(x), "=r"(a), "=r"(b), "=r"(c), "=r"(d), "=r"(e), "=r"(f), "=r"(g), "=r"(h), "=r"(j),
                       "=r"(k), "=r"(l), "=r"(m), "=r"(n)),
             x += a = b = c = d = e = f = g = h = j = k = l = m = n = 1,
             x += a = b = c = d = e = f = g = h = j = k = l = m = n = 1))

// This stands between the test of the count and the loop.
LOOP(assembly_before_loop, uint32_t) {
    if (!count) return;
    uint32_t x = in[0];
    PICK(__asm__ volatile("mov lr, #1; add %0, lr" : "+r"(x) : : "lr"),
         __asm__ volatile("loop0(1f, #1)\n1: { %0 = add(%0, #1) }:endloop0" : "+r"(x)), x += 1);
    do *out++ += x;
    while (--count);
}
// clang-format on

LOOP(division_before_loop, uint32_t) {
    if (!count) return;
    uint32_t x = opaque_wide(in[0]) / (in[1] | 1);
    do *out++ += x;
    while (--count);
}

IN_NEST(word_division, uint32_t, x = x / (other[i] >> 20 | 1) + x % (other[row] >> 9 | 1))
IN_NEST(wide_remainder, int64_t, x %= other[i] >> 20 | 1)
IN_NEST(wide_division_by_constant, uint64_t, x /= 1000003)
IN_NEST(float_division, float, x /= other[i] + 0.5f)
IN_NEST(double_arithmetic, double, x = x * other[i] / 3)
IN_NEST(wide_to_float, int64_t, x = (int64_t)((float)(x >> 3) * 0.5f))
IN_NEST(variable_copy, uint32_t, __builtin_memmove(out + 30, other + i, x % 64))
IN_NEST(variable_fill, uint32_t, __builtin_memset(out + 30, i, x % 64))
IN_NEST(word_atomic, uint32_t, x += __atomic_fetch_add(&out[40], x, __ATOMIC_SEQ_CST))

// The inner count takes a division, which runs inside the outer loop.
LOOP(divided_count, uint32_t) {
    for (int row = 0; row < count; row++)
        for (int i = row; i < count; i += 7) out[i] += in[row];
}

LOOP(divided_wide_count, uint32_t) {
    for (int row = 0; row < count; row++)
        for (int64_t i = row; i < count; i += 7) out[i] += in[row];
}
