/* Finds where each alloca with lifetime markers may be alive, so that the frame can give two of them the same bytes.
 *
 * Only markers, calls that return twice, and the edges of blocks have positions. An object is alive wherever some path
 * leads from one of its starts without passing one of its ends, by way of landing pads too. */
#include "ir/importer.h"

typedef struct {
    uint32_t block, position;
    bool starts;
} Marker;

typedef struct {
    LLVMValueRef alloca;
    VECTOR(Marker) markers; /* in order */
} Object;

typedef struct {
    LLVMBasicBlockRef source;
    uint32_t start, end;
    int32_t cycles;   /* how many backward edges span it, which one does if it lies in a loop */
    uint32_t visitor; /* 1 + the latest object that was found alive as it is entered */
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
} Survey;

static unsigned intrinsic_number(const char *name) { return LLVMLookupIntrinsicID(name, strlen(name)); }

static bool has_users(Importer *importer, const char *name) {
    LLVMValueRef declaration = LLVMGetNamedFunction(importer->source, name);
    return declaration && LLVMGetFirstUse(declaration);
}

static void note_call(Survey *survey, LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    unsigned id = callee ? LLVMGetIntrinsicID(callee) : 0;
    uint32_t position = survey->events.count;
    if (id != survey->start_id && id != survey->end_id) {
        if (!import_returns_twice(survey->importer, call)) return;
        PUSH(survey->scratch, survey->reentries, (Interval){position, position + 1});
    } else if (LLVMIsAAllocaInst(LLVMGetOperand(call, 0))) {
        uint64_t *number = map_at(survey->scratch, &survey->object_of, key_of(LLVMGetOperand(call, 0)));
        if (!*number) PUSH(survey->scratch, survey->objects, (Object){.alloca = LLVMGetOperand(call, 0)});
        if (!*number) *number = survey->objects.count;
        PUSH(survey->scratch, survey->objects.items[*number - 1].markers,
             (Marker){survey->places.count, position, id == survey->start_id});
    }
    PUSH(survey->scratch, survey->events, call);
}

static void note_block(Survey *survey, LLVMBasicBlockRef block) {
    uint32_t start = survey->events.count;
    PUSH(survey->scratch, survey->events, block);
    for (LLVMValueRef each = LLVMGetFirstInstruction(block); each; each = LLVMGetNextInstruction(each))
        if (LLVMIsACallInst(each) || LLVMIsAInvokeInst(each)) note_call(survey, each);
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
static Intervals trace_life(Survey *survey, uint32_t number) {
    const Object *object = &survey->objects.items[number];
    Intervals life = {0};
    VECTOR(Marker) work = {0};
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
            if (successor->visitor != number + 1) PUSH(survey->scratch, work, (Marker){id, successor->start, true});
            successor->visitor = number + 1;
        }
    }
    intervals_settle(&life);
    return life;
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
    const Object *object = &survey->objects.items[number];
    Intervals life = trace_life(survey, number);
    bool may_share =
        importer->function->options.level && survey->objects.count > 1 && !intervals_meet(&life, &survey->reentries);
    Change change = {may_share ? hash_mix(hash_mix(1, number), number) : 0, may_live_again(survey, object)};
    if (!life.count || (!may_share && !change.reborn)) return;
    EACH (interval, life) {
        changes[interval.from].hash += change.hash, changes[interval.from].reborn += change.reborn;
        changes[interval.to].hash -= change.hash, changes[interval.to].reborn -= change.reborn;
    }
    *map_at(survey->scratch, &importer->lives, key_of(object->alloca)) =
        (uintptr_t)arena_copy(survey->scratch, may_share ? &life : &(Intervals){0}, sizeof life);
}

void import_lifetimes(Importer *importer, LLVMValueRef source) {
    Survey survey = {.importer = importer,
                     .scratch = importer->function->scratch,
                     .start_id = intrinsic_number("llvm.lifetime.start"),
                     .end_id = intrinsic_number("llvm.lifetime.end")};
    importer->lives = importer->living_from = (Map){0};
    if (!has_users(importer, "llvm.lifetime.start.p0")) return;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(source); block; block = LLVMGetNextBasicBlock(block))
        note_block(&survey, block);
    if (!survey.objects.count) return;
    count_cycles(&survey);
    Change *changes = NEW_ARRAY(survey.scratch, Change, survey.events.count + 1);
    for (uint32_t number = 0; number < survey.objects.count; number++) settle_object(&survey, number, changes);
    name_living_sets(&survey, changes);
}
