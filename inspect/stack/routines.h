/* inspect/stack/routines.h: follows the machine code from some entries, and finds how deep each routine's stack gets and whom it calls.
 *
 * A routine is all the code that can be reached from an address that is called, whatever symbols it lies under. A jump to the start of a
 * function is a tail call. Callees are taken to keep the registers that the convention has them keep.
 * Ensures: whatever could not be followed is among a routine's doubts. */
#ifndef LINDY_INSPECT_STACK_ROUTINES_H
#define LINDY_INSPECT_STACK_ROUTINES_H

#include "inspect/stack/annotations.h"

typedef enum { DOUBT_INDIRECT, DOUBT_DYNAMIC, DOUBT_UNREADABLE, DOUBT_RECURSION, DOUBT_KINDS } DoubtKind;

typedef struct {
    DoubtKind kind;
    uint32_t address;
} Doubt;

typedef struct {
    uint32_t callee, depth; /* the second is the caller's, at its deepest such call */
    bool precedes_unit;     /* on some way there, the routine has not switched the unit on */
} Call;

typedef struct {
    uint32_t address, frame;
    VECTOR(Call) calls;
    VECTOR(Doubt) doubts;
    bool uses_unit_first; /* before it has switched the unit on; and where: */
    uint32_t first_use;
} Routine;

typedef VECTOR(Routine *) Routines;

/* The first are those at the entries, in order. No entry may be given twice. */
Routines find_routines(Image *image, const Annotations *annotations, IndexVector entries);

#endif
