/* Dependences through memory. Two addresses with one root are compared exactly; others by their facts. */
#include "analysis/alias.h"
#include "analysis/dependences.h"

enum { CHAIN_LIMIT = 16, INDEPENDENT = -1, BANKS = 4 };

typedef struct {
    uint64_t root;         /* 0 if unknown */
    uint64_t origin;       /* the root, or what a root that steps starts from */
    int64_t offset, start; /* the second is how far from the origin the root starts */
    bool has_stride, is_barrier;
    int64_t stride; /* from one iteration to the next */
} Address;

static bool moves_stack(const Function *function, const Insn *insn) {
    EACH_DEF (def, insn)
        if (def->reg == target_of(function)->stack_pointer) return true;
    return false;
}

bool is_barrier(const Function *function, const Insn *insn) {
    return moves_stack(function, insn) ||
           (insn_is(insn, HAS_EFFECTS) && insn->op != OP_LOOP_START && insn->op != OP_ENTRY);
}

/* No interrupt comes within a packet, so a load may share one with what then drops the frame. */
static bool may_join_frame_step(const Function *function, const Insn *load, const Insn *step) {
    return insn_is(load, READS_MEMORY) && !insn_is(load, WRITES_MEMORY | HAS_EFFECTS) && !load->memory->is_volatile &&
           !insn_is_generic(step) && moves_stack(function, step);
}

/* A call happens after the rest of its packet. */
static bool may_join_call(const Insn *access, const Insn *call) {
    return call->op == OP_CALL && !access->memory->is_volatile && access->memory->size <= sizeof(uint64_t);
}

/* The base of an instruction whose last result is that plus a constant, or NULL. */
static const Operand *stepped_base(const Insn *insn) {
    if (!insn_is(insn, ADDS_IMMEDIATE | POST_INCREMENTS) || insn_guard(insn)) return NULL;
    const Operand *base = &insn->operands[insn->info->base];
    return base->kind == OPERAND_REG && !base->part && insn->operands[insn->info->offset].kind == OPERAND_IMMEDIATE
               ? base
               : NULL;
}

const Operand *stepped_from(const Function *function, Reg reg, int64_t *offset) {
    const Insn *def = reg_def(function, reg);
    const Operand *base = stepped_base(def);
    if (!base || !reg_is_virtual(base->reg) || def->operands[def->result_count - 1].reg != reg) return NULL;
    *offset += def->operands[def->info->offset].value;
    return base;
}

static Reg strip_offsets(const Function *function, Reg reg, int64_t *offset) {
    const Operand *base;
    for (unsigned steps = 0; steps < CHAIN_LIMIT && (base = stepped_from(function, reg, offset)); steps++)
        reg = base->reg;
    return reg;
}

static Address virtual_address(const Function *function, const Block *block, const Operand *base) {
    Address address = {0};
    Reg root = strip_offsets(function, base->reg, &address.offset);
    const Insn *def = reg_def(function, root);
    const Operand *next = def->op == OP_PHI && def->block == block ? phi_input(def, block) : NULL;
    address.root = key_of_pair(1 + base->part, root);
    address.origin = address.root;
    if (next)
        EACH_PHI_INPUT (input, def)
            if (input != next)
                address.origin = key_of_pair(1 + input->part, strip_offsets(function, input->reg, &address.start));
    if (next && def->count != 5) address.origin = address.root;
    address.has_stride = def->block != block || (next && strip_offsets(function, next->reg, &address.stride) == root);
    return address;
}

/* `held` says what each physical unit holds at this point. */
static Address address_of(const Function *function, const Insn *insn, const Address *held) {
    if (insn->info->base == NO_OPERAND || insn->operands[insn->info->offset].kind != OPERAND_IMMEDIATE)
        return (Address){0};
    const Operand *base = &insn->operands[insn->info->base];
    Address address = {.root = key_of_pair(0, 1 + base->index), .has_stride = true};
    if (operand_is_virtual(base)) address = virtual_address(function, insn->block, base);
    else if (base->kind == OPERAND_REG) address = held[target_of(function)->registers[base->reg].first_unit];
    if (!address.origin) address.origin = address.root;
    if (!insn_is(insn, POST_INCREMENTS)) address.offset += insn->operands[insn->info->offset].value;
    return address;
}

