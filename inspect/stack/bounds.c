#include "inspect/stack/bounds.h"

#include "inspect/graph.h"
#include "support/bits.h"

/* A component is a set of routines that can all call each other, or one that is in no such set. */
typedef struct {
    const Image *image;
    const Annotations *annotations;
    Routines routines;
    Bound *bounds;
    uint32_t *component; /* from 1, once it has been come to */
    int64_t *to_cut;     /* the deepest way to a call of a routine whose recursion is bounded, or -1 */
} Solver;

static uint32_t activations_of(const Solver *solver, uint32_t index) {
    return annotation_at(solver->image, solver->annotations, solver->routines.items[index]->address)->activations;
}

/* Callees that have no bound yet count for nothing. Returns whether the routine has got deeper. */
static bool deepen(Solver *solver, uint32_t index, bool is_first_round) {
    const Routine *routine = solver->routines.items[index];
    Bound *bound = &solver->bounds[index], old = *bound;
    int64_t *to_cut = &solver->to_cut[index], old_cut = *to_cut;
    bound->bytes = MAX(bound->bytes, routine->frame);
    EACH_POINTER (call, routine->calls) {
        bool is_inner = solver->component[call->callee] == solver->component[index],
             is_cut = is_inner && activations_of(solver, call->callee);
        const Bound *callee = &solver->bounds[call->callee];
        int64_t onward = is_cut ? 0 : is_inner ? solver->to_cut[call->callee] : -1;
        if (onward >= 0) *to_cut = MAX(*to_cut, call->depth + onward);
        bool is_circle = is_first_round && call->callee == index;
        if (!is_cut && !is_circle && call->depth + callee->bytes > bound->bytes)
            bound->bytes = call->depth + callee->bytes, bound->deepest = call;
    }
    return bound->bytes != old.bytes || *to_cut != old_cut;
}

/* Tail calls may go round in a circle, which takes no stack. Any other circle is deeper on every round. */
static bool settles(Solver *solver, IndexVector members) {
    for (uint32_t round = 0; round <= members.count; round++) {
        bool has_changed = false;
        EACH (member, members) has_changed |= deepen(solver, member, false);
        if (!has_changed) return true;
    }
    return false;
}

/* Each activation of a bounded routine leads to another, but for the last, which goes its deepest way. */
static void add_recursion(Solver *solver, IndexVector members) {
    uint64_t repeated = 0;
    int64_t last = INT64_MIN;
    EACH (member, members) {
        if (!activations_of(solver, member) || solver->to_cut[member] < 0) continue;
        repeated += activations_of(solver, member) * (uint64_t)solver->to_cut[member];
        last = MAX(last, (int64_t)solver->bounds[member].bytes - solver->to_cut[member]);
    }
    EACH (member, members) {
        Bound *bound = &solver->bounds[member];
        if (last == INT64_MIN || solver->to_cut[member] < 0) continue;
        uint64_t bytes = MAX(bound->bytes, (activations_of(solver, member) ? 0 : (uint64_t)solver->to_cut[member]) +
                                               repeated + (uint64_t)last);
        bound->by_recursion = bytes - bound->bytes, bound->bytes = bytes;
    }
}

static void solve(Solver *solver, IndexVector members, uint32_t number) {
    Arena *arena = solver->image->arena;
    bool is_lower = false;
    Bound *once = NEW_ARRAY(arena, Bound, members.count);
    EACH (member, members) solver->component[member] = number, solver->to_cut[member] = -1;
    EACH (member, members) deepen(solver, member, true), once[member_at] = solver->bounds[member];
    if (settles(solver, members)) add_recursion(solver, members);
    else {
        Routine *first = solver->routines.items[LAST(members)];
        PUSH(arena, first->doubts, (Doubt){DOUBT_RECURSION, first->address});
        EACH (member, members) solver->bounds[member] = once[member_at];
    }
    EACH (member, members) {
        is_lower |= solver->routines.items[member]->doubts.count > 0;
        EACH (call, solver->routines.items[member]->calls) is_lower |= solver->bounds[call.callee].is_lower;
    }
    EACH (member, members) solver->bounds[member].is_lower = is_lower;
}

Bound *find_bounds(const Image *image, const Annotations *annotations, Routines routines) {
    Arena *arena = image->arena;
    Solver solver = {image,
                     annotations,
                     routines,
                     NEW_ARRAY(arena, Bound, routines.count),
                     NEW_ARRAY(arena, uint32_t, routines.count),
                     NEW_ARRAY(arena, int64_t, routines.count)};
    Graph graph = graph_create(arena, routines.count);
    IndexVector all = {0};
    EACH (routine, routines) {
        PUSH(arena, all, routine_at);
        EACH (call, routine->calls) PUSH(arena, graph.successors[routine_at], call.callee);
    }
    Components components = graph_components(&graph, all);
    EACH (members, components) solve(&solver, members, members_at + 1);
    return solver.bounds;
}
