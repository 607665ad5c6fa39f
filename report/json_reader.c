/* Reads back what json.c writes, or any earlier Lindy wrote. What follows from other fields is worked out afresh. */
#include "report/report.h"
#include "report/schema.h"

enum { MOST_STAGES = 1 << 10, MOST_KERNEL_CYCLES = 1 << 16 };

// clang-format off
static const SchemaField location_fields[] = {
    SCALAR_FIELD(SourceLocation, "file", FIELD_TEXT, file),
    SCALAR_FIELD(SourceLocation, "line", FIELD_COUNT, line),
    SCALAR_FIELD(SourceLocation, "column", FIELD_COUNT, column),
    {0}};

static const SchemaField hint_fields[] = {
    SCALAR_FIELD(LoopHints, "no_pipelining", FIELD_FLAG, no_pipelining),
    SCALAR_FIELD(LoopHints, "no_unrolling", FIELD_FLAG, no_unrolling),
    SCALAR_FIELD(LoopHints, "no_runtime_unrolling", FIELD_FLAG, no_runtime_unrolling),
    SCALAR_FIELD(LoopHints, "no_hoisting", FIELD_FLAG, no_hoisting),
    SCALAR_FIELD(LoopHints, "only_forced", FIELD_FLAG, only_forced),
    SCALAR_FIELD(LoopHints, "may_unroll", FIELD_FLAG, may_unroll),
    SCALAR_FIELD(LoopHints, "unroll_fully", FIELD_FLAG, unrolls_fully),
    SCALAR_FIELD(LoopHints, "vectorised_before", FIELD_FLAG, has_met_vectoriser),
    SCALAR_FIELD(LoopHints, "interval", FIELD_COUNT, interval),
    SCALAR_FIELD(LoopHints, "unroll_count", FIELD_COUNT, unroll_count),
    {0}};

static const SchemaField unit_fields[] = {
    SCALAR_FIELD(UnitUse, "name", FIELD_TEXT, name),
    SCALAR_FIELD(UnitUse, "demand", FIELD_COUNT, demand),
    SCALAR_FIELD(UnitUse, "capacity", FIELD_COUNT, capacity),
    {0}};

static const SchemaField register_fields[] = {
    SCALAR_FIELD(RegisterUse, "name", FIELD_TEXT, name),
    SCALAR_FIELD(RegisterUse, "peak", FIELD_COUNT, peak),
    SCALAR_FIELD(RegisterUse, "available", FIELD_COUNT, available),
    {0}};

static const SchemaField link_fields[] = {
    SCALAR_FIELD(ChainLink, "instruction", FIELD_TEXT, text),
    SCALAR_FIELD(ChainLink, "latency", FIELD_COUNT, latency),
    SCALAR_FIELD(ChainLink, "distance", FIELD_COUNT, distance),
    SCALAR_FIELD(ChainLink, "through_memory", FIELD_FLAG, is_through_memory),
    OBJECT_FIELD(ChainLink, "location", location, location_fields),
    {0}};

static const SchemaField entry_fields[] = {
    SCALAR_FIELD(KernelEntry, "instruction", FIELD_TEXT, text),
    SCALAR_FIELD(KernelEntry, "cycle", FIELD_COUNT, cycle),
    SCALAR_FIELD(KernelEntry, "stage", FIELD_COUNT, stage),
    OBJECT_FIELD(KernelEntry, "location", location, location_fields),
    {0}};

static const SchemaField advice_fields[] = {
    SCALAR_FIELD(Advice, "text", FIELD_TEXT, text),
    SCALAR_FIELD(Advice, "interval", FIELD_COUNT, interval),
    {0}};

