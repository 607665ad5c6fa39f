// Blocks are copied along their likely ways, and work moves above branches.
// RUN: %run --cases %s --levels 1:2,2:2,s:2
// RUN: %clang_hexagon -O2 %s | %hexagon | FileCheck %s
#include "cases.h"

#define APART __attribute__((noinline))

// Each case picks the next by itself.
// CHECK-LABEL: interpret:
// CHECK-COUNT-3: jumpr r{{([0-9]|[12][0-9])$}}
// CHECK: .size interpret
APART uint32_t interpret(const uint8_t *code) {
    uint32_t top = 1, under = 2;
    for (;;) switch (*code++) {
        case 0: return top ^ under;
        case 1: top += under; break;
        case 2: top *= *code++ | 1; break;
        case 3: under = top >> 3; break;
        case 4: top ^= under << 7; break;
        case 5: under -= top; break;
        case 6: code += top & 1; break;
        case 7: top = ~top; break;
        default: __builtin_unreachable();
        }
}

CASE(threaded_dispatch) {
    uint8_t code[203] = {0};
    for (int at = 0; at < 200; at++) code[at] = random_word() % 7 + 1;
    for (int start = 0; start < 200; start += 37) record(interpret(code + start));
}

typedef struct Node {
    const struct Node *sides[2];
    int key;
} Node;

// No load through a null pointer may go above its test.
APART int find(const Node *node, int key) {
    int depth = 0;
    for (; node; depth++) {
        if (node->key == key) return depth;
        if (key < node->key) node = node->sides[0];
        else node = node->sides[1], depth += 100;
    }
    return -depth;
}

CASE(tree) {
    Node nodes[15];
    for (int at = 0; at < 15; at++) {
        int reach = ((at + 1) & ~at) / 2;
        nodes[at] = (Node){{reach ? nodes + at - reach : 0, reach ? nodes + at + reach : 0}, 2 * at};
    }
    for (int key = -1; key < opaque(31); key++) record(find(nodes + 7, key));
}

// Nor may a store, unless it takes the test along.
APART void sort_out(const int8_t *from, int8_t *low, int8_t *high) {
    for (int8_t value; (value = *from++);)
        if (value < 0) *low++ = -value;
        else if (value > 50) *high++ = value - 50, *high++ = 1;
}

CASE(guarded_stores) {
    int8_t from[40], low[40] = {0}, high[80] = {0};
    for (int at = 0; at < 40; at++) from[at] = at < 39 ? random_word() | 1 : 0;
    sort_out(from, low, high);
    record_bytes(low, sizeof low), record_bytes(high, sizeof high);
}
