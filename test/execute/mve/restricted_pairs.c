// A 64-bit operand of assembly keeps to the registers that its constraint names, in both halves.
// RUN: %run %s --lane thumb --levels 0:0,2:2
// RUN: %clang_thumb -O2 -DTOO_MANY %s | not %thumb -o /dev/null 2>&1 | FileCheck %s
// CHECK: error: {{.*}}no register is left for constraint 'l'
#include "program.h"

#define HIGH_SWAP                                                                                                      \
    ".irp low,r0,r1,r2,r3,r4,r5,r6,r7\n.ifc %Q0,\\low\n.err\n.endif\n.endr\n"                                          \
    "eor %Q0, %Q0, %R0\neor %R0, %Q0, %R0\neor %Q0, %Q0, %R0"

KERNEL static uint64_t swapped(uint64_t value) {
    __asm__(HIGH_SWAP : "+h"(value));
    return value;
}

KERNEL static uint64_t sum(uint64_t first, uint64_t second) {
    __asm__("adds.n %Q0, %Q0, %Q1\nadcs.n %R0, %R1" : "+l"(first) : "l"(second));
    return first;
}

#ifdef TOO_MANY
void four(uint64_t value) { __asm__ volatile("" ::"l"(value), "l"(value + 1), "l"(value + 2), "l"(value + 3)); }
#endif

int main(void) { return swapped(0x100000002) != 0x200000001 || sum(0x1ffffffff, 0x100000001) != 0x300000000; }
