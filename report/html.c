/* The report as one page, which needs no script and no other file. */
#include "report/html.h"

#include "report/facts.h"
#include "report/report.h"

enum { SUMMARY_ROWS = 25 };

/* Later stages take the colours again; the number on each instruction tells them apart. */
static const unsigned stage_hues[] = {210, 35, 140, 300, 0, 180, 60, 260};

static const char style[] =
    ":root { color-scheme: light dark; --page: #fff; --ink: #1b1f24; --faint: #57606a; --rule: #d0d7de;\n"
    "  --shade: #f3f5f7; --link: #0550ae; --fill: 90%; --edge: 30%; }\n"
    "@media (prefers-color-scheme: dark) { :root { --page: #14171c; --ink: #e6eaef; --faint: #a5afba;\n"
    "  --rule: #39414b; --shade: #1e232a; --link: #7cb7ff; --fill: 17%; --edge: 70%; } }\n"
    "body { max-width: 84rem; margin: 0 auto; padding: 1rem 1.5rem 3rem; background: var(--page);\n"
    "  color: var(--ink); font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }\n"
    "h1 { font-size: 1.5rem; margin-bottom: 0; }\n"
    "h2 { font-size: 1.2rem; }\n"
    "h2 a { float: right; font-size: .85rem; font-weight: normal; }\n"
    "h3 { font-size: 1rem; margin: 1.2rem 0 .4rem; }\n"
    "a { color: var(--link); }\n"
    "section { margin-top: 2.5rem; border-top: 2px solid var(--rule); content-visibility: auto; "
    "contain-intrinsic-size: auto 40rem; }\n"
    "summary { margin-top: 1rem; font-weight: 600; cursor: pointer; }\n"
    "pre { margin: 0; padding: .5rem .7rem; overflow-x: auto; background: var(--shade); font: .88em/1.5 ui-monospace, "
    "monospace; }\n"
    "code, .code { font: .88em/1.5 ui-monospace, monospace; }\n"
    "h2 code { font-weight: inherit; }\n"
    "dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1.5rem; }\n"
    "dd { margin: 0; }\n"
    "dt, th, small, .stall { color: var(--faint); }\n"
    "table { border-collapse: collapse; }\n"
    "th, td { padding: .15rem .6rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }\n"
    "th, .figure { white-space: nowrap; }\n"
    "td.words { overflow-wrap: break-word; }\n"
    "thead th { position: sticky; top: 0; background: var(--shade); }\n"
    ".figure { text-align: right; font-variant-numeric: tabular-nums; }\n"
    ".tables { display: flex; flex-wrap: wrap; gap: 0 2.5rem; }\n"
    ".note { padding: .4rem .7rem; border-left: 4px solid var(--link); background: var(--shade); }\n"
    ".grid { table-layout: fixed; width: 100%; min-width: 40rem; }\n"
    ".grid th, .grid td { padding: 2px 4px; border: 1px solid var(--rule); }\n"
    ".grid .figure { width: 3rem; }\n"
    ".stall { font-size: .8em; vertical-align: middle;\n"
    "  background: repeating-linear-gradient(135deg, var(--shade) 0 6px, var(--page) 0 12px); }\n"
    ".issue { display: flex; gap: .5em; align-items: baseline; padding-right: .4em; border-radius: 3px;\n"
    "  background: hsl(var(--hue) 70% var(--fill)); }\n"
    "td .issue + .issue { margin-top: 2px; }\n"
    ".issue b { flex: none; padding: 0 .45em; border-radius: 3px; background: hsl(var(--hue) 70% var(--edge));\n"
    "  color: var(--page); }\n"
    ".issue span { flex: 1; display: flex; flex-wrap: wrap; gap: 0 .5em; align-items: baseline; }\n"
    ".issue small { margin-left: auto; font-size: .75em; }\n"
    ".legend { display: flex; flex-wrap: wrap; gap: .3rem .6rem; margin: .4rem 0; }\n"
    "@media print { .issue { print-color-adjust: exact; } tr { break-inside: avoid; } }\n";

