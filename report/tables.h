/* report/tables.h: the tables of the reports for people, before any layout.
 *
 * Texts live in the arena, and are not yet escaped. A table with nothing to say has no cells. */
#ifndef LINDY_REPORT_TABLES_H
#define LINDY_REPORT_TABLES_H

#include "report/source_loops.h"
#include "report/writer.h"

typedef enum { COLUMN_WORDS, COLUMN_FIGURE, COLUMN_CODE } ColumnKind;

typedef struct {
    const char *heading;
    ColumnKind kind;
} Column;

typedef struct {
    const char *title;
    const Column *columns;
    uint32_t column_count;
    VECTOR(const char *) cells; /* row by row */
    VECTOR(const char *) links; /* if any: for each row, the identifier that its first cell leads to, or NULL */
} Table;

#define TABLE(heading, all_columns)                                                                                    \
    ((Table){.title = (heading), .columns = (all_columns), .column_count = COUNT_OF(all_columns)})
#define ADD_ROW(arena, table, ...) add_row(arena, &(table), (const char *[]){__VA_ARGS__})
void add_row(Arena *arena, Table *table, const char *const *cells);

/* For cells: a whole number with its thousands parted by commas, and a share in percent. */
const char *number_text(Arena *arena, uint64_t number);
const char *share_text(Arena *arena, double part, double whole);

Table unit_table(Arena *arena, const LoopRecord *loop);
Table register_table(Arena *arena, const LoopRecord *loop);
Table chain_table(Arena *arena, const LoopRecord *loop);
Table kernel_table(Arena *arena, const LoopRecord *loop);

/* A row for each loop. The first column names it. */
Table index_table(Arena *arena, LoopRecordVector loops);

/* The loops that most is to be gained from, at most so many. */
Table summary_table(Arena *arena, SourceLoops loops, bool is_measured, uint32_t most);
Table versions_table(Arena *arena, const SourceLoop *loop);

/* text.c: escapes the cells, and prints the table under its title; or nothing, if it is empty. */
void put_text_table(Writer *writer, Table table);

/* Printers leave out a column whose cells are all empty. */
bool column_is_empty(const Table *table, uint32_t column);

#endif
