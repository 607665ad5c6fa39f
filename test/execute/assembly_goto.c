// `asm goto` with outputs under register pressure, 64-bit operands, named registers and sizes that branches must cross.
// RUN: %run %s --levels 0:0,2:0,2:2
// RUN: %run %s --via-assembly
#include "program.h"

#ifdef __hexagon__
#define CLASSIFY                                                                                                       \
    "%0 = add(%1, #1)\np0 = cmp.eq(%1, #0)\nif (p0) jump %l[zero]\np0 = cmp.gt(%1, #9)\nif (p0) jump %l[large]"
#define CLOBBERS "p0"
#define ADD_PAIRS "%0 = add(%0, %1)"
#define STACK_POINTER "r29"
#define COPY "%0 = %1"
#define SKIP(filler) "jump 1f\n" filler "\n1:"
#else
#define CLASSIFY "adds %0, %1, #1\ncmp %1, #0\nbeq %l[zero]\ncmp %1, #9\nbgt %l[large]"
#define CLOBBERS "cc"
#define ADD_PAIRS "adds %Q0, %Q0, %Q1\nadc %H0, %R0, %R1"
#define STACK_POINTER "sp"
#define COPY "mov %0, %1"
#define SKIP(filler) "b 1f\n" filler "\n1:"
#endif

static volatile int inputs[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};

KERNEL static int classify(int value) {
    int next, kept[16], sum = 0;
#pragma unroll
    for (int at = 0; at < 16; at++) kept[at] = inputs[at];
    __asm__ goto(CLASSIFY : "=&r"(next) : "r"(value) : CLOBBERS : zero, large);
    return next + kept[3];
zero:
#pragma unroll
    for (int at = 0; at < 16; at++) sum += kept[at] * inputs[at];
    return sum + next;
large:
    return kept[15] - next;
}

KERNEL static int count_large(int limit) {
    int count = 0, next;
    for (int value = 0; value < limit; value = next) {
        __asm__ goto(CLASSIFY : "=&r"(next) : "r"(value) : CLOBBERS : zero, large);
    zero:
        continue;
    large:
        count++;
    }
    return count;
}

KERNEL static uint64_t add_pairs(uint64_t first, uint64_t second) {
    __asm__(ADD_PAIRS : "+r"(first) : "r"(second));
    return first;
}

register uintptr_t stack_pointer __asm__(STACK_POINTER);

KERNEL static int finds_stack(void) {
    volatile char local = 0;
    uintptr_t copy;
    __asm__ volatile(COPY : "=r"(copy) : "r"(stack_pointer));
    return copy == stack_pointer && (uintptr_t)&local - copy < 256;
}

KERNEL static int crosses_padding(int trips) {
    int sum = 0;
    for (int trip = 0; trip < trips; trip++) {
        if (inputs[trip] & 1) __asm__ volatile(SKIP(".space 70000"));
        if (inputs[trip] & 2) __asm__ volatile(SKIP(".rept 300\n.word 0, 0, 0, 0\n.endr"));
        if (inputs[trip] & 4) __asm__ volatile(SKIP(".space 2 * 2000"));
        sum += trip;
    }
    return sum;
}

int main(void) {
    if (classify(5) != 10 || classify(0) != 1497 || classify(20) != -5) return 1;
    if (count_large(15) != 5) return 2;
    if (add_pairs(0x1ffffffff, 0x200000001 + inputs[0]) != 0x400000001) return 3;
    if (!finds_stack()) return 4;
    return crosses_padding(inputs[6]) == 21 ? 0 : 5;
}
