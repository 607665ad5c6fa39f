/* Each routine's code is run on what is known of its registers, from stop to stop, until nothing changes.
 * A stop is where a flow leads. The code after a call waits until its callee is seen to return,
 * so what follows a call that never does is left alone. */
#include "inspect/stack/routines.h"

#include "inspect/stack/values.h"
#include "support/bits.h"

enum { MOST_DEEPENINGS = 8 };

typedef struct Walk Walk;

typedef struct {
    Walk *walk;
    uint32_t address, deepenings;
    const ImageFunction *after_call_in; /* or NULL. Such code may be no more than padding */
    bool is_queued;
    State state;
} Stop;

struct Walk {
    Routine routine;
    uint32_t index;
    bool returns, has_table, has_landing;
    State exit;
    State landing;          /* the deepest at a jump through a table, or at a call that may throw */
    VECTOR(Stop *) waiting; /* those that lead to a call of it */
    IndexVector inferred;   /* the indirect calls whose targets were found in registers */
    uint32_t searched;      /* its function has no unvisited code before this */
};

typedef struct {
    Image *image;
    Arena *arena;
    const Annotations *annotations;
    bool may_throw;
    VECTOR(Walk *) walks;
    VECTOR(Stop *) queue;
    Map by_address, stops, visited, calls, doubts, waits; /* all but the first by a walk's index, and more */
} Follower;

static void enqueue(Follower *follower, Stop *stop) {
    if (!stop->is_queued) PUSH(follower->arena, follower->queue, stop);
    stop->is_queued = true;
}

static void doubt(Follower *follower, Walk *walk, DoubtKind kind, uint32_t address) {
    if (!(*map_at(follower->arena, &follower->doubts, key_of_pair(walk->index * DOUBT_KINDS + kind, address)))++)
        PUSH(follower->arena, walk->routine.doubts, (Doubt){kind, address});
}

/* A stack that is deeper each time round a loop has no bound. */
static void arrive(Follower *follower, Walk *walk, uint32_t address, State state, const ImageFunction *after_call_in) {
    const InstructionSet *set = follower->image->set;
    uint64_t *known =
        map_at(follower->arena, &follower->stops, key_of_pair(2 * walk->index + !!after_call_in, address));
    Stop *stop = (Stop *)(uintptr_t)*known;
    if (!stop) {
        *known = (uintptr_t)(stop = NEW(follower->arena, Stop));
        *stop = (Stop){.walk = walk, .address = address, .after_call_in = after_call_in, .state = state};
        enqueue(follower, stop);
        return;
    }
    Value old = stop->state.registers[set->stack_pointer], *new = &state.registers[set->stack_pointer];
    if (new->kind == old.kind && new->number < old.number && ++stop->deepenings > MOST_DEEPENINGS)
        *new = old, doubt(follower, walk, DOUBT_DYNAMIC, address);
    if (state_merge(set, &stop->state, &state)) enqueue(follower, stop);
}

static Walk *walk_at(Follower *follower, uint32_t address) {
    Walk *walk = (Walk *)(uintptr_t)map_get(&follower->by_address, address);
    if (walk) return walk;
    *map_at(follower->arena, &follower->by_address, address) = (uintptr_t)(walk = NEW(follower->arena, Walk));
    *walk = (Walk){.routine = {.address = address}, .index = follower->walks.count, .searched = address};
    PUSH(follower->arena, follower->walks, walk);
    arrive(follower, walk, address, state_at_entry(follower->image->set), NULL);
    return walk;
}

/* A routine may take something off its caller's stack, but is never thought to leave anything there. */
static void leave(Follower *follower, Walk *walk, const State *state) {
    unsigned pointer = follower->image->set->stack_pointer;
    State exit = {.unit_is_on = state->unit_is_on};
    exit.registers[pointer] = state->registers[pointer];
    exit.registers[pointer].number = MAX(exit.registers[pointer].number, 0);
    if (walk->returns && !state_merge(follower->image->set, &walk->exit, &exit)) return;
    if (!walk->returns) walk->exit = exit, walk->returns = true;
    EACH (stop, walk->waiting) enqueue(follower, stop);
}

static void note_landing(const Follower *follower, Walk *walk, const State *state) {
    if (!walk->has_landing ||
        state_depth(follower->image->set, state) > state_depth(follower->image->set, &walk->landing))
        walk->landing = *state;
    walk->has_landing = true;
}

/* Where a transfer of control is made from. */
typedef struct {
    Stop *stop;
    uint32_t address, next;
    State state;
    bool is_tail;
} Origin;

