/* The report for programs. It gets stored: a field may be added, but any other change needs a new version. */
#include "report/facts.h"
#include "report/report.h"
#include "report/writer.h"

enum { FORMAT_VERSION = 1 };

typedef struct {
    Writer writer;
    int depth;
    int inline_depth; /* of the outermost open bracket whose content stays on one line, or 0 */
    bool is_empty;    /* the innermost open bracket holds nothing yet */
} Json;

typedef enum { ON_LINES, ON_ONE_LINE } Layout;

static void break_line(Json *json) { put(&json->writer, "\n%*s", 2 * json->depth, ""); }

/* An array's items have no key. */
static void put_value(Json *json, const char *key, const char *value) {
    if (!json->is_empty) put(&json->writer, json->inline_depth ? ", " : ",");
    if (json->depth && !json->inline_depth) break_line(json);
    if (key) put(&json->writer, "\"%s\": ", key);
    put(&json->writer, "%s", value);
    json->is_empty = false;
}

static void begin(Json *json, const char *key, const char *bracket, Layout layout) {
    put_value(json, key, bracket);
    json->depth++;
    json->is_empty = true;
    if (layout == ON_ONE_LINE && !json->inline_depth) json->inline_depth = json->depth;
}

static void end(Json *json, const char *bracket) {
    json->depth--;
    if (!json->inline_depth && !json->is_empty) break_line(json);
    if (json->inline_depth > json->depth) json->inline_depth = 0;
    put(&json->writer, "%s", bracket);
    json->is_empty = false;
}

static void put_null(Json *json, const char *key) { put_value(json, key, "null"); }
static void put_flag(Json *json, const char *key, bool flag) { put_value(json, key, flag ? "true" : "false"); }

static void put_string(Json *json, const char *key, const char *text) {
    put_value(json, key, text ? quote_for_json(json->writer.arena, text) : "null");
}

static void put_count(Json *json, const char *key, uint32_t count) {
    put_value(json, key, arena_format(json->writer.arena, "%u", count));
}

static void put_count_if(Json *json, const char *key, uint32_t count, bool applies) {
    if (applies) put_count(json, key, count);
    else put_null(json, key);
}

static void put_instruction(Json *json, const char *assembly) {
    put_string(json, "instruction", instruction_text(json->writer.arena, assembly));
}

static void put_location(Json *json, const char *key, SourceLocation location) {
    if (!location.file) {
        put_null(json, key);
        return;
    }
    begin(json, key, "{", ON_ONE_LINE);
    put_string(json, "file", location.file);
    put_count(json, "line", location.line);
    put_count(json, "column", location.column);
    end(json, "}");
}

static void put_hints(Json *json, const LoopHints *hints) {
    begin(json, "hints", "{", ON_ONE_LINE);
    put_flag(json, "no_pipelining", hints->no_pipelining);
    put_flag(json, "no_unrolling", hints->no_unrolling);
    put_flag(json, "no_runtime_unrolling", hints->no_runtime_unrolling);
    put_flag(json, "no_hoisting", hints->no_hoisting);
    put_flag(json, "only_forced", hints->only_forced);
    put_flag(json, "may_unroll", hints->may_unroll);
    put_flag(json, "unroll_fully", hints->unrolls_fully);
    put_count_if(json, "interval", hints->interval, hints->interval);
    put_count_if(json, "unroll_count", hints->unroll_count, hints->unroll_count);
    end(json, "}");
}

static void put_identity(Json *json, const LoopRecord *loop) {
    put_string(json, "function", loop->function);
    put_count(json, "position", loop->position);
    put_string(json, "header", *loop->header ? loop->header : NULL);
    put_location(json, "start", loop->start);
    put_location(json, "end", loop->end);
    put_count(json, "depth", loop->depth);
    put_flag(json, "innermost", loop->is_innermost);
    put_count(json, "block_count", loop->block_count);
    put_flag(json, "has_call", loop->has_call);
    put_hints(json, &loop->hints);
}

static void put_decisions(Json *json, const LoopRecord *loop) {
    static const char *const count_kinds[] = {[COUNT_NONE] = "none",
                                              [COUNT_UNPROVED] = "unproved",
                                              [COUNT_RUN_TIME] = "run_time",
                                              [COUNT_CONSTANT] = "constant"};
    put_string(json, "count_kind", count_kinds[loop->count_kind]);
    put_count_if(json, "trips", loop->trips, loop->trips);
    put_string(json, "runs_if_arrays", (const char *const[]){NULL, "apart", "overlapping"}[loop->version]);
    put_string(json, "hardware_form", loop->form);
    put_string(json, "why_no_hardware_form", loop->why_no_form);
    put_flag(json, "tail_predicated", loop->is_tail_masked);
    put_string(json, "why_not_tail_predicated", loop->why_not_tail_masked);
    put_string(json, "uncounted_form", loop->uncounted_form);
    put_count(json, "stages", loop->stages);
    put_count(json, "unrolling", loop->unrolling);
    put_count_if(json, "scheduled_interval", loop->scheduled_interval, loop->scheduled_interval);
    put_string(json, "why_not_pipelined", loop->why_not_pipelined);
    begin(json, "warnings", "[", ON_LINES);
    EACH (warning, loop->warnings) put_string(json, NULL, warning);
    end(json, "]");
}

