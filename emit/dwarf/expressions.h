/* emit/dwarf/expressions.h: turns LLVM's debug expressions into DWARF's. */
#ifndef LINDY_EMIT_DWARF_EXPRESSIONS_H
#define LINDY_EMIT_DWARF_EXPRESSIONS_H

#include "emit/dwarf/unit.h"

/* Puts on DWARF's stack the value with this number, or returns false. */
typedef bool (*ValuePusher)(void *context, Stream *out, unsigned index);

/* Gives a place in memory or a computed value. Returns false, with the stream spoilt, if DWARF cannot say it. */
bool put_expression(Stream *out, const DebugRecord *record, ValuePusher push, void *context);

/* Clears the bits above these on the top of the stack. */
void put_truncation(Stream *out, unsigned bits);

/* Ends the description of a part of a variable. */
void put_piece(Stream *out, uint32_t bits);

/* Adds the next part of a variable, with its own pieces, of which `done` bits are described. One that overlaps those is left out. */
void put_part(Stream *whole, uint64_t *done, DebugExpression where, const Stream *part);

/* Says that the rest is optimised out; a debugger would show it as zeros. */
void end_parts(Stream *whole, uint64_t done, LLVMMetadataRef variable);

#endif
