/* check/validate/steering.h: which plan to try next.
 *
 * Each comparison of the source should come out both ways, and be met at its boundary. Where one has not, an operand is
 * traced back to the input that it came from, and a plan is made that changes that input. Plans that reached new blocks, of
 * the source or of the code, are kept and varied. */
#ifndef LINDY_CHECK_VALIDATE_STEERING_H
#define LINDY_CHECK_VALIDATE_STEERING_H

#include "check/validate/run.h"

typedef struct {
    uint8_t outcomes; /* bits for what it has seen */
    uint8_t tries;
    uint32_t trial; /* the last in which it made a plan */
} Comparison;

typedef struct {
    const Plan *plan;
    VECTOR(Choice) deciders; /* some of the inputs that its comparisons depended on */
} Find;

typedef struct {
    VECTOR(const Plan *) plans;
    uint32_t taken;
} Queue;

typedef struct Steering {
    Arena *arena;
    Comparison *comparisons; /* by instruction */
    Queue urgent, boundaries;
    VECTOR(Find) finds;
    uint32_t trials;

    /* Of the trial in hand. */
    const Plan *plan;
    IndexVector deciders; /* origins */
} Steering;

Steering steering_start(const Function *source);
const Plan *steering_next(Steering *steering);
/* After the source has run a comparison or a switch. */
void steering_note(Steering *steering, Run *run, const Insn *insn);
/* After a trial, whose chooser is still there. */
void steering_learn(Steering *steering, const Chooser *chooser, bool has_found_blocks, bool was_too_long);
static inline bool steering_has_ideas(const Steering *steering) {
    return steering->urgent.taken < steering->urgent.plans.count || steering->boundaries.taken < steering->boundaries.plans.count;
}

#endif
