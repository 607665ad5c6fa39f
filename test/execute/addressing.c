// Each size of load and store, at a global array and at a pointer, with each kind of index.
// RUN: %cases %s
#include "cases.h"

ALIGNED(8) uint8_t table[256];

/* Hides from clang that the table is of bytes, which would make each access misaligned. */
static inline void *place(uint32_t offset) { return table + offset; }

#define ELEMENTS(name, Type)                                                                                           \
    KERNEL int64_t load_##name(uint32_t offset) { return *(Type *)place(offset); }                                     \
    KERNEL int64_t load_scaled_##name(uint32_t index) { return *(Type *)place(8 * index); }                            \
    KERNEL void store_scaled_##name(uint32_t index, Type value) { *(Type *)place(8 * index) = value; }                 \
    KERNEL int64_t load_first_##name(void) { return *(Type *)place(0); }                                               \
    KERNEL void store_at_##name(uint8_t *base, uint32_t offset, Type value) { *(Type *)(base + offset) = value; }      \
    KERNEL void store_in_##name(uint8_t *base, uint32_t index, Type value) { *(Type *)(base + 8 * index) = value; }    \
    KERNEL int64_t load_at_##name(uint8_t *base, uint32_t offset) { return *(Type *)(base + offset); }                 \
    KERNEL int64_t load_in_##name(uint8_t *base, uint32_t index) { return *(Type *)(base + 8 * index); }               \
    CASE(name) {                                                                                                       \
        fill_random(table, sizeof table);                                                                              \
        for (uint32_t index = 0; index < sizeof table / 8; index++) {                                                  \
            record(load_##name(8 * index));                                                                            \
            store_scaled_##name(index, (Type)random_word());                                                           \
            record(load_scaled_##name(index));                                                                         \
            store_at_##name(table, 8 * index, (Type)random_word());                                                    \
            record(load_##name(8 * index));                                                                            \
            store_in_##name(table, index / 2, (Type)random_word());                                                    \
            record(load_at_##name(table, 8 * index)), record(load_in_##name(table, index / 2));                        \
            record(load_first_##name());                                                                               \
        }                                                                                                              \
        record_bytes(table, sizeof table);                                                                             \
    }

#define ALIASING __attribute__((may_alias))
typedef uint16_t ALIASING Half;
typedef int16_t ALIASING SignedHalf;
typedef int32_t ALIASING Word;
typedef int64_t ALIASING Pair;

ELEMENTS(byte, uint8_t)
ELEMENTS(signed_byte, int8_t)
ELEMENTS(half, Half)
ELEMENTS(signed_half, SignedHalf)
ELEMENTS(word, Word)
ELEMENTS(pair, Pair)
