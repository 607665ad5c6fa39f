/* Dependences through registers. */
#include "analysis/dependences.h"

#include "ir/cfg.h"

/* With the dependences that tie it loosely to the step, an access is at most this many trips off. */
enum { LOOSE_DISTANCE = 2, MOST_TRIPS_BEHIND = 3, MOST_TRIPS_AHEAD = 2 };

/* A node of this iteration or, counted on from the last, of the next. */
typedef struct {
    uint32_t turn;
    const Operand *operand;
} Touch;

/* A physical unit, or the virtual registers that should share one. */
typedef struct {
    bool is_written;
    Touch writer;
    VECTOR(Touch) readers;
} Storage;

typedef struct {
    DepGraph *graph;
    Function *function;
    const Block *block;
    GraphKind kind;
    Storage *units[MAX_UNITS];
    Map partners, webs;
} GraphBuilder;

void graph_add(DepGraph *graph, uint32_t from, uint32_t to, Dep dep) {
    if (insn_is(graph->nodes[from].insn, IS_CALL)) dep.latency = MAX(dep.latency, 1);
    dep.node = to;
    PUSH(graph->function->scratch, graph->nodes[from].successors, dep);
    dep.node = from;
    PUSH(graph->function->scratch, graph->nodes[to].predecessors, dep);
}

static Insn *insn_at(const GraphBuilder *builder, uint32_t turn) {
    return builder->graph->nodes[turn % builder->graph->count].insn;
}

static void connect(GraphBuilder *builder, uint32_t from, uint32_t to, Dep dep) {
    uint32_t count = builder->graph->count;
    dep.distance = to >= count;
    if (from < count && from != to) graph_add(builder->graph, from, to % count, dep);
}

static Dep data_dep(const GraphBuilder *builder, const Insn *writer, const Operand *def, const Insn *reader,
                    const Operand *use) {
    unsigned latency = target_of(builder->function)->issue.latency(builder->function, writer, def, reader, use);
    return (Dep){.kind = DEP_DATA,
                 .latency = latency,
                 .is_physical = !reg_is_virtual(use->reg),
                 .is_new_value = !latency && use - reader->operands == reader->info->stored,
                 .hides_old_value = !latency && !insn_is(reader, WRITES_MEMORY | IS_CALL | IS_TERMINATOR) &&
                                    !(use->flags & OPERAND_GUARD)};
}

const Operand *tied_input(const Insn *insn, Reg result) {
    EACH_VIRTUAL_USE (use, insn)
        if (use->tied && insn->operands[use->tied - 1].reg == result) return use;
    return NULL;
}

static bool in_graph(const DepGraph *graph, const Insn *insn) { return graph_index(graph, insn) != NO_NODE; }

static Reg next_value(const GraphBuilder *builder, Reg reg) {
    const Insn *phi = reg_def_if(builder->function, reg, OP_PHI);
    return builder->kind != GRAPH_STRAIGHT && phi && phi->block == builder->block ? phi_input(phi, builder->block)->reg
                                                                                  : 0;
}

/* The instruction of the graph that writes what a use reads, in this iteration or the last; or NULL. */
static const Insn *writer_of(const GraphBuilder *builder, const Operand *use, const Operand **def) {
    Reg next = next_value(builder, use->reg), reg = next ? next : use->reg;
    const Insn *writer = reg_def(builder->function, reg);
    if (!in_graph(builder->graph, writer)) return NULL;
    for (*def = writer->operands; (*def)->reg != reg;) ++*def;
    return writer;
}

static uint8_t latency_past_copy(const GraphBuilder *builder, const Insn *copy, const Insn *reader,
                                 const Operand *use) {
    const Operand *source = &copy->operands[1], *def;
    const Insn *writer = operand_is_virtual(source) ? writer_of(builder, source, &def) : NULL;
    if (!writer) return 0;
    return MAX(
        data_dep(builder, writer, def, reader, use).latency - data_dep(builder, writer, def, copy, source).latency, 0);
}

static void read_value(GraphBuilder *builder, uint32_t turn, const Operand *use) {
    const Operand *def;
    const Insn *writer = writer_of(builder, use, &def), *reader = insn_at(builder, turn);
    if (!writer) return;
    Dep dep = data_dep(builder, writer, def, reader, use);
    if (writer->op == OP_COPY && builder->kind == GRAPH_PIPELINED)
        dep.forwarded_latency = latency_past_copy(builder, writer, reader, use);
    connect(builder, graph_index(builder->graph, writer), turn + (def->reg != use->reg ? builder->graph->count : 0),
            dep);
}

/* The values of a class that has one register must take turns in it. */

static Reg web_of(const GraphBuilder *builder, Reg reg) {
    if (sole_register(builder->function, reg)) return sole_register(builder->function, reg);
    for (Reg partner; (partner = map_get(&builder->partners, reg));) reg = partner;
    return reg;
}

static void join_web(GraphBuilder *builder, Reg first, Reg second) {
    first = web_of(builder, first);
    second = web_of(builder, second);
    if (first != second) *map_at(builder->function->scratch, &builder->partners, first) = second;
}

