/* support/arena.h: zeroed memory that is freed all at once.
 *
 * Allocation never returns NULL: running out of memory fails the compilation. */
#ifndef LINDY_SUPPORT_ARENA_H
#define LINDY_SUPPORT_ARENA_H

#include "support/diagnostics.h"

#include <stddef.h>

typedef struct {
    Diagnostics *diagnostics; /* the only field that a new arena needs */
    struct ArenaChunk *chunks;
    char *next;
    size_t room;
} Arena;

void *arena_allocate(Arena *arena, size_t bytes);
void *arena_copy(Arena *arena, const void *source, size_t bytes);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

/* Forgets every allocation, but keeps the largest chunk for the next user. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))
#define NEW(arena, Type) NEW_ARRAY(arena, Type, 1)

#endif
