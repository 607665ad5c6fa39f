/* emit/passes.h: from allocated code to MC's stream, in order. */
#ifndef LINDY_EMIT_PASSES_H
#define LINDY_EMIT_PASSES_H

#include "emit/mc.h"
#include "ir/ir.h"

/* Ensures: the prologue and epilogues are in place, and stack slots are offsets from a register. */
void lay_out_frame(Function *function);

/* Ensures: blocks lie in their final order, and a jump to the next one is a FALL. From here on the
 * CFG is only linked, not analysed, since analysis would sort the blocks. */
void lay_out_blocks(Function *function);

/* For a target's finaliser. Calls `widen` on each instruction that names a block, with an upper
 * bound on the bytes from the start of its packet to there, until no call changes anything. */
typedef bool (*Widener)(Function *function, Insn *insn, int64_t distance);
void relax_branches(Function *function, Widener widen);

/* The machine checker: operand ranges, classes, ties and CPU features, then the target's own rules. */
void check_machine(Function *function);

/* assembly.c: an ASSEMBLY instruction's text, in the scratch arena, and the most bytes that it can take. */
const char *assembly_text(const Function *function, const Insn *insn);
uint32_t assembly_size_bound(const Insn *insn);

void emit_function(McEmitter *emitter, const Function *function);

/* The variables, aliases and declarations of a module. It comes after the functions, which may add symbols. */
void emit_data(McEmitter *emitter, const Module *module);

/* Writes a symbol's binding, visibility and type, and returns MC's symbol. */
McSymbol *emit_symbol_attributes(McEmitter *emitter, const Symbol *symbol);
/* Switches to the section that the symbol asks for, or else to the usual one of its kind. */
void emit_section_of(McEmitter *emitter, Arena *arena, const Symbol *symbol, McSectionKind kind);

#endif
