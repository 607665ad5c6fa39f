#include "support/sort.h"

#include "support/bits.h"

enum { FEW_ITEMS = 48, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

typedef struct {
    uint64_t key;
    uint32_t index;
} Keyed;

static void sort_by_insertion(Keyed *keyed, uint32_t count) {
    for (uint32_t next = 1; next < count; next++) {
        Keyed item = keyed[next], *place = &keyed[next];
        for (; place != keyed && place[-1].key > item.key; place--) *place = place[-1];
        *place = item;
    }
}

static void sort_by_digit(const Keyed *from, Keyed *to, uint32_t count, unsigned shift) {
    uint32_t starts[DIGITS + 1] = {0};
    for (uint32_t at = 0; at < count; at++) starts[(from[at].key >> shift) % DIGITS + 1]++;
    for (unsigned digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
    for (uint32_t at = 0; at < count; at++) to[starts[(from[at].key >> shift) % DIGITS]++] = from[at];
}

/* From the lowest digit up, and only by those in which keys differ. */
static const Keyed *sort_by_radix(Arena *arena, Keyed *keyed, uint32_t count) {
    Keyed *spare = arena_take(arena, count * sizeof *spare);
    uint64_t differing = 0;
    for (uint32_t at = 1; at < count; at++) differing |= keyed[at].key ^ keyed[0].key;
    for (; differing; differing &= ~low_mask(trailing_zeros(differing) + DIGIT_BITS)) {
        sort_by_digit(keyed, spare, count, trailing_zeros(differing));
        SWAP(keyed, spare);
    }
    return keyed;
}

void sort_by_key(Arena *arena, void *items, uint32_t count, size_t item_size, uint64_t (*key_of)(const void *item)) {
    if (count < 2) return;
    Arena before = *arena;
    const char *given = arena_copy(arena, items, count * item_size);
    Keyed *keyed = arena_take(arena, count * sizeof *keyed);
    for (uint32_t at = 0; at < count; at++) keyed[at] = (Keyed){key_of(given + at * item_size), at};
    if (count <= FEW_ITEMS) sort_by_insertion(keyed, count);
    const Keyed *sorted = count <= FEW_ITEMS ? keyed : sort_by_radix(arena, keyed, count);
    for (uint32_t at = 0; at < count; at++)
        memcpy((char *)items + at * item_size, given + sorted[at].index * item_size, item_size);
    arena_rewind(arena, before);
}
