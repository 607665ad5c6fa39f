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
    PUSH(survey->scratch, survey->places, (Place){block, start, survey->events.count, 0});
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

/* A set goes by the sum of its members' hashes. `changes` has the difference that each position makes. */
static void name_living_sets(Survey *survey, const uint64_t *changes) {
    uint64_t living = 0;
    EACH (event, survey->events) {
        living += changes[event_at];
        *map_at(survey->scratch, &survey->importer->living_from, key_of(event)) = living | UINT64_C(1) << 63;
    }
}

/* What is alive at a `setjmp` may be needed again after any later call, so it shares with nothing. */
void import_lifetimes(Importer *importer, LLVMValueRef source) {
    Survey survey = {.importer = importer,
                     .scratch = importer->function->scratch,
                     .start_id = intrinsic_number("llvm.lifetime.start"),
                     .end_id = intrinsic_number("llvm.lifetime.end")};
    importer->lives = importer->living_from = (Map){0};
    if (!importer->function->options.level || !has_users(importer, "llvm.lifetime.start.p0")) return;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(source); block; block = LLVMGetNextBasicBlock(block))
        note_block(&survey, block);
    if (survey.objects.count < 2) return;
    uint64_t *changes = NEW_ARRAY(survey.scratch, uint64_t, survey.events.count + 1);
    EACH (object, survey.objects) {
        Intervals life = trace_life(&survey, object_at);
        if (!life.count || intervals_meet(&life, &survey.reentries)) continue;
        *map_at(survey.scratch, &importer->lives, key_of(object.alloca)) =
            (uintptr_t)arena_copy(survey.scratch, &life, sizeof life);
        uint64_t hash = hash_mix(hash_mix(1, object_at), object_at);
        EACH (interval, life) changes[interval.from] += hash, changes[interval.to] -= hash;
    }
    name_living_sets(&survey, changes);
}
