/* emit/dwarf/entries.h: a tree of debugging information entries, and its encoding. */
#ifndef LINDY_EMIT_DWARF_ENTRIES_H
#define LINDY_EMIT_DWARF_ENTRIES_H

#include "emit/dwarf/constants.h"
#include "emit/stream.h"

typedef struct Entry Entry;

typedef struct {
    uint16_t name, form;
    union {
        uint64_t number;
        const Entry *entry;
        const Stream *expression;
        const Address *address;
    };
} Attribute;

struct Entry {
    Arena *arena;
    unsigned tag;
    uint32_t offset; /* in the unit, once it is encoded */
    VECTOR(Attribute) attributes;
    Entry *parent, *first_child, *last_child, *next;
};

/* `parent` may be NULL, and be given later. */
Entry *entry_create(Arena *arena, unsigned tag, Entry *parent);
void entry_adopt(Entry *parent, Entry *child);

void entry_flag(Entry *entry, unsigned name);
/* In the form udata, sdata, strx or addrx. */
void entry_number(Entry *entry, unsigned name, unsigned form, uint64_t number);
void entry_reference(Entry *entry, unsigned name, const Entry *other);
/* In any form of four bytes. */
void entry_address(Entry *entry, unsigned name, unsigned form, Address address);
/* The expression is copied. */
void entry_expression(Entry *entry, unsigned name, const Stream *expression);

/* Adds the tree to a unit whose header `unit` holds, and its abbreviations to the other stream. A form that the version
 * of DWARF lacks gives way to an older one. */
void entries_encode(Entry *root, unsigned version, Stream *unit, Stream *abbreviations);

#endif
