/* The vector table, and what runs before main(). */
#include "firmware.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CPACR (*(volatile uint32_t *)0xe000ed88)

extern char data_start[], data_end[], data_image[], bss_start[], bss_end[], stack_top[];
void __libc_init_array(void);
int main(void);

/* Apart from reset_handler(), so that no vector instruction can move ahead of the unit's switch. */
__attribute__((noinline)) static _Noreturn void start_program(void) {
    memcpy(data_start, data_image, data_end - data_start);
    memset(bss_start, 0, bss_end - bss_start);
    __libc_init_array();
    exit(main());
}

_Noreturn void reset_handler(void) {
    CPACR |= 0xf << 20; /* floating point and MVE */
    __asm__ volatile("dsb; isb" ::: "memory");
    start_program();
}

static void fault_handler(void) { _exit(2); }

__attribute__((naked)) static void systick_handler(void) { __asm__("mov r0, sp; b on_tick"); }

__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    void (*reset)(void), (*faults[6])(void), (*unused[7])(void), (*systick)(void);
} vectors = {.stack = stack_top,
             .reset = reset_handler,
             .faults = {fault_handler, fault_handler, fault_handler, fault_handler, fault_handler, fault_handler},
             .systick = systick_handler};
