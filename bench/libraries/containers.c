/* stb_ds's arrays and hash maps, under random insertions and deletions. */
// flags: -ffreestanding -fbuiltin -ffp-contract=off -nostdlibinc -Ibench/libraries/include -idirafter /usr/include
#include "library.h"

#define STB_DS_IMPLEMENTATION
#include <stb/stb_ds.h>

static void use_array(void) {
    int16_t *array = 0;
    arrput(array, 1);
    for (int i = 0; i < 200; i++) {
        int place = random_between(0, arrlen(array) - 1);
        if (place % 4 == 1) arrdel(array, place);
        else arrins(array, place, (int16_t)random_word());
    }
    show("array", array, arrlen(array) * sizeof *array);
}

static void use_map(void) {
    struct {
        uint64_t key, value;
    } *map = 0;
    for (int i = 0; i < 400; i++) {
        uint64_t key = random_between(0, 150) * 0x100000001b3ull, old = hmget(map, key);
        if (random_between(0, 3)) hmput(map, key, old * 31 + i);
        else (void)hmdel(map, key);
    }
    show("map", map, hmlen(map) * sizeof *map);
}

static void use_text_map(void) {
    struct {
        char *key;
        int value;
    } *map = 0;
    int counts[200];
    sh_new_arena(map);
    for (int i = 0; i < COUNT(counts); i++) {
        char key[5] = {0};
        for (int at = random_between(0, 3); at >= 0; at--) key[at] = random_between('a', 'c');
        counts[i] = shget(map, key);
        shput(map, key, counts[i] + 1);
    }
    show("text map", counts, sizeof counts);
}

void exercise(void) {
    stbds_rand_seed(random_word());
    use_array();
    use_map();
    use_text_map();
    size_t hash = stbds_hash_bytes(random_bytes(99), random_between(0, 99), 7);
    show("hash", &hash, sizeof hash);
}
