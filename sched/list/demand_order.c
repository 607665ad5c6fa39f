#include "sched/list/demand_order.h"

#include "analysis/alias.h"

enum { MOST_ALIAS_TESTS = 1 << 17 };

typedef struct {
    const DepGraph *graph;
    uint32_t *order, placed;
    uint32_t *depth; /* of the chain that ends in each node */
    bool *is_read, *is_placed;
    uint32_t alias_tests;
} Orderer;

static bool may_move(const Function *function, const Insn *insn) {
    EACH_WHERE (operand, insn, operand_is_virtual(operand))
        if (sole_register(function, operand->reg)) return false;
    return !insn_is(insn, HAS_EFFECTS | IS_TERMINATOR) && !insn_names_physical(insn) &&
           !(insn_accesses_memory(insn) && insn->memory->is_volatile);
}

/* Stores keep their order, and the loads from `first` on may come after this one only if their objects differ. */
static bool holds_loads(Orderer *orderer, uint32_t first, uint32_t index) {
    const Insn *store = orderer->graph->nodes[index].insn;
    if (!insn_is(store, WRITES_MEMORY)) return false;
    MemoryFacts facts = *store->memory;
    facts.alias_type = NULL;
    for (uint32_t at = first; at < index; at++) {
        const Insn *load = orderer->graph->nodes[at].insn;
        if (orderer->alias_tests++ > MOST_ALIAS_TESTS ||
            (insn_is(load, READS_MEMORY) && facts_may_alias(load->memory, &facts)))
            return true;
    }
    return false;
}

/* The node that gives an input and is not yet placed, or NO_NODE. */
static uint32_t waiting_def(const Orderer *orderer, const Operand *use) {
    uint32_t def = graph_index(orderer->graph, reg_def(orderer->graph->function, use->reg));
    return def == NO_NODE || orderer->is_placed[def] ? NO_NODE : def;
}

static void place_tree(Orderer *orderer, uint32_t root) {
    IndexVector stack = {0};
    PUSH(orderer->graph->function->scratch, stack, root);
    while (stack.count) {
        uint32_t top = LAST(stack), deepest = NO_NODE;
        EACH_VIRTUAL_USE (use, orderer->graph->nodes[top].insn) {
            uint32_t def = waiting_def(orderer, use);
            if (def != NO_NODE && (deepest == NO_NODE || orderer->depth[def] > orderer->depth[deepest])) deepest = def;
        }
        if (deepest != NO_NODE) PUSH(orderer->graph->function->scratch, stack, deepest);
        else orderer->is_placed[top] = true, orderer->order[orderer->placed++] = POP(stack);
    }
}

uint32_t *order_by_demand(const DepGraph *graph) {
    Arena *scratch = graph->function->scratch;
    Orderer orderer = {.graph = graph,
                       .order = NEW_ARRAY(scratch, uint32_t, graph->count),
                       .depth = NEW_ARRAY(scratch, uint32_t, graph->count),
                       .is_read = NEW_ARRAY(scratch, bool, graph->count),
                       .is_placed = NEW_ARRAY(scratch, bool, graph->count)};
    for (uint32_t at = 0, first = 0; at < graph->count; at++) {
        const Insn *insn = graph->nodes[at].insn;
        bool ends_run = !may_move(graph->function, insn) || at + 1 == graph->count || holds_loads(&orderer, first, at);
        EACH_VIRTUAL_USE (use, insn) {
            uint32_t def = waiting_def(&orderer, use);
            if (def == NO_NODE) continue;
            orderer.depth[at] = MAX(orderer.depth[at], orderer.depth[def] + 1);
            orderer.is_read[def] |= !ends_run && !insn_is(graph->nodes[def].insn, WRITES_MEMORY);
        }
        for (; ends_run && first <= at; first++)
            if (!orderer.is_read[first]) place_tree(&orderer, first);
    }
    return orderer.order;
}
