/* machine/encoding.h: an instruction as LLVM's MC layer takes it, which is what a target's encoder makes.
 *
 * Opcodes and registers go by MC's names, in constant strings. The bridge in emit/mc reads this as C++. */
#ifndef LINDY_MACHINE_ENCODING_H
#define LINDY_MACHINE_ENCODING_H

#include <stdbool.h>
#include <stdint.h>

typedef struct McBackend McBackend;
typedef struct McSubtarget McSubtarget;
typedef struct McEmitter McEmitter;
typedef struct McSymbol McSymbol;

/* A block or a table is numbered within its function, and a symbol within the module. MC_AFTER is the
 * address just past the run of instructions that the operand is in, and MC_WITHIN that of its instruction `index`.
 * MC_LITERAL lies `value` bytes into the literals of block `index`. */
typedef enum {
    MC_REGISTER,
    MC_IMMEDIATE,
    MC_SYMBOL,
    MC_BLOCK,
    MC_TABLE,
    MC_LITERAL,
    MC_AFTER,
    MC_WITHIN
} McOperandKind;
typedef enum { MC_WHOLE, MC_EXTENDED, MC_LOWER_HALF, MC_UPPER_HALF } McModifier;

typedef struct {
    McOperandKind kind;
    McModifier modifier;
    uint32_t index;
    const char *name;         /* of a register; NULL is MC's "no register" */
    const char *specifier;    /* the kind of relocation, as the assembler spells it; or NULL */
    bool is_from_after;       /* the value counts from the address that MC_AFTER stands for */
    McSymbol *symbol, *minus; /* set from the rest before the bridge sees the operand */
    int64_t value;
} McOperand;

enum { MC_MAX_OPERANDS = 16 };
enum { MC_ENDS_INNER_LOOP = 1, MC_ENDS_OUTER_LOOP = 2 };

typedef struct McInsn {
    const char *opcode;
    uint32_t count;
    McOperand operands[MC_MAX_OPERANDS];
} McInsn;

enum { MAX_ENCODED = 8 };

/* The MC instructions that one of ours stands for. */
typedef struct {
    McInsn insns[MAX_ENCODED];
    uint32_t count;
    uint32_t bytes; /* at most */
    uint32_t packet_flags;
} Encoding;

/* Its instructions are left as they are, since they are large. */
static inline void encoding_clear(Encoding *encoding) {
    encoding->count = encoding->bytes = encoding->packet_flags = 0;
}

#endif
