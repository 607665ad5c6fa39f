/* report/report.h: prints the loop records of a finished module, in memory.
 *
 * Requires: no loop is a removed one. The module was compiled with CodeOptions.explains_loops, or else the figures are left out.
 * Ensures:  the result is valid UTF-8 and a name stays text, whatever bytes it holds.
 * docs/loop-report.md describes the formats. */
#ifndef LINDY_REPORT_REPORT_H
#define LINDY_REPORT_REPORT_H

#include "ir/loop_record.h"

enum { REPORT_VERSION = 1 };

typedef struct {
    const char *target; /* the triple */
    const char *source; /* the module's source file */
    LoopRecordVector loops;
    bool is_measured; /* the loops' weights are cycles from a profile */
} ReportSubject;

/* Each result lives in the arena. */
Text report_as_text(Arena *arena, const ReportSubject *subject);
Text report_as_json(Arena *arena, const ReportSubject *subject);
Text report_as_html(Arena *arena, const ReportSubject *subject);

/* The other way. The text ends with a zero. Fails unless it is a report. */
ReportSubject report_from_json(Arena *arena, const char *path, const char *text);

#endif
