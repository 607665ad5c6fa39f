// Constructors and destructors are listed for the start-up code, in order of priority.
// RUN: %run %s --levels 0:0,2:2
#include "program.h"

typedef void Hook(void);
extern Hook *const __init_array_start[], *const __init_array_end[], *const __fini_array_start[],
                                                                        *const __fini_array_end[];

static volatile uint32_t trace;

__attribute__((constructor)) static void last(void) { trace = trace * 10 + 3; }
__attribute__((constructor(1000))) static void second(void) { trace = trace * 10 + 2; }
__attribute__((constructor(200))) static void first(void) { trace = trace * 10 + 1; }
__attribute__((destructor)) static void finish(void) { trace = trace * 10 + 4; }

static void run_all(Hook *const *begin, Hook *const *end) {
    while (begin < end) (*begin++)();
}

int main(void) {
    run_all(__init_array_start, __init_array_end);
    run_all(__fini_array_start, __fini_array_end);
    return trace != 1234;
}
