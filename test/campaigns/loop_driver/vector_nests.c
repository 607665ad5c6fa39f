/* Runs each kernel of vector_nests.py at many counts, and prints a checksum for each. Its arrays start or end at a guard page,
 * or lie at any alignment, or overlap. */
#include "vector_nests.h"

#include "program.h"
#include "zones.h"

enum { TRIALS = 40, MARGIN = 16, MOST_INNER_TRIPS = 19, MOST_TRIPS = 300, STOCK_WORDS = 8192 };
typedef uint32_t __attribute__((may_alias)) Word;

static const int counts[] = {0,  1,  2,  3,  4,  5,  7,   8,   9,   15,  16,  17,
                             31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257};
static Word stocks[3][STOCK_WORDS]; /* any bits; few values, so that there are ties; floats */
static uint32_t state;
uint8_t small_table[256];

/* Each kernel has the same trials, whichever others are with it. */
static int below(int bound) { return (int)((state = state * 1664525 + 1013904223) >> 8) % bound; }

static void fill_stocks(void) {
    static const uint32_t edges[] = {0,          0x80000000, 0x7fffffff, 0x80008000,
                                     0x7fff7fff, 0xffffffff, 0x80808080, 0x00010001};
    for (int at = 0; at < STOCK_WORDS; at++) {
        float whole = (float)((int)(rnd() % 41) - 20);
        stocks[0][at] = rnd();
        stocks[1][at] = rnd() % 2 ? edges[rnd() % 8] : rnd() % 16;
        memcpy(&stocks[2][at], &whole, sizeof whole);
    }
    memcpy(small_table, stocks[0], sizeof small_table);
}

static int place_in_zone(int bytes, int element_bytes) {
    int way = below(4);
    return way == 0 ? 0 : way == 1 ? 1024 + below(128) / element_bytes * element_bytes : ZONE_BYTES - bytes;
}

/* The words that hold an array, and a few more. */
static Word *surroundings(int zone, int offset, int bytes, int *count) {
    int first = offset > MARGIN ? (offset - MARGIN) / 4 : 0, end = (offset + bytes + MARGIN) / 4;
    *count = (end < ZONE_BYTES / 4 ? end : ZONE_BYTES / 4) - first;
    return (Word *)zone_start(zone) + first;
}

static uint32_t run_once(const Row *row, int trial) {
    int n = trial < COUNT(counts) ? counts[trial] : below(MOST_TRIPS + 1), m = below(n > 70 ? 6 : MOST_INNER_TRIPS + 1);
    int bytes[ARRAYS] = {0}, zones[ARRAYS] = {0, 1, 2, 3}, offsets[ARRAYS], count;
    const Word *stock = stocks[row->has_floats ? 2 : below(3) == 0];
    row->measure(n, m, bytes);
    for (int at = 0; at < ARRAYS; at++) offsets[at] = place_in_zone(bytes[at], row->element_bytes[at]);
    if (!row->is_restricted && below(3) == 0) {
        int moved = below(2), other = (moved + 1 + below(ARRAYS - 1)) % ARRAYS, reach = below(3) ? 6 : n + 2;
        zones[moved] = other, offsets[other] = 8192;
        offsets[moved] = 8192 + (below(2 * reach + 1) - reach) * row->element_bytes[moved];
    }
    char *arrays[ARRAYS];
    for (int at = 0; at < ARRAYS; at++) {
        Word *words = surroundings(zones[at], offsets[at], bytes[at], &count);
        for (const Word *from = stock + below(1024); count--;) *words++ = *from++;
        arrays[at] = zone_start(zones[at]) + offsets[at];
    }
    uint32_t hash = row->kernel(arrays[0], arrays[1], arrays[2], arrays[3], n, m);
    for (int at = 0; at < 2; at++)
        for (const Word *word = surroundings(zones[at], offsets[at], bytes[at], &count); count--; word++)
            hash = (hash << 5 | hash >> 27) * 9 + (row->has_floats && *word == 0x80000000 ? 0 : *word);
    return hash;
}

int main(int argc, char **argv) {
    (void)argc, (void)argv;
    fill_stocks();
    guard_zones();
    for (const Row *row = rows; row->kernel; row++) {
        uint32_t hash = 0;
        state = (uint32_t)(row->element_bytes[0] + 5 * row->element_bytes[2]);
        for (int trial = 0; trial < TRIALS; trial++) hash = hash * 31 + run_once(row, trial);
        print_hex(hash);
    }
    return 0;
}
