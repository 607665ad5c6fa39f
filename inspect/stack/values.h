/* inspect/stack/values.h: what is known of the registers at a place in a routine, on every way that leads there. */
#ifndef LINDY_INSPECT_STACK_VALUES_H
#define LINDY_INSPECT_STACK_VALUES_H

#include "inspect/image.h"

typedef enum {
    VALUE_UNKNOWN,
    VALUE_CONSTANT,
    VALUE_DERIVED,  /* computed from, or loaded by way of, this address of the program */
    VALUE_ON_STACK, /* this far from the stack pointer at the routine's entry; after a realignment, no lower than that */
    VALUE_IN_FRAME, /* this far from the frame pointer that the caller left */
} ValueKind;

typedef struct {
    ValueKind kind;
    int32_t number;
} Value;

/* The stack pointer is always on the stack or in the frame. Where ways meet, it is the lowest. */
typedef struct {
    Value registers[TRACKED_REGISTERS];
    bool unit_is_on; /* the routine, or a callee, has switched on the floating and vector unit */
} State;

State state_at_entry(const InstructionSet *set);
uint32_t state_depth(const InstructionSet *set, const State *state);

/* Returns false if the stack pointer gets a value that is not known. It then keeps its old one. */
bool state_advance(const Image *image, State *state, const Instruction *instruction, bool takes_flow);

/* Returns whether `into` has changed. */
bool state_merge(const InstructionSet *set, State *into, const State *other);

#endif
