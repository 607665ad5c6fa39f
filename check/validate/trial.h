/* check/validate/trial.h: runs the source and the code in step, on the inputs of one plan, and compares them at each event. */
#ifndef LINDY_CHECK_VALIDATE_TRIAL_H
#define LINDY_CHECK_VALIDATE_TRIAL_H

#include "check/validate/run.h"

typedef struct {
    Run *source, *code;
    const Taste *taste;
    bool keeps_saturation; /* the code has every intrinsic of the source's that may saturate */
    bool adds_saturation;  /* a pass has built another kind from plain arithmetic */

    /* What came of it. These last until the next trial. */
    Chooser chooser;
    Memory memory;
    Ending ending; /* `why` is NULL if both sides returned */
} Trial;

/* The source may take this many steps. Uses the function's scratch arena. */
void trial_run(Trial *trial, const Plan *plan, uint64_t step_limit);
/* The first of its inputs, as lines of text. */
const char *trial_inputs(const Trial *trial);

#endif
