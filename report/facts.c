#include "report/facts.h"

#define GREATEST_FIGURE 1e15f

LoopRecordVector reported_loops(Arena *arena, LoopRecordVector loops) {
    LoopRecordVector kept = {0};
    EACH (loop, loops)
        if (!loop->is_removed) PUSH(arena, kept, loop);
    return kept;
}

const char *figure_text(Arena *arena, float figure) {
    unsigned long long thousandths = (unsigned long long)(MIN(figure, GREATEST_FIGURE) * 1000.0 + 0.5);
    char *text = arena_format(arena, "%llu.%03llu", thousandths / 1000, thousandths % 1000);
    char *last = text + strlen(text) - 1;
    while (*last == '0') *last-- = '\0';
    if (*last == '.') *last = '\0';
    return text;
}

const char *location_text(Arena *arena, SourceLocation location) {
    return location.file ? arena_format(arena, "%s:%u:%u", location.file, location.line, location.column)
                         : "<unknown>:0:0";
}

const char *line_text(Arena *arena, const LoopRecord *loop, SourceLocation location) {
    if (!location.file || !location.line) return "";
    if (loop->start.file && !strcmp(loop->start.file, location.file)) return arena_format(arena, "%u", location.line);
    const char *slash = strrchr(location.file, '/');
    return arena_format(arena, "%u of %s", location.line, slash ? slash + 1 : location.file);
}

const char *loop_counts_text(Arena *arena, uint32_t final_loops, uint32_t source_loops) {
    const char *text = arena_format(arena, "%u loop%s", final_loops, plural(final_loops));
    return final_loops == source_loops ? text : arena_format(arena, "%s, from %u in the source", text, source_loops);
}

const char *untabbed_line(Arena *arena, const char *text) {
    enum { TAB_STOP = 4 };
    Text line = {0};
    for (; *text && *text != '\n'; text++) {
        do PUSH(arena, line, *text == '\t' ? ' ' : *text);
        while (*text == '\t' && line.count % TAB_STOP);
    }
    PUSH(arena, line, '\0');
    return line.items;
}

const char *kernel_title(Arena *arena, const LoopRecord *loop) {
    return arena_format(arena, "Kernel: %u cycle%s for %u iteration%s", loop->kernel_cycles,
                        plural(loop->kernel_cycles), loop->unrolling, plural(loop->unrolling));
}

const char *limit_name(LimitKind limit) {
    static const char *const names[] = {[LIMIT_RESOURCE] = "resource",
                                        [LIMIT_RECURRENCE] = "recurrence",
                                        [LIMIT_REGISTERS] = "registers",
                                        [LIMIT_TRIPS] = "trips",
                                        [LIMIT_SCHEDULE] = "schedule"};
    return names[limit];
}

const char *instruction_text(Arena *arena, const char *assembly) {
    static const char blanks[] = " \t\n";
    char *text = arena_allocate(arena, strlen(assembly) + 1), *end = text;
    for (const char *word = assembly; *(word += strspn(word, blanks));) {
        if (end != text) *end++ = ' ';
        while (*word && !strchr(blanks, *word)) *end++ = *word++;
    }
    return text;
}

/* A list that starts as NULL. */
static void add_phrase(Arena *arena, const char **list, const char *phrase) {
    *list = *list ? arena_format(arena, "%s, %s", *list, phrase) : phrase;
}

static const char *describe_source(Arena *arena, const LoopRecord *loop) {
    const char *text = loop->start.file ? location_text(arena, loop->start) : "no line given";
    bool spans_lines = loop->start.file && loop->end.file && !strcmp(loop->start.file, loop->end.file) &&
                       loop->end.line > loop->start.line;
    if (spans_lines) text = arena_format(arena, "%s to line %u", text, loop->end.line);
    return *loop->header ? arena_format(arena, "%s, block %%%s", text, loop->header) : text;
}

static const char *describe_shape(Arena *arena, const LoopRecord *loop) {
    return arena_format(arena, "depth %u%s, %u block%s%s", loop->depth, loop->is_innermost ? ", innermost" : "",
                        loop->block_count, plural(loop->block_count), loop->has_call ? ", makes a call" : "");
}