/* `callee` is NULL if it is not known. */
static void come_back(Follower *follower, Origin origin, const Walk *callee) {
    const InstructionSet *set = follower->image->set;
    Value *registers = origin.state.registers, *pointer = &registers[set->stack_pointer];
    if (callee) {
        Value exit = callee->exit.registers[set->stack_pointer],
              base = exit.kind == VALUE_IN_FRAME ? registers[set->frame_pointer] : *pointer;
        if (base.kind >= VALUE_ON_STACK)
            *pointer = (Value){base.kind, (int32_t)((uint32_t)base.number + (uint32_t)exit.number)};
        origin.state.unit_is_on |= callee->exit.unit_is_on;
    }
    for (unsigned reg = 0; reg < TRACKED_REGISTERS; reg++)
        if (reg >= TARGET_REGISTER ? reg == TARGET_REGISTER : !(set->kept_by_calls >> reg & 1))
            registers[reg] = (Value){0};
    if (origin.is_tail) leave(follower, origin.stop->walk, &origin.state);
    else
        arrive(follower, origin.stop->walk, origin.next, origin.state,
               image_function_at(follower->image, origin.address));
}

static void call(Follower *follower, Origin origin, uint32_t target) {
    Walk *walk = origin.stop->walk, *callee = walk_at(follower, target);
    uint64_t *number = map_at(follower->arena, &follower->calls, key_of_pair(walk->index, callee->index));
    if (!*number) {
        PUSH(follower->arena, walk->routine.calls, (Call){.callee = callee->index});
        *number = walk->routine.calls.count;
    }
    Call *noted = &walk->routine.calls.items[*number - 1];
    noted->depth = MAX(noted->depth, state_depth(follower->image->set, &origin.state)),
    noted->precedes_unit |= !origin.state.unit_is_on;
    if (!(*map_at(follower->arena, &follower->waits, hash_mix((uintptr_t)origin.stop << 16, callee->index)))++)
        PUSH(follower->arena, callee->waiting, origin.stop);
    if (callee->returns) come_back(follower, origin, callee);
}

static void call_unknown(Follower *follower, Origin origin) {
    const Annotation *annotation = annotation_at(follower->image, follower->annotations, origin.address);
    if (!annotation->has_targets) doubt(follower, origin.stop->walk, DOUBT_INDIRECT, origin.address);
    EACH (target, annotation->targets) call(follower, origin, follower->image->functions.items[target].start);
    if (!annotation->targets.count) come_back(follower, origin, NULL);
}

static bool starts_other_function(const Follower *follower, const Walk *walk, uint32_t address) {
    const ImageFunction *function = image_function_at(follower->image, address);
    return function && function->start == address && address != walk->routine.address;
}

static bool is_label_of(const ImageFunction *function, uint32_t address) {
    return function && (address & ~1u) > function->start && address < function->end;
}

/* A tail call leaves nothing on the stack. Without a frame, it takes a table of this function's labels, or of their distances, to tell. */
static bool stays_inside(const Follower *follower, const Origin *origin, Flow flow, Value target) {
    const ImageFunction *function = image_function_at(follower->image, origin->address);
    uint32_t table = target.number, first;
    if (flow.kind == FLOW_TABLE || (!flow.is_conditional && state_depth(follower->image->set, &origin->state)))
        return true;
    return target.kind == VALUE_DERIVED && image_read_word(follower->image, table, &first) &&
           (is_label_of(function, table) || is_label_of(function, first) || is_label_of(function, table + first));
}

static void follow(Follower *follower, Origin origin, Flow flow) {
    Walk *walk = origin.stop->walk;
    Value target = flow.through == NO_REGISTER ? (Value){VALUE_CONSTANT, (int32_t)flow.target}
                                               : origin.state.registers[flow.through];
    bool is_known = target.kind == VALUE_CONSTANT && flow.kind != FLOW_TABLE;
    uint32_t address = target.number & ~1u;
    origin.is_tail = flow.kind != FLOW_CALL;
    if (flow.kind == FLOW_CALL && follower->may_throw) note_landing(follower, walk, &origin.state);
    if (is_known && flow.through == TARGET_REGISTER) {
        PUSH(follower->arena, walk->inferred, origin.address);
        if (annotation_at(follower->image, follower->annotations, origin.address)->has_targets)
            call_unknown(follower, origin);
    }
    if (is_known && origin.is_tail && !starts_other_function(follower, walk, address))
        arrive(follower, walk, address, origin.state, NULL);
    else if (is_known) call(follower, origin, address);
    else if (flow.through > TARGET_REGISTER) return; /* the end of a hardware loop, on a way that has not set it up */
    else if (origin.is_tail && stays_inside(follower, &origin, flow, target))
        walk->has_table = true, note_landing(follower, walk, &origin.state);
    else call_unknown(follower, origin);
}

