/* emit/dwarf/unit.h: the compilation unit, as the files of this folder share it. */
#ifndef LINDY_EMIT_DWARF_UNIT_H
#define LINDY_EMIT_DWARF_UNIT_H

#include "emit/dwarf/dwarf.h"
#include "emit/dwarf/entries.h"
#include "import/debug.h"

typedef struct {
    Address begin, end;
} AddressRange;
typedef VECTOR(AddressRange) AddressRanges;

/* Of ranges, or of locations. */
typedef struct {
    Stream stream;
    McSymbol *start;
} ListSection;

typedef struct {
    const char *text;
    McSymbol *label;
} PooledText;

/* An entry that still lacks what its node says. */
typedef struct {
    Entry *entry;
    LLVMMetadataRef node;
} Sketch;

struct DebugUnit {
    Arena *arena;
    McEmitter *emitter;
    Module *module;
    LLVMModuleRef source;
    Entry *root;
    Map entries, origins; /* by node: what others refer to; and for a function, what its inlined copies do */
    Map files, text_labels, registers;
    VECTOR(PooledText) texts;
    VECTOR(Sketch) sketches;
    ListSection ranges, locations;
    AddressRanges functions;
    VECTOR(Address) addresses; /* of a split unit, which can hold none itself */
    Map address_numbers;
};

static inline uint64_t key_of_node(const void *node) { return (uintptr_t)node; }

static inline bool is_version_5(const DebugUnit *unit) { return unit->module->dwarf_version >= 5; }

static inline bool is_split(const DebugUnit *unit) { return unit->module->options.split_dwarf_name; }

/* unit.c. `start` is put at the section's start, unless it is NULL. */
void open_section(const DebugUnit *unit, const char *name, McSectionKind kind, McSymbol *start);
/* The same, for a section that goes with the entries. */
void open_unit_section(const DebugUnit *unit, const char *name, McSymbol *start);
/* A place in such a section. */
Address unit_offset(const DebugUnit *unit, McSymbol *start, uint32_t offset);
/* The operation that pushes an address, or an offset that a specifier names. */
void put_address_operation(DebugUnit *unit, Stream *out, Address address);
unsigned file_number(DebugUnit *unit, LLVMMetadataRef file);
/* Equal texts must have one address, as those of metadata have. */
void entry_text(DebugUnit *unit, Entry *entry, unsigned name, const char *text);
void entry_ranges(DebugUnit *unit, Entry *entry, AddressRanges ranges);
/* Gives an entry a list of locations, whose items follow at once. */
void begin_locations(DebugUnit *unit, Entry *entry);
void put_location(DebugUnit *unit, AddressRange range, const Stream *expression);
void end_locations(DebugUnit *unit);

/* nodes.c. Entries are filled in by finish_sketches(), when every function is known. */
Entry *entry_of(DebugUnit *unit, LLVMMetadataRef node);
/* A new entry for a node. References go to the first. */
Entry *another_entry_of(DebugUnit *unit, LLVMMetadataRef node, Entry *parent);
/* The entry that inlined copies of a function refer to. */
Entry *origin_of(DebugUnit *unit, LLVMMetadataRef subprogram);
/* Asks for an entry for each type and import that a unit of the input lists. */
void sketch_listed(DebugUnit *unit, LLVMMetadataRef source_unit);
void finish_sketches(DebugUnit *unit);

/* macros.c */
void write_macros(DebugUnit *unit);

/* globals.c */
void describe_globals(DebugUnit *unit, const Importer *importer, const Target *target);

#endif
