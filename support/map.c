#include "support/map.h"

static void resize(Arena *arena, Map *map, uint32_t capacity) {
    Map old = *map;
    map->capacity = capacity;
    map->entries = NEW_ARRAY(arena, MapEntry, capacity);
    for (uint32_t at = 0; at < old.capacity; at++)
        if (old.entries[at].key) *map_probe(map, old.entries[at].key) = old.entries[at];
}

void map_reserve(Arena *arena, Map *map, uint32_t count) {
    uint32_t capacity = map->capacity ? map->capacity : 16;
    while (capacity / 2 < count) capacity *= 2;
    if (capacity != map->capacity) resize(arena, map, capacity);
}

uint64_t hash_string(const char *text) {
    uint64_t hash = 1;
    while (*text) hash = hash_mix(hash, (unsigned char)*text++);
    return hash;
}
