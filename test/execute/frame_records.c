// Frame and return addresses up a chain of callers, naked functions and long calls.
// RUN: %run %s --levels 0:0,2:2 --variant= --variant=-mattr=+long-calls
#include "program.h"

#pragma clang diagnostic ignored "-Wframe-address" /* the callers keep frame records */

static void *volatile outer_frame, *volatile outer_return;

KERNEL static int inner(void) {
    return __builtin_frame_address(1) == outer_frame && __builtin_return_address(1) == outer_return &&
           ((void **)__builtin_frame_address(0))[1] == __builtin_return_address(0);
}

KERNEL static int outer(int size) {
    volatile char bytes[size];
    outer_frame = __builtin_frame_address(0);
    outer_return = __builtin_return_address(0);
    bytes[size - 1] = (char)inner();
    return bytes[size - 1];
}

__attribute__((naked, noinline)) static int naked_sum(int first, int second) {
#ifdef __hexagon__
    __asm__("{ r0 = add(r0, r1); jumpr r31 }");
#else
    __asm__("add r0, r1\nbx lr");
#endif
}

#ifdef __arm__
typedef struct {
    int words[20];
} Block;

/* With no frame, saving the argument registers would overwrite the arguments on the stack. */
__attribute__((naked, noinline)) int naked_sixth(int first, ...) { __asm__("ldr r0, [sp, #4]\nbx lr"); }
__attribute__((naked, noinline)) int naked_fifth_word(Block block) { __asm__("ldr r0, [sp]\nbx lr"); }

static void *jump_buffer[5];
static volatile int seven = 7;

KERNEL static void jump_back(int size) {
    volatile char bytes[size];
    bytes[0] = 0;
    __builtin_longjmp(jump_buffer, 1);
}

KERNEL static int returns_twice(int size) {
    volatile int values[size];
    int kept = seven;
    values[0] = 3;
    if (!__builtin_setjmp(jump_buffer)) jump_back(size);
    return kept + values[0];
}
#endif

int main(int count, char **arguments) {
    (void)arguments;
#ifdef __arm__
    if (returns_twice(count + 5) != 10) return 3;
    if (naked_sixth(1, 2, 3, 4, 5, 6, 7, 8) != 6) return 4;
    if (naked_fifth_word((Block){{1, 2, 3, 4, 5}}) != 5) return 5;
#endif
    return !outer(count + 40) ? 1 : naked_sum(count, 4) != 5 ? 2 : 0;
}
