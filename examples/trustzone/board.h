/* What both images use: system registers, and QEMU's semihosting. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

static inline void semihost(uint32_t operation, const void *argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static inline void print(const char *text) { semihost(4, text); }

static inline _Noreturn void stop(uint32_t status) {
    for (;;) semihost(0x20, (uint32_t[]){0x20026, status});
}

static inline void switch_on_floats(void) {
    REGISTER(0xe000ed88) |= 0xf << 20;
    __asm__ volatile("dsb; isb" ::: "memory");
}

#endif
