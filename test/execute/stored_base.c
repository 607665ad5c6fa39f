// A store with write-back must not store its own base, which is UNPREDICTABLE. The disassembler would refuse it.
// RUN: %loop_cases %s
#include "cases.h"

typedef struct {
    int value;
    void *link;
} Node;

KERNEL void chain_nodes(Node *restrict node, int count, int value, int *restrict squares) {
    void *link = node;
    for (int at = 0; at < count; at++, node++) {
        *node = (Node){value, link};
        link = 0;
        squares[at] = squares[at] * squares[at] * value;
    }
}

KERNEL void chain_words(void **restrict word, int count, int *restrict squares) {
    void *link = word;
    for (int at = 0; at < count; at++, link = 0) {
        *word++ = link;
        squares[at] *= squares[at];
    }
}

CASE(chains) {
    Node nodes[6];
    void *words[6];
    int squares[] = {1, 2, 3, 4, 5, 6};
    chain_nodes(nodes, opaque(6), opaque(3), squares);
    chain_words(words, opaque(6), squares);
    for (int at = 0; at < 6; at++) record((nodes[at].link == nodes) + 2 * (words[at] == words) + 4 * squares[at]);
}
