/* Atomic accesses on Hexagon. An object within one aligned pair of words is updated with locked accesses, as
 * compiled code would update it. Those reach a word or a pair, and the smaller is used. All others share a spin lock. */
#include "runtime/atomics.h"

static uint32_t is_locked;

static bool access_under_lock(void *object, const Access *access) {
    while (__atomic_exchange_n(&is_locked, 1, __ATOMIC_SEQ_CST)) continue;
    bool matches = access_exclusively(object, access);
    __atomic_store_n(&is_locked, 0, __ATOMIC_SEQ_CST);
    return matches;
}

FOLDED uint64_t load_unit(const void *unit, size_t width) {
    return width == 8 ? __lindy_atomic_load_pair(unit) : __atomic_load_n((const uint32_t *)unit, __ATOMIC_SEQ_CST);
}

FOLDED bool swap_unit(void *unit, size_t width, uint64_t *expected, uint64_t desired) {
    if (width == 8) return __lindy_atomic_swap_pair(unit, expected, desired);
    uint32_t seen = (uint32_t)*expected;
    bool matches = __atomic_compare_exchange_n((uint32_t *)unit, &seen, (uint32_t)desired, false, __ATOMIC_SEQ_CST,
                                               __ATOMIC_SEQ_CST);
    *expected = seen;
    return matches;
}

/* Tries the access on copies until one can be stored. Only then is the caller's buffer written. */
static bool access_within_unit(uint8_t *object, size_t width, const Access *access) {
    size_t offset = (uintptr_t)object & (width - 1);
    Access attempt = {access->size, access->expected, access->desired, NULL};
    uint64_t seen = load_unit(object - offset, width);
    while (access->desired) {
        uint64_t changed = seen;
        if (!access_exclusively((uint8_t *)&changed + offset, &attempt)) break;
        if (!swap_unit(object - offset, width, &seen, changed)) continue;
        if (access->expected) return true; /* another thread may own that buffer by now */
        break;
    }
    return access_exclusively((uint8_t *)&seen + offset,
                              &(Access){access->size, access->expected, NULL, access->previous});
}

bool ROUTINE(__lindy_atomic_access)(void *object, const Access *access) {
    uintptr_t address = (uintptr_t)object;
    if (!__lindy_atomic_is_lock_free(access->size, address)) return access_under_lock(object, access);
    return access_within_unit(object, access->size <= 4 - address % 4 ? 4 : 8, access);
}

uint64_t ROUTINE(__lindy_atomic_load_pair)(const uint64_t *object) { return __atomic_load_n(object, __ATOMIC_SEQ_CST); }

void ROUTINE(__lindy_atomic_store_pair)(uint64_t *object, uint64_t value) {
    __atomic_store_n(object, value, __ATOMIC_SEQ_CST);
}

uint64_t ROUTINE(__lindy_atomic_update_pair)(uint64_t *object, Operation operation, uint64_t value) {
    switch (operation) {
    case EXCHANGE: return __atomic_exchange_n(object, value, __ATOMIC_SEQ_CST);
    case ADD: return __atomic_fetch_add(object, value, __ATOMIC_SEQ_CST);
    case SUBTRACT: return __atomic_fetch_sub(object, value, __ATOMIC_SEQ_CST);
    case AND: return __atomic_fetch_and(object, value, __ATOMIC_SEQ_CST);
    case OR: return __atomic_fetch_or(object, value, __ATOMIC_SEQ_CST);
    case XOR: return __atomic_fetch_xor(object, value, __ATOMIC_SEQ_CST);
    default: return __atomic_fetch_nand(object, value, __ATOMIC_SEQ_CST);
    }
}

bool ROUTINE(__lindy_atomic_swap_pair)(uint64_t *object, uint64_t *expected, uint64_t desired) {
    return __atomic_compare_exchange_n(object, expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

bool ROUTINE(__lindy_atomic_is_lock_free)(size_t size, uintptr_t address) { return size <= 8 - address % 8; }
