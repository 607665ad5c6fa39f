/* Finds where each alloca with lifetime markers may be alive, so that the frame can give two of them the same bytes.
 *
 * Only markers, uses of an alloca, calls that return twice, and the edges of blocks have positions. An object is alive wherever some path
 * leads from one of its starts without passing one of its ends, by way of landing pads too. If it has one start, its
 * uses take the place of that, since C starts all the lives of a scope together. */
#include "import/importer.h"

typedef struct {
    uint32_t block, position;
    bool starts;
} Marker;
#define AT_BLOCK_END UINT32_MAX
typedef VECTOR(Marker) MarkerVector;

typedef struct {
    LLVMValueRef alloca;
    MarkerVector markers; /* in order */
    MarkerVector uses;    /* each counts as a start */
} Object;

typedef struct {
    LLVMBasicBlockRef source;
    uint32_t start, end;
    int32_t cycles;   /* how many backward edges span it, which one does if it lies in a loop */
    uint32_t visitor; /* the latest walk that entered it */
} Place;

typedef struct {
    Importer *importer;
    Arena *scratch;
    unsigned start_id, end_id;
    VECTOR(Place) places; /* by the id of our first block for each */
    VECTOR(Object) objects;
    Map object_of;
    VECTOR(const void *) events; /* by position: the block or the instruction there */
    Intervals reentries;
    uint32_t walks;
} Survey;

static unsigned intrinsic_number(const char *name) { return LLVMLookupIntrinsicID(name, strlen(name)); }

static bool has_users(Importer *importer, const char *name) {
    LLVMValueRef declaration = LLVMGetNamedFunction(importer->source, name);
    return declaration && LLVMGetFirstUse(declaration);
}

static bool has_alloca(LLVMValueRef source) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(source); block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef each = LLVMGetFirstInstruction(block); each; each = LLVMGetNextInstruction(each))
            if (LLVMIsAAllocaInst(each)) return true;
    return false;
}

static Object *object_for(Survey *survey, LLVMValueRef alloca) {
    uint64_t *number = map_at(survey->scratch, &survey->object_of, key_of(alloca));
    if (!*number) PUSH(survey->scratch, survey->objects, (Object){.alloca = alloca});
    if (!*number) *number = survey->objects.count;
    return &survey->objects.items[*number - 1];
}

static bool note_marker(Survey *survey, LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    unsigned id = callee ? LLVMGetIntrinsicID(callee) : 0;
    if (id != survey->start_id && id != survey->end_id) return false;
    if (!LLVMIsAAllocaInst(LLVMGetOperand(call, 0))) return true;
    Object *object = object_for(survey, LLVMGetOperand(call, 0));
    PUSH(survey->scratch, object->markers,
         (Marker){survey->places.count, survey->events.count, id == survey->start_id});
    return true;
}

/* To find a field of an alloca is no use of it. A longer chain of such steps is. */
static bool note_uses(Survey *survey, LLVMValueRef user) {
    bool has_any = false;
    for (int at = 0; at < LLVMGetNumOperands(user); at++) {
        LLVMValueRef used = LLVMGetOperand(user, at);
        if (LLVMIsAGetElementPtrInst(used)) used = LLVMGetOperand(used, 0);
        else if (LLVMIsAGetElementPtrInst(user)) continue;
        if (!LLVMIsAAllocaInst(used)) continue;
        Object *object = object_for(survey, used);
        Marker use = {survey->places.count, survey->events.count, true};
        if (LLVMIsAPHINode(user))
            use = (Marker){import_block_of(survey->importer, LLVMGetIncomingBlock(user, at))->id, AT_BLOCK_END, true};
        PUSH(survey->scratch, object->uses, use);
        has_any = true;
    }
    return has_any;
}

static void note_instruction(Survey *survey, LLVMValueRef instruction) {
    uint32_t position = survey->events.count;
    bool is_call = LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction);
    bool reenters = is_call && import_returns_twice(survey->importer, instruction);
    if (reenters) PUSH(survey->scratch, survey->reentries, (Interval){position, position + 1});
    if ((is_call && note_marker(survey, instruction)) || note_uses(survey, instruction) || reenters)
        PUSH(survey->scratch, survey->events, instruction);
}

static void note_block(Survey *survey, LLVMBasicBlockRef block) {
    uint32_t start = survey->events.count;
    PUSH(survey->scratch, survey->events, block);
    for (LLVMValueRef each = LLVMGetFirstInstruction(block); each; each = LLVMGetNextInstruction(each))
        note_instruction(survey, each);
    PUSH(survey->scratch, survey->places, (Place){.source = block, .start = start, .end = survey->events.count});
}