static void track_physical(const Function *function, const Insn *insn, Address *held) {
    const Target *target = target_of(function);
    const Operand *base = stepped_base(insn);
    Address stepped = base ? held[target->registers[base->reg].first_unit] : (Address){0};
    EACH_DEF (def, insn)
        EACH_UNIT (unit, target, def->reg) held[unit] = (Address){.root = key_of_pair(2 + insn->id, unit)};
    if (!base) return;
    stepped.offset += insn->operands[insn->info->offset].value;
    held[target->registers[insn->operands[insn->result_count - 1].reg].first_unit] = stepped;
}

/* The fewest iterations, from `least` up, after which `to` may touch what `from` did. */
static int first_overlap(const Address *from, uint32_t from_size, const Address *to, uint32_t to_size, int least) {
    int64_t apart = to->offset - from->offset;
    if (!from->root || !to->root) return least;
    if (from->root != to->root) {
        /* Two pointers that start from one value and step alike stay as far apart as they start. */
        if (from->origin != to->origin || !from->has_stride || !to->has_stride || from->stride != to->stride)
            return least;
        apart += to->start - from->start;
    }
    apart = sign_extend(apart, 32);
    if (!least && apart < from_size && -apart < to_size) return 0;
    if (!from->has_stride) return 1;
    int64_t stride = sign_extend(from->stride, 32);
    if (stride < 0) {
        SWAP(from_size, to_size);
        apart = -apart, stride = -stride;
    }
    if (!stride) return apart < from_size && -apart < to_size ? 1 : INDEPENDENT;
    int64_t distance = MAX(floor_divide(-apart - to_size, stride) + 1, 1);
    /* Failing that, they could meet only by going round the address space. */
    if (apart + distance * stride >= from_size) distance = (INT64_C(1) << 30) / stride;
    return (int)MIN(MAX(distance, 1), FARTHEST_DISTANCE);
}

/* In a packet, loads see memory as it was, and stores happen in order. */
static Dep order_between(const DepGraph *graph, const Address *addresses, uint32_t from, uint32_t to) {
    const Insn *first = graph->nodes[from].insn, *second = graph->nodes[to].insn;
    const Dep none = {.distance = UINT16_MAX};
    Dep dep = {.kind = DEP_MEMORY, .distance = from > to, .latency = 1};
    if (addresses[from].is_barrier || addresses[to].is_barrier) {
        dep.latency = !may_join_frame_step(graph->function, first, second) &&
                      !(!addresses[from].is_barrier && may_join_call(first, second));
        return dep;
    }
    if (first->memory->is_volatile && second->memory->is_volatile) return dep;
    if (!insn_is(first, WRITES_MEMORY) && !insn_is(second, WRITES_MEMORY)) return none;
    /* Addresses with one origin may overlap whatever their types say. */
    bool are_related = addresses[from].origin && addresses[from].origin == addresses[to].origin;
    if (!(are_related ? objects_may_alias : facts_may_alias)(first->memory, second->memory)) return none;
    if (!are_related && dep.distance && facts_let_overtake(second->memory, first->memory, first->block->record))
        return none;
    int distance =
        first_overlap(&addresses[from], first->memory->size, &addresses[to], second->memory->size, dep.distance);
    /* What the pipeliner put in one cycle does not overlap. */
    bool were_together =
        first->block->kernel.stages && first->kernel_cycle && first->kernel_cycle == second->kernel_cycle;
    dep.latency = insn_is(first, WRITES_MEMORY) && insn_is(second, READS_MEMORY) && !were_together;
    dep.distance = distance;
    dep.is_uncertain = !are_related;
    return distance == INDEPENDENT ? none : dep;
}