static const SchemaField loop_fields[] = {
    SCALAR_FIELD(LoopRecord, "function", FIELD_TEXT, function),
    SCALAR_FIELD(LoopRecord, "header", FIELD_TEXT, header),
    SCALAR_FIELD(LoopRecord, "source_text", FIELD_TEXT, source_text),
    SCALAR_FIELD(LoopRecord, "why_not_vectorised", FIELD_TEXT, why_not_vectorised),
    SCALAR_FIELD(LoopRecord, "faster_with", FIELD_TEXT, faster_with),
    SCALAR_FIELD(LoopRecord, "part", FIELD_TEXT, part),
    SCALAR_FIELD(LoopRecord, "why_not_copied", FIELD_TEXT, why_not_copied),
    SCALAR_FIELD(LoopRecord, "hardware_form", FIELD_TEXT, form),
    SCALAR_FIELD(LoopRecord, "why_no_hardware_form", FIELD_TEXT, why_no_form),
    SCALAR_FIELD(LoopRecord, "why_not_tail_predicated", FIELD_TEXT, why_not_tail_masked),
    SCALAR_FIELD(LoopRecord, "uncounted_form", FIELD_TEXT, uncounted_form),
    SCALAR_FIELD(LoopRecord, "why_not_pipelined", FIELD_TEXT, why_not_pipelined),
    SCALAR_FIELD(LoopRecord, "limit_text", FIELD_TEXT, limit_text),
    SCALAR_FIELD(LoopRecord, "position", FIELD_COUNT, position),
    SCALAR_FIELD(LoopRecord, "depth", FIELD_COUNT, depth),
    SCALAR_FIELD(LoopRecord, "block_count", FIELD_COUNT, block_count),
    SCALAR_FIELD(LoopRecord, "origin", FIELD_COUNT, origin),
    SCALAR_FIELD(LoopRecord, "input_step", FIELD_COUNT, input_step),
    SCALAR_FIELD(LoopRecord, "branch", FIELD_COUNT, branch),
    SCALAR_FIELD(LoopRecord, "branch_count", FIELD_COUNT, branch_count),
    SCALAR_FIELD(LoopRecord, "trips", FIELD_COUNT, trips),
    SCALAR_FIELD(LoopRecord, "rolled_copies", FIELD_COUNT, rolled_copies),
    SCALAR_FIELD(LoopRecord, "lanes", FIELD_COUNT, lanes),
    SCALAR_FIELD(LoopRecord, "copies", FIELD_COUNT, copies),
    SCALAR_FIELD(LoopRecord, "early_loads", FIELD_COUNT, early_loads),
    SCALAR_FIELD(LoopRecord, "stages", FIELD_COUNT, stages),
    SCALAR_FIELD(LoopRecord, "unrolling", FIELD_COUNT, unrolling),
    SCALAR_FIELD(LoopRecord, "scheduled_interval", FIELD_COUNT, scheduled_interval),
    SCALAR_FIELD(LoopRecord, "resource_bound", FIELD_COUNT, resource_bound),
    SCALAR_FIELD(LoopRecord, "recurrence_bound", FIELD_COUNT, recurrence_bound),
    SCALAR_FIELD(LoopRecord, "spills", FIELD_COUNT, spills),
    SCALAR_FIELD(LoopRecord, "kernel_cycles", FIELD_COUNT, kernel_cycles),
    SCALAR_FIELD(LoopRecord, "innermost", FIELD_FLAG, is_innermost),
    SCALAR_FIELD(LoopRecord, "has_call", FIELD_FLAG, has_call),
    SCALAR_FIELD(LoopRecord, "has_vectors", FIELD_FLAG, has_vectors),
    SCALAR_FIELD(LoopRecord, "beside_vector_loop", FIELD_FLAG, is_fallback),
    SCALAR_FIELD(LoopRecord, "interchanged", FIELD_FLAG, is_interchanged),
    SCALAR_FIELD(LoopRecord, "remainder", FIELD_FLAG, is_remainder),
    SCALAR_FIELD(LoopRecord, "tail_predicated", FIELD_FLAG, is_tail_masked),
    SCALAR_FIELD(LoopRecord, "weight", FIELD_FIGURE, weight),
    SCALAR_FIELD(LoopRecord, "interval", FIELD_FIGURE, interval),
    SCALAR_FIELD(LoopRecord, "cycles", FIELD_FIGURE, cycles),
    SCALAR_FIELD(LoopRecord, "warnings", FIELD_TEXTS, warnings),
    SCALAR_FIELD(LoopRecord, "unit_names", FIELD_TEXTS, unit_names),
    OBJECT_FIELD(LoopRecord, "start", start, location_fields),
    OBJECT_FIELD(LoopRecord, "end", end, location_fields),
    OBJECT_FIELD(LoopRecord, "hints", hints, hint_fields),
    CHOICE_FIELD(LoopRecord, "count_kind", count_kind, "none|unproved|run_time|constant"),
    CHOICE_FIELD(LoopRecord, "runs_if_arrays", version, "either|apart|overlapping"),
    CHOICE_FIELD(LoopRecord, "limit", limit, "unknown|resource|recurrence|registers|trips|schedule"),
    LIST_FIELD(LoopRecord, "units", units, unit_fields),
    LIST_FIELD(LoopRecord, "registers", registers, register_fields),
    LIST_FIELD(LoopRecord, "chain", chain, link_fields),
    LIST_FIELD(LoopRecord, "kernel", kernel, entry_fields),
    LIST_FIELD(LoopRecord, "advice", advice, advice_fields),
    {0}};

