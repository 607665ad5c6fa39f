/* The __atomic_* routines. They ignore the memory orders that callers pass last, and give the strongest. */
#include "runtime/atomics.h"

/* clang keeps these names for its built-in functions, so each needs another in C. */
#define ATOMIC(Result, name, ...)                                                                                      \
    Result atomic_##name(__VA_ARGS__) __asm__("__atomic_" #name);                                                      \
    EXPORTED(__atomic_##name) Result atomic_##name(__VA_ARGS__)

ATOMIC(void, load, size_t size, void *object, void *result) {
    __lindy_atomic_access(object, &(Access){size, .previous = result});
}

ATOMIC(void, store, size_t size, void *object, const void *value) {
    __lindy_atomic_access(object, &(Access){size, .desired = value});
}

ATOMIC(void, exchange, size_t size, void *object, const void *value, void *result) {
    __lindy_atomic_access(object, &(Access){size, .desired = value, .previous = result});
}

ATOMIC(bool, compare_exchange, size_t size, void *object, void *expected, const void *desired) {
    return __lindy_atomic_access(object, &(Access){size, expected, desired, expected});
}

/* A null pointer stands for an object that is aligned to its size. */
ATOMIC(bool, is_lock_free, size_t size, void *object) { return __lindy_atomic_is_lock_free(size, (uintptr_t)object); }

ATOMIC(uint64_t, load_8, uint64_t *object) { return __lindy_atomic_load_pair(object); }

ATOMIC(bool, compare_exchange_8, uint64_t *object, uint64_t *expected, uint64_t desired) {
    return __lindy_atomic_swap_pair(object, expected, desired);
}

/* The first read is only a guess, so it may be torn. */
#define UPDATE(object, desired)                                                                                        \
    uint64_t old = *(volatile uint64_t *)(object);                                                                     \
    while (!__lindy_atomic_swap_pair(object, &old, desired)) continue

#define FETCH(name, desired)                                                                                           \
    ATOMIC(uint64_t, name, uint64_t *object, uint64_t value) {                                                         \
        UPDATE(object, desired);                                                                                       \
        return old;                                                                                                    \
    }

ATOMIC(void, store_8, uint64_t *object, uint64_t value) { UPDATE(object, value); }
FETCH(exchange_8, value)
FETCH(fetch_add_8, (old + value))
FETCH(fetch_sub_8, (old - value))
FETCH(fetch_and_8, (old & value))
FETCH(fetch_or_8, (old | value))
FETCH(fetch_xor_8, (old ^ value))
FETCH(fetch_nand_8, (~old | ~value))
