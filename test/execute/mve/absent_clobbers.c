// Assembly may list floating registers that the CPU lacks. Saving them would fault.
// RUN: %run %s --lane thumb-soft --levels 0:0,2:2
#include "program.h"

#define COPROCESSOR_ACCESS (*(volatile uint32_t *)0xe000ed88)

KERNEL static void clobber(void) { __asm__ volatile("" ::: "s16", "d10", "q7"); }

int main(void) {
    uint32_t access = COPROCESSOR_ACCESS;
    COPROCESSOR_ACCESS = 0;
    __asm__ volatile("dsb\nisb" ::: "memory");
    clobber();
    COPROCESSOR_ACCESS = access;
    return 0;
}
