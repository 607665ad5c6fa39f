/* targets/targets.h: the targets of this build. */
#ifndef LINDY_TARGETS_TARGETS_H
#define LINDY_TARGETS_TARGETS_H

#include "machine/target.h"

/* The target of this triple or architecture name, or NULL. */
const Target *target_find(const char *triple);
/* The targets of this build, ended by NULL. */
extern const Target *const all_targets[];

#endif
