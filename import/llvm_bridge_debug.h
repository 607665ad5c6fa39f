/* import/llvm_bridge_debug.h: the bridge's view of debug metadata, most of which LLVM's C API hides.
 *
 * Tags, attributes and operations have DWARF's numbers. Texts live as long as the module, and end in a zero. */
#ifndef LINDY_IMPORT_LLVM_BRIDGE_DEBUG_H
#define LINDY_IMPORT_LLVM_BRIDGE_DEBUG_H

#include <llvm-c/Core.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Types, scopes and variables ---- */

typedef enum {
    FACT_FLAG,
    FACT_NUMBER,
    FACT_SIGNED,
    FACT_TEXT,
    FACT_NODE,
    FACT_FILE,
    FACT_VIRTUAL_BASE, /* how far before the table of virtual functions the base's offset lies */
    FACT_TABLE_INDEX,  /* of a virtual function */
} DebugFactKind;

typedef struct {
    uint16_t attribute;
    DebugFactKind kind;
    union {
        uint64_t number;
        const char *text;
        LLVMMetadataRef node;
    };
} DebugFact;

enum { MAX_DEBUG_FACTS = 24, MAX_DEBUG_LISTS = 4 };

typedef struct {
    unsigned tag, fact_count;
    DebugFact facts[MAX_DEBUG_FACTS];
    LLVMMetadataRef scope;                  /* NULL for the unit */
    LLVMMetadataRef lists[MAX_DEBUG_LISTS]; /* of what it holds; some are NULL */
    LLVMMetadataRef signature;              /* a list of the result's type and the parameters'; NULL stands for "..." */
} DebugDescription;

void llvm_debug_describe(LLVMMetadataRef node, DebugDescription *out);
unsigned llvm_debug_tag(LLVMMetadataRef node);
/* The length of a list, which may be NULL; and an item, which is NULL unless it is a debug node. */
unsigned llvm_debug_count(LLVMMetadataRef list);
LLVMMetadataRef llvm_debug_item(LLVMMetadataRef list, unsigned index);

/* The units that want debug information, by number, and then NULL. */
LLVMMetadataRef llvm_debug_unit(LLVMModuleRef module, unsigned index);
/* Whether a function's unit wants any, and whether it wants more than lines. */
bool llvm_debug_is_wanted(LLVMMetadataRef subprogram);
bool llvm_debug_is_full(LLVMMetadataRef subprogram);

const char *llvm_debug_file_name(LLVMMetadataRef file);
const char *llvm_debug_directory(LLVMMetadataRef file);

/* The block or function that a local scope stands for, and the one around it or NULL. */
LLVMMetadataRef llvm_debug_block(LLVMMetadataRef scope);
LLVMMetadataRef llvm_debug_outer_block(LLVMMetadataRef block);
unsigned llvm_debug_opening_line(LLVMMetadataRef subprogram);
/* The variables that a function has even if no record is left of them, among other things. */
LLVMMetadataRef llvm_debug_retained(LLVMMetadataRef subprogram);
LLVMMetadataRef llvm_debug_variable_block(LLVMMetadataRef variable);
/* 0 if that is not known. */
uint64_t llvm_debug_variable_bits(LLVMMetadataRef variable);
/* From 1; 0 for another local variable; -1 for anything else. */
int llvm_debug_parameter_number(LLVMMetadataRef node);

/* A definition, the end of one, or a file that holds more. The kind is DWARF's number. */
typedef struct {
    unsigned kind, line;
    const char *name, *value;
    LLVMMetadataRef file, contents;
} DebugMacro;

LLVMMetadataRef llvm_debug_macros(LLVMMetadataRef unit);
DebugMacro llvm_debug_macro(LLVMMetadataRef list, unsigned index);

/* ---- Where variables are ---- */

/* LLVM's own operations. */
enum { DEBUG_OP_FRAGMENT = 0x1000, DEBUG_OP_CONVERT = 0x1001, DEBUG_OP_ARGUMENT = 0x1005 };

typedef struct {
    const uint64_t *words; /* operations with their operands, without the fragment */
    unsigned count;
    uint32_t first_bit, bits; /* the part of the variable that it gives; no bits stand for all */
    bool names_values;        /* with DEBUG_OP_ARGUMENT; if not, its one value is on the stack at the start */
} DebugExpression;

enum { MAX_DEBUG_VALUES = 4 };

typedef struct {
    LLVMMetadataRef variable, inlined_at;
    DebugExpression expression;
    bool is_address;      /* it says where the variable lies throughout its scope */
    unsigned value_count; /* 0 if the variable has no known value */
    LLVMValueRef values[MAX_DEBUG_VALUES];
} DebugRecord;

/* False for a record of a label. */
bool llvm_debug_record(LLVMDbgRecordRef record, DebugRecord *out);
/* The source variables that a global holds, by number. False past the last. */
bool llvm_debug_global(LLVMValueRef global, unsigned index, DebugRecord *out);
/* The same for those of a unit, which may have been folded into constants. */
bool llvm_debug_unit_global(LLVMMetadataRef unit, unsigned index, DebugRecord *out);

#ifdef __cplusplus
}
#endif
#endif
