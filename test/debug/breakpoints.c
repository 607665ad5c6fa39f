// gdb stops at a line, and shows the frames, parameters, locals, globals and types.
// flags: -g
// RUN: rm -rf %t
// DEFINE: %{session} = -ex 'break breakpoints.c:49' -ex continue -ex backtrace -ex 'info locals' \
// DEFINE:   -ex 'print settings' -ex 'ptype Settings' -ex 'print calls'
// RUN: %run %s --lane mve --levels 0:0 --keep %t/plain
// RUN: %debugger %t/plain %{session} -ex 'frame function outer' -ex 'print samples' | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: %run %s --lane mve --levels 2:2 --via-assembly --keep %t/fast
// RUN: %debugger %t/fast %{session} | FileCheck %s
// RUN: %run %s --lane mve --keep %t/split --variant='-split-dwarf-file=%t/split/a.dwo -split-dwarf-output=%t/split/a.dwo'
// RUN: %debugger %t/split %{session} | FileCheck %s
// RUN: sed 's/: -g$/: -gdwarf-2/' %s > %t/breakpoints.c && %run %t/breakpoints.c --lane mve --keep %t/oldest
// RUN: %debugger %t/oldest %{session} | FileCheck %s
// RUN: llvm-dwarfdump --verify --quiet %t/split/a.dwo %t/split/breakpoints*.o
// RUN: llvm-objdump -h %t/split/breakpoints*.o | not grep -E 'dwo$|dwo |loclists'
//
// CHECK: #0 {{.*}}inner (value=21, step=3) at {{.*}}breakpoints.c:49
// CHECK: #1 {{.*}}middle (
// CHECK-NEXT: #2 {{.*}}outer (
// CHECK-NEXT: #3 {{.*}}main (
// CHECK: sum = 24
// CHECK: = {mode = FAST, low = 5, high = -2, {gain = 1.5, bits = 1069547520}, name = {{.*}}"left"}
// CHECK: type = struct {
// CHECK: unsigned int low : 3;
// CHECK: = 1
// PLAIN: = {7, 8, 9}
#include "program.h"

typedef struct {
    enum { SLOW, FAST } mode;
    unsigned low : 3;
    int high : 4;
    union {
        float gain;
        uint32_t bits;
    };
    const char *name;
} Settings;

Settings settings = {FAST, 5, -2, {1.5f}, "left"};
volatile int sink = 7;

__attribute__((noinline)) int inner(int value, int step) {
    static volatile int calls;
    calls++;
    int sum = value + step;
    sink = sum;
    // The debugger stops at the next line.
    __asm__ volatile("nop" : : "r"(value), "r"(step), "r"(sum));
    return sum * value;
}

static inline int middle(int value) { return inner(3 * value, 3) + 1; }

__attribute__((noinline)) int outer(int first) {
    int samples[] = {first, 8, 9};
    return middle(samples[0]) ^ 1;
}

int main(void) { return outer(sink) != 504; }
