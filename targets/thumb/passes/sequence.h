/* targets/thumb/passes/sequence.h: runs of VERBATIM instructions, which safeguards put round finished code.
 *
 * Sets of registers are bits: of core registers from R0, and of singles from S0. */
#ifndef LINDY_TARGETS_THUMB_PASSES_SEQUENCE_H
#define LINDY_TARGETS_THUMB_PASSES_SEQUENCE_H

#include "targets/encoding.h"
#include "targets/thumb/thumb.h"

enum { ARGUMENT_WORDS = 0x000f, SAVED_WORDS = 0x0ff0, SCRATCH_WORD = 0x1000, ARGUMENT_SINGLES = 0xffff };
/* MC's numbers for what `mrs` and `msr` name. */
enum { SPECIAL_CONTROL = 20, SPECIAL_FLAGS = 0x800, SPECIAL_LANE_FLAGS = 0x400 };
/* The bit of CONTROL that says that the floating registers belong to the secure state; and the flags in FPSCR. */
enum { SECURE_FLOATS_ARE_ACTIVE = 8, EXCEPTION_FLAGS = 0x9f };
#define COMPARISON_FLAGS 0xf0000000u

typedef struct {
    Function *function;
    Insn *position;     /* they go before it */
    unsigned condition; /* of those that are added */
} Sequence;

typedef struct {
    uint32_t words, singles;
} RegisterSet;

static inline Sequence sequence_before(Function *function, Insn *position) {
    return (Sequence){function, position, IF_ALWAYS};
}
static inline McOperand named(Reg reg) { return encoded_register(&thumb_target, reg); }

/* The one instruction of an encoding, which lowers SP by `deepens` bytes. */
Insn *sequence_add(Sequence *sequence, const Encoding *encoding, int deepens);
/* An instruction of 4 bytes, whose condition follows these operands. */
Insn *sequence_say(Sequence *sequence, const char *opcode, int deepens, const McOperand *operands, uint32_t count);
#define SAY(sequence, opcode, deepens, ...)                                                                            \
    sequence_say(sequence, opcode, deepens, (McOperand[]){__VA_ARGS__},                                                \
                 sizeof((McOperand[]){__VA_ARGS__}) / sizeof(McOperand))
/* One with no operands and no condition. */
Insn *sequence_hint(Sequence *sequence, const char *opcode);
/* One that has a row, on registers and a constant. */
Insn *sequence_form(Sequence *sequence, Opcode op, Operand first, Operand second, Operand third);
void sequence_move_stack(Sequence *sequence, int deepens);
/* A PUSH, a POP or their like. */
void sequence_list(Sequence *sequence, Opcode op, Reg first, uint32_t mask);

/* The second takes its zeros from a core register. Both tell the value checker what they overwrite, if `declares`. */
void sequence_zero_words(Sequence *sequence, uint32_t words, bool declares);
void sequence_zero_singles(Sequence *sequence, uint32_t singles, Reg zero, bool declares);

void register_set_add(RegisterSet *set, Reg reg);
/* What a call or a return hands over, and what a call gets back. */
RegisterSet registers_passed(const Insn *transfer);
RegisterSet registers_returned(const Insn *call);
/* Those that the function's `zeroing` names, whatever they hold at a return. */
RegisterSet registers_to_zero(const Function *function);

/* secure_state.c: the way out of a secure entry function has two parts, round the authentication of its return address. */
void secure_enter(Sequence *sequence);
void secure_leave_floats(Sequence *sequence);
void secure_leave(Sequence *sequence);
void secure_wrap_call(Function *function, Insn *call);
enum { FLOAT_CONTEXT_BYTES = 8, LAZY_FRAME_BYTES = 136, MOST_NON_SECURE_CALL_BYTES = 32 + LAZY_FRAME_BYTES };

#endif
