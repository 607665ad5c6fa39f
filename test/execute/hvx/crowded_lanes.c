// Look-ups that the vectoriser leaves in scalars, 128 at a time, and whole vectors that may or may not overlap.
// RUN: %cases --lane autohvx %s
#include "cases.h"

typedef uint8_t Block __attribute__((vector_size(128), aligned(128)));
enum { LENGTH = 300, BLOCKS = 40 };

KERNEL void look_up(const uint8_t *restrict in, uint8_t *restrict out, const uint8_t *restrict table, int count) {
    for (int i = 0; i < count; i++) out[i] = table[in[i]];
}

KERNEL void mix(const Block *in, Block *out, int count) {
    for (int i = 0; i < count; i++) out[i] = (in[i] + 3) ^ (in[i] >> 1);
}

CASE(look_ups) {
    static uint8_t in[LENGTH], out[LENGTH], table[256];
    fill_random(in, sizeof in), fill_random(table, sizeof table);
    look_up(in, out, table, (int)opaque_wide(LENGTH));
    record_bytes(out, sizeof out);
}

CASE(overlapping_blocks) {
    static Block blocks[2 * BLOCKS];
    for (int start = 0; start <= BLOCKS; start += start < 3 ? 1 : 6) {
        fill_random(blocks, sizeof blocks);
        mix(opaque_pointer(blocks + 1), opaque_pointer(blocks + start), 33);
        record_bytes(blocks, sizeof blocks);
    }
}