/* The index of the first marker after a position. */
static uint32_t marker_after(const Object *object, uint32_t position) {
    uint32_t low = 0, high = object->markers.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (object->markers.items[middle].position <= position) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* Each start is a beginning of its own, so a walk ends at any marker. */
static Intervals trace_life(Survey *survey, const Object *object) {
    uint32_t walk = ++survey->walks;
    Intervals life = {0};
    MarkerVector work = {0};
    EACH (marker, object->markers)
        if (marker.starts) PUSH(survey->scratch, work, marker);
    while (work.count) {
        Marker from = POP(work);
        const Place *place = &survey->places.items[from.block];
        uint32_t next = marker_after(object, from.position);
        bool stops = next < object->markers.count && object->markers.items[next].block == from.block;
        PUSH(survey->importer->function->arena, life,
             (Interval){from.position, stops ? object->markers.items[next].position : place->end});
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(place->source);
        for (unsigned at = 0; !stops && at < LLVMGetNumSuccessors(branch); at++) {
            uint32_t id = import_block_of(survey->importer, LLVMGetSuccessor(branch, at))->id;
            Place *successor = &survey->places.items[id];
            if (successor->visitor != walk) PUSH(survey->scratch, work, (Marker){id, successor->start, true});
            successor->visitor = walk;
        }
    }
    intervals_settle(&life);
    return life;
}

static int by_position(const void *first, const void *second) {
    return COMPARE(((const Marker *)first)->position, ((const Marker *)second)->position);
}

static Life life_of(Survey *survey, const Object *object) {
    Life life = {.alive = trace_life(survey, object)};
    EACH (marker, object->markers)
        if (marker.starts)
            PUSH(survey->importer->function->arena, life.births, (Interval){marker.position, marker.position + 1});
    intervals_settle(&life.births);
    return life;
}

/* An address that is used outside the marked life may be held anywhere when that begins. */
static Life life_from_first_use(Survey *survey, Object *object, Life marked) {
    Object used = {0};
    EACH (marker, object->markers)
        if (!marker.starts) PUSH(survey->scratch, used.markers, marker);
    if (used.markers.count + 1 != object->markers.count || !object->uses.count) return marked;
    EACH_POINTER (use, object->uses)
        if (use->position == AT_BLOCK_END) use->position = survey->places.items[use->block].end - 1;
    SORT(object->uses, by_position);
    uint32_t next = 0;
    EACH (use, object->uses) {
        while (next < marked.alive.count && marked.alive.items[next].to <= use.position) next++;
        if (next == marked.alive.count || marked.alive.items[next].from > use.position) return marked;
        PUSH(survey->scratch, used.markers, use);
    }
    SORT(used.markers, by_position);
    return life_of(survey, &used);
}

static void count_cycles(Survey *survey) {
    Place *places = survey->places.items;
    EACH (place, survey->places) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(place.source);
        for (unsigned at = 0; at < LLVMGetNumSuccessors(branch); at++) {
            uint32_t id = import_block_of(survey->importer, LLVMGetSuccessor(branch, at))->id;
            if (id > place_at) continue;
            places[id].cycles++;
            if (place_at + 1 < survey->places.count) places[place_at + 1].cycles--;
        }
    }
    for (uint32_t at = 1; at < survey->places.count; at++) places[at].cycles += places[at - 1].cycles;
}

static bool may_live_again(const Survey *survey, const Object *object) {
    unsigned starts = 0;
    EACH (marker, object->markers) starts += !marker.starts ? 0 : survey->places.items[marker.block].cycles ? 2 : 1;
    return starts > 1;
}

/* What a position changes in the set of living objects. A set goes by the sum of its members' hashes. */
typedef struct {
    uint64_t hash;
    int32_t reborn;
} Change;

static void name_living_sets(Survey *survey, const Change *changes) {
    Change living = {0};
    EACH (event, survey->events) {
        living.hash += changes[event_at].hash, living.reborn += changes[event_at].reborn;
        *map_at(survey->scratch, &survey->importer->living_from, key_of(event)) =
            living.hash << 2 | LIVING_IS_KNOWN | (living.reborn ? LIVING_IS_REBORN : 0);
    }
}

/* What is alive at a `setjmp` may be needed again after any later call, so it shares with nothing. */
static void settle_object(Survey *survey, uint32_t number, Change *changes) {
    Importer *importer = survey->importer;
    Object *object = &survey->objects.items[number];
    Life life = life_of(survey, object);
    bool may_share = importer->function->options.level && survey->objects.count > 1 &&
                     !intervals_meet(&life.alive, &survey->reentries);
    Change change = {may_share ? hash_mix(hash_mix(1, number), number) : 0, may_live_again(survey, object)};
    if (!life.alive.count || (!may_share && !change.reborn)) return;
    if (may_share) life = life_from_first_use(survey, object, life);
    /* Where two may both be alive, alias facts part them. So those that take turns round a loop must never be. */
    if (change.reborn) life.births = life.alive;
    EACH (interval, life.alive) {
        changes[interval.from].hash += change.hash, changes[interval.from].reborn += change.reborn;
        changes[interval.to].hash -= change.hash, changes[interval.to].reborn -= change.reborn;
    }
    *map_at(survey->scratch, &importer->lives, key_of(object->alloca)) =
        (uintptr_t)arena_copy(survey->scratch, may_share ? &life : &(Life){0}, sizeof life);
}

void import_lifetimes(Importer *importer, LLVMValueRef source) {
    Survey survey = {.importer = importer,
                     .scratch = importer->function->scratch,
                     .start_id = intrinsic_number("llvm.lifetime.start"),
                     .end_id = intrinsic_number("llvm.lifetime.end")};
    importer->lives = importer->living_from = (Map){0};
    if (!has_users(importer, "llvm.lifetime.start.p0") || !has_alloca(source)) return;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(source); block; block = LLVMGetNextBasicBlock(block))
        note_block(&survey, block);
    if (!survey.objects.count) return;
    count_cycles(&survey);
    Change *changes = NEW_ARRAY(survey.scratch, Change, survey.events.count + 1);
    for (uint32_t number = 0; number < survey.objects.count; number++) settle_object(&survey, number, changes);
    name_living_sets(&survey, changes);
}
