/* The report for a terminal. */
#include "report/facts.h"
#include "report/report.h"
#include "report/tables.h"
#include "report/writer.h"

enum { SUMMARY_ROWS = 10 };

static int width_of(const char *text) {
    int width = 0;
    for (; *text; text++) width += (unsigned char)*text >> 6 != 2;
    return width;
}

/* A column of width 0 is left out. */
static void put_row(Writer *writer, const Table *table, const int *widths, const char *const *cells) {
    put(writer, "  ");
    for (uint32_t column = 0; column < table->column_count; column++) {
        if (!widths[column]) continue;
        int padding = widths[column] - width_of(cells[column]);
        int before = table->columns[column].kind == COLUMN_FIGURE ? padding : 0;
        put(writer, "  %*s%s%*s", before, "", cells[column], padding - before, "");
    }
    while (LAST(writer->text) == ' ') writer->text.count--;
    put(writer, "\n");
}

void put_text_table(Writer *writer, Table table) {
    if (!table.cells.count) return;
    Arena *arena = writer->arena;
    int *widths = NEW_ARRAY(arena, int, table.column_count);
    const char **headings = NEW_ARRAY(arena, const char *, table.column_count);
    EACH (cell, table.cells) {
        table.cells.items[cell_at] = escape_for_terminal(arena, cell);
        int *width = &widths[cell_at % table.column_count];
        *width = MAX(*width, width_of(table.cells.items[cell_at]));
    }
    for (uint32_t column = 0; column < table.column_count; column++) {
        headings[column] = table.columns[column].heading;
        if (!column_is_empty(&table, column)) widths[column] = MAX(widths[column], width_of(headings[column]));
    }
    put(writer, "\n  %s\n", table.title);
    put_row(writer, &table, widths, headings);
    for (uint32_t at = 0; at < table.cells.count; at += table.column_count)
        put_row(writer, &table, widths, table.cells.items + at);
}

static void put_loop(Writer *writer, const LoopRecord *loop) {
    Arena *arena = writer->arena;
    FactVector facts = loop_facts(arena, loop);
    put(writer, "\nLoop %u of function '%s'\n", loop->position, escape_for_terminal(arena, loop->function));
    EACH (fact, facts) put(writer, "  %-18s%s\n", fact.label, escape_for_terminal(arena, fact.text));
    put_text_table(writer, unit_table(arena, loop));
    put_text_table(writer, register_table(arena, loop));
    put_text_table(writer, chain_table(arena, loop));
    put_text_table(writer, kernel_table(arena, loop));
    if (loop->warnings.count || loop->advice.count) put(writer, "\n");
    EACH (warning, loop->warnings) put(writer, "  Warning: %s\n", escape_for_terminal(arena, warning));
    EACH (advice, loop->advice) put(writer, "  Advice: %s\n", escape_for_terminal(arena, advice.text));
}

static void put_source_loop(Writer *writer, const SourceLoop *loop) {
    Arena *arena = writer->arena;
    put(writer, "\n==== %s\n", escape_for_terminal(arena, source_loop_title(arena, loop)));
    EACH_SOURCE_LINE (line, arena, loop->text) put(writer, "  | %s\n", escape_for_terminal(arena, line));
    put_text_table(writer, versions_table(arena, loop));
    EACH (version, loop->versions) put_loop(writer, version.loop);
}

Text report_as_text(Arena *arena, const ReportSubject *subject) {
    Writer writer = {.arena = arena};
    SourceLoops sources = find_source_loops(arena, subject->loops);
    put(&writer, "Loop report of %s for %s: %s. Cycles are modelled.\n", escape_for_terminal(arena, subject->source),
        escape_for_terminal(arena, subject->target), loop_counts_text(arena, subject->loops.count, sources.count));
    put_text_table(&writer, summary_table(arena, sources, subject->is_measured, SUMMARY_ROWS));
    EACH (source, sources) put_source_loop(&writer, source);
    return writer.text;
}
