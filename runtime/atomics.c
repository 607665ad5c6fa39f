/* The __atomic_* routines. They ignore the memory orders that callers pass last, and give the strongest. */
#include "runtime/atomics.h"

/* clang keeps these names for its built-in functions, so each needs another in C. */
#define ATOMIC(Result, name, ...)                                                                                      \
    Result atomic_##name(__VA_ARGS__) __asm__("__atomic_" #name);                                                      \
    EXPORTED(__atomic_##name) Result atomic_##name(__VA_ARGS__)

/* The callers' buffers need not be aligned. */
static uint32_t gather(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    while (bytes && size) value = value << 8 | bytes[--size];
    return value;
}

static void scatter(uint8_t *bytes, size_t size, uint32_t value) {
    for (size_t i = 0; bytes && i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

/* With the instructions that compiled code would use, so at any privilege. */
#define UNIT_ACCESS(name, Unit)                                                                                        \
    static bool name(Unit *object, const Access *access) {                                                             \
        Unit seen = gather(access->expected, sizeof seen), desired = gather(access->desired, sizeof seen);             \
        if (!access->desired) seen = __atomic_load_n(object, __ATOMIC_SEQ_CST);                                        \
        else if (!access->previous) __atomic_store_n(object, desired, __ATOMIC_SEQ_CST);                               \
        else if (!access->expected) seen = __atomic_exchange_n(object, desired, __ATOMIC_SEQ_CST);                     \
        else if (__atomic_compare_exchange_n(object, &seen, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))       \
            return true;                                                                                               \
        scatter(access->previous, sizeof seen, seen);                                                                  \
        return !access->expected;                                                                                      \
    }

UNIT_ACCESS(access_byte, uint8_t)
UNIT_ACCESS(access_halfword, uint16_t)
UNIT_ACCESS(access_word, uint32_t)

static bool perform(void *object, const Access *access) {
    if (!is_whole_unit(access->size, (uintptr_t)object)) return __lindy_atomic_access(object, access);
    if (access->size == 1) return access_byte(object, access);
    return access->size == 2 ? access_halfword(object, access) : access_word(object, access);
}

ATOMIC(void, load, size_t size, void *object, void *result) { perform(object, &(Access){size, .previous = result}); }

ATOMIC(void, store, size_t size, void *object, const void *value) {
    perform(object, &(Access){size, .desired = value});
}

ATOMIC(void, exchange, size_t size, void *object, const void *value, void *result) {
    perform(object, &(Access){size, .desired = value, .previous = result});
}

ATOMIC(bool, compare_exchange, size_t size, void *object, void *expected, const void *desired) {
    return perform(object, &(Access){size, expected, desired, expected});
}

/* A null pointer stands for an object that is aligned to its size. */
ATOMIC(bool, is_lock_free, size_t size, void *object) { return __lindy_atomic_is_lock_free(size, (uintptr_t)object); }

ATOMIC(uint64_t, load_8, uint64_t *object) { return __lindy_atomic_load_pair(object); }

ATOMIC(bool, compare_exchange_8, uint64_t *object, uint64_t *expected, uint64_t desired) {
    return __lindy_atomic_swap_pair(object, expected, desired);
}

ATOMIC(void, store_8, uint64_t *object, uint64_t value) { __lindy_atomic_store_pair(object, value); }

#define UPDATE(name, operation)                                                                                        \
    ATOMIC(uint64_t, name, uint64_t *object, uint64_t value) {                                                         \
        return __lindy_atomic_update_pair(object, operation, value);                                                   \
    }

UPDATE(exchange_8, EXCHANGE)
UPDATE(fetch_add_8, ADD)
UPDATE(fetch_sub_8, SUBTRACT)
UPDATE(fetch_and_8, AND)
UPDATE(fetch_or_8, OR)
UPDATE(fetch_xor_8, XOR)
UPDATE(fetch_nand_8, NAND)
