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
static bool holds_loads(Orderer *orderer, uint32_t first, const Insn *store) {
    if (!insn_is(store, WRITES_MEMORY)) return false;
    MemoryFacts facts = *store->memory;
    facts.alias_type = NULL;
    for (uint32_t at = first; at < store->mark; at++) {
        const Insn *load = orderer->graph->nodes[at].insn;
        if (orderer->alias_tests++ > MOST_ALIAS_TESTS ||
            (insn_is(load, READS_MEMORY) && facts_may_alias(load->memory, &facts)))
            return true;
    }
    return false;
}

/* The node that gives an input and is not yet placed, or NULL. */
static const Insn *waiting_def(const Orderer *orderer, const Insn *insn, const Operand *use) {
    const Insn *def = reg_def(orderer->graph->function, use->reg);
    return def->block == insn->block && def->op != OP_PHI && !orderer->is_placed[def->mark] ? def : NULL;
}

static void place_tree(Orderer *orderer, uint32_t root) {
    IndexVector stack = {0};
    PUSH(orderer->graph->function->scratch, stack, root);
    while (stack.count) {
        const Insn *insn = orderer->graph->nodes[LAST(stack)].insn, *deepest = NULL;
        EACH_VIRTUAL_USE (use, insn) {
            const Insn *def = waiting_def(orderer, insn, use);
            if (def && (!deepest || orderer->depth[def->mark] > orderer->depth[deepest->mark])) deepest = def;
        }
        if (deepest) PUSH(orderer->graph->function->scratch, stack, deepest->mark);
        else orderer->is_placed[insn->mark] = true, orderer->order[orderer->placed++] = POP(stack);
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
        bool ends_run =
            !may_move(graph->function, insn) || at + 1 == graph->count || holds_loads(&orderer, first, insn);
        EACH_VIRTUAL_USE (use, insn) {
            const Insn *def = waiting_def(&orderer, insn, use);
            if (!def) continue;
            orderer.depth[at] = MAX(orderer.depth[at], orderer.depth[def->mark] + 1);
            orderer.is_read[def->mark] |= !ends_run && !insn_is(def, WRITES_MEMORY);
        }
        for (; ends_run && first <= at; first++)
            if (!orderer.is_read[first]) place_tree(&orderer, first);
    }
    return orderer.order;
}
