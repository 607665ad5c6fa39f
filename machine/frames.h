/* machine/frames.h: how a target builds a stack frame, and how it tells an unwinder of it. */
#ifndef LINDY_MACHINE_FRAMES_H
#define LINDY_MACHINE_FRAMES_H

#include "ir/ir.h"
#include "machine/encoding.h"

/* From the stack pointer up: outgoing arguments, slots, saved registers, saved arguments. */
typedef struct {
    UnitSet written;              /* by the function's own instructions */
    bool has_calls, has_assembly; /* the second may hide a call */
    uint32_t body_size;           /* outgoing arguments and slots; a multiple of 4 */
    Insn *start;                  /* the prologue goes before it */
    InsnVector exits;             /* and an epilogue before each of these */
} FramePlan;

/* A format of unwind tables. The functions write what stands at a function's start and at its end. */
typedef struct {
    void (*begin)(McEmitter *emitter, const Function *function, McSymbol *handler_data);
    /* If the function has landing pads, it leaves the section for their table open, and `finish` follows that table. */
    void (*end)(McEmitter *emitter, const Function *function);
    void (*finish)(McEmitter *emitter, const Function *function);
    const char *type_specifier; /* if set, types are referred to by this relocation, in filters too */
    const char *end_of_cleanup; /* what C++ calls in place of _Unwind_Resume, or NULL */
} Unwinder;

typedef struct {
    /* Adds the prologue and epilogues. Returns the frame's size, without the saved arguments. */
    uint32_t (*build)(Function *function, const FramePlan *plan);
    /* Follows the target's own instructions that build or take down a frame. */
    void (*step)(const Function *function, const Insn *insn, FrameState *state);
    const Unwinder *unwinder; /* its usual one */
} FrameRules;

#endif