static const char *describe_hints(Arena *arena, const LoopRecord *loop) {
    const LoopHints *hints = &loop->hints;
    const char *text = NULL;
    if (hints->no_pipelining) add_phrase(arena, &text, "no pipelining");
    if (hints->interval) add_phrase(arena, &text, arena_format(arena, "interval %u", hints->interval));
    if (hints->no_unrolling) add_phrase(arena, &text, "no unrolling");
    if (hints->no_runtime_unrolling) add_phrase(arena, &text, "no run-time unrolling");
    if (hints->may_unroll) add_phrase(arena, &text, "unroll");
    if (hints->unrolls_fully) add_phrase(arena, &text, "unroll fully");
    if (hints->unroll_count) add_phrase(arena, &text, arena_format(arena, "unroll by %u", hints->unroll_count));
    if (hints->no_hoisting) add_phrase(arena, &text, "no hoisting");
    if (hints->only_forced) add_phrase(arena, &text, "only forced transforms");
    return text;
}

static const char *with_reason(Arena *arena, const char *text, const char *reason) {
    return reason ? arena_format(arena, "%s: %s", text, reason) : text;
}

static const char *describe_form(Arena *arena, const LoopRecord *loop) {
    if (loop->form) return loop->form;
    const char *text = with_reason(arena, "none", loop->why_no_form);
    if (!loop->uncounted_form) return text;
    return arena_format(arena, "%s; it branches back with an uncounted %s", text, loop->uncounted_form);
}

static const char *describe_tail(Arena *arena, const LoopRecord *loop) {
    if (loop->is_tail_masked) return "yes";
    return loop->why_not_tail_masked ? with_reason(arena, "no", loop->why_not_tail_masked) : NULL;
}

static const char *describe_version(Arena *arena, const LoopRecord *loop) {
    static const char *const texts[] = {[VERSION_APART] =
                                            "runs if a test finds its arrays apart; `restrict` would spare the test",
                                        [VERSION_OVERLAPPING] = "runs if a test finds that its arrays overlap"};
    const char *text = texts[loop->version], *rest = "runs the trips that an unrolled or jammed loop leaves over";
    return !loop->is_remainder || loop->is_fallback || loop->lanes ? text
           : text                                                  ? arena_format(arena, "%s; and %s", rest, text)
                                                                   : rest;
}

static const char *describe_part(Arena *arena, const LoopRecord *loop) {
    return loop->part ? arena_format(arena, "it does %s", loop->part) : NULL;
}

static const char *describe_lanes(Arena *arena, const LoopRecord *loop) {
    if (loop->is_fallback) return "no: it runs the trips that the vector loop beside it cannot take";
    if (!loop->lanes) return loop->why_not_vectorised ? with_reason(arena, "no", loop->why_not_vectorised) : NULL;
    const char *text = arena_format(arena, "%u of the source's trips at once%s", loop->lanes,
                                    loop->masks_last_trip ? ", and the last few under a mask" : "");
    if (loop->scalar_cycles == 0) return text;
    return arena_format(arena, "%s, for an estimated %.0f%% of the modelled cycles", text,
                        100.0 * loop->vector_cycles / loop->scalar_cycles);
}

static const char *describe_flags(Arena *arena, const LoopRecord *loop) {
    (void)arena;
    return loop->faster_with;
}

static const char *describe_rolling(Arena *arena, const LoopRecord *loop) {
    return loop->rolled_copies ? arena_format(arena, "from the %u copies that the input has", loop->rolled_copies)
                               : NULL;
}

static const char *describe_order(Arena *arena, const LoopRecord *loop) {
    (void)arena;
    if (!loop->is_interchanged) return NULL;
    return loop->is_innermost ? "with the loop that was inside it, for fewer modelled cycles"
                              : "with the loop that was around it";
}

static const char *describe_early_loads(Arena *arena, const LoopRecord *loop) {
    return loop->early_loads ? arena_format(arena, "%u, at the end of the trip before", loop->early_loads) : NULL;
}

static const char *describe_copies(Arena *arena, const LoopRecord *loop) {
    if (loop->copies <= 1) return loop->why_not_copied ? with_reason(arena, "one", loop->why_not_copied) : NULL;
    const char *text =
        arena_format(arena, "%s %u times", loop->is_innermost ? "unrolled" : "unrolled and jammed", loop->copies);
    if (loop->plain_cycles == 0) return text;
    return arena_format(arena, "%s, for an estimated %.0f%% of the modelled cycles", text,
                        100.0 * loop->copied_cycles / loop->plain_cycles);
}

