/* The report for programs. It gets stored: a field may be added, but any other change needs a new version. */
#include "report/facts.h"
#include "report/report.h"
#include "report/schema.h"
#include "report/source_loops.h"

typedef struct {
    Arena *arena;
    const ReportSubject *subject;
} Report;

static void put_flag(Json *json, const char *key, bool flag) { json_literal(json, key, flag ? "true" : "false"); }

static void put_count_if(Json *json, const char *key, uint32_t count, bool applies) {
    if (applies) put_number(json, key, count);
    else json_literal(json, key, "null");
}

static void put_count(Json *json, const char *key, uint32_t count) { put_count_if(json, key, count, true); }

static void put_location(Json *json, const char *key, SourceLocation location) {
    if (!location.file) {
        json_literal(json, key, "null");
        return;
    }
    json_begin_object(json, key);
    json_string(json, "file", location.file);
    put_count(json, "line", location.line);
    put_count(json, "column", location.column);
    json_end_object(json);
}

static void put_hints(Json *json, const LoopHints *hints) {
    json_begin_object(json, "hints");
    put_flag(json, "no_pipelining", hints->no_pipelining);
    put_flag(json, "no_unrolling", hints->no_unrolling);
    put_flag(json, "no_runtime_unrolling", hints->no_runtime_unrolling);
    put_flag(json, "no_hoisting", hints->no_hoisting);
    put_flag(json, "only_forced", hints->only_forced);
    put_flag(json, "may_unroll", hints->may_unroll);
    put_flag(json, "unroll_fully", hints->unrolls_fully);
    put_count_if(json, "interval", hints->interval, hints->interval);
    put_count_if(json, "unroll_count", hints->unroll_count, hints->unroll_count);
    put_flag(json, "vectorised_before", hints->has_met_vectoriser);
    json_end_object(json);
}

static void put_identity(Json *json, const LoopRecord *loop) {
    json_string(json, "function", loop->function);
    put_count(json, "position", loop->position);
    json_string(json, "header", *loop->header ? loop->header : NULL);
    put_location(json, "start", loop->start);
    put_location(json, "end", loop->end);
    put_count(json, "depth", loop->depth);
    put_flag(json, "innermost", loop->is_innermost);
    put_count(json, "block_count", loop->block_count);
    put_flag(json, "has_call", loop->has_call);
    put_hints(json, &loop->hints);
}

static void put_source(Json *json, Arena *arena, const SourceLoop *source, SourceVersion version) {
    const LoopRecord *loop = version.loop;
    put_count(json, "source_loop", source->number);
    json_string(json, "source_text", loop->source_text);
    json_string(json, "role", version.role);
    put_count(json, "source_iterations", version.source_iterations);
    json_literal(json, "cycles_per_source_iteration",
                 is_explained(loop) ? figure_text(arena, loop->cycles / (float)version.source_iterations) : "null");
    json_literal(json, "weight", figure_text(arena, loop->weight));
    put_count_if(json, "origin", loop->origin, loop->origin);
    put_count_if(json, "input_step", loop->input_step, loop->input_step);
    put_flag(json, "has_vectors", loop->has_vectors);
    put_count_if(json, "branch", loop->branch, loop->branch);
    put_count_if(json, "branch_count", loop->branch_count, loop->branch);
}

static void put_decisions(Json *json, const LoopRecord *loop) {
    static const char *const count_kinds[] = {[COUNT_NONE] = "none",
                                              [COUNT_UNPROVED] = "unproved",
                                              [COUNT_RUN_TIME] = "run_time",
                                              [COUNT_CONSTANT] = "constant"};
    json_string(json, "count_kind", count_kinds[loop->count_kind]);
    put_count_if(json, "trips", loop->trips, loop->trips);
    json_string(json, "runs_if_arrays", (const char *const[]){NULL, "apart", "overlapping"}[loop->version]);
    put_count_if(json, "rolled_copies", loop->rolled_copies, loop->rolled_copies);
    put_count_if(json, "lanes", loop->lanes, loop->lanes);
    put_flag(json, "beside_vector_loop", loop->is_fallback);
    json_string(json, "why_not_vectorised", loop->why_not_vectorised);
    json_string(json, "faster_with", loop->faster_with);
    json_string(json, "part", loop->part);
    put_flag(json, "interchanged", loop->is_interchanged);
    put_count(json, "copies", MAX(loop->copies, 1));
    json_string(json, "why_not_copied", loop->why_not_copied);
    put_flag(json, "remainder", loop->is_remainder);
    put_count(json, "early_loads", loop->early_loads);
    json_string(json, "hardware_form", loop->form);
    json_string(json, "why_no_hardware_form", loop->why_no_form);
    put_flag(json, "tail_predicated", loop->is_tail_masked);
    json_string(json, "why_not_tail_predicated", loop->why_not_tail_masked);
    json_string(json, "uncounted_form", loop->uncounted_form);
    put_count(json, "stages", loop->stages);
    put_count(json, "unrolling", loop->unrolling);
    put_count_if(json, "scheduled_interval", loop->scheduled_interval, loop->scheduled_interval);
    json_string(json, "why_not_pipelined", loop->why_not_pipelined);
    json_begin_array(json, "warnings");
    EACH (warning, loop->warnings) json_string(json, NULL, warning);
    json_end_array(json);
}

