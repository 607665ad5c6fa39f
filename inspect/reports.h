/* inspect/reports.h: loop reports from many files as one, and their loops' places in a profile. */
#ifndef LINDY_INSPECT_REPORTS_H
#define LINDY_INSPECT_REPORTS_H

#include "inspect/command.h"
#include "report/profile.h"
#include "report/report.h"

/* The paths, with the JSON files of each folder in its place. */
Words list_reports(Arena *arena, Words paths);
ReportSubject merge_reports(Arena *arena, Words files);

/* For each loop of the report: 1 + the index of the profile's loop that it is, or 0 if it did not run.
 * Warns of those that are of other code. */
uint32_t *match_loops(Arena *arena, const char *command, LoopRecordVector loops, const Profile *profile);

#endif
