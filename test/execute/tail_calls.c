// Mutual recursion so deep that it overflows the stack unless calls in tail position reuse the frame.
// RUN: %run --levels 2:2 %all_abis %s
// RUN: %run --levels 2:2 --via-assembly %s
#include "program.h"

// Hexagon has 8 MB of stack under QEMU. The board has more, so the depth at the bottom is checked too.
enum { DEPTH = 1200000, MOST_STACK = 1024 };

static volatile uintptr_t stack_position;

KERNEL static int note_stack(void) {
    char local;
    stack_position = (uintptr_t)&local;
    return 0;
}

uint32_t ping(uint32_t left, uint32_t steps);

KERNEL uint32_t pong(uint32_t steps, uint32_t left) {
    if (!left) return steps + note_stack();
    return ping(opaque(left - 1), steps + 1);
}

KERNEL uint32_t ping(uint32_t left, uint32_t steps) {
    if (!left) return steps + note_stack();
    return pong(steps + 1, left - 1);
}

int main(void) {
    note_stack();
    uintptr_t top = stack_position;
    if (ping(opaque(DEPTH), 0) != DEPTH) return 1;
    return top - stack_position < MOST_STACK ? 0 : 2;
}
