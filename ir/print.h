/* ir/print.h: the IR as text, for people. Nothing reads it back. */
#ifndef LINDY_IR_PRINT_H
#define LINDY_IR_PRINT_H

#include "ir/ir.h"

#include <stdio.h>

void print_function(FILE *out, const Function *function);

/* Both texts live in the scratch arena. */
const char *insn_text(const Function *function, const Insn *insn);
const char *type_text(const Function *function, Type type);

#endif
