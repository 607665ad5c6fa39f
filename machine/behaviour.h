/* machine/behaviour.h: what the validator's interpreter must know of a target, beyond its registers and its calls. */
#ifndef LINDY_MACHINE_BEHAVIOUR_H
#define LINDY_MACHINE_BEHAVIOUR_H

#include "ir/ir.h"

typedef struct Step Step;

enum { MAX_NAMED_REGISTERS = 3 };

/* What an opcode computes. Rows are generated from the tables of meanings; see check/validate/step.h. */
typedef struct {
    void (*run)(Step *step);                                         /* NULL if the opcode has no meaning */
    uint8_t reads[MAX_NAMED_REGISTERS], writes[MAX_NAMED_REGISTERS]; /* registers that it names outright */
    bool picks; /* it chooses by its mask operand, and does not run under it */
} Meaning;

typedef struct {
    const Meaning *meanings; /* generated; from OP_FIRST_TARGET on */
    /* Generated. Whether a guard holds, for the value of its register and of the operand that it is compared with. */
    bool (*holds)(unsigned condition, uint32_t value, uint32_t other);
    /* Rewrites a copy of code that has its frame, so that each instruction has a meaning or is one that the interpreter
     * knows. Blocks keep their numbers. */
    void (*decode)(Function *copy);
    uint32_t loop_masked; /* the flag of an instruction that its loop's own mask applies to; or 0 */
    uint32_t temporary;   /* the flag of one whose result only its packet sees; or 0 */
} Behaviour;

#endif
