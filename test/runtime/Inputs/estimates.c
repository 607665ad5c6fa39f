// Checks the contract of runtime/reciprocal.h on this machine. With the argument 1, for every input.
#include "runtime/reciprocal.c"
#include <stdio.h>
#include <stdlib.h>

// The true value lies between those for `top` and `top + 1`. Both sides of each test are multiplied out.
static bool is_reciprocal_right(uint64_t top) {
    uint64_t estimate = reciprocal(top), whole = 1ull << 63;
    return estimate * (top + 1) <= whole && estimate * top > whole - (whole >> 29);
}

static bool is_root_right(uint64_t top) {
    Uint128 estimate = reciprocal_root(top), whole = (Uint128)1 << 94;
    return estimate * estimate * (top + 1) <= whole && estimate * estimate * top > whole - (whole >> 28);
}

static bool is_right(uint64_t top) {
    if (is_root_right(top) && (top < 1u << 31 || is_reciprocal_right(top))) return true;
    printf("wrong estimate for %#x\n", (unsigned)top);
    return false;
}

int main(int argc, char **argv) {
    uint64_t stride = argc > 1 ? strtoull(argv[1], NULL, 10) : 257;
    for (uint64_t top = 1 << 30; top <= UINT32_MAX; top += stride)
        if (!is_right(top)) return 1;
    // A seed is worst at the ends of its interval.
    for (uint64_t top = 1 << 30; top <= UINT32_MAX; top += 1 << 16)
        if (!is_right(top) || !is_right(top + 0xffff)) return 1;
    return 0;
}
