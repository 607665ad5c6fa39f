/* runtime/atomics.h: what each target supplies for the __atomic_* routines.
 *
 * Ensures: every access is sequentially consistent, and atomic with respect to compiled code's own atomic
 *          instructions on the same object. docs/runtime.md has the limits. */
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

/* Says whether the object was as expected. */
bool __lindy_atomic_access(void *object, const Access *access);

/* A load and a compare-and-exchange of 8 aligned bytes. */
uint64_t __lindy_atomic_load_pair(const uint64_t *object);
bool __lindy_atomic_swap_pair(uint64_t *object, uint64_t *expected, uint64_t desired);

/* Whether __lindy_atomic_access() needs no lock for an object at this address. */
bool __lindy_atomic_is_lock_free(size_t size, uintptr_t address);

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
