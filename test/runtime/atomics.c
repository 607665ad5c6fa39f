// The values that the __atomic_* routines give and leave. On this machine, plain accesses are the model.
// RUN: %run --cases %all_abis %s
#include "cases.h"

#define ROUTINE(Result, name, ...) Result name(__VA_ARGS__) __asm__("__atomic_" #name)
enum { ORDER = __ATOMIC_SEQ_CST };

#if defined(__hexagon__) || defined(__arm__)
ROUTINE(void, load, size_t size, void *object, void *result, int order);
ROUTINE(void, store, size_t size, void *object, void *value, int order);
ROUTINE(void, exchange, size_t size, void *object, void *value, void *result, int order);
ROUTINE(_Bool, compare_exchange, size_t size, void *object, void *expected, void *desired, int success, int failure);
ROUTINE(uint64_t, load_8, uint64_t *object, int order);
ROUTINE(void, store_8, uint64_t *object, uint64_t value, int order);
ROUTINE(_Bool, compare_exchange_8, uint64_t *object, uint64_t *expected, uint64_t desired, int success, int failure);
#define FETCH(name, desired) ROUTINE(uint64_t, name, uint64_t *object, uint64_t value, int order);
#else
#define load(size, object, result, order) memcpy(result, object, size)
#define store(size, object, value, order) memcpy(object, value, size)
#define exchange(size, object, value, result, order)                                                                   \
    do {                                                                                                               \
        uint8_t old[32];                                                                                               \
        memcpy(old, object, size), memcpy(object, value, size), memcpy(result, old, size);                             \
    } while (0)
#define compare_exchange(size, object, expected, desired, ...)                                                         \
    (memcmp(object, expected, size) ? (memcpy(expected, object, size), 0) : (memcpy(object, desired, size), 1))
#define load_8(object, order) *(object)
#define store_8(object, value, order) *(object) = (value)
#define compare_exchange_8(object, expected, desired, ...) compare_exchange(8, object, expected, &(desired))
#define FETCH(name, desired)                                                                                           \
    static uint64_t name(uint64_t *object, uint64_t value, int order) {                                                \
        uint64_t old = *object;                                                                                        \
        *object = desired;                                                                                             \
        return (void)order, old;                                                                                       \
    }
#endif

static ALIGNED(8) struct {
    uint64_t pair, other, value;
    uint8_t object[32], first[32], second[32];
} state;

#define PAIR_CASE(name, ...)                                                                                           \
    CASE(name) {                                                                                                       \
        for (int trip = 0; trip < 8; trip++) {                                                                         \
            fill_random(&state, sizeof state);                                                                         \
            if (trip < 6) state.other = state.pair ^ (uint64_t)(trip % 2) << 12 * trip;                                \
            __VA_ARGS__;                                                                                               \
            record_bytes(&state, sizeof state);                                                                        \
        }                                                                                                              \
    }

#define FETCH_CASE(name, desired) FETCH(name, desired) PAIR_CASE(name, record(name(&state.pair, state.value, ORDER)))

PAIR_CASE(load_pair, record(load_8(&state.pair, ORDER)))
PAIR_CASE(store_pair, store_8(&state.pair, state.value, ORDER))
PAIR_CASE(compare_pair, record(compare_exchange_8(&state.pair, &state.other, state.value, ORDER, ORDER)))
FETCH_CASE(exchange_8, value)
FETCH_CASE(fetch_add_8, (old + value))
FETCH_CASE(fetch_sub_8, (old - value))
FETCH_CASE(fetch_and_8, (old & value))
FETCH_CASE(fetch_or_8, (old | value))
FETCH_CASE(fetch_xor_8, (old ^ value))
FETCH_CASE(fetch_nand_8, (UINT64_MAX - (old & value)))

#define SIZED_CASE(name, ...)                                                                                          \
    CASE(name) {                                                                                                       \
        for (size_t size = 1; size < 19; size++) {                                                                     \
            for (uint8_t *object = state.object; object < state.object + 8; object++) {                                \
                fill_random(&state, sizeof state);                                                                     \
                __VA_ARGS__;                                                                                           \
                record_bytes(&state, sizeof state);                                                                    \
            }                                                                                                          \
        }                                                                                                              \
    }

SIZED_CASE(load_sized, load(size, object, state.first, ORDER))
SIZED_CASE(store_sized, store(size, object, state.first, ORDER))
SIZED_CASE(exchange_sized, exchange(size, object, state.first, state.second, ORDER))
SIZED_CASE(exchange_in_place, exchange(size, object, state.first, state.first, ORDER))
SIZED_CASE(compare_equal, memcpy(state.first, object, size),
           record(compare_exchange(size, object, state.first, state.second, ORDER, ORDER)))
SIZED_CASE(compare_unequal, memcpy(state.first, object, size), state.first[random_word() % size]++,
           record(compare_exchange(size, object, state.first, state.second, ORDER, ORDER)))
