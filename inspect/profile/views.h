/* inspect/profile/views.h: a profile, as people and other tools read it. Each result lives in the arena. */
#ifndef LINDY_INSPECT_PROFILE_VIEWS_H
#define LINDY_INSPECT_PROFILE_VIEWS_H

#include "inspect/profile/measure.h"
#include "report/tables.h"

/* summary.c. Each table has at most so many rows. */
extern const char *const stall_names[STALL_KINDS];
const char *totals_text(Arena *arena, const Profile *profile);
const char *loop_title(Arena *arena, const Profile *profile, const ProfileLoop *loop);
const char *trips_text(Arena *arena, const ProfileLoop *loop);
Table stall_table(Arena *arena, const Profile *profile);
Table function_table(Arena *arena, const Profile *profile, uint32_t rows);
Table loop_table(Arena *arena, const Profile *profile, uint32_t rows);
Text profile_as_text(Arena *arena, const Profile *profile, uint32_t rows);

/* difference.c */
Text difference_as_text(Arena *arena, const Profile *before, const Profile *after, uint32_t rows);

/* callgrind.c */
Text profile_as_callgrind(const Measurement *measurement);

/* page.c. `records` has the compiler's own account of each loop, or NULL. */
Text profile_as_page(const Measurement *measurement, const LoopRecord *const *records, uint32_t rows);

#endif
