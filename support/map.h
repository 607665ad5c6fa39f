/* support/map.h: a hash map from 64-bit keys to 64-bit values, in an arena. A zeroed map is empty.
 *
 * There is no iteration, so keying on addresses cannot make the output vary. */
#ifndef LINDY_SUPPORT_MAP_H
#define LINDY_SUPPORT_MAP_H

#include "support/arena.h"

#include <stdint.h>

typedef struct {
    uint64_t key, value;
} MapEntry;

typedef struct {
    MapEntry *entries; /* the key of an unused one is 0 */
    uint32_t count, capacity;
    uint64_t value_of_zero;
} Map;

/* Makes room for this many keys, which saves growing step by step. */
void map_reserve(Arena *arena, Map *map, uint32_t count);

static inline uint64_t key_of_pair(uint32_t first, uint32_t second) { return (uint64_t)first << 32 | second; }

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

static inline MapEntry *map_probe(const Map *map, uint64_t key) {
    for (uint64_t at = hash_mix(key >> 32, key);; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || entry->key == key) return entry;
    }
}

/* The value for a key, added as 0 if it is new. The pointer is good until the next addition. */
static inline uint64_t *map_at(Arena *arena, Map *map, uint64_t key) {
    if (!key) return &map->value_of_zero;
    if (map->count * 2 >= map->capacity) map_reserve(arena, map, map->count + 1);
    MapEntry *entry = map_probe(map, key);
    map->count += !entry->key;
    entry->key = key;
    return &entry->value;
}

/* The value for a key, or 0. */
static inline uint64_t map_get(const Map *map, uint64_t key) {
    return !key ? map->value_of_zero : map->capacity ? map_probe(map, key)->value : 0;
}

uint64_t hash_string(const char *text);

#endif
