/* emit/measure_assembly.h: bounds the size of each statement of inline assembly, for the branches that cross it.
 *
 * MC assembles the text once into an object that nobody reads. That object sees what the real one will, in the same
 * order, so macros and conditions come out alike. Requires: functions take their turns, in the module's order. */
#ifndef LINDY_EMIT_MEASURE_ASSEMBLY_H
#define LINDY_EMIT_MEASURE_ASSEMBLY_H

#include "emit/mc/mc.h"
#include "ir/ir.h"

typedef struct AssemblyMeter {
    const McSubtarget *subtarget; /* of the module's own assembly */
    const McOptions *options;
    McEmitter *emitter; /* made when first needed; the meter's owner destroys it */
} AssemblyMeter;

/* Requires: allocated code whose blocks are in their final order. */
void measure_assembly(Function *function);

#endif
