/* import/debug.h: what the input says of a function's source, for debuggers.
 *
 * It lies beside the code, and no pass reads or updates it, so it cannot change the code. An instruction's location
 * names the point of the input that it came from. What a variable holds at a point follows from the input alone;
 * where that value is, is found in the final code. */
#ifndef LINDY_IMPORT_DEBUG_H
#define LINDY_IMPORT_DEBUG_H

#include "import/llvm_bridge_debug.h"
#include "ir/ir.h"

/* An instruction of the input. Points are numbered from 1, and blocks from 0, in its order. */
typedef struct {
    LLVMMetadataRef location;
    uint32_t block;
} SourcePoint;

/* A register as it was imported, a symbol's address, or else a constant. */
typedef struct {
    Reg reg;
    SymbolId symbol;
    uint64_t constant;
    uint32_t bits;
    bool is_parameter;
} SourceValue;

/* From just before a point on, a variable or a part of it is given by some values. */
typedef struct {
    DebugRecord record;
    SourceValue values[MAX_DEBUG_VALUES];
    uint32_t point;
} Binding;

struct FunctionSource {
    LLVMMetadataRef subprogram;
    VECTOR(SourcePoint) points;
    VECTOR(IndexVector) successors; /* by block */
    VECTOR(Binding) bindings;       /* in the order of their points */
};

#endif
