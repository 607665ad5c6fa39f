/* The memory functions, for programs with no C library. They move aligned pairs of words where they can.
 * A load may take in the rest of an aligned pair that holds a byte of the source; no store goes astray. */
#include "runtime/abi.h"

typedef uint64_t __attribute__((may_alias)) Pair;

/* Below this size, aligning takes longer than it saves. */
enum { PAIR = sizeof(Pair), SHORT = 2 * PAIR };

FOLDED size_t misalignment(const void *pointer) { return (uintptr_t)pointer % PAIR; }

/* The 8 bytes at any address. The second load repeats the first if that one has them all. */
FOLDED Pair load_unaligned(const uint8_t *bytes) {
    const uint8_t *last = bytes + PAIR - 1;
    Pair low = *(const Pair *)(bytes - misalignment(bytes)), high = *(const Pair *)(last - misalignment(last));
    return __builtin_HEXAGON_S2_valignrb(high, low, (int)misalignment(bytes));
}

FOLDED void copy_pairs(Pair *to, const uint8_t *from, size_t count) {
    if (misalignment(from))
        for (size_t i = 0; i < count; i++) to[i] = load_unaligned(from + i * PAIR);
    else
        for (size_t i = 0; i < count; i++) to[i] = ((const Pair *)from)[i];
}

FOLDED void copy_upwards(uint8_t *to, const uint8_t *from, size_t size) {
    if (size >= SHORT) {
        for (; misalignment(to); size--) *to++ = *from++;
        copy_pairs((Pair *)to, from, size / PAIR);
        to += size - size % PAIR;
        from += size - size % PAIR;
        size %= PAIR;
    }
    while (size--) *to++ = *from++;
}

FOLDED void copy_downwards(uint8_t *to, const uint8_t *from, size_t size) {
    if (size >= SHORT) {
        for (; misalignment(to + size); size--) to[size - 1] = from[size - 1];
        for (; size >= PAIR; size -= PAIR) *(Pair *)(to + size - PAIR) = load_unaligned(from + size - PAIR);
    }
    while (size--) to[size] = from[size];
}

/* Compiled code may pass the same address twice, for the assignment of a structure to itself. That does no harm. */
void *ROUTINE(memcpy)(void *restrict to, const void *restrict from, size_t size) {
    copy_upwards(to, from, size);
    return to;
}

void *ROUTINE(memmove)(void *to, const void *from, size_t size) {
    if ((uintptr_t)to - (uintptr_t)from >= size) copy_upwards(to, from, size);
    else copy_downwards(to, from, size);
    return to;
}

void *ROUTINE(memset)(void *start, int value, size_t size) {
    uint8_t *to = start;
    if (size >= SHORT) {
        for (; misalignment(to); size--) *to++ = (uint8_t)value;
        Pair pattern = (uint8_t)value * 0x0101010101010101u;
        for (size_t count = size / PAIR; count; count--, to += PAIR) *(Pair *)to = pattern;
        size %= PAIR;
    }
    while (size--) *to++ = (uint8_t)value;
    return start;
}

int ROUTINE(memcmp)(const void *first, const void *second, size_t size) {
    const uint8_t *a = first, *b = second;
    for (; size >= PAIR && load_unaligned(a) == load_unaligned(b); size -= PAIR) a += PAIR, b += PAIR;
    for (; size; size--, a++, b++)
        if (*a != *b) return *a - *b;
    return 0;
}

int bcmp(const void *first, const void *second, size_t size) ALIAS_OF(memcmp);