static void find_webs(GraphBuilder *builder) {
    for (uint32_t at = 0; at < builder->graph->count; at++) {
        const Insn *insn = insn_at(builder, at);
        EACH_VIRTUAL_USE (use, insn)
            if (use->tied) join_web(builder, insn->operands[use->tied - 1].reg, use->reg);
    }
    EACH (successor, builder->block->successors)
        EACH_PHI (phi, successor) {
            Reg input = phi_input(phi, builder->block)->reg;
            if (!in_graph(builder->graph, reg_def(builder->function, input))) continue;
            join_web(builder, input, insn_result(phi));
            const Operand *base =
                successor == builder->block ? NULL : stepped_from(builder->function, input, &(int64_t){0});
            if (base && reg_def(builder->function, base->reg)->block != builder->block)
                join_web(builder, input, base->reg);
        }
}

static Storage *web_storage(GraphBuilder *builder, Reg reg) {
    uint64_t *entry = map_at(builder->function->scratch, &builder->webs, web_of(builder, reg));
    if (!*entry) *entry = (uintptr_t)NEW(builder->function->scratch, Storage);
    return (Storage *)(uintptr_t)*entry;
}

static Storage *unit_storage(GraphBuilder *builder, unsigned unit) {
    if (!builder->units[unit]) builder->units[unit] = NEW(builder->function->scratch, Storage);
    return builder->units[unit];
}

static void read_storage(GraphBuilder *builder, Storage *storage, Touch touch) {
    Touch writer = storage->writer;
    if (storage->is_written && !reg_is_virtual(touch.operand->reg)) {
        Dep dep = {.kind = DEP_DATA, .latency = 1, .is_physical = true};
        if (writer.operand)
            dep = data_dep(builder, insn_at(builder, writer.turn), writer.operand, insn_at(builder, touch.turn),
                           touch.operand);
        connect(builder, writer.turn, touch.turn, dep);
    }
    PUSH(builder->function->scratch, storage->readers, touch);
}

/* A call writes only after the rest of its packet has. */
static void write_storage(GraphBuilder *builder, Storage *storage, Touch touch) {
    const Insn *insn = insn_at(builder, touch.turn);
    Dep dep = {.kind = DEP_REUSE,
               .is_renamable = touch.operand && reg_is_virtual(touch.operand->reg) &&
                               !tied_input(insn, touch.operand->reg) &&
                               !sole_register(builder->function, touch.operand->reg)};
    EACH (reader, storage->readers) connect(builder, reader.turn, touch.turn, dep);
    dep.latency = !insn_is(insn, IS_CALL);
    if (storage->is_written) connect(builder, storage->writer.turn, touch.turn, dep);
    storage->is_written = true;
    storage->writer = touch;
    storage->readers.count = 0;
}

static void add_turn(GraphBuilder *builder, uint32_t turn) {
    const Target *target = target_of(builder->function);
    const Node *node = &builder->graph->nodes[turn % builder->graph->count];
    const Insn *insn = node->insn;
    EACH_USE (use, insn) {
        if (!reg_is_virtual(use->reg)) {
            EACH_UNIT (unit, target, use->reg) read_storage(builder, unit_storage(builder, unit), (Touch){turn, use});
        } else if (!node->stepping_base || use != &insn->operands[insn->info->base]) {
            if (turn < builder->graph->count) read_value(builder, turn, use);
            read_storage(builder, web_storage(builder, use->reg), (Touch){turn, use});
        }
    }
    if (insn_is(insn, IS_CALL)) {
        UnitSet clobbers = target_call_clobbers(target);
        for (unsigned unit = 0; unit < target->unit_count; unit++)
            if (units_have(&clobbers, unit)) write_storage(builder, unit_storage(builder, unit), (Touch){turn, NULL});
    }
    EACH_DEF (def, insn) {
        if (reg_is_virtual(def->reg)) write_storage(builder, web_storage(builder, def->reg), (Touch){turn, def});
        else
            EACH_UNIT (unit, target, def->reg) write_storage(builder, unit_storage(builder, unit), (Touch){turn, def});
    }
}

static void free_from_step(GraphBuilder *builder, uint32_t index) {
    Node *node = &builder->graph->nodes[index];
    const Insn *insn = node->insn;
    const OpcodeInfo *info = insn->info;
    if (!insn_accesses_memory(insn) || info->base == NO_OPERAND || insn_is(insn, POST_INCREMENTS)) return;
    const Operand *base = &insn->operands[info->base], *offset = &insn->operands[info->offset];
    if (!operand_is_virtual(base) || base->part || offset->kind != OPERAND_IMMEDIATE) return;
    Reg next = next_value(builder, base->reg) ? next_value(builder, base->reg) : base->reg;
    int64_t step = 0;
    const Operand *phi = stepped_from(builder->function, next, &step);
    if (!phi || next_value(builder, phi->reg) != next || (base->reg != next && base->reg != phi->reg)) return;
    for (int64_t trips = -MOST_TRIPS_BEHIND; trips <= MOST_TRIPS_AHEAD; trips++)
        if (!range_holds(&info->operands[info->offset].range, offset->value + trips * step)) return;
    node->stepping_base = next;
    node->step = (int32_t)step;
    uint32_t stepper = graph_index(builder->graph, reg_def(builder->function, next));
    Dep loose = {.kind = DEP_REUSE, .latency = 1, .distance = LOOSE_DISTANCE};
    graph_add(builder->graph, index, stepper, loose);
    graph_add(builder->graph, stepper, index, loose);
}

