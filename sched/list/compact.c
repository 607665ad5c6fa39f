#include "sched/list/compact.h"

#include "sched/resources.h"

/* Each cycle is given two places, and the odd one starts empty. */
enum { PLACES_PER_CYCLE = 2, FARTHEST_MOVE = 16, NEAREST_PARTNERS = 8, MOST_MEMBERS = 6 };

typedef struct {
    uint32_t count, nodes[MOST_MEMBERS]; /* in their first order */
} Packet;

typedef struct {
    const DepGraph *graph;
    const Function *function;
    bool may_slow;
    int32_t *place, place_count;
    Packet *packets;
    Reservations table;
} Compactor;

typedef struct {
    int32_t first, last;
} Window;

static int32_t gap(const Compactor *compactor, Dep dep) {
    return compactor->may_slow ? !!dep.latency : dep.latency * PLACES_PER_CYCLE;
}

static Window window_of(const Compactor *compactor, uint32_t index) {
    const Node *node = &compactor->graph->nodes[index];
    int32_t now = compactor->place[index];
    Window window = {MAX(now - FARTHEST_MOVE, 0), MIN(now + FARTHEST_MOVE, compactor->place_count - 1)};
    if (insn_is(node->insn, IS_TERMINATOR | IS_CALL) || !node->usage.slots) return (Window){now, now};
    /* A later block may be waiting for what it loads. */
    if (!compactor->may_slow && insn_is(node->insn, READS_MEMORY)) window.last = now;
    EACH (dep, node->predecessors)
        if (!dep.distance) window.first = MAX(window.first, compactor->place[dep.node] + gap(compactor, dep));
    EACH (dep, node->successors)
        if (!dep.distance) window.last = MIN(window.last, compactor->place[dep.node] - gap(compactor, dep));
    return window;
}

static void enter(Compactor *compactor, uint32_t node, int32_t place) {
    Packet *packet = &compactor->packets[place];
    uint32_t at = packet->count++;
    for (; at && packet->nodes[at - 1] > node; at--) packet->nodes[at] = packet->nodes[at - 1];
    packet->nodes[at] = node;
    compactor->place[node] = place;
}

static int bytes_at(const Compactor *compactor, int32_t place) {
    const Packet *packet = &compactor->packets[place];
    const Insn *members[MOST_MEMBERS];
    for (uint32_t at = 0; at < packet->count; at++) members[at] = compactor->graph->nodes[packet->nodes[at]].insn;
    return target_of(compactor->function)->issue.packet_bytes(members, packet->count);
}

/* Returns the bytes that the move saves. */
static int move(Compactor *compactor, uint32_t node, int32_t to) {
    int32_t from = compactor->place[node];
    int before = bytes_at(compactor, from) + bytes_at(compactor, to);
    Packet *packet = &compactor->packets[from];
    uint32_t kept = 0;
    for (uint32_t at = 0; at < packet->count; at++)
        if (packet->nodes[at] != node) packet->nodes[kept++] = packet->nodes[at];
    packet->count = kept;
    enter(compactor, node, to);
    return before - bytes_at(compactor, from) - bytes_at(compactor, to);
}

static bool fits(Compactor *compactor, int32_t place) {
    const Packet *packet = &compactor->packets[place];
    if (compactor->table.cycles.count) compactor->table.cycles.items[0] = (Cycle){0};
    for (uint32_t at = 0; at < packet->count; at++) {
        const Node *node = &compactor->graph->nodes[packet->nodes[at]];
        bool takes_new_value = false;
        EACH (dep, node->predecessors)
            takes_new_value |= dep.is_new_value && !dep.distance && compactor->place[dep.node] == place;
        Usage usage = target_of(compactor->function)->issue.usage(compactor->function, node->insn, takes_new_value);
        if (!reserve(&compactor->table, usage, 0)) return false;
    }
    return true;
}

static bool join_a_packet(Compactor *compactor, uint32_t node) {
    Window window = window_of(compactor, node);
    int32_t home = compactor->place[node];
    for (int32_t place = window.first; place <= window.last; place++) {
        uint32_t count = compactor->packets[place].count;
        if (place == home || !count || count == MOST_MEMBERS) continue;
        if (move(compactor, node, place) > 0 && fits(compactor, place)) return true;
        move(compactor, node, home);
    }
    return false;
}

static bool meet_at(Compactor *compactor, uint32_t node, uint32_t partner, int32_t place) {
    int32_t home = compactor->place[node], other_home = compactor->place[partner];
    int gain = move(compactor, node, place);
    Window window = window_of(compactor, partner);
    if (window.first <= place && place <= window.last) {
        if (gain + move(compactor, partner, place) > 0 && fits(compactor, place)) return true;
        move(compactor, partner, other_home);
    }
    move(compactor, node, home);
    return false;
}

static void start_a_packet(Compactor *compactor, uint32_t node) {
    Window window = window_of(compactor, node);
    for (uint32_t partner = node + 1; partner < MIN(compactor->graph->count, node + NEAREST_PARTNERS); partner++) {
        Window other = window_of(compactor, partner);
        int32_t place = MAX(window.first, other.first), last = MIN(window.last, other.last);
        while (place <= last && compactor->packets[place].count) place++;
        if (place <= last && meet_at(compactor, node, partner, place)) return;
    }
}

void compact_schedule(const DepGraph *graph, GraphKind kind, ListSchedule *schedule) {
    const Function *function = graph->function;
    const Block *block = graph->nodes[0].insn->block;
    /* Vector loads hide old values from their packets, which no window says. */
    if (function->frame.has_vectors || block->kernel.stages || (kind == GRAPH_LOOP && !function->optimise_size)) return;
    Compactor compactor = {.graph = graph,
                           .function = function,
                           .may_slow = function->optimise_size && kind != GRAPH_LOOP,
                           .place = schedule->cycle,
                           .place_count = PLACES_PER_CYCLE * schedule->cycle[schedule->order[graph->count - 1]] + 1,
                           .table = {.function = function}};
    compactor.packets = NEW_ARRAY(function->scratch, Packet, compactor.place_count);
    for (uint32_t node = 0; node < graph->count; node++) {
        int32_t place = PLACES_PER_CYCLE * schedule->cycle[node];
        REQUIRE(function, compactor.packets[place].count < MOST_MEMBERS, "a packet has too many members");
        enter(&compactor, node, place);
    }
    for (uint32_t node = 0; node < graph->count; node++)
        if (!join_a_packet(&compactor, node) && compactor.may_slow) start_a_packet(&compactor, node);
    uint32_t *next = schedule->order;
    for (const Packet *packet = compactor.packets; packet < compactor.packets + compactor.place_count; packet++)
        for (uint32_t at = 0; at < packet->count; at++) *next++ = packet->nodes[at];
}
