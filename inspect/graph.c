/* Tarjan's method. Outside a search each node's number is DONE, so edges that leave the chosen nodes are passed over. */
#include "inspect/graph.h"

#include "support/bits.h"

#define DONE UINT32_MAX

typedef struct {
    uint32_t node, next, finished_before;
} Visit;

typedef struct {
    Graph *graph;
    VECTOR(Visit) path;
    IndexVector finished; /* and in no component yet */
    uint32_t count;
    Components found;
} Search;

Graph graph_create(Arena *arena, uint32_t count) {
    Graph graph = {arena, NEW_ARRAY(arena, IndexVector, count), NEW_ARRAY(arena, uint32_t, count),
                   NEW_ARRAY(arena, uint32_t, count)};
    for (uint32_t at = 0; at < count; at++) graph.number[at] = DONE;
    return graph;
}

static void enter(Search *search, uint32_t node) {
    search->graph->number[node] = search->graph->low[node] = ++search->count;
    PUSH(search->graph->arena, search->path, (Visit){node, 0, search->finished.count});
}

static void leave(Search *search) {
    Graph *graph = search->graph;
    Visit visit = POP(search->path);
    PUSH(graph->arena, search->finished, visit.node);
    if (graph->low[visit.node] < graph->number[visit.node]) {
        uint32_t *above = &graph->low[LAST(search->path).node];
        *above = MIN(*above, graph->low[visit.node]);
        return;
    }
    uint32_t count = search->finished.count - visit.finished_before;
    IndexVector component = {
        arena_copy(graph->arena, search->finished.items + visit.finished_before, count * sizeof count), count, count};
    search->finished.count = visit.finished_before;
    EACH (member, component) graph->number[member] = DONE;
    PUSH(graph->arena, search->found, component);
}

static void advance(Search *search) {
    Graph *graph = search->graph;
    Visit *visit = &LAST(search->path);
    if (visit->next == graph->successors[visit->node].count) {
        leave(search);
        return;
    }
    uint32_t next = graph->successors[visit->node].items[visit->next++];
    if (graph->number[next]) graph->low[visit->node] = MIN(graph->low[visit->node], graph->number[next]);
    else enter(search, next);
}

Components graph_components(Graph *graph, IndexVector nodes) {
    Search search = {.graph = graph};
    EACH (node, nodes) graph->number[node] = 0;
    EACH (node, nodes) {
        if (!graph->number[node]) enter(&search, node);
        while (search.path.count) advance(&search);
    }
    return search.found;
}
