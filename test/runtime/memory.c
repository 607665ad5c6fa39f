// Hexagon's memory functions at every alignment, with the bytes around the destination left alone.
// RUN: %run --cases --lane hexagon %s
// flags: -fno-builtin
#include "cases.h"

int bcmp(const void *a, const void *b, size_t size);
#ifdef __hexagon__
void *__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes(void *to, const void *from, size_t size);
#else
#define __hexagon_memcpy_likely_aligned_min32bytes_mult8bytes memcpy
#endif

enum { APART = 64 };
static ALIGNED(8) uint8_t bytes[2 * APART];

static void try_copy(void *copy(void *, const void *, size_t), int to, int from, size_t size) {
    for (int i = 0; i < COUNT(bytes); i++) bytes[i] = (uint8_t)(i * 7 + size);
    record((uint8_t *)copy(bytes + to, bytes + from, size) - bytes);
    record_bytes(bytes, sizeof bytes);
}

CASE(copy) {
    for (int offsets = 0; offsets < 64; offsets++)
        for (size_t size = 0; size < 42; size++) try_copy(memcpy, 8 + offsets % 8, APART + offsets / 8, size);
}

CASE(copy_pairs) {
    for (int offsets = 0; offsets < 64; offsets++)
        for (size_t size = 32; size <= 48; size += 8)
            try_copy(__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes, 8 + offsets % 8, APART + offsets / 8, size);
}

CASE(move) {
    for (int to = 24; to < 32; to++)
        for (int from = to - 18; from <= to + 18; from++)
            for (size_t size = 0; size < 60; size += 1 + random_word() % 7) try_copy(memmove, to, from, size);
}

CASE(set) {
    for (int to = 8; to < 16; to++) {
        for (size_t size = 0; size < 50; size++) {
            record((uint8_t *)memset(bytes + to, (int)random_word(), size) - bytes);
            record_bytes(bytes, sizeof bytes);
        }
    }
}

// A later difference of the other sign must not count, nor one past the end.
CASE(compare) {
    for (int offsets = 0; offsets < 64; offsets++) {
        uint8_t *a = bytes + offsets % 8, *b = bytes + APART + offsets / 8;
        for (size_t at = 0; at < 26; at++) {
            for (int i = 0; i < 32; i++) a[i] = b[i] = (uint8_t)random_word();
            a[at] ^= 0x80, a[at + 1] = b[at], b[at + 1] = a[at];
            for (size_t size = 0; size < 28; size += 1 + random_word() % 3) {
                int order = memcmp(a, b, size);
                record((order > 0) - (order < 0));
                record(bcmp(a, b, size) != 0);
            }
        }
    }
}