static const char *describe_trips(Arena *arena, const LoopRecord *loop) {
    static const char *const texts[] = {[COUNT_NONE] = "none was found",
                                        [COUNT_UNPROVED] = "has a formula, which may not hold or fit the counter",
                                        [COUNT_RUN_TIME] = "known at run time"};
    if (loop->count_kind == COUNT_CONSTANT) return arena_format(arena, "%u", loop->trips);
    const char *text = texts[loop->count_kind];
    return loop->trips ? arena_format(arena, "%s; about %u assumed", text, loop->trips) : text;
}

static const char *describe_pipelining(Arena *arena, const LoopRecord *loop) {
    if (loop->stages <= 1) return with_reason(arena, "no", loop->why_not_pipelined);
    return arena_format(arena, "%u stages, scheduled at an interval of %u", loop->stages, loop->scheduled_interval);
}

static const char *describe_unrolling(Arena *arena, const LoopRecord *loop) {
    return loop->unrolling > 1 ? arena_format(arena, "the kernel holds %u iterations", loop->unrolling) : NULL;
}

static const char *cycles_text(Arena *arena, float cycles) {
    return arena_format(arena, "%s cycle%s", figure_text(arena, cycles), cycles == 1 ? "" : "s");
}

static const char *describe_resource_bound(Arena *arena, const LoopRecord *loop) {
    return cycles_text(arena, (float)loop->resource_bound);
}

static const char *describe_recurrence_bound(Arena *arena, const LoopRecord *loop) {
    return cycles_text(arena, (float)loop->recurrence_bound);
}

static const char *describe_interval(Arena *arena, const LoopRecord *loop) {
    float excess = loop->interval - (float)lower_bound(loop);
    const char *verdict = excess > 0   ? arena_format(arena, "%s above", figure_text(arena, excess))
                          : excess < 0 ? "below"
                                       : "at";
    return arena_format(arena, "%s an iteration, %s the lower bound", cycles_text(arena, loop->interval), verdict);
}

static const char *describe_pairing(Arena *arena, const LoopRecord *loop) {
    if (loop->cycles == loop->interval) return NULL;
    return arena_format(arena, "%s an iteration", cycles_text(arena, loop->cycles));
}

static const char *describe_limit(Arena *arena, const LoopRecord *loop) {
    (void)arena;
    return loop->limit_text ? loop->limit_text : limit_name(loop->limit);
}

static const char *describe_spills(Arena *arena, const LoopRecord *loop) {
    if (!loop->spills) return "none";
    return arena_format(arena, "%u load%s or store%s in the kernel", loop->spills, plural(loop->spills),
                        plural(loop->spills));
}

FactVector loop_facts(Arena *arena, const LoopRecord *loop) {
    static const struct {
        const char *label;
        const char *(*describe)(Arena *, const LoopRecord *); /* gives NULL if there is nothing to say */
        bool needs_explanation;
    } rows[] = {
        {"Source", describe_source, false},
        {"Shape", describe_shape, false},
        {"Hints", describe_hints, false},
        {"Version", describe_version, false},
        {"Rolled up", describe_rolling, false},
        {"Divided", describe_part, false},
        {"Vectorised", describe_lanes, false},
        {"Faster with", describe_flags, false},
        {"Interchanged", describe_order, false},
        {"Copies", describe_copies, false},
        {"Early loads", describe_early_loads, false},
        {"Hardware form", describe_form, false},
        {"Tail-predicated", describe_tail, false},
        {"Trip count", describe_trips, false},
        {"Pipelined", describe_pipelining, false},
        {"Unrolled", describe_unrolling, false},
        {"Resource bound", describe_resource_bound, true},
        {"Recurrence bound", describe_recurrence_bound, true},
        {"Interval reached", describe_interval, true},
        {"With pairing", describe_pairing, true},
        {"Limited by", describe_limit, true},
        {"Spills", describe_spills, true},
    };
    FactVector facts = {0};
    for (size_t at = 0; at < COUNT_OF(rows); at++) {
        const char *text = !rows[at].needs_explanation || is_explained(loop) ? rows[at].describe(arena, loop) : NULL;
        if (text) PUSH(arena, facts, (Fact){rows[at].label, text});
    }
    return facts;
}
