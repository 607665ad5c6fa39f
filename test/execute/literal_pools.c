// Inline assembly may ask the assembler for a literal, which must lie within reach.
// RUN: %run %s --lane thumb --levels 0:0,2:2
// RUN: %run %s --lane thumb --via-assembly
#include "program.h"

int object = 5;

__attribute__((noinline)) int *address(void) {
    int *result;
    __asm__("ldr %0, =object" : "=r"(result));
    return result;
}

int main(void) {
    __asm__ volatile(".rept 3000; nop; .endr");
    return *address() != 5;
}
