/* Takes the place of support.c's generator, which gives a workload other input. */
#include "workload.h"

uint32_t rnd(void) {
    static uint32_t state = 1;
    state = state * 747796405 + 2891336453;
    return (state ^ state >> 16) * 277803737 ^ state >> 19;
}
