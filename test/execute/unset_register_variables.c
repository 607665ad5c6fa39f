// A register variable that was never set gives assembly whatever its register holds.
// RUN: %run %s --levels 2:0,2:2
#include "program.h"

#pragma clang diagnostic ignored "-Wuninitialized"

#ifdef __hexagon__
#define STACK "r29"
#define LINK "r31"
#define COPY "%0 = %1"
#define SEVEN_PLUS "%0 = #7\n%0 = add(%0, %1)"
#else
#define STACK "sp"
#define LINK "lr"
#define COPY "mov %0, %1"
#define SEVEN_PLUS "movs %0, #7\nadd %0, %1"
#endif

KERNEL static uintptr_t stack_pointer(void) {
    register uintptr_t stack __asm__(STACK);
    uintptr_t copy;
    __asm__ volatile(COPY : "=r"(copy) : "r"(stack));
    return copy;
}

KERNEL static uintptr_t tied_stack_pointer(void) {
    register uintptr_t stack __asm__(STACK);
    __asm__ volatile("" : "+r"(stack));
    return stack;
}

KERNEL static int reads_link(void) {
    register void *link __asm__(LINK);
    void *copy;
    __asm__ volatile(COPY : "=r"(copy) : "r"(link));
    return copy == __builtin_return_address(0);
}

// The other input arrives in the same register, and must leave it.
KERNEL int seven_plus(int addend) {
    register int sum __asm__("r0");
    __asm__(SEVEN_PLUS : "+r"(sum) : "r"(addend));
    return sum;
}

int main(int count, char **arguments) {
    char **volatile local = arguments;
    uintptr_t near = (uintptr_t)&local;
    if (near - stack_pointer() > 256) return 1;
    if (near - tied_stack_pointer() > 256) return 2;
    return !reads_link() ? 3 : seven_plus(count) != count + 7 ? 4 : 0;
}
