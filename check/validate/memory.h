/* check/validate/memory.h: the memory of a trial, as the source and the code each see it.
 *
 * A byte gets its value when either side first reads it, so any pointer can be followed. The source runs ahead to its next
 * event, the code follows, and then what they have stored must agree. The part of the stack that is no local of the source's
 * is the code's own. */
#ifndef LINDY_CHECK_VALIDATE_MEMORY_H
#define LINDY_CHECK_VALIDATE_MEMORY_H

#include "check/validate/addresses.h"
#include "check/validate/choices.h"
#include "check/validate/ending.h"

typedef struct Granule Granule;

typedef struct {
    uint32_t address, count;
    bool is_store, is_doubtful;
    bool is_divisible; /* no one instruction need make it */
    uint64_t value;
} VolatileAccess;

typedef struct {
    Arena *arena;
    Ending *ending;
    const Addresses *addresses;
    Chooser *chooser;
    Map granules;
    Granule *latest[SIDE_COUNT];
    VECTOR(Granule *) stored, unread; /* since the last event; and those that only the code may have read */
    VECTOR(VolatileAccess) volatiles;
    uint32_t volatiles_matched, volatile_turn;
    uint32_t events, era; /* all memory but the stack changes with the era */
    uint32_t stack_top;   /* the lowest address of the source's dynamic allocas */
} Memory;

typedef struct {
    Side side;
    const MemoryFacts *facts; /* or NULL */
    Type type;                /* of a lane that is loaded, or TYPE_NONE */
    bool is_pointer, is_scalar;
    Reg site;
    uint32_t origin; /* of the value: see choices.h. A load sets it */
} Access;

/* `doubts` has a byte for each, which for the code is always 0. */
void memory_read(Memory *memory, Access *access, uint32_t address, uint32_t count, uint8_t *bytes, uint8_t *doubts);
void memory_write(Memory *memory, Access *access, uint32_t address, uint32_t count, const uint8_t *bytes,
                  const uint8_t *doubts);
/* As the caller or a callee would: one side's bytes, with no check, and with no need for the other to follow. */
void memory_get(Memory *memory, Side side, uint32_t address, uint32_t count, uint8_t *bytes, uint8_t *doubts);
void memory_set(Memory *memory, Side side, uint32_t address, uint32_t count, const uint8_t *bytes,
                const uint8_t *doubts);

/* The source's dynamic allocas now start here. What they gain is undefined. */
void memory_move_stack(Memory *memory, uint32_t top);

/* At an event: both sides have stored the same, and made the same volatile accesses. */
void memory_compare(Memory *memory, bool has_frame);
/* At the end: the code has read only near what the source did, within aligned blocks of this size, or in a granule
 * between two that the source touched. */
void memory_compare_reads(Memory *memory, uint32_t block_bytes);

/* A callee may have changed what lies near an address, or all but the stack. Requires: memory has just been compared. */
void memory_forget_near(Memory *memory, uint32_t address);
static inline void memory_forget(Memory *memory) { memory->era++; }

#endif