static const char *safe(const Writer *writer, const char *raw) { return escape_for_html(writer->arena, raw); }

void put_page_start(Writer *writer, const char *title, const char *more_style) {
    put(writer,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>%s</title>\n<style>\n%s%s",
        safe(writer, title), style, more_style);
    for (size_t at = 0; at < COUNT_OF(stage_hues); at++) put(writer, ".hue%zu { --hue: %u; }\n", at, stage_hues[at]);
    put(writer, "</style>\n</head>\n<body>\n<h1>%s</h1>\n", safe(writer, title));
}

static const char *class_of(Column column) {
    static const char *const classes[] = {[COLUMN_WORDS] = "words", [COLUMN_FIGURE] = "figure", [COLUMN_CODE] = "code"};
    return classes[column.kind];
}

static void put_headings(Writer *writer, const Table *table, const bool *is_shown) {
    put(writer, "<thead><tr>");
    for (uint32_t at = 0; at < table->column_count; at++)
        if (is_shown[at])
            put(writer, "<th%s>%s</th>", table->columns[at].kind == COLUMN_FIGURE ? " class=\"figure\"" : "",
                table->columns[at].heading);
    put(writer, "</tr></thead>\n");
}

void put_html_table(Writer *writer, Table table) {
    if (!table.cells.count) return;
    bool *is_shown = NEW_ARRAY(writer->arena, bool, table.column_count);
    for (uint32_t column = 0; column < table.column_count; column++)
        is_shown[column] = !column_is_empty(&table, column);
    put(writer, "<div class=\"table\">\n<h3>%s</h3>\n<table>\n", safe(writer, table.title));
    put_headings(writer, &table, is_shown);
    EACH (cell, table.cells) {
        uint32_t row = cell_at / table.column_count, column = cell_at % table.column_count;
        const char *text = safe(writer, cell);
        if (!column && table.links.count && table.links.items[row])
            text = arena_format(writer->arena, "<a href=\"#%s\">%s</a>", table.links.items[row], text);
        if (!column) put(writer, "<tr>");
        if (is_shown[column]) put(writer, "<td class=\"%s\">%s</td>", class_of(table.columns[column]), text);
        if (column + 1 == table.column_count) put(writer, "</tr>\n");
    }
    put(writer, "</table>\n</div>\n");
}

static void put_issue(Writer *writer, uint32_t stage, const char *markup) {
    put(writer, "<div class=\"issue hue%zu\"><b>%u</b><span>%s</span></div>", stage % COUNT_OF(stage_hues), stage,
        markup);
}

static void put_legend(Writer *writer, const LoopRecord *loop) {
    put(writer, "<div class=\"legend\">");
    for (uint32_t stage = 0; stage < loop->stages; stage++)
        put_issue(writer, stage,
                  stage ? arena_format(writer->arena, "stage %u: iteration i &minus; %u", stage, stage)
                        : "stage 0: iteration i");
    put(writer, "</div>\n");
}

static void put_entry(Writer *writer, const LoopRecord *loop, const KernelEntry *entry) {
    Arena *arena = writer->arena;
    const char *line = safe(writer, line_text(arena, loop, entry->location));
    put_issue(writer, entry->stage,
              arena_format(arena, "<code>%s</code>%s", safe(writer, instruction_text(arena, entry->text)),
                           *line ? arena_format(arena, "<small>line %s</small>", line) : ""));
}

/* The cycle holds the kernel's entries from `first` up to `end`. */
static void put_cycle(Writer *writer, const LoopRecord *loop, uint32_t cycle, uint32_t first, uint32_t end) {
    put(writer, "<tr><th class=\"figure\" scope=\"row\">%u</th>", cycle);
    if (first == end) put(writer, "<td class=\"stall\" colspan=\"%u\">stall</td>", loop->unit_names.count);
    for (uint32_t unit = 0; first != end && unit < loop->unit_names.count; unit++) {
        put(writer, "<td>");
        for (uint32_t at = first; at < end; at++)
            if (loop->kernel.items[at].unit == unit) put_entry(writer, loop, &loop->kernel.items[at]);
        put(writer, "</td>");
    }
    put(writer, "</tr>\n");
}

