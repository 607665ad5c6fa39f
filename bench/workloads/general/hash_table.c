// Open-addressing string table with insertion, look-up and tombstones.
// expect: 0x0f8eb246
#include "workload.h"

enum { EMPTY, LIVE, DEAD };

typedef struct {
    const char *key;
    uint32_t hash;
    uint16_t value;
    uint8_t state;
} Slot;

typedef struct {
    Slot *slots;
    uint32_t mask, count;
} Table;

static Slot slots[256];
static char names[260][16];
static int32_t found[260];
static uint32_t total;

static uint32_t hash_string(const char *s) {
    uint32_t h = 5381;
    while (*s) h = h * 33 ^ (uint8_t)*s++;
    return h ^ h >> 15;
}

static int same(const char *a, const char *b) {
    while (*a && *a == *b) {
        a++;
        b++;
    }
    return *a == *b;
}

KERNEL Slot *table_find(const Table *t, const char *key) {
    uint32_t h = hash_string(key);
    for (uint32_t i = h, step = 1;; i += step++) {
        Slot *s = &t->slots[i & t->mask];
        if (s->state == EMPTY) return NULL;
        if (s->state == LIVE && s->hash == h && same(s->key, key)) return s;
    }
}

KERNEL void table_put(Table *t, const char *key, uint16_t value) {
    uint32_t h = hash_string(key);
    Slot *spare = NULL;
    for (uint32_t i = h, step = 1;; i += step++) {
        Slot *s = &t->slots[i & t->mask];
        if (s->state == LIVE) {
            if (s->hash == h && same(s->key, key)) {
                s->value += value;
                return;
            }
            continue;
        }
        if (!spare) spare = s;
        if (s->state == EMPTY) break;
    }
    *spare = (Slot){key, h, value, LIVE};
    t->count++;
}

KERNEL int table_remove(Table *t, const char *key) {
    Slot *s = table_find(t, key);
    if (!s) return 0;
    s->state = DEAD;
    t->count--;
    return 1;
}

void setup(void) {
    for (int i = 0; i < 260; i++) {
        int n = 3 + rnd() % 12;
        for (int k = 0; k < n; k++) names[i][k] = 'a' + rnd() % 26;
    }
}

void run(void) {
    Table t = {slots, opaque(255), 0};
    for (int i = 0; i < 190; i++) table_put(&t, names[i], i);
    for (int i = 0; i < 260; i += 3) table_remove(&t, names[i]);
    for (int i = 150; i < 230; i++) table_put(&t, names[i], 7);
    for (int i = 0; i < 260; i++) {
        Slot *s = table_find(&t, names[i]);
        found[i] = s ? s->value : -1;
    }
    total = t.count;
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, found, sizeof found);
    h = hash_bytes(h, &total, sizeof total);
    return h;
}
