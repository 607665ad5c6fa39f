// The 64-bit atomics that Thumb code calls, good for one thread.
#include <stdint.h>

#ifdef __arm__
uint64_t load(const uint64_t *cell) __asm__("__atomic_load_8");
void store(uint64_t *cell, uint64_t value) __asm__("__atomic_store_8");
_Bool exchange(uint64_t *cell, uint64_t *expected, uint64_t desired) __asm__("__atomic_compare_exchange_8");

uint64_t load(const uint64_t *cell) { return *cell; }
void store(uint64_t *cell, uint64_t value) { *cell = value; }

_Bool exchange(uint64_t *cell, uint64_t *expected, uint64_t desired) {
    _Bool matches = *cell == *expected;
    *expected = *cell;
    if (matches) *cell = desired;
    return matches;
}
#endif
