/* support/arena.h: zeroed memory that is freed all at once.
 *
 * Allocation never returns NULL: running out of memory fails the compilation. */
#ifndef LINDY_SUPPORT_ARENA_H
#define LINDY_SUPPORT_ARENA_H

#include "support/diagnostics.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* For sanitizers, each allocation is a chunk, which is freed as soon as it may be. */
#ifdef LINDY_EXACT_ARENAS
enum { ARENAS_ARE_EXACT = true };
#else
enum { ARENAS_ARE_EXACT = false };
#endif

typedef struct {
    Diagnostics *diagnostics; /* the only field that a new arena needs */
    struct ArenaChunk *chunks;
    char *next;
    size_t room;
} Arena;

/* Makes room for this many bytes. */
void arena_grow(Arena *arena, size_t bytes);

/* Memory that is not zeroed. */
static inline void *arena_take(Arena *arena, size_t bytes) {
    bytes = (bytes + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
    if (bytes >= arena->room) arena_grow(arena, bytes);
    void *memory = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return memory;
}

static inline void *arena_allocate(Arena *arena, size_t bytes) { return memset(arena_take(arena, bytes), 0, bytes); }
void *arena_copy(Arena *arena, const void *source, size_t bytes);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

/* Forgets every allocation, but keeps the latest chunk for the next user. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
/* Forgets what has been allocated since `earlier` was copied from the arena. */
void arena_rewind(Arena *arena, Arena earlier);

#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))
#define NEW(arena, Type) NEW_ARRAY(arena, Type, 1)

#endif
