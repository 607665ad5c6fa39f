/* Atomic accesses on Hexagon. An object within one aligned pair of words is updated with locked accesses, as
 * compiled code would update it. All others share a spin lock. */
#include "runtime/atomics.h"

static uint32_t is_locked;

static bool access_under_lock(void *object, const Access *access) {
    while (__atomic_exchange_n(&is_locked, 1, __ATOMIC_SEQ_CST)) continue;
    bool matches = access_exclusively(object, access);
    __atomic_store_n(&is_locked, 0, __ATOMIC_SEQ_CST);
    return matches;
}

/* Tries the access on copies until one can be stored. Only then is the caller's buffer written. */
static bool access_within_pair(uint64_t *pair, size_t offset, const Access *access) {
    Access attempt = {access->size, access->expected, access->desired, NULL};
    uint64_t seen = __lindy_atomic_load_pair(pair);
    while (access->desired) {
        uint64_t changed = seen;
        if (!access_exclusively((uint8_t *)&changed + offset, &attempt)) break;
        if (!__lindy_atomic_swap_pair(pair, &seen, changed)) continue;
        if (access->expected) return true; /* another thread may own that buffer by now */
        break;
    }
    return access_exclusively((uint8_t *)&seen + offset,
                              &(Access){access->size, access->expected, NULL, access->previous});
}

bool ROUTINE(__lindy_atomic_access)(void *object, const Access *access) {
    size_t offset = (uintptr_t)object % 8;
    if (!__lindy_atomic_is_lock_free(access->size, offset)) return access_under_lock(object, access);
    return access_within_pair((uint64_t *)((uint8_t *)object - offset), offset, access);
}

uint64_t ROUTINE(__lindy_atomic_load_pair)(const uint64_t *object) { return __atomic_load_n(object, __ATOMIC_SEQ_CST); }

bool ROUTINE(__lindy_atomic_swap_pair)(uint64_t *object, uint64_t *expected, uint64_t desired) {
    return __atomic_compare_exchange_n(object, expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

bool ROUTINE(__lindy_atomic_is_lock_free)(size_t size, uintptr_t address) { return size <= 8 - address % 8; }
