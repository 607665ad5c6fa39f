/* check/validate/steering.h: which plan to try next.
 *
 * Each comparison of the source should come out both ways, and be met at its boundary. Where one has not, an operand is
 * traced back to the input that it came from, and a plan is made that changes that input. Plans that took a new edge of
 * the code, or took one a new number of times, are kept and varied.
 *
 * A trial for each comparison would take time in the square of a function's size. So where many have an input of their
 * own, a sweep first changes all those inputs in one trial. The aims that it misses still get trials of their own. */
#ifndef LINDY_CHECK_VALIDATE_STEERING_H
#define LINDY_CHECK_VALIDATE_STEERING_H

#include "check/validate/run.h"

typedef struct {
    uint16_t outcomes,
        latest;             /* bits for what it has seen: in trials that were compared, and in the last that met it */
    uint8_t tries, waiting; /* ideas that have been tried, and that have not */
    uint32_t trial;         /* the last in which it made a plan */
    uint32_t met_in, runs;  /* that trial, and how often it ran there */
    const Plan *escape;     /* it comes out the other way after a few runs; or NULL */
} Comparison;

typedef struct {
    const Plan *plan;
    VECTOR(Choice) deciders; /* some of the inputs that its comparisons depended on */
    const Plan *fixed;       /* it sets those outright, so the rest can change while the path stays */
} Find;

/* It is dropped if its aim has been reached meanwhile. */
typedef struct {
    const Plan *plan;
    Comparison *comparison; /* it aims at these outcomes of it; or NULL */
    uint16_t outcomes, repairs;
    const bool *has_run; /* or at this block; or NULL */
} Idea;

typedef struct {
    VECTOR(Idea) ideas;
    uint32_t taken, older; /* the second counts those from before the trial in hand */
} Queue;

typedef struct {
    VECTOR(Choice) changes; /* that the trial in hand suggests */
    uint32_t due, pause;    /* no sweep comes before that trial; and how long the latest wait was */
    bool is_running;
} Sweep;

typedef struct Steering {
    Arena *arena;
    Taste *taste;
    Comparison *comparisons; /* by instruction */
    Queue urgent, boundaries;
    Sweep sweep;
    VECTOR(Find) finds;
    uint32_t trials, seeds, spiced; /* the last counts finds */

    /* Of the trial in hand. */
    Idea idea;
    const Plan *plan;
    const Plan *again;  /* to be tried next, with the same aim; or NULL */
    const Plan *repair; /* the same, unless the trial comes to the comparison that it aims at */
    bool has_met_aim;
    IndexVector deciders; /* origins */
    VECTOR(Comparison *) met;
} Steering;

Steering steering_start(const Function *source, Taste *taste);
const Plan *steering_next(Steering *steering);
/* After the source has run a comparison or a switch. */
void steering_note(Steering *steering, Run *run, const Insn *insn);
/* After a shift whose amount was out of range. */
void steering_note_wild_shift(Steering *steering, const Run *run, const Insn *insn);
/* These come after a trial, whose chooser is still there. */
void steering_confirm(Steering *steering);
void steering_note_steps(Steering *steering, uint32_t steps);
void steering_keep(Steering *steering, const Chooser *chooser);
void steering_drop_ideas(Steering *steering);
/* The trial ran for too long. Returns whether it has found a count to make smaller. */
bool steering_shorten(Steering *steering, const Chooser *chooser);
/* The same, for a comparison that always came out one way. */
bool steering_escape(Steering *steering);
static inline bool steering_has_ideas(const Steering *steering) {
    return steering->again || steering->spiced < steering->finds.count ||
           steering->urgent.taken < steering->urgent.ideas.count ||
           steering->boundaries.taken < steering->boundaries.ideas.count;
}

#endif
