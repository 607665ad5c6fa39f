/* emit/unwind.h: DWARF's unwind tables, which any target may use. */
#ifndef LINDY_EMIT_UNWIND_H
#define LINDY_EMIT_UNWIND_H

#include "machine/frames.h"

extern const Unwinder dwarf_unwinder;

#endif