typedef struct {
    const char *target, *source;
    VECTOR(LoopRecord) loops;
} Stored;

static const SchemaField report_fields[] = {
    SCALAR_FIELD(Stored, "target", FIELD_TEXT, target),
    SCALAR_FIELD(Stored, "source", FIELD_TEXT, source),
    LIST_FIELD(Stored, "loops", loops, loop_fields),
    {0}};

// clang-format on

/* Returns whether each entry's unit is one of the loop's. */
static bool find_units(LoopRecord *loop, const JsonValue *kernel) {
    for (uint32_t at = 0; at < loop->kernel.count; at++) {
        const char *unit = json_member(&kernel->items[at], "unit")->text;
        uint32_t *index = &loop->kernel.items[at].unit;
        while (unit && *index < loop->unit_names.count && strcmp(loop->unit_names.items[*index], unit) != 0) ++*index;
        if (!unit || *index == loop->unit_names.count) return false;
    }
    return true;
}

static bool is_whole(const LoopRecord *loop) {
    bool holds = loop->function && loop->stages <= MOST_STAGES && loop->kernel_cycles <= MOST_KERNEL_CYCLES;
    EACH (unit, loop->units) holds &= !!unit.name;
    EACH (use, loop->registers) holds &= !!use.name;
    EACH (link, loop->chain) holds &= !!link.text;
    EACH (entry, loop->kernel) holds &= entry.text && entry.cycle <= MOST_KERNEL_CYCLES;
    EACH (advice, loop->advice) holds &= !!advice.text;
    return holds;
}

ReportSubject report_from_json(Arena *arena, const char *path, const char *text) {
    Document document = document_open(arena, path, text, "loop report in JSON", "target", REPORT_VERSION);
    Stored stored = {.source = path};
    document_read(&document, &document.root, report_fields, &stored);
    ReportSubject subject = {.target = stored.target, .source = stored.source};
    EACH_POINTER (loop, stored.loops) {
        const JsonValue *object = &json_member(&document.root, "loops")->items[subject.loops.count];
        if (!find_units(loop, json_member(object, "kernel")) || !is_whole(loop))
            document_refuse(&document, arena_format(arena, "its loop %u lacks a name, or has a figure out of range",
                                                    subject.loops.count + 1));
        if (!loop->header) loop->header = "";
        /* The first reports had no weights. */
        if (!json_member(object, "weight")->kind) loop->weight = loop->cycles * (float)loop->trips;
        PUSH(arena, subject.loops, loop);
    }
    return subject;
}
