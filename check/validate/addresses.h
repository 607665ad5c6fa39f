/* check/validate/addresses.h: where a trial has its symbols, tables and stack.
 *
 * Locals lie where the final frame puts them, so a pointer has the same value in the source and in the code. */
#ifndef LINDY_CHECK_VALIDATE_ADDRESSES_H
#define LINDY_CHECK_VALIDATE_ADDRESSES_H

#include "ir/ir.h"

/* Memory is followed in aligned runs of this many bytes, with a bit for each in a word. */
enum { GRANULE = 32 };

#define FIRST_CHOSEN_ADDRESS 0x40000000u /* pointers that are inputs lie from here, on both sides of 2^31 */
#define LAST_CHOSEN_ADDRESS 0xc0000000u

typedef struct {
    uint32_t address, size;
    SymbolId symbol;
    const Variable *variable; /* or NULL */
} Object;

/* The module's own symbols. Threads may share it. */
typedef struct Atlas {
    uint32_t *addresses;    /* by symbol */
    VECTOR(Object) objects; /* by address */
} Atlas;

const Atlas *atlas_create(Arena *arena, const Module *module);

typedef struct {
    uint32_t start, end;
} AddressRange;

typedef struct {
    const Atlas *atlas;
    const Module *module;                  /* the function's layer */
    uint32_t entry_pointer, stack_pointer; /* the second is as the prologue leaves it */
    uint32_t frame_pointer, outgoing_size;
    uint32_t result_buffer, spare_arguments; /* for a result in memory, and for calls that are not lowered yet */
    uint32_t table_bytes;
    AddressRange stack;
    IndexVector slots;
    VECTOR(AddressRange) locals; /* all that the source may reach of the stack, but for dynamic allocas */
} Addresses;

/* `incoming` is the size of the stack arguments. Returns why the function cannot be run, or NULL. */
const char *addresses_lay_out(Addresses *addresses, const Function *source, const Function *code, uint32_t incoming);

/* Of a symbol, a slot or a table, with its offset. */
uint32_t address_of_operand(const Addresses *addresses, const Operand *operand);
/* The symbol that lies just there, or 0. */
SymbolId symbol_at(const Addresses *addresses, uint32_t address);

static inline bool is_on_stack(const Addresses *addresses, uint32_t address) {
    return address >= addresses->stack.start && address < addresses->stack.end;
}

/* The bits of a granule's bytes that lie in a range. */
static inline uint32_t bytes_within(uint32_t granule, AddressRange range) {
    int64_t start = (int64_t)range.start - granule, end = (int64_t)range.end - granule;
    return start >= GRANULE || end <= 0 ? 0 : (uint32_t)(low_mask(MIN(end, GRANULE)) & ~low_mask(MAX(start, 0)));
}

/* Fills in a granule's constant bytes, and returns their bits. `exists` is set if it holds part of a known object. */
uint32_t constant_bytes(const Addresses *addresses, uint32_t granule, uint8_t *bytes, bool *exists);

#endif
