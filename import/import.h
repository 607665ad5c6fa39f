/* import/import.h: from LLVM's module to ours.
 *
 * Requires: a verified module with the target's data layout, which is within the limits of ir/limits.h.
 * Ensures:  generic SSA in which pointers are integers, aggregates are lists of scalars and integers
 *           keep their widths. A construct that Lindy cannot compile fails here, by name. */
#ifndef LINDY_IMPORT_IMPORT_H
#define LINDY_IMPORT_IMPORT_H

#include "ir/ir.h"

#include <llvm-c/Core.h>

typedef struct Importer Importer;

/* Fills `module` with every symbol and variable. The result lives in the module's arena. */
Importer *import_module(Module *module, LLVMModuleRef source);

SymbolId import_symbol(Importer *importer, LLVMValueRef global);

/* The same, but 0 if nothing has asked for it yet. */
SymbolId import_known_symbol(const Importer *importer, LLVMValueRef global);

/* Fills in an empty function whose machine is set, and whose module is a layer over the importer's. */
void import_function(Importer *importer, LLVMValueRef source, Function *function);

/* The value of a function's string attribute, in `arena`, or NULL. */
const char *import_string_attribute(Arena *arena, LLVMValueRef source, const char *key);

#endif
