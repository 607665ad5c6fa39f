// memcpy, memmove and memset at constant and variable sizes, for each alignment, with guard bytes all round.
// RUN: %cases %s
#include "cases.h"

static ALIGNED(8) uint8_t source[352], target[352];

// The optimiser sees the alignment in the type.
typedef uint8_t Unit1;
typedef uint16_t Unit2;
typedef uint32_t Unit4;
typedef ALIGNED(8) uint64_t Unit8;

typedef void Transfer(void *to, void *from, int byte);

// Both pointers are aligned as promised and no better.
static void try_transfer(Transfer *transfer, int size, int alignment) {
    fill_random(source, size + 32);
    fill_random(target, size + 32);
    transfer(target + 8 + alignment, source + alignment, random_word());
    record_bytes(target, size + 32);
    transfer(source + alignment, source + 8 + alignment, 0x80);
    record_bytes(source, size + 32);
}

#define TRANSFER(name, size, alignment, ...)                                                                           \
    KERNEL void name##_##size##_##alignment(void *to_bytes, void *from_bytes, int byte) {                              \
        Unit##alignment *to = to_bytes, *from = from_bytes;                                                            \
        (void)from, (void)byte;                                                                                        \
        __VA_ARGS__;                                                                                                   \
    }                                                                                                                  \
    CASE(name##_##size##_##alignment) { try_transfer(name##_##size##_##alignment, size, alignment); }

// The second transfer overlaps, which memcpy does not allow, so that reads the other buffer.
#define SIZE_AND_ALIGNMENT(size, alignment)                                                                            \
    TRANSFER(copy, size, alignment,                                                                                    \
             __builtin_memcpy(to, (Unit##alignment *)opaque_pointer(other(to) + alignment), size))                     \
    TRANSFER(move, size, alignment, __builtin_memmove(to, from, size), __builtin_memmove(to + 1, to, size))            \
    TRANSFER(set, size, alignment, __builtin_memset(to, byte, size))                                                   \
    TRANSFER(set_constant, size, alignment, __builtin_memset(to, size % 2 ? 0xa5 : 0, size))
#define SIZE(size)                                                                                                     \
    SIZE_AND_ALIGNMENT(size, 1)                                                                                        \
    SIZE_AND_ALIGNMENT(size, 2)                                                                                        \
    SIZE_AND_ALIGNMENT(size, 4)                                                                                        \
    SIZE_AND_ALIGNMENT(size, 8)

static uint8_t *other(void *pointer) {
    return (uintptr_t)pointer - (uintptr_t)source < sizeof source ? target : source;
}

SIZE(0)
SIZE(1)
SIZE(3)
SIZE(4)
SIZE(7)
SIZE(8)
SIZE(14)
SIZE(16)
SIZE(31)
SIZE(40)
SIZE(64)
SIZE(301)

CASE(variable_sizes) {
    for (int size = 0; size < 20; size++) {
        for (int offset = 0; offset < 5; offset++) {
            fill_random(source, 48);
            __builtin_memset(target + offset, opaque(0x100 + size), opaque(size));
            __builtin_memcpy(target + 24, source + offset, opaque(size));
            __builtin_memmove(source + offset, source + 2, opaque(size));
            __builtin_memcpy((Unit8 *)(target + 48), (Unit8 *)source, opaque(size));
            __builtin_memset((Unit4 *)(source + 24), 0, opaque(size));
            record_bytes(source, 48);
            record_bytes(target, 72);
        }
    }
}

CASE(aggregates) {
    typedef struct {
        int32_t words[9];
        int16_t halves[2];
    } Block;
    Block zero = {0}, pattern = {{1, 2, 3, 4, 5, 6, 7, 8, 9}, {10, 11}};
    char text[21] = "from a constant";
    volatile Block copy = *(Block *)opaque_pointer(&pattern);
    record_bytes(&zero, sizeof zero);
    record_bytes(text, sizeof text);
    zero = copy;
    record_bytes(&zero, sizeof zero);
}
