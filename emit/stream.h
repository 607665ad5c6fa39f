/* emit/stream.h: bytes for a table in the object, with words among them that the assembler or the linker fills in. */
#ifndef LINDY_EMIT_STREAM_H
#define LINDY_EMIT_STREAM_H

#include "emit/mc/mc.h"
#include "support/vector.h"

/* symbol - minus + addend; `minus` and `specifier` may be NULL. */
typedef struct {
    McSymbol *symbol, *minus;
    const char *specifier;
    int32_t addend;
    bool is_padded_number; /* a distance, in LEB128 */
} Address;

typedef struct {
    uint32_t offset;
    Address address;
} Fixup;

typedef struct {
    Arena *arena; /* the only field that a new stream needs */
    VECTOR(uint8_t) bytes;
    VECTOR(Fixup) fixups;
} Stream;

/* Little-endian, in this many bytes. */
void put_fixed(Stream *stream, uint64_t value, unsigned bytes);
static inline void put_byte(Stream *stream, unsigned value) { put_fixed(stream, value, 1); }
/* LEB128. */
void put_unsigned(Stream *stream, uint64_t value);
void put_signed(Stream *stream, int64_t value);
void put_address(Stream *stream, Address address);
void put_stream(Stream *stream, const Stream *more);
/* Changes a word that was put before. */
void patch_word(Stream *stream, uint32_t offset, uint32_t value);

bool streams_equal(const Stream *first, const Stream *second);
void stream_clear(Stream *stream);
void stream_emit(McEmitter *emitter, const Stream *stream);

#endif