/* Nothing may follow a terminator, and a jump cannot share the packet that ends a hardware loop. */
static void order_terminators(DepGraph *graph) {
    for (uint32_t last = 0; last < graph->count; last++) {
        if (!insn_is(graph->nodes[last].insn, IS_TERMINATOR)) continue;
        for (uint32_t at = 0; at < last; at++)
            graph_add(graph, at, last, (Dep){.kind = DEP_MEMORY, .latency = graph->nodes[at].insn->op == OP_LOOP_END});
    }
}

DepGraph graph_of_nodes(Function *function, Insn *first, const Insn *end) {
    DepGraph graph = {.function = function};
    for (Insn *insn = first; insn != end; insn = insn->next) graph.count++;
    graph.nodes = NEW_ARRAY(function->scratch, Node, graph.count);
    if (!function->is_allocated) map_reserve(function->scratch, &graph.numbers, graph.count);
    for (uint32_t at = 0; at < graph.count; at++, first = first->next) {
        graph.nodes[at].insn = first;
        if (!function->is_allocated) *map_at(function->scratch, &graph.numbers, first->id) = at + 1;
    }
    return graph;
}

DepGraph graph_build(Function *function, Insn *first, const Insn *end, GraphKind kind) {
    DepGraph graph = graph_of_nodes(function, first, end);
    graph.is_loop = kind != GRAPH_STRAIGHT;
    for (Node *node = graph.nodes; node < graph.nodes + graph.count; node++)
        node->usage = target_of(function)->issue.usage(function, node->insn, false);
    GraphBuilder builder = {.graph = &graph, .function = function, .block = first->block, .kind = kind};
    if (!function->is_allocated) map_reserve(function->scratch, &builder.webs, graph.count), find_webs(&builder);
    for (uint32_t at = 0; kind == GRAPH_PIPELINED && at < graph.count; at++) free_from_step(&builder, at);
    for (uint32_t turn = 0; turn < graph.count * (kind == GRAPH_STRAIGHT ? 1 : 2); turn++) add_turn(&builder, turn);
    graph_add_memory(&graph, kind);
    order_terminators(&graph);
    return graph;
}

DepGraph graph_filter(const DepGraph *graph, DepFilter keeps, const void *context) {
    DepGraph filtered = *graph;
    filtered.nodes = arena_copy(graph->function->scratch, graph->nodes, graph->count * sizeof(Node));
    for (uint32_t at = 0; at < graph->count; at++)
        filtered.nodes[at].successors = filtered.nodes[at].predecessors = (DepVector){0};
    for (uint32_t at = 0; at < graph->count; at++)
        EACH (dep, graph->nodes[at].successors)
            if (keeps(context, graph, at, dep)) graph_add(&filtered, at, dep.node, dep);
    return filtered;
}

static bool outlasts_renaming(const void *context, const DepGraph *graph, uint32_t from, Dep dep) {
    (void)context, (void)graph, (void)from;
    return !dep.is_renamable;
}

/* A copy that an instruction overwrites has to stay. */
static bool can_forward(const DepGraph *graph, const Node *copy) {
    const Insn *insn = copy->insn;
    if (insn->op != OP_COPY || insn_names_physical(insn) || insn->operands[1].part ||
        reg_class(graph->function, insn_result(insn)) != reg_class(graph->function, insn_input(insn, 0)))
        return false;
    EACH (dep, copy->successors)
        EACH_USE (use, graph->nodes[dep.node].insn)
            if (use->tied && carried_value(graph->function, insn->block, use->reg) == insn_result(insn)) return false;
    return true;
}

DepGraph graph_renamed(const DepGraph *graph) {
    DepGraph renamed = graph_filter(graph, outlasts_renaming, NULL);
    for (Node *node = renamed.nodes; node < renamed.nodes + renamed.count; node++) {
        node->is_forwarded = can_forward(graph, node);
        if (node->is_forwarded) node->usage = (Usage){0};
    }
    for (Node *node = renamed.nodes; node < renamed.nodes + renamed.count; node++) {
        EACH_POINTER (dep, node->successors)
            if (node->is_forwarded) dep->latency = dep->forwarded_latency, dep->is_new_value = false;
        EACH_POINTER (dep, node->predecessors)
            if (renamed.nodes[dep->node].is_forwarded) dep->latency = dep->forwarded_latency, dep->is_new_value = false;
    }
    return renamed;
}
