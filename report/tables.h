/* report/tables.h: the tables of the reports for people, before any layout.
 *
 * Texts live in the arena, and are not yet escaped. A table with nothing to say has no cells. */
#ifndef LINDY_REPORT_TABLES_H
#define LINDY_REPORT_TABLES_H

#include "ir/loop_record.h"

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
} Table;

Table unit_table(Arena *arena, const LoopRecord *loop);
Table register_table(Arena *arena, const LoopRecord *loop);
Table chain_table(Arena *arena, const LoopRecord *loop);
Table kernel_table(Arena *arena, const LoopRecord *loop);

/* A row for each loop. The first column names it. */
Table index_table(Arena *arena, LoopRecordVector loops);

/* Printers leave out a column whose cells are all empty. */
bool column_is_empty(const Table *table, uint32_t column);

#endif
