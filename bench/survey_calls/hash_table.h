/* A use of uthash, which is all macros. */
#include <uthash.h>

typedef struct {
    int key, count;
    UT_hash_handle hh;
} Entry;

static int by_count(const Entry *first, const Entry *second) { return first->count - second->count; }

int count_keys(const int *keys, int count) {
    Entry *table = NULL, *entry;
    for (int at = 0; at < count; at++) {
        int key = keys[at] >> 11;
        HASH_FIND_INT(table, &key, entry);
        if (!entry) {
            entry = calloc(1, sizeof *entry), entry->key = key;
            HASH_ADD_INT(table, key, entry);
        }
        entry->count++;
    }
    HASH_SORT(table, by_count);
    return table->key + HASH_COUNT(table);
}
