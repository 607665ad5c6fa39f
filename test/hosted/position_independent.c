// Position-independent code links as a shared object with no relocation in its text, and runs.
// DEFINE: %{shared} = ld.lld -shared -z text %t.o -o %t.so
// RUN: %clang_thumb -O2 -fPIC %s | %thumb -relocation-model=pic -filetype=obj -o %t.o %record && %{shared}
// RUN: %link_picolibc %t.o -o %t && %qemu_thumb %t
// RUN: %clang_thumb -O2 -fPIC %s | %thumb -relocation-model=pic -mattr=+long-calls -o %t.s
// RUN: llvm-mc -triple=thumbv8.1m.main -mcpu=cortex-m55 -filetype=obj %t.s -o %t.o && %{shared}
// RUN: %link_picolibc %t.o -o %t && %qemu_thumb %t
// RUN: %clang_hexagon -O2 -fPIC %s | %hexagon -relocation-model=pic -filetype=obj -o %t.o %record && %{shared}
// RUN: %link_hexagon %t.o -o %t && %qemu_hexagon %t
// RUN: %clang_hexagon -O2 -fPIC %s | %hexagon -relocation-model=pic -mattr=+long-calls -o %t.s
// RUN: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %t.s -o %t.o && %{shared}
// RUN: %link_hexagon %t.o -o %t && %qemu_hexagon %t
#include "program.h"

int exported[4] = {1, 2, 3, 4};
static volatile int own = 5;
extern int absent __attribute__((weak));

KERNEL static int twice(int value) { return 2 * value; }
KERNEL int thrice(int value) { return 3 * value; }
__attribute__((visibility("hidden"), section(".text.apart"))) KERNEL int negated(int value) { return -value; }
int (*const table[])(int) = {twice, thrice, negated};

KERNEL int pick(int which) {
    int (*volatile chosen)(int) = twice;
    switch (which) {
    case 0: return exported[2];
    case 1: return own;
    case 2: return chosen(own);
    case 3: return chosen = negated, chosen(7);
    case 4: return chosen = thrice, chosen(7);
    case 5: return table[own - 3](9);
    case 6: return &absent == 0;
    default: return "abcdef"[own];
    }
}

int main(void) {
    static const int wanted[] = {3, 5, 10, -7, 21, -9, 1, 'f'};
    for (int at = 0; at < COUNT(wanted); at++)
        if (pick(at) != wanted[at]) return 1 + at;
    return 0;
}
