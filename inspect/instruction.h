/* inspect/instruction.h: what an instruction or packet does to addresses and to the flow of control, on either target.
 *
 * Its effects all read the registers as they were before it. Its flows follow them, and the first that is taken wins. */
#ifndef LINDY_INSPECT_INSTRUCTION_H
#define LINDY_INSPECT_INSTRUCTION_H

#include "inspect/bridge.h"
#include "support/vector.h"

/* After the core registers: where an indirect flow goes, and the starts of Hexagon's two loops. */
enum { TARGET_REGISTER = 32, LOOP_START_REGISTER, TRACKED_REGISTERS = LOOP_START_REGISTER + 2, NO_REGISTER };

typedef enum {
    EFFECT_OTHER, /* `to` gets something that is computed from `inputs`, or loaded by them */
    EFFECT_SET,   /* to = value */
    EFFECT_ADD,   /* to = from + other + value; there may be no `other` */
    EFFECT_SUBTRACT,
    EFFECT_AND,
    EFFECT_SET_TOP,
    EFFECT_LOAD_LITERAL, /* from the address `value` */
    EFFECT_STORE,        /* at from + value */
} EffectKind;

typedef struct {
    uint8_t kind, to, from, other;
    bool is_conditional;
    bool goes_with_flow; /* it happens just if a conditional flow is taken */
    int32_t value;
    uint32_t inputs;
} Effect;

typedef enum { FLOW_JUMP, FLOW_CALL, FLOW_RETURN, FLOW_TABLE, FLOW_STOP } FlowKind;

typedef struct {
    FlowKind kind;
    bool is_conditional;
    uint8_t through; /* the register that holds its target, or NO_REGISTER */
    uint32_t target;
} Flow;

typedef enum {
    IS_PADDING = 1 << 0,
    USES_UNIT = 1 << 1, /* it faults until Arm's floating and vector unit is switched on */
    NEEDS_ARMV8_1 = 1 << 2,
    SETS_TASK_STACK = 1 << 3,
    LEAVES_SECURITY = 1 << 4,
    CALLS_SYSTEM = 1 << 5, /* which may never come back */
} Trait;

typedef struct {
    uint32_t address, size, traits;
    VECTOR(Effect) effects;
    VECTOR(Flow) flows;
} Instruction;

typedef struct {
    uint8_t stack_pointer, frame_pointer;
    uint32_t kept_by_calls;
    void (*describe)(Arena *arena, const Decoded *decoded, Instruction *out);
} InstructionSet;

extern const InstructionSet thumb_set, hexagon_set;

static inline bool falls_through(const Instruction *instruction) {
    EACH (flow, instruction->flows)
        if (!flow.is_conditional && flow.kind != FLOW_CALL) return false;
    return true;
}

/* ---- For the two descriptions ---- */

/* The effect of some opcodes on their first operand. The others are registers to read, and then an immediate. */
typedef struct {
    const char *opcodes; /* parted by '|'; NULL ends a table */
    EffectKind kind;
    int32_t scale; /* of the immediate */
    bool inverts;
} EffectRow;

/* Returns a bit for the register that it has described. */
uint32_t add_listed_effect(Arena *arena, const EffectRow *rows, const Operation *operation, Instruction *out);
void add_sum(Arena *arena, const Operation *operation, unsigned to, unsigned from, int32_t value, Instruction *out);
/* For the registers that it writes, but those in `described`. */
void add_other_effects(Arena *arena, const Operation *operation, uint32_t described, Instruction *out);

#endif
