/* ir/module.h: what outlives a function: symbols, and the data that they name.
 *
 * Each function is compiled in a layer of its own, which adds to the module without changing it. So functions can be
 * compiled at once, and none depends on which came first. */
#ifndef LINDY_IR_MODULE_H
#define LINDY_IR_MODULE_H

#include "ir/loop_record.h"
#include "support/map.h"
#include "support/vector.h"

#include <stdbool.h>

typedef uint32_t SymbolId; /* 0 is no symbol */

typedef enum { LINKAGE_EXTERNAL, LINKAGE_WEAK, LINKAGE_COMMON, LINKAGE_INTERNAL, LINKAGE_PRIVATE } Linkage;
typedef enum { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility;

/* From the most general to the cheapest. */
typedef enum { THREAD_SHARED, THREAD_DYNAMIC, THREAD_INITIAL_EXEC, THREAD_LOCAL_EXEC } ThreadModel;

/* Sections that the linker keeps or drops together. Of several groups of one name it keeps one, unless `keeps_all`. */
typedef struct {
    const char *name; /* NULL for no group */
    bool keeps_all;
} SectionGroup;

typedef struct {
    const char *name;
    const char *section;                   /* as the input gives it, or NULL */
    const char *section_prefix;            /* such as "hot", by which the linker groups sections; or NULL */
    const char *associate;                 /* the linker keeps its section just if it keeps this symbol's; or NULL */
    const char *call_error, *call_warning; /* what to say of a call of it that stays in the code; or NULL */
    SectionGroup group;
    Linkage linkage;
    Visibility visibility;
    bool is_function, is_defined, is_constant;
    bool is_local;                /* no other image can supply it */
    bool has_significant_address; /* the program may compare it, so the linker must not fold it with a twin */
    bool is_resolver;             /* an ifunc: its aliasee returns the function */
    bool is_retained;             /* the linker must keep it, though nothing refers to it */
    bool is_excluded;             /* the linker leaves out the section that it names */
    bool is_string;               /* it ends in its only zero byte, and may share its address with an equal one */
    bool is_emulated;             /* it stands for a thread-local variable, which __emutls_get_address finds by it */
    ThreadModel thread_model;
    const char *specifier; /* if set, this is no symbol but a kind of relocation against `subject` */
    SymbolId subject;
    uint32_t align;
    uint32_t cluster; /* if not 0, it lies `position` bytes after the first variable with this number */
    uint64_t position;
    SymbolId aliasee; /* for an alias: it stands for this symbol plus the offset */
    int64_t alias_offset;
} Symbol;

/* The kinds of data in `#pragma clang section`. */
enum { PRAGMA_READ_ONLY, PRAGMA_WRITABLE, PRAGMA_ZEROED, PRAGMA_RELOCATED, PRAGMA_COUNT };

/* `size` bytes at `offset`: either plain bytes, or the value of symbol - minus + addend. */
typedef struct {
    uint64_t offset, size;
    const uint8_t *bytes;
    SymbolId symbol, minus;
    int64_t addend;
} DataPiece;

typedef struct {
    SymbolId symbol;
    uint64_t size;
    VECTOR(DataPiece) pieces;                  /* in order; the gaps are zero */
    const char *pragma_sections[PRAGMA_COUNT]; /* for each kind that it may turn out to be; or NULL */
} Variable;

typedef enum {
    WARNING_FRAME_SIZE,
    WARNING_CALL,
    WARNING_HINT,
    WARNING_ASSEMBLY,
    WARNING_IGNORED,
    WARNING_STALE_PROFILE,
    WARNING_KIND_COUNT
} WarningKind;

typedef struct {
    WarningKind kind;
    SourceLocation location;
    const char *function; /* NULL outside any */
    const char *text;
} Warning;

/* Lists of texts that the input has for the object's readers. */
typedef enum { NOTE_PRODUCER, NOTE_COMMAND_LINE, NOTE_LIBRARY, NOTE_LINKER_OPTION, NOTE_KIND_COUNT } NoteKind;

/* What all the functions assume of numbers too small to be normal. */
typedef enum { DENORMALS_KEPT, DENORMALS_KEEP_SIGN, DENORMALS_POSITIVE_ZERO } Denormals;

typedef enum { EXCEPTIONS_USUAL, EXCEPTIONS_DWARF } ExceptionModel;

/* What the command line says of the object as a whole. */
typedef struct {
    bool function_sections, data_sections, unique_section_names, stack_sizes;
    bool separates_named_sections, lists_significant_addresses, forces_debug_frames, has_address_ranges;
    bool emulates_threads, uses_ctors, has_comments;
    bool keeps_zeros_in_data;
    const char *split_dwarf_name; /* of the file in which debuggers find most debug information; or NULL */
    unsigned exception_model;     /* an ExceptionModel */
    uint32_t small_data_limit;    /* in bytes; other objects may reach such variables from a global pointer */
} ObjectOptions;

typedef struct Module {
    Arena *arena;
    struct Module *base; /* of a layer; NULL in the module itself */
    const char *source_name;
    const char *assembly; /* at module level; may be empty */
    ObjectOptions options;
    bool is_position_independent, is_executable;
    bool moves_code,
        moves_data; /* code with constants, and variables, may each be loaded anywhere, with no relocation */
    bool marks_targets, signs_returns; /* all its functions do */
    VECTOR(const char *) notes[NOTE_KIND_COUNT];
    Denormals denormals;
    uint32_t wide_character_size, least_enum_size; /* 0 if the input does not say */
    unsigned dwarf_version;                        /* 0 if it has no debug information */
    bool has_unwind_frames;                        /* in the base: a function that has been written needs .eh_frame */
    bool has_assembly_macros; /* defined at module level, or by a statement that has been imported */
    SymbolId first_own;       /* the symbols before it are the base's */
    VECTOR(Symbol) symbols;
    VECTOR(Variable) variables;
    Map symbol_by_name;
    Map merged;               /* by symbol: 1 + the index of a variable that a layer has brought */
    LoopRecordVector loops;   /* function by function, in the order of the input */
    VECTOR(Warning) warnings; /* likewise; those about a loop are in its record */
} Module;

Module *module_create(Arena *arena);
/* Requires: the base gains no symbol until its layers are merged. */
Module *module_layer(Arena *arena, Module *base);
/* Adds a layer's variables to its base, but for those that another layer has brought already. */
void module_merge(const Module *layer);

/* The text lives in the module's arena. */
void module_warn(Module *module, WarningKind kind, SymbolId function, SourceLocation location, const char *text);

/* The symbol of this name, which is added as an external one if it is new. */
SymbolId module_symbol_named(Module *module, const char *name);

/* Stands for a relocation of another symbol. The specifier is as the assembler spells it. */
SymbolId module_relocation(Module *module, SymbolId subject, const char *specifier);

/* A word of data that holds a symbol's value. It is added, as `like` describes it, if its name is new. */
SymbolId module_word(Module *module, Symbol like, SymbolId value);

/* Read-only data with these bytes, aligned to their number. Equal ones of one section, which may be NULL, are shared. */
SymbolId module_constant(Module *module, const uint8_t *bytes, uint32_t count, const char *section);
static inline Symbol *module_symbol(const Module *module, SymbolId id) {
    return id < module->first_own ? &module->base->symbols.items[id] : &module->symbols.items[id - module->first_own];
}

/* Whether the program finds it from the static base, since it may be loaded anywhere. */
static inline bool lies_at_static_base(const Module *module, const Symbol *symbol) {
    return module->moves_data && !symbol->is_function && !symbol->is_constant;
}

static inline bool has_relative_tables(const Module *module) {
    return module->is_position_independent || module->moves_code;
}

#endif
