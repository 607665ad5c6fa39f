#include "support/arena.h"

#include "support/bits.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Chunks of one size, once freed, suit any other arena. */
enum { FIRST_CHUNK_BYTES = 1 << 13, LAST_CHUNK_BYTES = 1 << 20 };

typedef struct ArenaChunk {
    struct ArenaChunk *older;
    size_t size;
    uint64_t bytes[];
} ArenaChunk;

void arena_grow(Arena *arena, size_t bytes) {
    size_t spare = arena->chunks ? arena->chunks->size + arena->chunks->size / 2 : FIRST_CHUNK_BYTES;
    size_t size = ARENAS_ARE_EXACT ? bytes : MAX(bytes, MIN(bytes + spare, LAST_CHUNK_BYTES));
    ArenaChunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk) fail(arena->diagnostics, "out of memory");
    chunk->older = arena->chunks;
    chunk->size = size;
    arena->chunks = chunk;
    arena->next = (char *)chunk->bytes;
    arena->room = size;
}

void *arena_copy(Arena *arena, const void *source, size_t bytes) {
    void *copy = arena_take(arena, bytes);
    return bytes ? memcpy(copy, source, bytes) : copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_allocate(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

static void free_chunks(ArenaChunk *chunk, const ArenaChunk *kept) {
    while (chunk != kept) {
        ArenaChunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

void arena_reset(Arena *arena) {
    if (ARENAS_ARE_EXACT) arena_free(arena);
    if (!arena->chunks) return;
    free_chunks(arena->chunks->older, NULL);
    arena->chunks->older = NULL;
    arena->next = (char *)arena->chunks->bytes;
    arena->room = arena->chunks->size;
}

void arena_rewind(Arena *arena, Arena earlier) {
    if (ARENAS_ARE_EXACT) free_chunks(arena->chunks, earlier.chunks);
    if (ARENAS_ARE_EXACT || arena->chunks == earlier.chunks) *arena = earlier;
    else arena->next = (char *)arena->chunks->bytes, arena->room = arena->chunks->size;
}

void arena_free(Arena *arena) {
    free_chunks(arena->chunks, NULL);
    *arena = (Arena){.diagnostics = arena->diagnostics};
}
