/* targets/hexagon/qfloats.h: which values are qfloats, and how they are moved.
 *
 * From v79 a qfloat has extended bits beside those of its register. Only an instruction that names the format reads or writes
 * them, so a plain copy, store or selection drops them. Lindy's own moves therefore go by way of IEEE's format.
 * That would ruin any other vector, so a move that may carry one stays plain. */
#ifndef LINDY_TARGETS_HEXAGON_QFLOATS_H
#define LINDY_TARGETS_HEXAGON_QFLOATS_H

#include "targets/hexagon/hexagon.h"

/* How a vector is made, or read. An argument, a result or an operand of assembly may be of any kind. */
enum { AS_QF32 = 1 << 0, AS_QF16 = 1 << 1, AS_PLAIN = 1 << 2, AS_UNKNOWN = 1 << 3, AS_QFLOAT = AS_QF32 | AS_QF16 };
enum { AS_OTHER = AS_PLAIN | AS_UNKNOWN };
enum { VECTOR_REGISTERS = 32 };

/* On a copy of one vector: it converts a qfloat to IEEE's format, or back. The validator takes either for a plain copy. */
enum { INSN_NARROWS = TARGET_FLAG(3), INSN_WIDENS = TARGET_FLAG(4), INSN_ON_HALVES = TARGET_FLAG(5) };
/* On a move that may carry a qfloat, but also a vector that needs its very bits. */
enum { INSN_STAYS_PLAIN = TARGET_FLAG(6) };
/* On a load or a store of a variable or a spill, which counts as a move. */
enum { INSN_MOVES_IN_FRAME = TARGET_FLAG(7) };
static inline unsigned converted_kind(const Insn *copy) { return copy->flags & INSN_ON_HALVES ? AS_QF16 : AS_QF32; }

/* Over the numbers of the V registers that an allocated operand names. */
#define EACH_VECTOR_NUMBER(name, operand)                                                                              \
    for (int name = (operand)->reg >= W0 ? 2 * ((int)(operand)->reg - W0) : (int)(operand)->reg - V0,                  \
             name##_end = (operand)->reg < V0 || (operand)->reg >= Q0 ? name : name + 1 + ((operand)->reg >= W0);      \
         name < name##_end; name++)

/* qfloats.c */
unsigned hexagon_operand_kind(const Insn *insn, const Operand *operand);
bool hexagon_has_extended_bits(const Function *function);
/* Whether its result is a V register that holds just the lanes of its vector inputs. */
bool hexagon_moves_lanes(const Insn *insn);

void hexagon_convert_qfloat_moves(Function *function); /* passes/qfloat_moves.c */
void hexagon_check_qfloats(const Function *function);  /* check_qfloats.c */

#endif
