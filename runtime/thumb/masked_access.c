/* Atomic accesses on Cortex-M, which has no 64-bit exclusives: interrupts are masked meanwhile.
 * An exception clears the exclusive monitor, so an ldrex and strex that these interrupt start again. */
#include "runtime/atomics.h"

FOLDED uint32_t mask_interrupts(void) {
    uint32_t mask;
    __asm__ volatile("mrs %0, primask\n\tcpsid i\n\tdmb" : "=r"(mask) : : "memory");
    return mask;
}

FOLDED void restore_interrupts(uint32_t mask) { __asm__ volatile("dmb\n\tmsr primask, %0" : : "r"(mask) : "memory"); }

bool ROUTINE(__lindy_atomic_access)(void *object, const Access *access) {
    uint32_t mask = mask_interrupts();
    bool matches = access_exclusively(object, access);
    restore_interrupts(mask);
    return matches;
}

uint64_t ROUTINE(__lindy_atomic_load_pair)(const uint64_t *object) {
    uint32_t mask = mask_interrupts();
    uint64_t value = *object;
    restore_interrupts(mask);
    return value;
}

bool ROUTINE(__lindy_atomic_swap_pair)(uint64_t *object, uint64_t *expected, uint64_t desired) {
    uint32_t mask = mask_interrupts();
    uint64_t value = *object;
    bool matches = value == *expected;
    *(matches ? object : expected) = matches ? desired : value;
    restore_interrupts(mask);
    return matches;
}

/* Masking counts as a lock, so only what ldrex and strex can do is free of one. */
bool ROUTINE(__lindy_atomic_is_lock_free)(size_t size, uintptr_t address) {
    return (size == 1 || size == 2 || size == 4) && (address & (size - 1)) == 0;
}
