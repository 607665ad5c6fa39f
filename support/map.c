#include "support/map.h"

#include <stdbool.h>

typedef struct MapEntry {
    uint64_t key, value;
    bool used;
} MapEntry;

static MapEntry *probe(const Map *map, uint64_t key) {
    for (uint64_t at = hash_mix(key >> 32, key);; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->used || entry->key == key) return entry;
    }
}

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
    for (uint32_t at = 0; at < old.capacity; at++)
        if (old.entries[at].used) *probe(map, old.entries[at].key) = old.entries[at];
}

uint64_t *map_at(Arena *arena, Map *map, uint64_t key) {
    if (map->count * 2 >= map->capacity) grow(arena, map);
    MapEntry *entry = probe(map, key);
    map->count += !entry->used;
    entry->used = true;
    entry->key = key;
    return &entry->value;
}

uint64_t map_get(const Map *map, uint64_t key) { return map->capacity ? probe(map, key)->value : 0; }

uint64_t hash_string(const char *text) {
    uint64_t hash = 1;
    while (*text) hash = hash_mix(hash, (unsigned char)*text++);
    return hash;
}
