/* The helpers to which kernels pass their local arrays. The compiler of the kernels cannot see into them. */
#include "table.h"

void fill_local(void *array, int count, int size, int gap, uint32_t seed) {
    for (uint8_t *element = array; count; count--, element += size * gap)
        for (int at = 0; at < size; at++) element[at] = (seed = seed * 1664525 + 1013904223) >> 24;
}

uint32_t digest_local(const void *array, int count, int size, int gap) {
    uint32_t hash = HASH_SEED;
    for (const uint8_t *element = array; count; count--, element += size * gap) hash = hash_bytes(hash, element, size);
    return hash;
}

uintptr_t hide_address(void *address) { return ~(uintptr_t)address; }
void *reveal_address(uintptr_t ticket) { return (void *)~ticket; }
