/* driver/passes.h: the whole flow from import to checked machine code, as phases of passes. */
#ifndef LINDY_DRIVER_PASSES_H
#define LINDY_DRIVER_PASSES_H

#include "machine/target.h"

/* A run of shared passes, or the target's at one point. A phase is one or more steps in a row. */
typedef struct {
    const char *phase;
    const Pass *passes; /* ended by a NULL name */
    bool is_targets;
    Point point;
} Step;

/* Ended by a NULL phase. */
extern const Step steps[];

static inline const Pass *passes_of(const Step *step, const Target *target) {
    return step->is_targets ? (*target->passes)[step->point] : step->passes;
}
static inline bool ends_phase(const Step *step) { return !step[1].phase || strcmp(step->phase, step[1].phase) != 0; }

#define EACH_STEP(name) for (const Step *name = steps; name->phase; name++)
#define EACH_PASS(pass, step, target) for (const Pass *pass = passes_of(step, target); pass && pass->name; pass++)

#endif
