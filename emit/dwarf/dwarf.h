/* emit/dwarf/dwarf.h: debug information in DWARF 4 or 5: lines, types, variables and inlined calls.
 *
 * Requires: final code, which it only reads.
 * Ensures:  one compilation unit for the module. A variable is shown with the value that the source gives it at the
 *           line shown, or as optimised out. */
#ifndef LINDY_EMIT_DWARF_DWARF_H
#define LINDY_EMIT_DWARF_DWARF_H

#include "emit/mc/mc.h"
#include "import/import.h"
#include "machine/target.h"

typedef struct DebugUnit DebugUnit;
typedef struct DebugCode DebugCode;

/* NULL if the module has no debug information. */
DebugUnit *dwarf_begin(McEmitter *emitter, Module *module, LLVMModuleRef source);
void dwarf_finish(DebugUnit *unit, const Importer *importer, const Target *target);

/* Describes a function before it is written. The result lives in the scratch arena, or is NULL if nothing is known. */
DebugCode *dwarf_describe_function(DebugUnit *unit, const Function *function);
/* To be called as each packet or lone instruction is about to be written, and with NULL after the last. */
void dwarf_mark(DebugCode *code, const Insn *first);

#endif
