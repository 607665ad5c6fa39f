// With frame pointers asked for, a profiler can walk from any function that calls.
// RUN: %run %s --levels 0:0,2:2 --variant=-frame-pointer=all --variant=-frame-pointer=non-leaf
#include "program.h"

typedef struct Record {
    const struct Record *caller;
    void *return_address;
} Record;

static void *volatile expected[2];

__attribute__((noinline)) static int walk(void) {
    const Record *own = __builtin_frame_address(0);
    return (own->caller->return_address == expected[0]) + (own->caller->caller->return_address == expected[1]);
}

__attribute__((noinline)) static int inner(void) {
    expected[0] = __builtin_return_address(0);
    return 3 * walk();
}

__attribute__((noinline)) static int outer(void) {
    expected[1] = __builtin_return_address(0);
    return 5 * inner();
}

int main(void) { return outer() != 30; }
