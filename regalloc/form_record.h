/* regalloc/form_record.h: what each instruction does, as it was noted before allocation.
 *
 * A form is a digest of an instruction's opcode, immediates and conditions, and of the values of its operands in order.
 * Copies keep it, and the value checker holds the final code to it. So a later pass can change an instruction, or the
 * stamps on it, only between rewrite_begin() and rewrite_end(). Two changes need no such notice: a branch may trade
 * targets with the jump after it if its condition is negated, and part of an offset into the frame may move to the base. */
#ifndef LINDY_REGALLOC_FORM_RECORD_H
#define LINDY_REGALLOC_FORM_RECORD_H

#include "ir/ir.h"

/* Requires: the operands have their stamps. */
void note_forms(Function *function);

/* Fails the compilation if the instruction has lost its form, or needs one and has none. */
void require_form(const Function *function, const Insn *insn);

/* Call the first on each instruction that goes into a rewrite, and the second on each that comes out. */
static inline void rewrite_begin(const Function *function, const Insn *insn) { require_form(function, insn); }
void rewrite_end(Insn *insn);

#endif
