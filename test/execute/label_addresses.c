// A label's address lies in its function, and differs from another label's.
// RUN: %run %s --levels 0:0,2:0,2:2,s:2
// RUN: %run %s --via-assembly
#include "program.h"

#define HERE                                                                                                           \
    ({                                                                                                                 \
        __label__ here;                                                                                                \
    here:                                                                                                              \
        (uintptr_t)&&here;                                                                                             \
    })

static volatile uintptr_t first, second;

KERNEL void traced(void) {
    first = HERE;
    opaque(1);
    second = HERE;
}

KERNEL int jumps(int index) {
    static const int offsets[] = {&&one - &&one, &&two - &&one};
    first = (uintptr_t)&&one, second = (uintptr_t)&&two;
    goto *(&&one + offsets[index]);
one:
    return opaque(10);
two:
    return opaque(20) + 1;
}

static int lie_in(uintptr_t function) {
    function &= ~1u;
    return first != second && first - function < 256 && second - function < 256;
}

int main(void) {
    traced();
    if (!lie_in((uintptr_t)traced)) return 1;
    return jumps(opaque(0)) != 10 || jumps(opaque(1)) != 21 || !lie_in((uintptr_t)jumps);
}
