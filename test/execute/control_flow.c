// Irreducible graphs, early exits, and phis that swap or outlive their loop.
// RUN: %loop_cases %s
#include "cases.h"

KERNEL uint32_t two_entries(uint32_t x, uint32_t y, int steps) {
    if (x & 1) goto second;
first:
    x = x * 5 + y;
    if (--steps < 0) return x;
second:
    y ^= x >> 3;
    if (--steps >= 0) goto first;
    return x + y;
}
INTEGER_CASE(two_entries, uint32_t, 32, 3, two_entries(a, b, c % 9))

KERNEL uint64_t three_states(uint32_t bits, uint64_t sum) {
    if (bits % 3 == 0) goto red;
    if (bits % 3 == 1) goto green;
blue:
    sum = sum * 3 + 1;
    if (!(bits >>= 1)) return sum;
    if (bits & 1) goto green;
red:
    sum ^= sum >> 7;
    if (!(bits >>= 1)) return ~sum;
    if (bits & 1) goto blue;
green:
    sum += opaque(bits);
    if (!(bits >>= 1)) return -sum;
    if (bits & 1) goto red;
    goto blue;
}
INTEGER_CASE(three_states, uint64_t, 64, 2, three_states(a & 0xfff, b))

KERNEL void duff_copy(uint8_t *to, const uint8_t *from, int count) {
    int rounds = (count + 3) / 4;
    switch (count % 4) {
    case 0:
        do {
            *to++ = *from++ + 1;
            __attribute__((fallthrough));
        case 3: *to++ = *from++ + 2; __attribute__((fallthrough));
        case 2: *to++ = *from++ + 3; __attribute__((fallthrough));
        case 1: *to++ = *from++ + 4;
        } while (--rounds > 0);
    }
}

CASE(duffs_device) {
    uint8_t bytes[48];
    for (int count = 1; count <= 20; count++) {
        fill_random(bytes, sizeof bytes);
        duff_copy(bytes + 24, bytes, opaque(count));
        record_bytes(bytes, sizeof bytes);
    }
}

// A counted loop inside a cycle that has two entries.
KERNEL uint32_t loop_in_irreducible(uint32_t x, int count) {
    int rounds = 3;
    if (x & 2) goto middle;
    do {
        x ^= 0x55;
    middle:
        for (int i = 0; i < count; i++) x = x * 7 + i;
    } while (--rounds);
    return x;
}
INTEGER_CASE(loop_in_irreducible, uint32_t, 32, 2, loop_in_irreducible(a, b % 6))

KERNEL uint64_t rotate_values(uint32_t x, uint32_t y, uint64_t wide, int count) {
    uint64_t other = 1;
    uint32_t z = 9, previous = 0;
    while (count--) {
        uint64_t swap = wide;
        wide = other, other = swap;
        previous = x, x = y, y = z, z = previous;
    }
    return x + 3 * y + 5 * z + 7 * previous + wide - 2 * other;
}
INTEGER_CASE(rotate_values, uint64_t, 64, 3, rotate_values(a, b, c, b % 8))

KERNEL int search(const uint8_t *cells, int rows, int wanted) {
    int passed = 0;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < 6; column++) {
            int cell = cells[row * 6 + column] % 32;
            if (cell == wanted) return row * 100 + column;
            if (cell == 31) goto done;
            if (cell < 4) break;
            if (cell & 1) continue;
            passed++;
        }
    }
done:
    return -passed;
}

CASE(many_exits) {
    uint8_t cells[36];
    for (int wanted = 0; wanted < 64; wanted++) {
        fill_random(cells, sizeof cells);
        record(search(cells, opaque(wanted % 7), opaque(wanted % 32)));
    }
}

// Neither arm may be run on the other's behalf: the pointer can be null and the divisor 0.
KERNEL int guarded(int *pointer, int divisor, int x) {
    if (pointer && *pointer > x) *pointer = x;
    else if (divisor) x /= divisor;
    else if (pointer) pointer[1]++;
    return x;
}

CASE(guarded_effects) {
    for (int i = 0; i < 24; i++) {
        int cells[2] = {i % 5 * 9, 0};
        record(guarded(opaque_pointer(i & 1 ? cells : 0), opaque(i % 3), opaque(i)));
        record_bytes(cells, sizeof cells);
    }
}

// Conditions that stay live across calls and blocks.
KERNEL uint32_t many_conditions(uint32_t a, uint32_t b, uint32_t c) {
    _Bool p = a < b, q = b < c, r = a == c, s = (int32_t)a<0, t = b & 4, u = a + b> c;
    if (p ^ t) record(a);
    if (q && !s) record(b);
    return (p ? a : b) + (q ? b : c) + (r ? 1 : a) + (s ? c : 2) + (t ? 3 : b) + (u != p ? a : c);
}
INTEGER_CASE(many_conditions, uint32_t, 32, 3, many_conditions(a, b, c))
