// Atomic operations of each width, with their neighbours left alone. One thread shows their values only.
// RUN: %cases %s --lane hexagon --lane hexagon-v55 --lane thumb --lane thumb-soft
// flags: -Wno-atomic-alignment
#include "cases.h"

#define UPDATE(name, Type, ...)                                                                                        \
    KERNEL Type name##_##Type(Type *cell, Type value) { return __VA_ARGS__; }                                          \
    CASE(name##_##Type) {                                                                                              \
        ALIGNED(8) Type cells[6];                                                                                      \
        for (int at = 0; at < COUNT(cells); at++) cells[at] = (Type)((int)random_word() * 77777LL >> 3 * at);          \
        for (int at = 0; at < 2 * COUNT(cells); at++) {                                                                \
            Type value = at % 3 ? (Type)((int)random_word() * 999LL) : cells[at / 2];                                  \
            record((uint64_t)(int64_t)name##_##Type(&cells[at / 2], value));                                           \
            record_bytes(cells, sizeof cells);                                                                         \
        }                                                                                                              \
    }

#define INTEGER(Type)                                                                                                  \
    UPDATE(load, Type, __atomic_load_n(cell, __ATOMIC_ACQUIRE) ^ value)                                                \
    UPDATE(store, Type, (__atomic_store_n(cell, value, __ATOMIC_SEQ_CST), *cell))                                      \
    UPDATE(fence, Type, (*cell = value, __atomic_thread_fence(__ATOMIC_SEQ_CST), *cell))                               \
    UPDATE(exchange, Type, __atomic_exchange_n(cell, value, __ATOMIC_ACQ_REL))                                         \
    UPDATE(add, Type, __atomic_fetch_add(cell, value, __ATOMIC_RELAXED))                                               \
    UPDATE(subtract, Type, __atomic_sub_fetch(cell, value, __ATOMIC_RELEASE))                                          \
    UPDATE(nand, Type, __atomic_fetch_nand(cell, value, __ATOMIC_SEQ_CST))                                             \
    UPDATE(or, Type, __atomic_fetch_or(cell, value, __ATOMIC_SEQ_CST))                                                 \
    UPDATE(maximum, Type, __atomic_fetch_max(cell, value, __ATOMIC_SEQ_CST))                                           \
    UPDATE(compare, Type,                                                                                              \
           __atomic_compare_exchange_n(cell, &value, 0, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED) ? 1 : value)

INTEGER(int8_t)
INTEGER(uint16_t)
INTEGER(int32_t)
typedef uint64_t Wide ALIGNED(8); // natively it would have 4
INTEGER(Wide)
UPDATE(add, float, __atomic_fetch_add(cell, value, __ATOMIC_SEQ_CST))
UPDATE(maximum, float, __atomic_fetch_max(cell, value, __ATOMIC_SEQ_CST))
