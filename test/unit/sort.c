/* The sort by key, on vectors of every length up to well past the change of method, with many equal keys. */
#include "support/sort.h"
#include "support/map.h"

#include <math.h>
#include <stdio.h>

enum { MOST_ITEMS = 600 };

typedef struct {
    uint64_t key;
    uint32_t place;
} Item;

static uint64_t key_of(const void *item) { return ((const Item *)item)->key; }

static uint64_t key_at(uint32_t place, uint32_t count, uint64_t mask) {
    return hash_mix(hash_mix(1, count), place) & mask;
}

static bool sorts(Arena *arena, uint32_t count, uint64_t mask) {
    VECTOR(Item) items = {0};
    for (uint32_t place = 0; place < count; place++) PUSH(arena, items, (Item){key_at(place, count, mask), place});
    SORT_BY_KEY(arena, items, key_of);
    EACH (item, items) {
        if (item.place >= count || item.key != key_at(item.place, count, mask)) return false;
        const Item *before = item_at ? &items.items[item_at - 1] : NULL;
        if (before && (before->key != item.key ? before->key > item.key : before->place >= item.place)) return false;
    }
    return true;
}

static bool orders_floats(void) {
    static const float falling[] = {INFINITY, 1e18f, 1.5f, 1, 1e-40f, 0, -1e-40f, -1, -2, -INFINITY};
    for (const float *value = falling; *value != -INFINITY; value++)
        if (key_of_greatest(value[0]) >= key_of_greatest(value[1])) return false;
    return key_of_greatest(0.0f) == key_of_greatest(-0.0f);
}

int main(void) {
    static const uint64_t masks[] = {0, 7, 0x8000000100000180, UINT64_MAX};
    Arena arena = {.diagnostics = &(Diagnostics){0}};
    unsigned failures = !orders_floats();
    for (uint32_t count = 0; count <= MOST_ITEMS; count++)
        for (unsigned at = 0; at < sizeof masks / sizeof *masks; at++) failures += !sorts(&arena, count, masks[at]);
    arena_free(&arena);
    printf("%u failures\n", failures);
    return failures != 0;
}
