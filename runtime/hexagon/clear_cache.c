/* Makes code that the program has written fit to run. */
#include "runtime/abi.h"

enum { SHORTEST_LINE = 32 };

void ROUTINE(__clear_cache)(void *start, void *end) {
    uintptr_t first = (uintptr_t)start & -SHORTEST_LINE;
    for (uintptr_t line = first; line < (uintptr_t)end; line += SHORTEST_LINE)
        __builtin_HEXAGON_Y2_dccleana((void *)line);
    __asm__ volatile("syncht" ::: "memory");
    for (uintptr_t line = first; line < (uintptr_t)end; line += SHORTEST_LINE)
        __asm__ volatile("icinva(%0)" ::"r"(line));
    __asm__ volatile("isync" ::: "memory");
}
