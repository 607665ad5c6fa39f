/* driver/passes.h: the whole flow from import to checked machine code, as phases of passes. */
#ifndef LINDY_DRIVER_PASSES_H
#define LINDY_DRIVER_PASSES_H

#include "machine/target.h"

/* A run of shared passes, or the target's at one point. A phase is one or more stretches in a row. */
typedef struct {
    const char *phase;
    const Pass *passes; /* ended by a NULL name */
    bool is_targets;
    Point point;
} Stretch;

/* Ended by a NULL phase. */
extern const Stretch stretches[];

void run_pass(const Pass *pass, Function *function);

static inline const Pass *passes_of(const Stretch *stretch, const Target *target) {
    return stretch->is_targets ? (*target->passes)[stretch->point] : stretch->passes;
}
static inline bool ends_phase(const Stretch *stretch) {
    return !stretch[1].phase || strcmp(stretch->phase, stretch[1].phase) != 0;
}

#define EACH_STRETCH(name) for (const Stretch *name = stretches; name->phase; name++)
#define EACH_PASS(pass, stretch, target) for (const Pass *pass = passes_of(stretch, target); pass && pass->name; pass++)

#endif
