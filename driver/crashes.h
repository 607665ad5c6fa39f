/* driver/crashes.h: the commands' last resort. The library leaves signals to its caller. */
#ifndef LINDY_DRIVER_CRASHES_H
#define LINDY_DRIVER_CRASHES_H

#include "support/diagnostics.h"

/* From now on a crash gives a message and status 1, and a closed pipe, a size limit or a failed `new` an ordinary error. */
void report_crashes(void);

/* Says where a crash on this thread would have happened. May be NULL. */
void crashes_follow(const Diagnostics *diagnostics);

#endif
