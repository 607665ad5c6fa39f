// With -mstackrealign, a function may be called on a stack that is aligned to only four bytes.
// RUN: %run %s --lane thumb --levels 0:0,2:2
// RUN: %run %s -D ALIGNED_CALLER --lane hexagon --lane mve --levels 0:0,2:2,s:2
// flags: -mstackrealign
#include "program.h"

KERNEL int misalignment(const volatile void *place) { return opaque((int)(uintptr_t)place) & 7; }

KERNEL int with_stacked(int a, int b, int c, int d, int e, int f, int g, int h) {
    volatile double local = a + b + c + d;
    return misalignment(&local) + (local != 10) + (e + f + g + h != 26);
}

KERNEL int with_alloca(int count, int b, int c, int d, int e, int f, int g) {
    volatile double fixed = g, varying[count];
    varying[count - 1] = b + c + d + e + f;
    return misalignment(&fixed) + misalignment(varying) + (fixed + varying[count - 1] != 27);
}

KERNEL int both(void) {
    volatile double local = 0;
    return misalignment(&local) + with_stacked(1, 2, 3, 4, opaque(5), 6, 7, 8) +
           with_alloca(opaque(3), 2, 3, 4, 5, 6, opaque(7));
}

#ifdef ALIGNED_CALLER
int main(void) { return both(); }
#else
__attribute__((naked)) int main(void) { __asm__("push {lr}\nbl both\npop {pc}"); }
#endif
