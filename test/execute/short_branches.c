// Code that moves above branches, is given a guard, or is repeated: no load may run that the source would not run.
// RUN: %cases %s
#include "cases.h"

typedef struct Node {
    struct Node *next;
    int key, value;
} Node;

KERNEL int find(const Node *node, int key) {
    while (node && node->key != key) node = node->next;
    return node ? node->value : -1;
}

KERNEL int common_length(const char *first, const char *second) {
    int length = 0;
    while (first[length] && first[length] == second[length]) length++;
    return length;
}

KERNEL int two_tests(const int *first, const int *second, int scale) {
    if (!first) return (int)opaque_wide(1);
    if (!second) return (int)opaque_wide(2) + *first;
    return *first * scale + (int)opaque_wide(*second);
}

CASE(lists) {
    Node nodes[9];
    for (int at = 0; at < 9; at++) nodes[at] = (Node){at < 8 ? &nodes[at + 1] : 0, at, (int)random_word()};
    for (int key = -1; key < 10; key++) record(find(opaque_pointer(nodes), key)), record(find(opaque_pointer(0), key));
}

CASE(strings) {
    char text[] = "abcdefghijk";
    for (int at = 10; at >= 0; at--)
        text[at] = at % 2 ? 0 : '-', record(common_length(text, opaque_pointer("abcdefghijk")));
}

CASE(null_pointers) {
    int value = 7;
    for (int at = 0; at < 4; at++)
        record(two_tests(opaque_pointer(at & 1 ? &value : 0), opaque_pointer(at & 2 ? &value : 0), at));
}

INTEGER_CASE(guarded_add, uint32_t, 32, 3, a > b ? c + 100 : c)
INTEGER_CASE(guarded_logic, uint32_t, 32, 3, (int16_t)a < 0 ? b ^ c : b)
INTEGER_CASE(guarded_difference, uint32_t, 32, 3, (int8_t)a >= 0 ? b - c : a)
INTEGER_CASE(narrow_tests, uint32_t, 32, 3, (uint8_t)a <= 200 ? b & c : (uint16_t)b > 9 ? a | c : c)

// Constants whose low word is zero, on normal and denormal doubles.
CASE(short_factors) {
    for (int at = 0; at < 4096; at++) {
        uint64_t bits = (uint64_t)at << 52 | ((uint64_t)random_word() << 32 | random_word()) >> (12 + at % 5 * 9);
        double value = __builtin_bit_cast(double, opaque_wide(at % 8 ? bits : bits >> 12));
        record_real(value * 10), record_real(value * -0x1.fffffp900), record_real(value * 0x1.00001p-1000);
    }
}