static void put_figures(Json *json, Arena *arena, const LoopRecord *loop) {
    bool explained = is_explained(loop);
    put_count_if(json, "resource_bound", loop->resource_bound, explained);
    put_count_if(json, "recurrence_bound", loop->recurrence_bound, explained);
    put_count_if(json, "lower_bound", lower_bound(loop), explained);
    json_literal(json, "interval", explained ? figure_text(arena, loop->interval) : "null");
    if (explained) put_flag(json, "at_lower_bound", is_at_lower_bound(loop));
    else json_literal(json, "at_lower_bound", "null");
    json_literal(json, "cycles", explained ? figure_text(arena, loop->cycles) : "null");
    json_string(json, "limit", limit_name(loop->limit));
    json_string(json, "limit_text", loop->limit_text);
    put_count_if(json, "spills", loop->spills, explained);
    put_count_if(json, "kernel_cycles", loop->kernel_cycles, explained);
}

static void put_units(Json *json, const LoopRecord *loop) {
    json_begin_array(json, "units");
    EACH (unit, loop->units) {
        json_begin_object(json, NULL);
        json_string(json, "name", unit.name);
        put_count(json, "demand", unit.demand);
        put_count(json, "capacity", unit.capacity);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_registers(Json *json, const LoopRecord *loop) {
    json_begin_array(json, "registers");
    EACH (use, loop->registers) {
        json_begin_object(json, NULL);
        json_string(json, "name", use.name);
        put_count(json, "peak", use.peak);
        put_count(json, "available", use.available);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_chain(Json *json, Arena *arena, const LoopRecord *loop) {
    json_begin_array(json, "chain");
    EACH (link, loop->chain) {
        json_begin_object(json, NULL);
        json_string(json, "instruction", instruction_text(arena, link.text));
        put_count(json, "latency", link.latency);
        put_count(json, "distance", link.distance);
        put_flag(json, "through_memory", link.is_through_memory);
        put_location(json, "location", link.location);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_kernel(Json *json, Arena *arena, const LoopRecord *loop) {
    json_begin_array(json, "unit_names");
    EACH (name, loop->unit_names) json_string(json, NULL, name);
    json_end_array(json);
    json_begin_array(json, "kernel");
    EACH (entry, loop->kernel) {
        json_begin_object(json, NULL);
        put_count(json, "cycle", entry.cycle);
        json_string(json, "unit", loop->unit_names.items[entry.unit]);
        put_count(json, "stage", entry.stage);
        json_string(json, "instruction", instruction_text(arena, entry.text));
        put_location(json, "location", entry.location);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_advice(Json *json, const LoopRecord *loop) {
    json_begin_array(json, "advice");
    EACH (advice, loop->advice) {
        json_begin_object(json, NULL);
        json_string(json, "text", advice.text);
        put_count_if(json, "interval", advice.interval, advice.interval);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_loop(Json *json, Arena *arena, const SourceLoop *source, SourceVersion version) {
    const LoopRecord *loop = version.loop;
    json_begin_object(json, NULL);
    put_identity(json, loop);
    put_source(json, arena, source, version);
    put_decisions(json, loop);
    put_figures(json, arena, loop);
    put_units(json, loop);
    put_registers(json, loop);
    put_chain(json, arena, loop);
    put_kernel(json, arena, loop);
    put_advice(json, loop);
    json_end_object(json);
}

static void put_report(Json *json, const void *context) {
    const Report *report = context;
    LoopRecordVector loops = report->subject->loops;
    SourceLoops sources = find_source_loops(report->arena, loops);
    struct {
        const SourceLoop *source;
        SourceVersion version;
    } *places = arena_allocate(report->arena, loops.count * sizeof *places);
    EACH (source, sources)
        EACH (version, source->versions) places[version.index].source = source, places[version.index].version = version;
    json_begin_object(json, NULL);
    put_count(json, "version", REPORT_VERSION);
    json_string(json, "target", report->subject->target);
    json_string(json, "source", report->subject->source);
    json_string(json, "cycles", "modelled");
    json_begin_array(json, "loops");
    for (uint32_t at = 0; at < loops.count; at++) put_loop(json, report->arena, places[at].source, places[at].version);
    json_end_array(json);
    json_end_object(json);
}

Text report_as_json(Arena *arena, const ReportSubject *subject) {
    return json_text(arena, put_report, &(Report){arena, subject});
}
