/* ir/opcode.h: the one description of an instruction, generic or target.
 *
 * Generic rows come from opcodes.def and have only a name and flags. Target rows are generated from
 * the target's instruction table and MC's facts; the selector, scheduler, allocator, checkers and
 * emitter all read them. How long an instruction takes is its core's business: see machine/core.h. */
#ifndef LINDY_IR_OPCODE_H
#define LINDY_IR_OPCODE_H

#include <stdbool.h>
#include <stdint.h>

typedef uint16_t Opcode;

enum {
#define OPCODE(name, flags) OP_##name,
#include "ir/opcodes.def"
#undef OPCODE
    OP_FIRST_TARGET
};

enum {
    IS_COMMUTATIVE = 1 << 0, /* in its first two inputs */
    IS_COMPARISON = 1 << 1,  /* of integers */
    IS_COSTLY = 1 << 2,      /* never run it where the source does not */
    READS_MEMORY = 1 << 3,
    WRITES_MEMORY = 1 << 4,
    HAS_EFFECTS = 1 << 5, /* ordered against all memory accesses, and never removed */
    IS_CALL = 1 << 6,
    IS_TERMINATOR = 1 << 7,
    LEAVES_FUNCTION = 1 << 8,
    ADDS_IMMEDIATE = 1 << 9,   /* result = base + offset */
    POST_INCREMENTS = 1 << 10, /* accesses base, then adds offset to it */
    TAKES_SLOT = 1 << 11,      /* the base may be a stack slot, at any distance */
    WRITES_EARLY = 1 << 12,    /* no result may share a register with an input */
    CAN_MERGE = 1 << 13,       /* under a mask, it may take one more input: a tied one, for the lanes that are off */
    IS_STICKY = 1 << 14,       /* it may set a flag that stays set, as on saturation */
    SEES_STICKY = 1 << 15,     /* it reads or writes such a flag outright, though it has no effects */
    MAY_EXTEND = 1 << 16,      /* one of its immediates is extendable */
};

typedef struct {
    int64_t minimum, maximum;
    uint8_t shift;         /* the value is a multiple of 1 << shift */
    bool extendable;       /* any 32-bit value or symbol will do, at the price of an issue slot */
    bool (*test)(int64_t); /* if set, decides in place of the bounds */
} ImmediateRange;

typedef enum { EXPECTS_REGISTER, EXPECTS_IMMEDIATE, EXPECTS_CONDITION } OperandRole;

typedef struct {
    uint8_t role; /* an OperandRole */
    uint8_t register_class;
    uint8_t tied; /* 1 + the index of the result that overwrites this input, or 0 */
    ImmediateRange range;
    uint32_t barred; /* a bit for each register of the class that it cannot take; such registers are below 32 */
} OperandInfo;

enum { MAX_LISTED_OPERANDS = 6, MAX_IMPLICIT_REGISTERS = 3, NO_OPERAND = -1 };

/* An opcode's MC name is picked by these bits. */
enum { VARIANT_NEGATED = 1, VARIANT_NEW_GUARD = 2, VARIANT_NEW_VALUE = 4, VARIANT_STREAMING = 8, VARIANT_COUNT = 16 };

typedef struct {
    const char *name;
    uint32_t flags;
    uint32_t features; /* the target's feature bits that it needs */
    uint8_t result_count, operand_count;
    uint8_t lane_span; /* if it can take a mask: a byte of its result depends on an aligned run of this many */
    int8_t base, offset, stored; /* operand indices, or NO_OPERAND */
    Opcode guarded;              /* the form that takes a guard, or 0 */
    Opcode post_increment;       /* the form that also advances the base, or 0 */
    uint8_t implicit_results[MAX_IMPLICIT_REGISTERS], implicit_inputs[MAX_IMPLICIT_REGISTERS];
    uint16_t traits; /* bits that the target defines */
    const OperandInfo *operands;
    const char *layout; /* MC's operands in order: a digit for one of ours, or a letter that the target defines */
    const char *variants[VARIANT_COUNT];
} OpcodeInfo;

extern const OpcodeInfo generic_opcodes[OP_FIRST_TARGET];

static inline bool opcode_shifts(Opcode op) { return op >= OP_SHL && op <= OP_ROTATE_RIGHT; }

static inline bool range_holds(const ImmediateRange *range, int64_t value) {
    if (range->test) return range->test(value);
    return value >= range->minimum && value <= range->maximum && !(value & ((1 << range->shift) - 1));
}

#endif
