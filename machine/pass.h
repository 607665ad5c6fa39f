/* machine/pass.h: a row of the list of passes, and the points at which a target adds its own. */
#ifndef LINDY_MACHINE_PASS_H
#define LINDY_MACHINE_PASS_H

#include "ir/ir.h"

typedef struct {
    const char *name; /* for -print-after and -time-passes; no two are alike */
    void (*run)(Function *function);
    unsigned least_level;
    const char *after, *because; /* if the order matters: a pass that must come earlier, and why */
} Pass;

#define PASS(title, pass, ...) {.name = (title), .run = (pass), .least_level = __VA_ARGS__}
#define AFTER(earlier, reason) .after = (earlier), .because = (reason)
#define PASSES(...)                                                                                                    \
    (const Pass[]) {                                                                                                   \
        __VA_ARGS__, { .name = NULL }                                                                                  \
    }

typedef enum {
    ON_WHOLE_VECTORS,  /* generic code whose vectors have any type; a pass may leave dead code */
    ON_PLAIN_LOOPS,    /* legal generic code, before its loops are counted */
    ON_SELECTED_CODE,  /* in SSA */
    ON_PIPELINED_CODE, /* the same, with kernels */
    BEFORE_SCHEDULING, /* the same, and the order checker is watching */
    BEFORE_FRAME,      /* allocated; operands still name their slots */
    ON_ALLOCATED_CODE, /* laid out, before it is scheduled again */
    ON_SCHEDULED_CODE, /* these settle every form that depends on distance or on the neighbours */
    POINT_COUNT
} Point;

/* For each point, a list that a NULL name ends; or NULL. */
typedef const Pass *TargetPasses[POINT_COUNT];

#endif
