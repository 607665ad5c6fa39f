/* The loops and branches of one function, from the jumps that were taken. */
#include "inspect/graph.h"
#include "inspect/profile/measure.h"
#include "support/bits.h"

typedef struct {
    uint32_t from, to; /* sites */
    uint64_t count;
} Way;

typedef struct {
    Measurement *measurement;
    Image *image;
    const ImageFunction *function;
    Sites sites;
    Map numbers;          /* of the sites, from 1, by address */
    VECTOR(Way) *ways_in; /* of each site */
    Graph graph;
} Flows;

static bool is_inside(const Flows *flows, uint32_t address) {
    return address >= flows->function->start && address < flows->function->end;
}

static void add_way(Flows *flows, uint32_t from, uint32_t address, uint64_t count) {
    uint32_t to = map_get(&flows->numbers, address);
    if (!to-- || !count) return;
    PUSH(flows->image->arena, flows->graph.successors[from], to);
    PUSH(flows->image->arena, flows->ways_in[to], (Way){from, to, count});
}

/* An edge that no flow explains is an interrupt's. */
static bool leads_to(Flow flow, uint32_t address) {
    return flow.kind != FLOW_CALL && flow.kind != FLOW_STOP &&
           (flow.through != NO_REGISTER || flow.kind != FLOW_JUMP || flow.target == address);
}

static void add_ways_from(Flows *flows, uint32_t index) {
    const Site *site = &flows->sites.items[index];
    const Instruction *instruction = image_instruction(flows->image, site->address);
    uint64_t passed = site->cost.instructions;
    if (!instruction) return;
    EACH (edge, site->edges)
        EACH (flow, instruction->flows) {
            if (!leads_to(flow, edge.to)) continue;
            if (flow.kind != FLOW_RETURN) add_way(flows, index, edge.to, edge.count);
            passed -= MIN(edge.count, passed);
            break;
        }
    if (falls_through(instruction)) add_way(flows, index, site->address + instruction->size, passed);
}

/* The members have their loop's number already. */
static uint64_t entries_of(const Flows *flows, uint32_t member) {
    uint64_t entries = flows->sites.items[member].cost.instructions;
    EACH (way, flows->ways_in[member])
        if (flows->sites.items[way.from].loop == flows->sites.items[member].loop) entries -= MIN(way.count, entries);
    return entries;
}

/* Takes away the ways back to its header, and returns its last jump back. */
static const Site *open_loop(Flows *flows, uint32_t header) {
    const Site *latch = &flows->sites.items[header];
    EACH (way, flows->ways_in[header]) {
        IndexVector *successors = &flows->graph.successors[way.from];
        uint32_t kept = 0;
        EACH (to, *successors)
            if (to != header) successors->items[kept++] = to;
        successors->count = kept;
        const Site *from = &flows->sites.items[way.from];
        if (from->loop == latch->loop && from->file && (from > latch || !latch->file)) latch = from;
    }
    return latch;
}

static void add_loop(Flows *flows, IndexVector members, uint32_t depth) {
    Profile *profile = &flows->measurement->profile;
    uint32_t header = members.items[0];
    uint64_t runs = 0;
    EACH (member, members) flows->sites.items[member].loop = profile->loops.count + 1;
    EACH (member, members) {
        runs += entries_of(flows, member);
        if (entries_of(flows, member) > entries_of(flows, header)) header = member;
    }
    const Site *first = &flows->sites.items[header], *latch = open_loop(flows, header);
    PUSH(flows->image->arena, profile->loops,
         (ProfileLoop){first->function, depth, first->address, latch->file, latch->line, .runs = runs,
                       .trips = first->cost.instructions});
}

static bool is_cycle(const Flows *flows, IndexVector members) {
    EACH (next, flows->graph.successors[members.items[0]])
        if (next == members.items[0]) return true;
    return members.count > 1;
}

/* What is still a cycle in a loop that has been opened is an inner loop. */
static void find_loops(Flows *flows) {
    enum { DEEPEST = 32 };
    Arena *arena = flows->image->arena;
    IndexVector all = {0};
    for (uint32_t at = 0; at < flows->sites.count; at++) PUSH(arena, all, at);
    Components level = {&all, 1, 1};
    for (uint32_t depth = 1; level.count && depth <= DEEPEST; depth++) {
        Components inner = {0};
        EACH (region, level) {
            Components components = graph_components(&flows->graph, region);
            EACH (members, components) {
                if (!is_cycle(flows, members)) continue;
                add_loop(flows, members, depth);
                PUSH(arena, inner, members);
            }
        }
        level = inner;
    }
    EACH (site, flows->sites)
        if (site.loop) add_cost(&flows->measurement->profile.loops.items[site.loop - 1].cost, site.cost);
}

/* Arm's far conditional jump is one with the opposite condition, over a plain one. Returns that, or NULL. */
static const Flow *far_jump_after(Flows *flows, const Instruction *instruction, Flow flow) {
    const Instruction *next =
        flows->image->elf.is_hexagon ? NULL : image_instruction(flows->image, instruction->address + instruction->size);
    const Flow *plain = next && next->flows.count ? next->flows.items : NULL;
    return plain && plain->kind == FLOW_JUMP && plain->through == NO_REGISTER && !plain->is_conditional &&
                   flow.target == next->address + next->size
               ? plain
               : NULL;
}

/* The end of a hardware loop goes back to the nearest start that is left. */
static uint64_t times_taken(const Site *site, Flow flow, uint32_t *spent) {
    uint64_t taken = 0;
    uint32_t target = flow.target;
    EACH (edge, site->edges)
        if (flow.through != NO_REGISTER && edge.to <= site->address && edge.to < *spent && edge.to >= target)
            target = edge.to;
    if (flow.through != NO_REGISTER) *spent = target;
    EACH (edge, site->edges) taken += edge.to == target ? edge.count : 0;
    return taken;
}

static void add_branches(Flows *flows, const Instruction *instruction, ProfileFunction *profiled) {
    uint32_t number = map_get(&flows->numbers, instruction->address), spent = UINT32_MAX;
    const Site *site = number ? &flows->sites.items[number - 1] : &(Site){0};
    uint64_t reached = site->cost.instructions;
    EACH (flow, instruction->flows) {
        if (flow.kind != FLOW_JUMP || !flow.is_conditional || flow.through == TARGET_REGISTER) continue;
        uint64_t taken = MIN(times_taken(site, flow, &spent), reached);
        ProfileBranch branch = {.taken = taken, .passed = reached -= taken, .loop = site->loop};
        const Flow *far = far_jump_after(flows, instruction, flow);
        if (far) flow = *far;
        if (far) SWAP(branch.taken, branch.passed);
        branch.goes_back = flow.through != NO_REGISTER || flow.target <= instruction->address;
        if (flow.through != NO_REGISTER || is_inside(flows, flow.target))
            PUSH(flows->image->arena, profiled->branches, branch);
    }
}

void measure_flow(Measurement *measurement, const ImageFunction *function, Sites sites) {
    Arena *arena = measurement->image->arena;
    Flows flows = {measurement, measurement->image, function, sites, .graph = graph_create(arena, sites.count)};
    flows.ways_in = arena_allocate(arena, sites.count * sizeof *flows.ways_in);
    EACH (site, sites) *map_at(arena, &flows.numbers, site.address) = site_at + 1;
    for (uint32_t at = 0; at < sites.count; at++) add_ways_from(&flows, at);
    find_loops(&flows);
    EACH_INSTRUCTION (instruction, flows.image, function)
        add_branches(&flows, instruction, &measurement->profile.functions.items[sites.items[0].function]);
}
