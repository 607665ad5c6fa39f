/* Entry point under QEMU. Runs a workload, or main() when built with -DPROGRAM. */
#include "program.h"

#ifdef __hexagon__
static void linux_call(long number, long a, long b, long c) {
    register long r0 __asm__("r0") = a, r1 __asm__("r1") = b, r2 __asm__("r2") = c;
    register long r6 __asm__("r6") = number;
    __asm__ volatile("trap0(#1)" : "+r"(r0) : "r"(r1), "r"(r2), "r"(r6) : "memory");
}

void print_text(const char *text) { linux_call(64, 1, (long)text, strlen(text)); }

_Noreturn void exit(int status) {
    for (;;) linux_call(94, status, 0, 0);
}
#else
static void semihost(long operation, const void *argument) {
    register long r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void print_text(const char *text) { semihost(4, text); }

_Noreturn void exit(int status) {
    for (;;) semihost(0x20, (long[]){0x20026, status});
}

void _start(void);
extern char stack_top[];

static void fault(void) { exit(139); }

static void reset(void) {
    *(volatile uint32_t *)0xe000ed88 |= 0xf << 20; /* CPACR: switch on FP and MVE */
    __asm__ volatile("dsb; isb" ::: "memory");
    _start();
}

__attribute__((section(".vectors"), used)) static void *const vectors[] = {stack_top, reset, fault, fault,
                                                                           fault,     fault, fault};
#endif

_Noreturn void abort(void) { exit(134); }

KERNEL void meter_start(void) { __asm__ volatile("nop" ::: "memory"); }
KERNEL void meter_stop(void) { __asm__ volatile("nop; nop" ::: "memory"); }

int main(int argc, char **argv);

KERNEL void _start(void) {
#ifdef PROGRAM
    static char *argv[] = {"program", 0};
    exit(main(1, argv));
#else
    setup();
    meter_start();
    run();
    meter_stop();
    print_hex(check());
    exit(0);
#endif
}