static void put_grid(Writer *writer, const LoopRecord *loop) {
    if (!loop->kernel.count) return;
    put(writer, "<h3>%s</h3>\n", kernel_title(writer->arena, loop));
    put_legend(writer, loop);
    put(writer, "<table class=\"grid\">\n<thead><tr><th class=\"figure\">Cycle</th>");
    EACH (name, loop->unit_names) put(writer, "<th>%s</th>", safe(writer, name));
    put(writer, "</tr></thead>\n");
    for (uint32_t cycle = 0, end = 0; cycle < loop->kernel_cycles || end < loop->kernel.count; cycle++) {
        uint32_t first = end;
        while (end < loop->kernel.count && loop->kernel.items[end].cycle <= cycle) end++;
        put_cycle(writer, loop, cycle, first, end);
    }
    put(writer, "</table>\n");
}

void put_html_note(Writer *writer, const char *label, const char *text) {
    put(writer, "<p class=\"note\"><strong>%s:</strong> %s</p>\n", label, safe(writer, text));
}

void put_html_source(Writer *writer, const char *text) {
    if (!text) return;
    put(writer, "<pre>");
    EACH_SOURCE_LINE (line, writer->arena, text) put(writer, "%s\n", safe(writer, line));
    put(writer, "</pre>\n");
}

void put_html_loop(Writer *writer, const LoopRecord *loop) {
    Arena *arena = writer->arena;
    FactVector facts = loop_facts(arena, loop);
    EACH (warning, loop->warnings) put_html_note(writer, "Warning", warning);
    EACH (advice, loop->advice) put_html_note(writer, "Advice", advice.text);
    put(writer, "<dl>\n");
    EACH (fact, facts) put(writer, "<dt>%s</dt><dd>%s</dd>\n", fact.label, safe(writer, fact.text));
    put(writer, "</dl>\n<div class=\"tables\">\n");
    put_html_table(writer, unit_table(arena, loop));
    put_html_table(writer, register_table(arena, loop));
    put_html_table(writer, chain_table(arena, loop));
    put(writer, "</div>\n");
    put_grid(writer, loop);
}

/* A browser opens a closed version when a link leads into it. */
static void put_source_loop(Writer *writer, const SourceLoop *source) {
    Arena *arena = writer->arena;
    put(writer, "<section id=\"source%u\">\n<h2><code>%s</code> <a href=\"#top\">Summary</a></h2>\n", source->number,
        safe(writer, source_loop_title(arena, source)));
    put_html_source(writer, source->text);
    put_html_table(writer, versions_table(arena, source));
    EACH (version, source->versions) {
        put(writer, "<details%s>\n<summary>Loop %u of <code>%s</code>: %s</summary>\n<div id=\"loop%u\">\n",
            version.loop == source->main.loop ? " open" : "", version.loop->position,
            safe(writer, version.loop->function), safe(writer, version.role), version.index);
        put_html_loop(writer, version.loop);
        put(writer, "</div>\n</details>\n");
    }
    put(writer, "</section>\n");
}

Text report_as_html(Arena *arena, const ReportSubject *subject) {
    Writer writer = {.arena = arena};
    SourceLoops sources = find_source_loops(arena, subject->loops);
    put_page_start(&writer, arena_format(arena, "Loop report of %s", subject->source), "");
    put(&writer, "<p>For %s: %s. Cycles are modelled.</p>\n", safe(&writer, subject->target),
        loop_counts_text(arena, subject->loops.count, sources.count));
    put_html_table(&writer, summary_table(arena, sources, subject->is_measured, SUMMARY_ROWS));
    put(&writer, "<details>\n<summary>All loops</summary>\n");
    put_html_table(&writer, index_table(arena, subject->loops));
    put(&writer, "</details>\n");
    EACH (source, sources) put_source_loop(&writer, source);
    put(&writer, "</body>\n</html>\n");
    return writer.text;
}
