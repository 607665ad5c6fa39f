/* runtime/atomics.h: what each target supplies for the __atomic_* routines.
 *
 * Ensures: every access is sequentially consistent, and atomic with respect to compiled code's own atomic
 *          instructions on the same object. One that cannot be atomic faults. docs/runtime.md has the limits. */
#ifndef RUNTIME_ATOMICS_H
#define RUNTIME_ATOMICS_H

#include "runtime/abi.h"

/* Any of the three buffers may be absent, and `previous` may be one of the other two. */
typedef struct {
    size_t size;
    const uint8_t *expected; /* the object changes only if it holds this */
    const uint8_t *desired;
    uint8_t *previous; /* receives what the object held, unless that was as expected */
} Access;

typedef enum { EXCHANGE, ADD, SUBTRACT, AND, OR, XOR, NAND } Operation;

/* For any object but those of 1, 2 or 4 aligned bytes. Says whether it was as expected. */
bool __lindy_atomic_access(void *object, const Access *access);

/* For 8 aligned bytes. An update gives the old value. */
uint64_t __lindy_atomic_load_pair(const uint64_t *object);
void __lindy_atomic_store_pair(uint64_t *object, uint64_t value);
uint64_t __lindy_atomic_update_pair(uint64_t *object, Operation operation, uint64_t value);
bool __lindy_atomic_swap_pair(uint64_t *object, uint64_t *expected, uint64_t desired);

/* Whether an object at this address needs no lock. */
bool __lindy_atomic_is_lock_free(size_t size, uintptr_t address);

/* Whether one instruction of either target reaches just this object. */
FOLDED bool is_whole_unit(size_t size, uintptr_t address) {
    return (size == 1 || size == 2 || size == 4) && (address & (size - 1)) == 0;
}

FOLDED bool is_as_expected(const uint8_t *bytes, const Access *access) {
    for (size_t i = 0; access->expected && i < access->size; i++)
        if (bytes[i] != access->expected[i]) return false;
    return true;
}

/* The access itself, on bytes that nothing else can touch meanwhile. */
FOLDED bool access_exclusively(uint8_t *bytes, const Access *access) {
    bool matches = is_as_expected(bytes, access);
    const uint8_t *desired = matches ? access->desired : NULL;
    uint8_t *previous = matches && access->expected ? NULL : access->previous;
    for (size_t i = 0, size = access->size; i < size; i++) {
        uint8_t byte = bytes[i];
        if (desired) bytes[i] = desired[i];
        if (previous) previous[i] = byte;
    }
    return matches;
}

#endif
