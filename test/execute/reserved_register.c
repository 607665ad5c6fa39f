// A reserved register holds the program's own value through crowded code, and a callee's change to it stays.
// RUN: %run %s --levels 0:0,2:2 --lane thumb --variant=-mattr=+reserve-r9
// RUN: %run %s --levels 0:0,2:2 --lane hexagon --variant=-mattr=+reserved-r19
#include "program.h"

#ifdef __hexagon__
#define READ "%0 = r19"
#define WRITE "r19 = %0"
#else
#define READ "mov %0, r9"
#define WRITE "mov r9, %0"
#endif

#define EIGHT(each, stem)                                                                                              \
    each(stem##0) each(stem##1) each(stem##2) each(stem##3) each(stem##4) each(stem##5) each(stem##6) each(stem##7)
#define MANY(each) EIGHT(each, a) EIGHT(each, b) EIGHT(each, c) EIGHT(each, d)
#define LOAD(name) uint32_t name = source;
#define STORE(name) source = name;

static volatile uint32_t source = 5;

__attribute__((noinline)) static uint32_t exchange(uint32_t value) {
    uint32_t old;
    MANY(LOAD)
    __asm__ volatile(READ : "=r"(old));
    __asm__ volatile(WRITE : : "r"(value));
    MANY(STORE)
    return old;
}

int main(void) {
    uint32_t callers = exchange(1234);
    return exchange(callers) != 1234 || source != 5;
}
