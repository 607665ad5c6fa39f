// Recursion, indirect calls, and calls in tail position whose arguments must be shuffled.
// RUN: %cases %s %all_abis
// RUN: %run --cases --via-assembly %s
#include "cases.h"

KERNEL uint32_t ackermann(uint32_t m, uint32_t n) {
    return !m ? n + 1 : !n ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
}
CASE(recursion) { record(ackermann(opaque(2), opaque(7))); }

KERNEL uint32_t four(uint32_t a, uint32_t b, uint32_t c, uint32_t d) { return a + 3 * b + 5 * c + 7 * d; }
KERNEL uint32_t rotated(uint32_t a, uint32_t b, uint32_t c, uint32_t d) { return four(b, c, d, a); }
KERNEL uint32_t swapped(uint32_t a, uint32_t b, uint32_t c, uint32_t d) { return four(b, a, d, c); }
KERNEL uint32_t repeated(uint32_t a, uint32_t b, uint32_t c, uint32_t d) { return four(d, d, a + c, b); }
KERNEL uint32_t musttail(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    __attribute__((musttail)) return four(opaque(d), c, b, a);
}

// Every argument register is taken, so the address needs another that the epilogue leaves alone.
typedef uint32_t Four(uint32_t, uint32_t, uint32_t, uint32_t);
Four *table[] = {four, rotated, swapped, repeated, musttail};
KERNEL uint32_t dispatch(uint32_t a, uint32_t b, uint32_t c) { return table[a % COUNT(table)](opaque(c), a, b, c ^ b); }
INTEGER_CASE(indirect, uint32_t, 32, 3, dispatch(a, b, c))

#define NINE uint32_t a, uint64_t b, uint32_t c, uint32_t d, uint32_t e, uint64_t f, uint32_t g, uint32_t h, uint32_t i
KERNEL uint64_t nine(NINE) { return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h + 19 * i; }
KERNEL uint64_t stack_shuffled(NINE) { return nine(i, f, h, g, a, b, e, d, c); }
KERNEL uint64_t stack_kept(NINE) { return nine(a + 1, b, c, d, e, f, g, h, i); }
KERNEL uint64_t stack_grows(uint64_t a, uint64_t b) { return stack_shuffled(a, b, 1, 2, b, a, 3, a >> 9, b >> 9); }
INTEGER_CASE(stack_arguments, uint64_t, 64, 3, stack_grows(a, b) + stack_kept(a, b, c, 1, 2, a ^ c, 3, b, c))

KERNEL double weigh(float a, double b, float c, double d) { return (a - b) / (c + 0.5 + d); }
KERNEL double reals_swapped(float a, double b, float c, double d) { return weigh(c, d, a, b); }
INTEGER_CASE(real_arguments, int16_t, 16, 3, (record_real(reals_swapped(a, b, c, a ^ b)), 0))

// None of these may reuse the frame or skip the work that follows the call.
typedef struct {
    uint32_t words[20];
} Block;
KERNEL uint32_t first_and_last(const uint32_t *words) { return opaque(words[0]) + words[19]; }
KERNEL uint32_t by_value(Block block) { return first_and_last(block.words); }
KERNEL uint32_t forwarded(uint32_t x, Block block) { return block.words[0] ^= x, by_value(block); }
KERNEL Block filled(uint32_t x) { return (Block){{x, [19] = ~x * 3}}; }
KERNEL Block filled_later(uint32_t x) { return filled(x + 1); }
KERNEL int8_t narrowed(uint32_t x) { return (int8_t)opaque(x); }
KERNEL uint16_t reextended(uint32_t x) { return narrowed(x); }
INTEGER_CASE(frame_in_use, uint32_t, 32, 2, forwarded(a, filled_later(b)) + reextended(a))

// clang gives an internal function the fastcc convention.
KERNEL static double internal(NINE, float x, double y) { return (uint32_t)nine(a, b, c, d, e, f, g, h, i) / (x - y); }
INTEGER_CASE(internal, uint32_t, 32, 3,
             (record_real(internal(a, b, c, a + 1, b + 2, c + 3, ~a, ~b, ~c, a, b + 0.5)), 0))
