/* layout/outline/steps.h: final code as a string of steps, which is what the outliner's files share. Private to them.
 *
 * A step is what cannot be parted: a packet, or an instruction with those that it governs. */
#ifndef LINDY_LAYOUT_OUTLINE_STEPS_H
#define LINDY_LAYOUT_OUTLINE_STEPS_H

#include "layout/outline/outline.h"

enum {
    STEP_STAYS = 1 << 0,      /* it names a place in its function, or is known by its address */
    STEP_USES_FRAME = 1 << 1, /* it names the link register, moves the stack pointer, or calls */
    STEP_MAY_JUMP = 1 << 2,   /* but only by a call, which may become a jump */
    STEP_IS_NOTICED = 1 << 3, /* that call's return address must be its own */
    STEP_LEAVES = 1 << 4,
    STEP_MAY_START = 1 << 5, /* nothing is live before it that the way to a callee may change */
    STEP_MAY_LINK = 1 << 6,  /* nor is the link register, which the frame has saved */
};

typedef struct {
    Function *function;
    Insn *first, *last;
    uint32_t code; /* equal for two steps just if their machine code is; if they leave, their frames are alike too */
    uint16_t bytes, traits;
    FrameState frame; /* before it */
} CodeStep;

typedef struct {
    Arena *arena;
    VECTOR(CodeStep) all;
    Map numbers; /* of the texts, by their hashes */
    VECTOR(Text) texts;
} Steps;

/* steps.c. Adds a function's steps, and returns a number that only its twins share. Each block's last step stays or leaves. */
uint32_t add_steps(Steps *steps, Function *function);
uint32_t bytes_of_step(const Function *function, const Insn *first, const Insn *last);

/* How a run gets to its own function, and back. */
typedef enum {
    BY_CALL,  /* a call, and a return that is added */
    BY_THUNK, /* a call; the run's own last call becomes a jump */
    BY_JUMP,  /* a jump, since the run leaves the function */
} Linkup;

typedef struct {
    IndexVector starts; /* among all the steps */
    uint32_t length;
    Linkup linkup;
} Repeat;
typedef VECTOR(Repeat) RepeatVector;

/* repeats.c: runs that do not overlap, and each save bytes. */
RepeatVector choose_repeats(const Steps *steps);

#endif
