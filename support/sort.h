/* support/sort.h: a stable sort by a number, for long vectors on which qsort's comparisons would show.
 *
 * Effort: linear. The key of each item is asked for once. */
#ifndef LINDY_SUPPORT_SORT_H
#define LINDY_SUPPORT_SORT_H

#include "support/vector.h"

/* The least key comes first. The arena is only borrowed. */
void sort_by_key(Arena *arena, void *items, uint32_t count, size_t item_size, uint64_t (*key_of)(const void *item));

#define SORT_BY_KEY(arena, vector, key_of)                                                                             \
    sort_by_key(arena, (void *)(vector).items, (vector).count, sizeof(ITEM_TYPE(vector)), key_of)

/* A key that puts the greater of two floats first. */
static inline uint32_t key_of_greatest(float value) {
    uint32_t bits;
    value += 0.0f; /* makes both zeros one */
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? bits : bits ^ INT32_MAX;
}

#endif
