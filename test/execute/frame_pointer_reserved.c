// A reserved frame pointer holds nothing else, even where it is pushed to keep the stack aligned.
// RUN: %run %s --lane thumb --levels 2:0,2:2 --variant=-frame-pointer=reserved
#include "program.h"

static void *volatile outer_frame;
static volatile int is_broken, three = 3;

KERNEL static int walk(int value) {
    is_broken |= *(void **)__builtin_frame_address(0) != outer_frame;
    return value + 1;
}

// It keeps four values across the call, so the last would rather be in r7 than in r8.
KERNEL static int between(int a, int b, int c) {
    int sum = 0;
    do sum = (((((sum + walk(sum)) ^ a) + b) * c - a) | b) + c;
    while (sum < 99);
    return sum;
}

int main(void) {
    outer_frame = __builtin_frame_address(0);
    return !between(three, three + 1, three) || is_broken;
}