static void put_figures(Json *json, const LoopRecord *loop) {
    Arena *arena = json->writer.arena;
    bool explained = is_explained(loop);
    put_count_if(json, "resource_bound", loop->resource_bound, explained);
    put_count_if(json, "recurrence_bound", loop->recurrence_bound, explained);
    put_count_if(json, "lower_bound", lower_bound(loop), explained);
    put_value(json, "interval", explained ? figure_text(arena, loop->interval) : "null");
    if (explained) put_flag(json, "at_lower_bound", is_at_lower_bound(loop));
    else put_null(json, "at_lower_bound");
    put_value(json, "cycles", explained ? figure_text(arena, loop->cycles) : "null");
    put_string(json, "limit", limit_name(loop->limit));
    put_string(json, "limit_text", loop->limit_text);
    put_count_if(json, "spills", loop->spills, explained);
    put_count_if(json, "kernel_cycles", loop->kernel_cycles, explained);
}

static void put_units(Json *json, const LoopRecord *loop) {
    begin(json, "units", "[", ON_LINES);
    EACH (unit, loop->units) {
        begin(json, NULL, "{", ON_ONE_LINE);
        put_string(json, "name", unit.name);
        put_count(json, "demand", unit.demand);
        put_count(json, "capacity", unit.capacity);
        end(json, "}");
    }
    end(json, "]");
}

static void put_registers(Json *json, const LoopRecord *loop) {
    begin(json, "registers", "[", ON_LINES);
    EACH (use, loop->registers) {
        begin(json, NULL, "{", ON_ONE_LINE);
        put_string(json, "name", use.name);
        put_count(json, "peak", use.peak);
        put_count(json, "available", use.available);
        end(json, "}");
    }
    end(json, "]");
}

static void put_chain(Json *json, const LoopRecord *loop) {
    begin(json, "chain", "[", ON_LINES);
    EACH (link, loop->chain) {
        begin(json, NULL, "{", ON_ONE_LINE);
        put_instruction(json, link.text);
        put_count(json, "latency", link.latency);
        put_count(json, "distance", link.distance);
        put_flag(json, "through_memory", link.is_through_memory);
        put_location(json, "location", link.location);
        end(json, "}");
    }
    end(json, "]");
}

static void put_kernel(Json *json, const LoopRecord *loop) {
    begin(json, "unit_names", "[", ON_ONE_LINE);
    EACH (name, loop->unit_names) put_string(json, NULL, name);
    end(json, "]");
    begin(json, "kernel", "[", ON_LINES);
    EACH (entry, loop->kernel) {
        begin(json, NULL, "{", ON_ONE_LINE);
        put_count(json, "cycle", entry.cycle);
        put_string(json, "unit", loop->unit_names.items[entry.unit]);
        put_count(json, "stage", entry.stage);
        put_instruction(json, entry.text);
        put_location(json, "location", entry.location);
        end(json, "}");
    }
    end(json, "]");
}

static void put_advice(Json *json, const LoopRecord *loop) {
    begin(json, "advice", "[", ON_LINES);
    EACH (advice, loop->advice) {
        begin(json, NULL, "{", ON_ONE_LINE);
        put_string(json, "text", advice.text);
        put_count_if(json, "interval", advice.interval, advice.interval);
        end(json, "}");
    }
    end(json, "]");
}

static void put_loop(Json *json, const LoopRecord *loop) {
    begin(json, NULL, "{", ON_LINES);
    put_identity(json, loop);
    put_decisions(json, loop);
    put_figures(json, loop);
    put_units(json, loop);
    put_registers(json, loop);
    put_chain(json, loop);
    put_kernel(json, loop);
    put_advice(json, loop);
    end(json, "}");
}

Text report_as_json(Arena *arena, const ReportSubject *subject) {
    Json json = {.writer = {.arena = arena}, .is_empty = true};
    LoopRecordVector loops = reported_loops(arena, subject->loops);
    begin(&json, NULL, "{", ON_LINES);
    put_count(&json, "version", FORMAT_VERSION);
    put_string(&json, "target", subject->target);
    put_string(&json, "source", subject->source);
    put_string(&json, "cycles", "modelled");
    begin(&json, "loops", "[", ON_LINES);
    EACH (loop, loops) put_loop(&json, loop);
    end(&json, "]");
    end(&json, "}");
    put(&json.writer, "\n");
    return json.writer.text;
}
