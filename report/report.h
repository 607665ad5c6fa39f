/* report/report.h: prints the loop records of a finished module, in memory.
 *
 * Requires: the module was compiled with CodeOptions.explains_loops, or else the figures are left out.
 * Ensures:  the result is valid UTF-8 and a name stays text, whatever bytes it holds. Removed loops are left out.
 * docs/loop-report.md describes the formats. */
#ifndef LINDY_REPORT_REPORT_H
#define LINDY_REPORT_REPORT_H

#include "ir/loop_record.h"

typedef struct {
    const char *target; /* the triple */
    const char *source; /* the module's source file */
    LoopRecordVector loops;
} ReportSubject;

/* Each result lives in the arena. */
Text report_as_text(Arena *arena, const ReportSubject *subject);
Text report_as_json(Arena *arena, const ReportSubject *subject);
Text report_as_html(Arena *arena, const ReportSubject *subject);

#endif
