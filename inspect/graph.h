/* inspect/graph.h: the strongly connected parts of a graph, without recursion. */
#ifndef LINDY_INSPECT_GRAPH_H
#define LINDY_INSPECT_GRAPH_H

#include "support/vector.h"

typedef struct {
    Arena *arena;
    IndexVector *successors; /* of each node */
    uint32_t *number, *low;  /* for the search */
} Graph;

typedef VECTOR(IndexVector) Components;

Graph graph_create(Arena *arena, uint32_t count);

/* Of the part of the graph that has these nodes. A component comes after all that it leads to. Within it, a node comes after those
 * that the search went on to from it. */
Components graph_components(Graph *graph, IndexVector nodes);

#endif