/* Returns whether the code goes straight on. */
static bool run_instruction(Follower *follower, Stop *stop, const Instruction *instruction, State *state) {
    Routine *routine = &stop->walk->routine;
    Origin origin = {stop, instruction->address, instruction->address + instruction->size, *state, false};
    *map_at(follower->arena, &follower->visited, key_of_pair(stop->walk->index, instruction->address)) = true;
    if (instruction->traits & USES_UNIT && !state->unit_is_on && !routine->uses_unit_first)
        routine->uses_unit_first = true, routine->first_use = instruction->address;
    if (!state_advance(follower->image, state, instruction, false))
        doubt(follower, stop->walk, DOUBT_DYNAMIC, instruction->address);
    routine->frame = MAX(routine->frame, state_depth(follower->image->set, state));
    if (!instruction->flows.count) return true;
    state_advance(follower->image, &origin.state, instruction, true);
    EACH (flow, instruction->flows) {
        if (flow.kind == FLOW_RETURN) leave(follower, stop->walk, &origin.state);
        else if (flow.kind != FLOW_STOP) follow(follower, origin, flow);
        if (!flow.is_conditional) return false;
        origin.state = *state;
    }
    arrive(follower, stop->walk, origin.next, *state, NULL);
    return false;
}

static void run_from(Follower *follower, Stop *stop) {
    Image *image = follower->image;
    State state = stop->state;
    const ImageFunction *after_call_in = stop->after_call_in;
    for (uint32_t address = stop->address;;) {
        const Instruction *instruction = image_instruction(image, address);
        if (after_call_in && (!instruction || address >= after_call_in->end)) return;
        if (starts_other_function(follower, stop->walk, address)) {
            call(follower, (Origin){stop, address, address, state, true}, address);
            return;
        }
        if (!instruction) doubt(follower, stop->walk, DOUBT_UNREADABLE, address);
        if (!instruction || !run_instruction(follower, stop, instruction, &state)) return;
        if (!(instruction->traits & IS_PADDING))
            after_call_in = instruction->traits & CALLS_SYSTEM ? image_function_at(image, address) : NULL;
        address += instruction->size;
    }
}

/* The cases of a table, and the code that catches exceptions, are whatever nothing else leads to. Returns whether there was more. */
static bool land(Follower *follower, Walk *walk) {
    const ImageFunction *function = image_function_at(follower->image, walk->routine.address);
    for (const Instruction *next;
         walk->has_landing && function && (next = image_next_instruction(follower->image, function, walk->searched));) {
        walk->searched = next->address + next->size;
        if (next->traits & IS_PADDING || map_get(&follower->visited, key_of_pair(walk->index, next->address))) continue;
        State state = walk->landing;
        for (unsigned reg = 0; reg < TARGET_REGISTER; reg++)
            if (state.registers[reg].kind == VALUE_CONSTANT) state.registers[reg].kind = VALUE_DERIVED;
        arrive(follower, walk, next->address, state, NULL);
        return true;
    }
    return false;
}

static void drain(Follower *follower) {
    while (follower->queue.count) {
        Stop *stop = POP(follower->queue);
        stop->is_queued = false;
        run_from(follower, stop);
    }
}

/* A table's jumps are not followed one by one, so beside one no register is sure to hold the target that it seems to. */
static void finish(Follower *follower, Walk *walk) {
    Routine *routine = &walk->routine;
    EACH (address, walk->inferred)
        if (walk->has_table && !annotation_at(follower->image, follower->annotations, address)->has_targets)
            doubt(follower, walk, DOUBT_INDIRECT, address);
    const Annotation *annotation = annotation_at(follower->image, follower->annotations, routine->address);
    if (!annotation->has_frame) return;
    uint32_t kept = 0;
    EACH (each, routine->doubts)
        if (each.kind != DOUBT_DYNAMIC) routine->doubts.items[kept++] = each;
    routine->doubts.count = kept, routine->frame = MAX(routine->frame, annotation->frame);
    EACH_POINTER (each, routine->calls) each->depth = routine->frame;
}

Routines find_routines(Image *image, const Annotations *annotations, IndexVector entries) {
    Follower follower = {.image = image, .arena = image->arena, .annotations = annotations};
    EACH (function, image->functions)
        follower.may_throw |= strstr(function.name, "_personality") && !strstr(function.name, "__aeabi");
    EACH (entry, entries) walk_at(&follower, entry);
    for (bool has_landed = true; has_landed;) {
        has_landed = false;
        drain(&follower);
        EACH_REVERSED (walk, follower.walks)
            while (land(&follower, walk)) drain(&follower), has_landed = true;
    }
    Routines routines = {0};
    EACH (walk, follower.walks) {
        finish(&follower, walk);
        PUSH(image->arena, routines, &walk->routine);
    }
    return routines;
}