static void add_order(DepGraph *graph, const Address *addresses, uint32_t from, uint32_t to, int farthest) {
    Dep dep = order_between(graph, addresses, from, to);
    if (dep.distance <= farthest) graph_add(graph, from, to, dep);
}

/* Loads from different rows of one bank cannot share a cycle. It is known only of two with one root. */
static void part_bank_rivals(DepGraph *graph, const Address *addresses, IndexVector earlier, uint32_t load) {
    int64_t bytes = core_of(graph->function)->bank_bytes;
    EACH (rival, earlier) {
        const Insn *insn = graph->nodes[rival].insn;
        int64_t apart = addresses[load].offset - addresses[rival].offset;
        if (addresses[load].root && addresses[rival].root == addresses[load].root && apart &&
            apart % (BANKS * bytes) == 0 && !addresses[rival].is_barrier && !insn_is(insn, WRITES_MEMORY) &&
            insn->memory->size <= bytes)
            graph_add(graph, rival, load, (Dep){.kind = DEP_REUSE, .latency = 1});
    }
}

/* Anchored instructions stay between the same two of those that may read or clear a sticky flag. */
static void order_anchored(DepGraph *graph, GraphKind kind) {
    IndexVector anchored = {0}, watchers = {0};
    for (uint32_t at = 0; at < graph->count; at++) {
        const Insn *insn = graph->nodes[at].insn;
        if (insn_may_see_sticky(insn)) PUSH(graph->function->scratch, watchers, at);
        else if (insn->flags & INSN_ANCHORED) PUSH(graph->function->scratch, anchored, at);
    }
    EACH (one, anchored)
        EACH (other, watchers) {
            /* A call happens after the rest of its packet. */
            Dep dep = {.kind = DEP_MEMORY, .latency = one > other || !insn_is(graph->nodes[other].insn, IS_CALL)};
            graph_add(graph, MIN(one, other), MAX(one, other), dep);
            dep.distance = dep.latency = 1;
            if (kind == GRAPH_PIPELINED) graph_add(graph, MAX(one, other), MIN(one, other), dep);
        }
}

void graph_add_memory(DepGraph *graph, GraphKind kind) {
    const Function *function = graph->function;
    Address *addresses = NEW_ARRAY(function->scratch, Address, graph->count), held[MAX_UNITS];
    for (unsigned unit = 0; unit < target_of(function)->unit_count; unit++)
        held[unit] = (Address){.root = key_of_pair(1, unit)};
    IndexVector earlier = {0}, binding = {0}; /* the second leaves out plain loads, which may pass each other */
    for (uint32_t at = 0; at < graph->count; at++) {
        const Insn *insn = graph->nodes[at].insn;
        if (insn_accesses_memory(insn)) addresses[at] = address_of(function, insn, held);
        if (function->is_allocated) track_physical(function, insn, held);
        addresses[at].is_barrier = is_barrier(function, insn);
        if (!insn_accesses_memory(insn) && !addresses[at].is_barrier) continue;
        bool is_plain_load = !addresses[at].is_barrier && !insn_is(insn, WRITES_MEMORY) && !insn->memory->is_volatile;
        IndexVector rivals = is_plain_load ? binding : earlier;
        EACH (before, rivals) {
            add_order(graph, addresses, before, at, kind == GRAPH_PIPELINED ? FARTHEST_DISTANCE : 0);
            if (kind == GRAPH_PIPELINED) add_order(graph, addresses, at, before, FARTHEST_DISTANCE);
        }
        if (is_plain_load && insn->memory->size <= core_of(function)->bank_bytes)
            part_bank_rivals(graph, addresses, earlier, at);
        if (addresses[at].is_barrier) earlier.count = binding.count = 0;
        PUSH(function->scratch, earlier, at);
        if (!is_plain_load) PUSH(function->scratch, binding, at);
    }
    order_anchored(graph, kind);
}
