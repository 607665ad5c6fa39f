/* inspect/profile/measure.h: sums the meter's counts by function, loop and line.
 *
 * Loops are the cycles of the jumps that were taken, so they need no help from the compiler. A trip is one of the machine's loop. */
#ifndef LINDY_INSPECT_PROFILE_MEASURE_H
#define LINDY_INSPECT_PROFILE_MEASURE_H

#include "inspect/profile/emulator.h"
#include "report/profile.h"

/* An instruction or a packet that ran. */
typedef struct {
    uint32_t address, function, loop; /* the last from 1: the innermost around it, or 0 */
    const char *file;                 /* or NULL */
    uint32_t line;
    Cost cost;
    VECTOR(LoggedEdge) edges; /* that leave it */
} Site;

typedef VECTOR(Site) Sites;

typedef struct {
    Image *image;
    Profile profile;
    Sites sites; /* by address */
} Measurement;

Measurement measure(Image *image, const Outcome *outcome);

void add_cost(Cost *sum, Cost more);

/* flow.c: adds the loops and branches of one function, whose sites these are. */
void measure_flow(Measurement *measurement, const ImageFunction *function, Sites sites);

#endif
