/* The location of a local variable over the code of its scope. */
#include "emit/dwarf/code.h"
#include "emit/dwarf/expressions.h"

typedef struct {
    DebugCode *code;
    const SourceVariable *variable;
    Entry *entry;
    Stream current, next, part;
    Run run; /* over which `current` holds */
    bool is_list;
} Locator;

/* A place in memory goes before a value, and a larger part before a smaller. */
static int by_start(const void *first, const void *second) {
    const Track *one = first, *other = second;
    if (one->part.first_bit != other->part.first_bit) return COMPARE(one->part.first_bit, other->part.first_bit);
    if (one->is_address != other->is_address) return COMPARE(other->is_address, one->is_address);
    return COMPARE(other->part.bits - 1, one->part.bits - 1);
}

static uint32_t *entering_of(const DebugCode *code, uint32_t track) {
    return code->entering.items + (size_t)track * code->function->source->successors.count;
}

static bool is_own(const Track *track, const Binding *binding) {
    return binding->record.expression.first_bit == track->part.first_bit &&
           binding->record.expression.bits == track->part.bits;
}

static void locate(Locator *locator, const Position *position) {
    const DebugCode *code = locator->code;
    uint64_t done = 0;
    stream_clear(&locator->next);
    EACH_POINTER (track, locator->variable->tracks) {
        const Binding *binding =
            binding_at(code, track, entering_of(code, track - locator->variable->tracks.items), position->point);
        stream_clear(&locator->part);
        if (binding && is_own(track, binding) && put_place(code, &locator->part, binding, position->holdings))
            put_part(&locator->next, &done, track->part, &locator->part);
    }
    end_parts(&locator->next, done, locator->variable->node);
}

static void close_run(Locator *locator) {
    DebugUnit *unit = locator->code->unit;
    if (!locator->current.bytes.count) return;
    if (!locator->is_list) begin_locations(unit, locator->entry);
    locator->is_list = true;
    put_location(unit, addresses_of(locator->code, locator->run), &locator->current);
}

/* Returns false if the budget does not reach. */
static bool follow_bindings(DebugCode *code, const SourceVariable *variable, RunVector runs) {
    uint64_t blocks = code->function->source->successors.count, steps = blocks;
    EACH (run, runs) steps += run.end - run.first;
    if (steps * variable->tracks.count > code->budget) return false;
    code->budget -= steps * variable->tracks.count;
    RESERVE(code->function->scratch, code->entering, blocks * variable->tracks.count);
    memset(code->entering.items, 0, blocks * variable->tracks.count * sizeof(uint32_t));
    EACH (track, variable->tracks)
        if (!track.is_address) bindings_on_entry(code, &track, entering_of(code, track_at));
    return true;
}

/* Leaves out the positions at which none of its bindings has a place. Returns whether there are any. */
static bool clip_runs(DebugCode *code, const SourceVariable *variable, RunVector *runs) {
    Run reach = {UINT32_MAX, 0};
    EACH (track, variable->tracks)
        EACH (number, track.bindings) {
            Run own = placeable_run(code, &code->function->source->bindings.items[number - 1]);
            if (own.end) reach = (Run){MIN(reach.first, own.first), MAX(reach.end, own.end)};
        }
    RunVector clipped = {0};
    bool is_shorter = false;
    EACH (run, *runs) {
        Run part = {MAX(run.first, reach.first), MIN(run.end, reach.end)};
        is_shorter |= part.first != run.first || part.end != run.end;
        if (part.first < part.end) PUSH(code->function->scratch, clipped, part);
    }
    *runs = clipped;
    return is_shorter;
}

/* A variable with one home in the frame is there whatever the registers hold. */
static bool describe_home(Locator *locator) {
    const Track *track = locator->variable->tracks.items;
    if (!track->is_address || track->part.bits ||
        !put_place(locator->code, &locator->next, binding_at(locator->code, track, NULL, 0), (Holdings){0}))
        return false;
    entry_expression(locator->entry, DW_AT_location, &locator->next);
    return true;
}

void describe_location(DebugCode *code, Entry *entry, SourceVariable *variable, RunVector runs) {
    Stream empty = {.arena = code->function->scratch};
    Locator locator = {code, variable, entry, empty, empty, empty, {0}, false};
    SORT(variable->tracks, by_start);
    if (!variable->tracks.count || describe_home(&locator)) return;
    bool ever_changes = clip_runs(code, variable, &runs);
    if (!runs.count || !follow_bindings(code, variable, runs)) return;
    EACH (run, runs)
        for (uint32_t at = run.first; at < run.end; locator.run.end = ++at) {
            locate(&locator, &code->positions.items[at]);
            bool is_first = at == runs.items[0].first, changes = !streams_equal(&locator.current, &locator.next);
            ever_changes |= changes && !is_first;
            if (!changes && at > run.first) continue;
            close_run(&locator);
            SWAP(locator.current, locator.next);
            locator.run.first = at;
        }
    if (ever_changes || locator.is_list) close_run(&locator);
    else if (locator.current.bytes.count) entry_expression(entry, DW_AT_location, &locator.current);
    if (locator.is_list) end_locations(code->unit);
}
