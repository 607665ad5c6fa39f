/* The copy that Lindy and llc call for whole pairs. It is apart from memory.c, so that it brings in a C library's memcpy. */
#include "runtime/abi.h"

typedef uint64_t __attribute__((may_alias)) Pair;

void *memcpy(void *restrict to, const void *restrict from, size_t size);

void *ROUTINE(__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes)(void *restrict to, const void *restrict from,
                                                                     size_t size) {
    if (((uintptr_t)to | (uintptr_t)from) % sizeof(Pair)) return memcpy(to, from, size);
    for (size_t i = 0; i < size / sizeof(Pair); i++) ((Pair *)to)[i] = ((const Pair *)from)[i];
    return to;
}
